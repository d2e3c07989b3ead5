"""A universe runs a pattern on whichever of tiles and HashLife is doing less work."""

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
class _Request:
    """A request is one call of `Universe.advance`, with the populations noted so far."""

    end: int
    lookahead: int
    stride: int
    populations: list[int] = field(default_factory=list)


class Universe(PlainUniverse):
    """A universe holds a running pattern, and moves it between tiles and a HashLife store.

    The store may take `memory` bytes, and the tiles half as much again.
    """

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
        """Returns the population, or 2**60 if it is more."""
        return (self._tile_run or self.to_store()).population

    def to_store(self) -> HashLife:
        """Returns the store, after moving the pattern there if it was on tiles."""
        store = super().to_store()
        if self._tile_run:
            store.load_blocks(self.blocks())
            self._tile_run = None
        return store

    def probe(self, kernel: Callable[..., T], *arguments: object) -> T:
        """Puts the whole pattern on tiles, and calls a kernel that steps and looks at them."""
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
        """Returns a hash of the cells that is the same wherever they lie."""
        self.meter.charge(ROUND_TRIP)
        return self.to_store().fingerprint(self.meter)

    def advance(self, generations: int, lookahead: int = 0, stride: int = 0) -> list[int]:
        """Runs so many generations, and returns the population after each `stride` of them.

        A stride is a power of two from 4 up, or 0 for no populations. `lookahead` is how much
        further the caller expects to go afterwards.
        """
        request = _Request(self.generation + generations, lookahead, stride)
        with self._moving():
            while self.generation < request.end:
                if self._tile_run:
                    self._run_tiles(self._tile_run, request)
                else:
                    self._run_hashlife(request)
        return request.populations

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
        """Puts the blocks in the store, and avoids tiles until the population has halved."""
        self._tile_run = None
        self.to_store().load_blocks(blocks)
        self._most_on_tiles = self.population // 2

    def _run_tiles(self, tile_run: TileRun, request: _Request) -> None:
        """Runs one interval on tiles, and then moves to the store if HashLife is due a trial."""
        start = self.generation
        spent = self.meter.spent
        before = tile_run.population
        try:
            length, populations = tile_run.run_interval(request.end - start, self.jobs)
        except TooLargeError:
            self._give_up_tiles(self.blocks())
            return
        if request.stride:
            first = (request.end - start - PASS) % request.stride // PASS
            request.populations += populations[first :: request.stride // PASS].tolist()
        done = length * len(populations)
        after = tile_run.population
        self.generation += done
        self._choice.tiles_ran(start, done, self.meter.spent - spent, before, after)
        ahead = request.end - self.generation
        if not done or not ahead:
            return
        if self._choice.wants_hashlife(self.generation, ahead + request.lookahead, after or 1):
            self.to_store()

    def _run_hashlife(self, request: _Request) -> None:
        """Runs HashLife to the end of a request, or until it fails its trial and tiles resume."""
        store = self.to_store()
        choice = self._choice
        start = self.generation
        spent = self.meter.spent
        earned = choice.entry_fee(store.population)  # and then the work that tiles were spared
        while self.generation != request.end:
            remaining = request.end - self.generation
            population = store.population
            trial = math.inf
            if store.root[1] < _WIDEST_ON_TILES and 0 < population < self._most_on_tiles:
                trial = choice.trial(self.generation, remaining + request.lookahead, population)
            # The lowest binary digit of what remains; on trial, at most doubling the time so far.
            log2 = self._next_step((remaining - 1) % (request.stride or remaining) + 1)
            if trial < math.inf:
                log2 = min(log2, max(_FIRST_STEP, (self.generation - start).bit_length() - 1))
            length = 1 << max(log2, 0)
            saving = choice.cost_on_tiles(length, population)
            allowance = trial + earned + saving / 2 - (self.meter.spent - spent)
            if not store.step(log2, self.meter, allowance, self.jobs):
                choice.hashlife_lost(self.generation - start, self.meter.spent - spent, trial)
                self._load_blocks(self.blocks())
                return
            self.generation += length
            earned += saving
            if request.stride and (request.end - self.generation) % request.stride == 0:
                request.populations.append(store.population)
                self.meter.charge(ROUND_TRIP)
                if request.stride == length:
                    allowance = trial + earned + saving / 2 - (self.meter.spent - spent)
                    earned += saving * self._sample(request, allowance, saving)

    def _sample(self, request: _Request, allowance: float, saving: float) -> int:
        """Takes more strides without a review of the trial, and returns their number."""
        log2 = request.stride.bit_length() - 1
        count = min(request.end - self.generation >> log2, _STRIDES_AT_ONCE)
        if not count:
            return 0
        populations = self.to_store().sample(log2, count, self.meter, allowance, saving)
        request.populations += populations
        self.generation += len(populations) << log2
        return len(populations)
