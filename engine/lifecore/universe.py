"""A running pattern, on whichever of tiles and HashLife is doing less work.

Tiles cost the same for every generation. HashLife costs more while it learns, and then, if the
pattern is regular, next to nothing. So HashLife gets trials: it may spend a small share of what
tiles would need for the rest of the run, plus what tiles would have spent on the generations that
it does cover. When it overdraws, tiles take over for long enough to make the loss small.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import TooLargeError
from lifecore.grid import PASS, Grid
from lifecore.kernels.blocks import to_blocks, to_cells
from lifecore.meter import Meter
from lifecore.quadtree import Quadtree
from lifecore.rule import Rule
from lifecore.store import Store

_TRIAL_SHARE = 1 / 48
_SMALLEST_TRIAL = 1000  # work; less is lost in Python's overhead
_STINT_PER_LOSS = 16
_CELLS_PER_WORK = 8  # in moving a pattern between tiles and the store
_SURE = 1e9  # a trial as large as this needs no watching
_CALL_WORK = 150  # Python's share of one short advance
_FIRST_STEP = 6  # log2 generations


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A generation to come back to: its blocks, or None when the store has saved its root."""

    generation: int
    blocks: NDArray[np.int64] | None


class Universe:
    def __init__(self, rule: Rule, memory: int, meter: Meter, store: Store | None = None) -> None:
        self.rule, self.memory, self.meter = rule, memory, meter
        self.generation = 0
        self._store = store
        self._grid: Grid | None = None
        self._on_tiles = False
        self._tile_work = 1 / 200  # per cell and generation, as last measured
        self._most_on_tiles = memory // 24  # cells
        self._stint = 1  # work that tiles are to do before the next trial

    @property
    def store(self) -> Store:
        """The store, with the pattern moved there if it was on tiles."""
        return self._move_to_store()

    @property
    def grid(self) -> Grid | None:
        """The tiles, while the pattern is on them."""
        return self._grid if self._on_tiles else None

    @property
    def population(self) -> int:
        """The population, or 2**60 if it is more."""
        return (self.grid or self.store).population

    def load_cells(self, cells: NDArray[np.int64]) -> None:
        self._load_blocks(to_blocks(cells))

    def load_tree(self, tree: Quadtree) -> None:
        """Start from `tree`, with its centre on (0, 0)."""
        self._on_tiles = False
        self.store.load_tree(tree)

    def blocks(self) -> NDArray[np.int64]:
        blocks = self.grid.blocks() if self.grid else self.store.blocks(self.memory // 24)
        if blocks is None:
            raise TooLargeError("the pattern is too large or too wide to list its cells")
        self.meter.charge(len(blocks) // 2)
        return blocks

    def cells(self) -> NDArray[np.int64]:
        return to_cells(self.blocks())

    def save(self) -> Checkpoint:
        if self.grid:
            return Checkpoint(self.generation, self.blocks())
        self.store.saved[self.generation] = self.store.root
        return Checkpoint(self.generation, None)

    def restore(self, checkpoint: Checkpoint) -> None:
        self.generation = checkpoint.generation
        if checkpoint.blocks is None:
            self._on_tiles = False
            self.store.root = self.store.saved[checkpoint.generation]
        else:
            self._load_blocks(checkpoint.blocks)

    def advance(self, generations: int, outlook: int = 0) -> None:
        """Run on. `outlook` is how much further the caller expects to go afterwards."""
        end = self.generation + generations
        while self.generation < end:
            if grid := self.grid:
                self._run_tiles(grid, end, outlook)
            else:
                self._run_hashlife(end, outlook)

    def sample(self, stride: int, count: int, outlook: int) -> list[int]:
        """Run on for `count` strides, and return the population after each."""
        populations = []
        for remaining in reversed(range(count)):
            self.advance(stride, remaining * stride + outlook)
            populations.append(self.population)
        self.meter.charge(count * _CALL_WORK)
        return populations

    def to_tiles(self) -> Grid:
        if not self._on_tiles:
            self._load_blocks(self.blocks())
        if not (grid := self.grid):
            raise TooLargeError("the pattern does not fit in memory as tiles")
        return grid

    def _move_to_store(self) -> Store:
        self._store = self._store or Store(self.rule, self.memory)
        if self._on_tiles:
            self._store.load_blocks(self.blocks())
            self._on_tiles = False
        return self._store

    def _load_blocks(self, blocks: NDArray[np.int64]) -> None:
        try:
            if self._grid:
                self._grid.load(blocks)
            else:
                self._grid = Grid(self.rule, self.memory // 2, blocks)
            self._on_tiles = True
        except TooLargeError:
            self._give_up_tiles(blocks)

    def _give_up_tiles(self, blocks: NDArray[np.int64]) -> None:
        self._grid, self._on_tiles = None, False
        self.store.load_blocks(blocks)
        self._most_on_tiles = self.store.population // 2

    def _cost_on_tiles(self, generations: int) -> float:
        return self._tile_work * self.population * min(generations, 1 << 200)

    def _run_tiles(self, grid: Grid, end: int, outlook: int) -> None:
        remaining, spent = end - self.generation, self.meter.spent
        length = min(remaining, PASS)
        passes = min(remaining // length, max(16, self.generation // (2 * PASS)))
        if grid.head["is_full"]:
            blocks = grid.blocks()
            try:
                grid.grow(blocks)
            except TooLargeError:
                self._give_up_tiles(blocks)
                return
        done = length * len(grid.run(passes, self.meter, length))
        self.generation += done
        self._stint -= self.meter.spent - spent
        if done >= 4 * PASS:
            self._tile_work = (self.meter.spent - spent) / done / max(grid.population, 1)
        trial = _TRIAL_SHARE * self._cost_on_tiles(remaining - done + outlook)
        worthwhile = trial > _SMALLEST_TRIAL + grid.population / _CELLS_PER_WORK
        if not grid.population or (self._stint <= 0 and worthwhile and self.generation < end):
            self._move_to_store()

    def _run_hashlife(self, end: int, outlook: int) -> None:
        store, start, spent = self.store, self.generation, self.meter.spent
        earned = _SMALLEST_TRIAL + store.population / _CELLS_PER_WORK
        while remaining := end - self.generation:
            # The lowest binary digit of what remains, in steps that at most double the stretch.
            longest = max(_FIRST_STEP, (self.generation - start).bit_length() - 1)
            trial = _TRIAL_SHARE * self._cost_on_tiles(remaining + outlook)
            if trial > _SURE or not self._fits_on_tiles():
                longest, trial = remaining.bit_length(), float("inf")
            log2 = min((remaining & -remaining).bit_length() - 1, longest)
            earned += self._cost_on_tiles(1 << log2)
            if not store.step(log2, self.meter, trial + earned - (self.meter.spent - spent)):
                self._stint = _STINT_PER_LOSS * int(trial + _SMALLEST_TRIAL)
                self._load_blocks(self.blocks())
                return
            self.generation += 1 << log2

    def _fits_on_tiles(self) -> bool:
        population = self.store.population
        return self.store.root[1] < 58 and 0 < population < self._most_on_tiles
