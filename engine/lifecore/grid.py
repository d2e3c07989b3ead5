"""The memory behind the tile stepper."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import TooLargeError
from lifecore.kernels import tiles
from lifecore.kernels.blocks import to_blocks, to_cells
from lifecore.kernels.memory import aligned_zeros
from lifecore.meter import SLICE, Meter
from lifecore.rule import Rule

BYTES_PER_TILE = 512  # the tile, its slots and flags, and its blocks while it moves house
PASS = 4  # generations


class Grid:
    """A pattern on tiles. Kernels take its `head`."""

    def __init__(self, rule: Rule, memory: int, blocks: NDArray[np.int64]) -> None:
        self.rule, self.memory = rule, memory
        self.head: Any = np.zeros(1, tiles.HEADER)[0]
        self.head["rule"] = rule.mask
        self._refilled = 0  # at which pass
        self._allocate(256)
        self.load(blocks)

    @classmethod
    def of(cls, cells: NDArray[np.int64], rule: Rule, memory: int) -> "Grid":
        return cls(rule, memory, to_blocks(cells))

    @property
    def population(self) -> int:
        return int(self.head["population"])

    def load(self, blocks: NDArray[np.int64]) -> None:
        """Replace the pattern."""
        while not tiles.fill(self.head, blocks):
            self._allocate(4 * int(self.head["capacity"]))

    def load_cells(self, cells: NDArray[np.int64]) -> None:
        self.load(to_blocks(cells))

    def ready(self) -> Any:
        """`head`, with room made for another pass if the last one ran out."""
        if self.head["is_full"]:
            self.grow(self.blocks())
        return self.head

    def marks(self) -> NDArray[np.int32]:
        """Blank rows for every tile that the grid can hold."""
        return np.zeros((int(self.head["capacity"]), tiles.SIDE), np.int32)

    def blocks(self) -> NDArray[np.int64]:
        out = np.empty((9 * int(self.head["count"]), 3), np.int64)
        return out[: tiles.read_blocks(self.head, out)]

    def cells(self) -> NDArray[np.int64]:
        return to_cells(self.blocks())

    def grow(self, blocks: NDArray[np.int64]) -> None:
        """Start again from the grid's own `blocks`, without the empty tiles that ships leave."""
        capacity = int(self.head["capacity"])
        self.load(blocks)
        count, last, self._refilled = self.head["count"], self._refilled, self.head["passes"]
        if 2 * count > capacity or self._refilled - last < 64:
            self._allocate(2 * capacity)
            self.load(blocks)

    def enlarge(self, cells: NDArray[np.int64]) -> None:
        """Start again from `cells`, with four times the room."""
        self._allocate(4 * int(self.head["capacity"]))
        self.load_cells(cells)

    def charge(self, meter: Meter) -> None:
        """Pass on the work that kernels have done since the last call."""
        work, self.head["work"] = int(self.head["work"]), 0
        meter.charge(work)

    def run(self, passes: int, meter: Meter, generations: int = PASS) -> NDArray[np.int64]:
        """Make up to `passes` passes, stopping after a slice of work. Returns their populations."""
        populations = np.empty(min(passes, SLICE), np.int64)
        done = tiles.run(self.ready(), generations, populations, SLICE)
        self.charge(meter)
        return populations[:done]

    def advance(self, generations: int, meter: Meter) -> None:
        while generations:
            length = min(generations, PASS)
            generations -= length * len(self.run(generations // length, meter, length))

    def _allocate(self, capacity: int) -> None:
        if capacity * BYTES_PER_TILE > max(self.memory, 256 * BYTES_PER_TILE):
            raise TooLargeError(
                f"the pattern does not fit in {self.memory / 2**20:.3g} MB of tiles"
            )
        size = tiles.TILE_BYTES
        self._memory = aligned_zeros((size + 10) * capacity, np.uint8)
        start = self._memory.ctypes.data
        offsets = {"tiles": 0, "slots": size, "awake": size + 8, "next_awake": size + 9}
        for name, offset in offsets.items():
            self.head[name] = start + offset * capacity
        self.head["capacity"], self.head["count"] = capacity, 1
