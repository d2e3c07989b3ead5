"""A running pattern, on whichever of tiles and HashLife is doing less work."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.hashlife import HashLife
from lifecore.engines.work import ROUND_TRIP, Meter
from lifecore.errors import TooLargeError
from lifecore.kernels.grids.tiles import PASS
from lifecore.rule import Rule
from lifecore.stepping.choice import Choice
from lifecore.stepping.plain import PlainUniverse
from lifecore.stepping.tile_run import TileRun

_FIRST_STEP = 6  # log2 generations; shorter steps would tell nothing of HashLife's speed
_STRIDES_AT_ONCE = 64
_WIDEST_ON_TILES = 58  # levels, which keeps their coordinates inside 64 bits

T = TypeVar("T")


@dataclass
class _Trip:
    end: int
    lookahead: int
    stride: int
    populations: list[int] = field(default_factory=list)


class Universe(PlainUniverse):
    """The store may take `memory` bytes, and the tiles half as much again."""

    def __init__(
        self, rule: Rule, memory: int, meter: Meter, store: HashLife | None = None, jobs: int = 1
    ) -> None:
        super().__init__(rule, memory, meter, store)
        self.jobs = jobs
        self._tile_run: TileRun | None = None  # while the pattern is on tiles
        self._choice = Choice()
        self._most_on_tiles = self._most_blocks  # cells

    @property
    def is_on_tiles(self) -> bool:
        return self._tile_run is not None

    @property
    def population(self) -> int:
        """The population, or 2**60 if it is more."""
        return (self._tile_run or self.to_store()).population

    def to_store(self) -> HashLife:
        """The store, with the pattern moved there if it was on tiles."""
        store = super().to_store()
        if self._tile_run:
            store.load_blocks(self.blocks())
            self._tile_run = None
        return store

    def probe(self, kernel: Callable[..., T], *arguments: object) -> T:
        """Call a kernel that steps tiles and looks at them, with the whole pattern on those."""
        with self._moving():
            if not self._tile_run:
                self._load_blocks(self.blocks())
            if not self._tile_run:
                raise TooLargeError("the pattern does not fit in memory as tiles")
            grid = self._tile_run.grid
            before = grid.generation
            result = grid.probe(self.meter, kernel, *arguments)
        self.generation += grid.generation - before
        return result

    def fingerprint(self) -> int:
        """A hash of the cells that is the same wherever they lie."""
        self.meter.charge(ROUND_TRIP)
        return self.to_store().fingerprint(self.meter)

    def advance(self, generations: int, lookahead: int = 0, stride: int = 0) -> list[int]:
        """Run on, and return the population after each `stride`, a power of two from 4 up.

        `lookahead` is how much further the caller expects to go afterwards.
        """
        trip = _Trip(self.generation + generations, lookahead, stride)
        with self._moving():
            while self.generation < trip.end:
                if self._tile_run:
                    self._run_tiles(self._tile_run, trip)
                else:
                    self._run_hashlife(trip)
        return trip.populations

    def _listed(self, window: NDArray[np.int64]) -> NDArray[np.int64] | None:
        return self._tile_run.blocks() if self._tile_run else super()._listed(window)

    def _forget(self) -> None:
        self._tile_run = None

    def _load_blocks(self, blocks: NDArray[np.int64]) -> None:
        try:
            if self._tile_run:
                self._tile_run.load(blocks)
            else:
                self._tile_run = TileRun(self.rule, self.memory // 2, blocks, self.meter)
            self._tile_run.grid.state.generation = self.generation % self.rule.background_period
        except TooLargeError:
            self._give_up_tiles(blocks)

    def _give_up_tiles(self, blocks: NDArray[np.int64]) -> None:
        self._tile_run = None
        self.to_store().load_blocks(blocks)
        self._most_on_tiles = self.population // 2

    def _run_tiles(self, tile_run: TileRun, trip: _Trip) -> None:
        start, spent, before = self.generation, self.meter.spent, tile_run.population
        try:
            length, populations = tile_run.stretch(trip.end - start, self.jobs)
        except TooLargeError:
            self._give_up_tiles(self.blocks())
            return
        if trip.stride:
            first = (trip.end - start - PASS) % trip.stride // PASS
            trip.populations += populations[first :: trip.stride // PASS].tolist()
        done, after = length * len(populations), tile_run.population
        self.generation += done
        self._choice.tiles_ran(start, done, self.meter.spent - spent, before, after)
        ahead = trip.end - self.generation
        if (
            done
            and ahead
            and self._choice.wants_hashlife(self.generation, ahead + trip.lookahead, after or 1)
        ):
            self.to_store()

    def _run_hashlife(self, trip: _Trip) -> None:
        store, choice, start, spent = (
            self.to_store(),
            self._choice,
            self.generation,
            self.meter.spent,
        )
        earned = choice.entry_fee(store.population)
        while remaining := trip.end - self.generation:
            population, trial = store.population, math.inf
            if store.root[1] < _WIDEST_ON_TILES and 0 < population < self._most_on_tiles:
                trial = choice.trial(self.generation, remaining + trip.lookahead, population)
            # The lowest binary digit of what remains; on trial, at most doubling the time so far.
            log2 = self._next_step((remaining - 1) % (trip.stride or remaining) + 1)
            if trial < math.inf:
                log2 = min(log2, max(_FIRST_STEP, (self.generation - start).bit_length() - 1))
            saving = choice.cost_on_tiles(length := 1 << max(log2, 0), population)
            allowance = trial + earned + saving / 2 - (self.meter.spent - spent)
            if not store.step(log2, self.meter, allowance, self.jobs):
                choice.hashlife_lost(self.generation - start, self.meter.spent - spent, trial)
                self._load_blocks(self.blocks())
                return
            self.generation, earned = self.generation + length, earned + saving
            if trip.stride and (trip.end - self.generation) % trip.stride == 0:
                trip.populations.append(store.population)
                self.meter.charge(ROUND_TRIP)
                if trip.stride == length:
                    allowance = trial + earned + saving / 2 - (self.meter.spent - spent)
                    earned += saving * self._sample(trip, allowance, saving)

    def _sample(self, trip: _Trip, allowance: float, saving: float) -> int:
        """Take more strides without a review of the trial, and return their number."""
        log2 = trip.stride.bit_length() - 1
        if not (count := min(trip.end - self.generation >> log2, _STRIDES_AT_ONCE)):
            return 0
        populations = self.to_store().sample(log2, count, self.meter, allowance, saving)
        trip.populations += populations
        self.generation += len(populations) << log2
        return len(populations)
