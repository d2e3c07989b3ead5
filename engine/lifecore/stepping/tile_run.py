"""A pattern on tiles is run in intervals, between which the choice of engine is reviewed."""

from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.threads import ThreadGovernor
from lifecore.engines.tiles import Grid
from lifecore.engines.work import Meter
from lifecore.kernels.grids.tiles import PASS
from lifecore.rule import Rule

# A longer interval spends less in Python, and is slower to notice a better engine.
_SHORTEST_INTERVAL = 3000  # work
_INTERVAL_DIVISOR = 3  # an interval is this many times shorter than all before it
_FEWEST_PASSES = 16
_WORTH_THREADS = 5000  # work in an interval
_WORTH_SHARING = 80  # work in one pass
_SHARED_SLICE = 20_000  # work
_NO_PASSES = np.empty(0, np.int64)


class TileRun:
    """A tile run steps a grid in intervals, which lengthen with the work that has been done."""

    def __init__(self, rule: Rule, memory: int, blocks: NDArray[np.int64], meter: Meter) -> None:
        self.grid = Grid(rule, memory, blocks)
        self._meter = meter
        self._governor = ThreadGovernor()
        self._work = 0  # since the pattern was loaded
        self._per_pass = 0.0  # work, in the last interval

    def load(self, blocks: NDArray[np.int64]) -> None:
        self.grid.load(blocks)
        self._work = 0
        self._per_pass = 0.0

    @property
    def population(self) -> int:
        return self.grid.population

    def blocks(self) -> NDArray[np.int64]:
        return self.grid.blocks()

    def run_interval(self, generations: int, jobs: int) -> tuple[int, NDArray[np.int64]]:
        """Runs up to so many generations.

        Returns the passes' length, and the population after each. If it raises TooLargeError,
        nothing has been run.
        """
        grid, meter = self.grid, self._meter
        length = min(generations, PASS)
        grid.ready()
        per_pass = max(self._per_pass or grid.tile_count, 1)
        budget = max(
            _SHORTEST_INTERVAL, self._work // _INTERVAL_DIVISOR, int(_FEWEST_PASSES * per_pass)
        )
        passes = min(generations // length, int(budget / per_pass))
        spent = meter.spent
        if passes * per_pass <= _WORTH_THREADS + _WORTH_SHARING * passes:
            jobs = 1
        populations = self._run(passes, length, jobs, spent + 2 * budget)
        self._per_pass = (meter.spent - spent) / max(len(populations), 1)
        self._work += meter.spent - spent
        return length, populations

    def _run(self, passes: int, length: int, jobs: int, limit: int) -> NDArray[np.int64]:
        """Runs passes in slices, reviewing the use of threads after each.

        Returns the population after each pass.
        """
        grid, meter = self.grid, self._meter
        runs = [_NO_PASSES]
        while passes and meter.spent < limit and not grid.state.is_full:
            threads = self._governor.jobs(jobs)
            spent = meter.spent
            started = perf_counter()
            work = min(limit - spent, _SHARED_SLICE) if jobs > 1 else limit - spent
            runs.append(grid.run(passes, length, meter, threads, work))
            self._governor.record(threads, meter.spent - spent, perf_counter() - started)
            passes -= len(runs[-1])
        return np.concatenate(runs)
