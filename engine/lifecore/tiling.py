"""A pattern on tiles, with its escaped ships off them."""

from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from lifecore.fleet import Fleet, take_out_ships
from lifecore.grid import NO_FENCE, PASS, Grid
from lifecore.meter import Meter
from lifecore.rule import Rule
from lifecore.team import Pacer

_SHORTEST_STRETCH = 3000  # work
_FEWEST_PASSES = 16
_WORTH_A_LOOK, _WORTH_THREADS = 2000, 5000  # work in a stretch
_WORTH_SHARING = 80  # work in one pass
_SHARED_SLICE = 20_000  # work
_NO_PASSES = np.empty(0, np.int64)


class Tiling:
    """Runs in stretches that grow with the work done, and reviews the fleet before each."""

    def __init__(self, rule: Rule, memory: int, blocks: NDArray[np.int64], meter: Meter) -> None:
        self._grid, self._meter = Grid(rule, memory, blocks), meter
        self._pacer = Pacer()
        self._reset()

    def _reset(self) -> None:
        self._fleet: Fleet | None = None
        self._flown = 0  # generations since the fleet was taken out
        self._work = 0
        self._per_pass = 0.0  # work in the last stretch

    def load(self, blocks: NDArray[np.int64]) -> None:
        self._grid.load(blocks)
        self._reset()

    @property
    def population(self) -> int:
        aboard = self._fleet.ships.population(self._flown) if self._fleet else 0
        return self._grid.population + aboard

    def blocks(self) -> NDArray[np.int64]:
        blocks = self._grid.blocks()
        return np.concatenate([blocks, self._fleet.blocks(self._flown)]) if self._fleet else blocks

    def whole_grid(self) -> Grid:
        """The grid, with every ship back on it."""
        if self._fleet:
            self._grid.load(self.blocks())
            self._fleet = None
        return self._grid

    def stretch(self, generations: int, jobs: int) -> tuple[int, NDArray[np.int64]]:
        """Run up to so many generations. Returns the passes' length, and each one's population.

        If that raises TooLargeError, nothing has been run.
        """
        grid, meter, length = self._grid, self._meter, min(generations, PASS)
        grid.ready()
        per_pass = max(self._per_pass or grid.tile_count, 1)
        budget = max(_SHORTEST_STRETCH, self._work // 3, int(_FEWEST_PASSES * per_pass))
        passes = min(generations // length, int(budget / per_pass))
        cost, spent = passes * per_pass, meter.spent
        if self._fleet or (cost > _WORTH_A_LOOK + 12 * grid.tile_count and self._per_pass):
            self._review_fleet(length * passes)
        jobs = jobs if cost > _WORTH_THREADS + _WORTH_SHARING * passes else 1
        started = meter.spent
        populations = self._run(passes, length, jobs, meter.spent + 2 * budget)
        self._per_pass = (meter.spent - started) / max(len(populations), 1)
        self._work += meter.spent - spent
        return length, populations

    def _review_fleet(self, generations: int) -> None:
        ash = self._grid.settled_tiles()
        if len(ash) and (
            fleet := take_out_ships(self._grid, self.blocks(), ash, generations, self._meter)
        ):
            self._fleet, self._flown = fleet, 0
        else:
            self.whole_grid()

    def _run(self, passes: int, length: int, jobs: int, limit: int) -> NDArray[np.int64]:
        """In slices, after each of which the fence recedes and the use of threads is reviewed."""
        grid, fleet, meter, runs = self._grid, self._fleet, self._meter, [_NO_PASSES]
        while passes and meter.spent < limit and not grid.state.is_full:
            if fleet and not grid.fence_in(fleet.fence(self._flown)):
                break
            threads, spent, started = self._pacer.jobs(jobs), meter.spent, perf_counter()
            work = min(limit - spent, _SHARED_SLICE) if jobs > 1 else limit - spent
            populations = grid.run(passes, length, meter, threads, work)
            self._pacer.record(threads, meter.spent - spent, perf_counter() - started)
            self._flown += length * len(populations)
            passes -= len(populations)
            runs.append(populations + fleet.ships.population(self._flown) if fleet else populations)
        grid.fence_in(NO_FENCE)
        return np.concatenate(runs)
