"""A pattern on tiles, run in stretches."""

from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.threads import Pacer
from lifecore.engines.tiles import Grid
from lifecore.engines.work import Meter
from lifecore.kernels.grids.tiles import PASS
from lifecore.rule import Rule

# A longer stretch spends less in Python, and is slower to notice a better engine.
_SHORTEST_STRETCH = 3000  # work
_STRETCH_SHARE = 3  # a stretch is this much shorter than all before it
_FEWEST_PASSES = 16
_WORTH_THREADS = 5000  # work in a stretch
_WORTH_SHARING = 80  # work in one pass
_SHARED_SLICE = 20_000  # work
_NO_PASSES = np.empty(0, np.int64)


class TileRun:
    """The stretches grow with the work done."""

    def __init__(self, rule: Rule, memory: int, blocks: NDArray[np.int64], meter: Meter) -> None:
        self.grid, self._meter = Grid(rule, memory, blocks), meter
        self._pacer = Pacer()
        self._work, self._per_pass = 0, 0.0  # in all, and in the last stretch

    def load(self, blocks: NDArray[np.int64]) -> None:
        self.grid.load(blocks)
        self._work, self._per_pass = 0, 0.0

    @property
    def population(self) -> int:
        return self.grid.population

    def blocks(self) -> NDArray[np.int64]:
        return self.grid.blocks()

    def stretch(self, generations: int, jobs: int) -> tuple[int, NDArray[np.int64]]:
        """Run up to so many generations. Returns the passes' length, and each one's population.

        If that raises TooLargeError, nothing has been run.
        """
        grid, meter, length = self.grid, self._meter, min(generations, PASS)
        grid.ready()
        per_pass = max(self._per_pass or grid.tile_count, 1)
        budget = max(
            _SHORTEST_STRETCH, self._work // _STRETCH_SHARE, int(_FEWEST_PASSES * per_pass)
        )
        passes, spent = min(generations // length, int(budget / per_pass)), meter.spent
        jobs = jobs if passes * per_pass > _WORTH_THREADS + _WORTH_SHARING * passes else 1
        populations = self._run(passes, length, jobs, spent + 2 * budget)
        self._per_pass = (meter.spent - spent) / max(len(populations), 1)
        self._work += meter.spent - spent
        return length, populations

    def _run(self, passes: int, length: int, jobs: int, limit: int) -> NDArray[np.int64]:
        """In slices, after each of which the use of threads is reviewed."""
        grid, meter, runs = self.grid, self._meter, [_NO_PASSES]
        while passes and meter.spent < limit and not grid.state.is_full:
            threads, spent, started = self._pacer.jobs(jobs), meter.spent, perf_counter()
            work = min(limit - spent, _SHARED_SLICE) if jobs > 1 else limit - spent
            runs.append(grid.run(passes, length, meter, threads, work))
            self._pacer.record(threads, meter.spent - spent, perf_counter() - started)
            passes -= len(runs[-1])
        return np.concatenate(runs)
