"""A grid runs a pattern on tiles. It owns the memory for `kernels.grids.tiles`."""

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

BYTES_PER_TILE = 576  # the tile, its slots and flags, and its blocks while it is reloaded

_FIRST_CAPACITY = 128
_QUICK_REFILL = 64  # passes; a grid that fills again within these is doubled, not just tidied
T = TypeVar("T")


class Grid:
    """A grid holds a pattern on tiles, and grows as the pattern does. Kernels take its `state`."""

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
        """Returns a grid that holds these cells."""
        return cls(rule, memory, to_blocks(cells))

    @property
    def population(self) -> int:
        return int(self.state.population)

    @property
    def generation(self) -> int:
        """Returns how far the grid has been stepped since it was made."""
        return int(self.state.generation)

    @property
    def tile_count(self) -> int:
        return int(self.state.count)

    def load(self, blocks: NDArray[np.int64]) -> None:
        """Replaces the pattern with these blocks."""
        while not tiles.fill(self.state, blocks):
            self._allocate(4 * self.state.capacity)

    def ready(self) -> Any:
        """Returns `state`, after making room for another pass if the last one ran out."""
        if self.state.is_full:
            blocks = self.blocks()
            self.load(blocks)  # which drops the empty tiles that ships leave behind
            is_soon = self.state.passes - self._refilled < _QUICK_REFILL
            self._refilled = self.state.passes
            if 3 * self.tile_count > self.state.capacity or is_soon:
                self._allocate(2 * self.state.capacity)
                self.load(blocks)
        return self.state

    def whole(self) -> Any:
        """Returns `state`, ready for another pass and with every escaped ship back on the tiles."""
        if self.state.flying:
            escapees.land(self.state, True)
        return self.ready() if self.state.is_full else self.state

    def probe(self, meter: Meter, kernel: Callable[..., T], *arguments: object) -> T:
        """Calls a kernel that steps the tiles and looks at them, and charges its work."""
        result = kernel(self.whole(), *arguments)
        self.charge(meter)
        return result

    def blocks(self) -> NDArray[np.int64]:
        """Returns the blocks of the whole pattern, including its escaped ships."""
        out = np.empty((escapees.most_blocks(self.state), 3), np.int64)
        return out[: escapees.read_blocks(self.state, out)]

    def charge(self, meter: Meter) -> None:
        """Charges the meter for the work that kernels have done since the last call."""
        work = self.state.work
        self.state.work = 0
        self.note(work, meter)

    def note(self, work: int, meter: Meter) -> None:
        """Charges the meter for some work, and counts that work towards compiling the rule."""
        self._program.note(self.state.pass_length * work)
        meter.charge(work)

    def run(
        self, passes: int, length: int, meter: Meter, jobs: int = 1, work: int = SLICE
    ) -> NDArray[np.int64]:
        """Makes up to `passes` of `length` generations, and returns the population after each.

        It stops early after `work` or a slice, or when the grid is full.
        """
        header = self.ready() if length == PASS else self.whole()
        populations = np.empty(min(passes, SLICE), np.int64)
        if jobs == 1:
            done = escapees.run(header, length, populations, min(work, SLICE))
        else:
            shared = np.ndarray(1, np.int64, self._memory, header.shared - start_of(self._memory))
            self.state.threads = jobs
            shared[tiles.CLAIMS] = 0
            with helped(tiles.help_out, [header] * (jobs - 1)):
                try:
                    done = escapees.run(header, length, populations, min(work, SLICE))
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
