"""The memory behind the tile stepper."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from lifecore.compiler.intrinsics import start_of
from lifecore.engines.programs import program_for
from lifecore.engines.threads import helped
from lifecore.engines.work import Meter
from lifecore.errors import TooLargeError
from lifecore.kernels import SLICE
from lifecore.kernels.grids import escapees, tiles
from lifecore.kernels.grids.tiles import PASS
from lifecore.kernels.lists.blocks import to_blocks
from lifecore.rule import Rule
from lifecore.shapes.cells import Cells

BYTES_PER_TILE = 576  # the tile, its slots and flags, and its blocks while it moves house

_FIRST_CAPACITY = 128
_QUICK_REFILL = 64  # passes; a grid that fills again within these is doubled, not just tidied
T = TypeVar("T")


class Grid:
    """A pattern on tiles. Kernels take its `state`."""

    def __init__(
        self, rule: Rule, memory: int, blocks: NDArray[np.int64], capacity: int = _FIRST_CAPACITY
    ) -> None:
        self.rule, self.memory = rule, memory
        self.state = tiles.HEADER.new(threads=1)
        self._program = program_for(rule)
        self.state.rule = self._program.address
        self._refilled = -SLICE  # at which pass
        self._allocate(capacity)
        self.load(blocks)

    @classmethod
    def of(cls, cells: Cells, rule: Rule, memory: int) -> "Grid":
        return cls(rule, memory, to_blocks(cells))

    @property
    def population(self) -> int:
        return int(self.state.population)

    @property
    def generation(self) -> int:
        """How far the grid has been stepped since it was made."""
        return int(self.state.generation)

    @property
    def tile_count(self) -> int:
        return int(self.state.count)

    def load(self, blocks: NDArray[np.int64]) -> None:
        """Replace the pattern."""
        while not tiles.fill(self.state, blocks):
            self._allocate(4 * self.state.capacity)

    def ready(self) -> Any:
        """`state`, with room made for another pass if the last one ran out."""
        if self.state.is_full:
            blocks = self.blocks()
            self.load(blocks)  # which drops the empty tiles that ships leave behind
            last, self._refilled = self._refilled, self.state.passes
            if 3 * self.tile_count > self.state.capacity or self._refilled - last < _QUICK_REFILL:
                self._allocate(2 * self.state.capacity)
                self.load(blocks)
        return self.state

    def whole(self) -> Any:
        """As `ready`, with every ship back on the tiles."""
        if self.state.flying:
            escapees.land(self.state, True)
        return self.ready() if self.state.is_full else self.state

    def probe(self, meter: Meter, kernel: Callable[..., T], *arguments: object) -> T:
        """Call a kernel that steps the tiles and looks at them."""
        result = kernel(self.whole(), *arguments)
        self.charge(meter)
        return result

    def blocks(self) -> NDArray[np.int64]:
        out = np.empty((escapees.most_blocks(self.state), 3), np.int64)
        return out[: escapees.read_blocks(self.state, out)]

    def charge(self, meter: Meter) -> None:
        """Pass on the work that kernels have done since the last call."""
        work, self.state.work = self.state.work, 0
        self.note(work, meter)

    def note(self, work: int, meter: Meter) -> None:
        self._program.note(self.state.pass_length * work)
        meter.charge(work)

    def run(
        self, passes: int, length: int, meter: Meter, jobs: int = 1, work: int = SLICE
    ) -> NDArray[np.int64]:
        """Make up to `passes`, stopping after `work` or a slice. Returns their populations."""
        head = self.ready() if length == PASS else self.whole()
        populations = np.empty(min(passes, SLICE), np.int64)
        if jobs == 1:
            done = escapees.run(head, length, populations, min(work, SLICE))
        else:
            shared = np.ndarray(1, np.int64, self._memory, head.shared - start_of(self._memory))
            self.state.threads, shared[tiles.CLAIMS] = jobs, 0
            with helped(tiles.help_out, [head] * (jobs - 1)):
                try:
                    done = escapees.run(head, length, populations, min(work, SLICE))
                finally:
                    shared[tiles.CLAIMS] = tiles.DISMISSED
            self.state.threads = 1
        self.charge(meter)
        return populations[:done]

    def _allocate(self, capacity: int) -> None:
        if capacity > max(self.memory // BYTES_PER_TILE, _FIRST_CAPACITY):
            raise TooLargeError(
                f"the pattern does not fit in {self.memory / 2**20:.3g} MB of tiles"
            )
        self._memory = np.zeros(tiles.ROOM_PER_TILE * capacity + tiles.SPARE_ROOM, np.uint8)
        tiles.lay_out(self.state, self._memory, capacity)
