"""A running pattern, on whichever of tiles and HashLife is doing less work.

Tiles cost the same for every generation. HashLife costs more while it learns, and then, if the
pattern is regular, next to nothing. So HashLife gets trials: it may spend a small share of what
tiles would need for the rest of the run, plus what tiles would have spent on the generations that
it does cover. When it overdraws, tiles take over for long enough to make the loss small.
"""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import TooLargeError
from lifecore.fleet import Fleet, take_out_ships
from lifecore.grid import NO_FENCE, PASS, Grid
from lifecore.kernels.blocks import to_blocks, to_cells
from lifecore.meter import Meter
from lifecore.quadtree import Quadtree
from lifecore.rule import Rule
from lifecore.store import Store

_TRIAL_SHARE = 1 / 12
_SMALLEST_TRIAL = 1000  # work; less is lost in Python's overhead
_STINT_PER_LOSS = 8
_CELLS_PER_WORK = 8  # in moving a pattern between tiles and the store
_SURE = 1e9  # a trial as large as this needs no watching
_CALL_WORK = 150  # Python's share of one short advance
_WORTH_A_FLEET, _WORTH_THREADS = 6000, 5000  # work in a stretch on tiles
_WORTH_SHARING = 80  # work in one pass
_FIRST_STEP = 6  # log2 generations


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A generation to come back to: its blocks, or None when the store has saved its root."""

    generation: int
    blocks: NDArray[np.int64] | None


@dataclass
class _Trip:
    end: int
    outlook: int
    stride: int
    populations: list[int] = field(default_factory=list)

    def note(self, start: int, after_each_pass: NDArray[np.int64]) -> None:
        if self.stride:
            first = (self.end - start - PASS) % self.stride // PASS
            self.populations += after_each_pass[first :: self.stride // PASS].tolist()


class Universe:
    def __init__(
        self, rule: Rule, memory: int, meter: Meter, store: Store | None = None, jobs: int = 1
    ) -> None:
        self.rule, self.memory, self.meter, self.jobs = rule, memory, meter, jobs
        self.generation = 0
        self._store = store
        self._grid: Grid | None = None
        self._on_tiles = False
        self._fleet: Fleet | None = None  # ships that are off the tiles
        self._fleet_since = self._next_fleet = 0  # generations
        self._tile_rate, self._measured_on = 0.0, 1  # work a generation, and at what population
        self._hashlife_rate = math.inf  # likewise, when it last lost
        self._most_on_tiles = memory // 24  # cells
        self._trend = 0.0  # the slope of log population on log time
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
        aboard = self._fleet.ships.population(self._flown) if self._fleet else 0
        return (self.grid or self.store).population + aboard

    def load_cells(self, cells: NDArray[np.int64]) -> None:
        self._load_blocks(to_blocks(cells))

    def load_tree(self, tree: Quadtree) -> None:
        """Start from `tree`, with its centre on (0, 0)."""
        self._leave_tiles()
        self.store.load_tree(tree)

    def blocks(self) -> NDArray[np.int64]:
        blocks = self.grid.blocks() if self.grid else self.store.blocks(self.memory // 24)
        if blocks is None:
            raise TooLargeError("the pattern is too large or too wide to list its cells")
        self.meter.charge(len(blocks) // 4)
        return np.concatenate([blocks, self._fleet.blocks(self._flown)]) if self._fleet else blocks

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
            self._leave_tiles()
            self.store.root = self.store.saved[checkpoint.generation]
        else:
            self._load_blocks(checkpoint.blocks)

    def advance(self, generations: int, outlook: int = 0, stride: int = 0) -> list[int]:
        """Run on, and return the population after each `stride`, a power of two from 4 up.

        `outlook` is how much further the caller expects to go afterwards.
        """
        trip = _Trip(self.generation + generations, outlook, stride)
        while self.generation < trip.end:
            if grid := self.grid:
                self._run_tiles(grid, trip)
            else:
                self._run_hashlife(trip)
        return trip.populations

    def to_tiles(self) -> Grid:
        if self._fleet or not self._on_tiles:
            self._load_blocks(self.blocks())
        if not (grid := self.grid):
            raise TooLargeError("the pattern does not fit in memory as tiles")
        return grid

    @property
    def _flown(self) -> int:
        return self.generation - self._fleet_since

    def _leave_tiles(self) -> None:
        self._on_tiles, self._fleet = False, None

    def _move_to_store(self) -> Store:
        self._store = self._store or Store(self.rule, self.memory)
        if self._on_tiles:
            self._store.load_blocks(self.blocks())
            self._leave_tiles()
        return self._store

    def _load_blocks(self, blocks: NDArray[np.int64]) -> None:
        try:
            if self._grid:
                self._grid.load(blocks)
            else:
                self._grid = Grid(self.rule, self.memory // 2, blocks)
            self._on_tiles, self._fleet = True, None
        except TooLargeError:
            self._give_up_tiles(blocks)

    def _give_up_tiles(self, blocks: NDArray[np.int64]) -> None:
        self._leave_tiles()
        self._grid = None
        self.store.load_blocks(blocks)
        self._most_on_tiles = self.store.population // 2

    def _cost_on_tiles(self, generations: int) -> float:
        """A low guess for a pattern that has grown since it was measured, to get it measured."""
        rate = self._tile_rate * math.sqrt(self.population / self._measured_on)
        return (rate or self.population / 200) * min(generations, 1 << 200)

    def _trial(self, trip: _Trip) -> float:
        """What HashLife may lose. A pattern that is thinning out is a soup, on which it does lose."""
        ahead = min(trip.end - self.generation + trip.outlook, 1 << 200)
        trend: float = (1 + ahead / max(self.generation, 1)) ** (8 * self._trend)
        return _TRIAL_SHARE * self._cost_on_tiles(ahead) * min(max(trend, 1 / 64), 1)

    def _run_tiles(self, grid: Grid, trip: _Trip) -> None:
        start, spent, population = self.generation, self.meter.spent, self.population
        # A short stretch after loading shows which tiles are ash, and what tiles cost now.
        length, is_fresh = min(trip.end - start, PASS), not grid.head["pass_length"]
        passes = min((trip.end - start) // length, 16 if is_fresh else max(16, start // 16))
        try:
            self._make_passes(grid, passes, length, trip)
        except TooLargeError:
            self._give_up_tiles(self.blocks())
            return
        done = self.generation - start
        self._stint -= self.meter.spent - spent
        if done >= 4 * PASS and self.population:
            self._tile_rate, self._measured_on = (self.meter.spent - spent) / done, self.population
            slope = math.log(self.population / population) / math.log(
                self.generation / max(start, 8)
            )
            self._trend += (min(max(slope, -0.5), 0.1) - self._trend) / (2 if start else 1)
        worthwhile = self._trial(trip) > _SMALLEST_TRIAL + grid.population / 2
        due = self._stint <= 0 or self._tile_rate > 2 * self._hashlife_rate
        if not self.population or (due and worthwhile and self.generation < trip.end):
            self._move_to_store()

    def _make_passes(self, grid: Grid, passes: int, length: int, trip: _Trip) -> None:
        """Up to that many, without the ships that have escaped."""
        cost = self._cost_on_tiles(passes * length)
        self._renew_fleet(grid, passes * length, cost)
        if not self._on_tiles:
            return
        fleet, jobs = (
            self._fleet,
            self.jobs if cost > _WORTH_THREADS + _WORTH_SHARING * passes else 1,
        )
        aboard = self.population - grid.population
        try:
            while passes and grid.fence_in(fleet.fence(self._flown) if fleet else NO_FENCE):
                populations = grid.run(passes, length, self.meter, jobs)
                trip.note(self.generation, populations + aboard)
                self.generation += length * len(populations)
                passes -= len(populations)
        finally:
            grid.fence_in(NO_FENCE)

    def _renew_fleet(self, grid: Grid, generations: int, cost: float) -> None:
        if self._fleet or (
            cost > _WORTH_A_FLEET + 12 * grid.tile_count and self.generation >= self._next_fleet
        ):
            blocks, ash = self.blocks(), grid.settled_tiles()
            if len(ash) and (fleet := take_out_ships(grid, blocks, ash, generations, self.meter)):
                self._fleet, self._fleet_since = fleet, self.generation
                return
            self._next_fleet = self.generation * 3 // 2 if len(ash) else 0
            if self._fleet:
                self._load_blocks(blocks)

    def _run_hashlife(self, trip: _Trip) -> None:
        store, start, spent = self.store, self.generation, self.meter.spent
        earned = _SMALLEST_TRIAL + store.population / _CELLS_PER_WORK
        while remaining := trip.end - self.generation:
            # The lowest binary digit of what remains, in steps that at most double the stretch.
            longest = max(_FIRST_STEP, (self.generation - start).bit_length() - 1)
            trial = self._trial(trip)
            if trial > _SURE or not self._fits_on_tiles():
                longest, trial = remaining.bit_length(), math.inf
            digits = remaining | trip.stride
            log2 = min((digits & -digits).bit_length() - 1, longest)
            cost = self._cost_on_tiles(1 << log2)
            earned += cost / 2  # the rest when it has been done
            if not store.step(
                log2, self.meter, trial + earned - (self.meter.spent - spent), self.jobs
            ):
                covered = self.generation - start
                self._hashlife_rate = (self.meter.spent - spent) / covered if covered else math.inf
                self._stint = _STINT_PER_LOSS * int(trial + _SMALLEST_TRIAL)
                self._load_blocks(self.blocks())
                return
            self.generation, earned = self.generation + (1 << log2), earned + cost / 2
            if trip.stride and (trip.end - self.generation) % trip.stride == 0:
                trip.populations.append(store.population)
                self.meter.charge(_CALL_WORK)

    def _fits_on_tiles(self) -> bool:
        return self.store.root[1] < 58 and 0 < self.store.population < self._most_on_tiles
