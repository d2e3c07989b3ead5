"""A pattern on tiles, with its escaped ships off them."""

from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.threads import Pacer
from lifecore.engines.tiles import NO_FENCE, PASS, Grid
from lifecore.engines.work import Meter
from lifecore.rule import Rule
from lifecore.stepping.escapees import Escapees, take_out_ships

# A longer stretch spends less in Python, and is slower to notice escapees or a better engine.
_SHORTEST_STRETCH = 3000  # work
_STRETCH_SHARE = 3  # a stretch is this much shorter than all before it
_FEWEST_PASSES = 16
_LOOK_PER_TILE = 12  # work that a stretch must have for each tile, to be worth a look for ships
_WORTH_A_LOOK, _WORTH_THREADS = 2000, 5000  # work in a stretch
_WORTH_SHARING = 80  # work in one pass
_SHARED_SLICE = 20_000  # work
_NO_PASSES = np.empty(0, np.int64)


class TileRun:
    """Runs in stretches that grow with the work done, and reviews the escapees before each."""

    def __init__(self, rule: Rule, memory: int, blocks: NDArray[np.int64], meter: Meter) -> None:
        self._grid, self._meter = Grid(rule, memory, blocks), meter
        self._pacer = Pacer()
        self._reset()

    def _reset(self) -> None:
        self._escapees: Escapees | None = None
        self._flown = 0  # generations since the escapees was taken out
        self._work = 0
        self._per_pass = 0.0  # work in the last stretch

    def load(self, blocks: NDArray[np.int64]) -> None:
        self._grid.load(blocks)
        self._reset()

    @property
    def population(self) -> int:
        aboard = self._escapees.ships.population(self._flown) if self._escapees else 0
        return self._grid.population + aboard

    def blocks(self) -> NDArray[np.int64]:
        blocks = self._grid.blocks()
        return (
            np.concatenate([blocks, self._escapees.blocks(self._flown)])
            if self._escapees
            else blocks
        )

    def whole_grid(self) -> Grid:
        """The grid, with every ship back on it."""
        if self._escapees:
            self._grid.load(self.blocks())
            self._escapees = None
        return self._grid

    def stretch(self, generations: int, jobs: int) -> tuple[int, NDArray[np.int64]]:
        """Run up to so many generations. Returns the passes' length, and each one's population.

        If that raises TooLargeError, nothing has been run.
        """
        grid, meter, length = self._grid, self._meter, min(generations, PASS)
        grid.ready()
        per_pass = max(self._per_pass or grid.tile_count, 1)
        budget = max(
            _SHORTEST_STRETCH, self._work // _STRETCH_SHARE, int(_FEWEST_PASSES * per_pass)
        )
        passes = min(generations // length, int(budget / per_pass))
        cost, spent = passes * per_pass, meter.spent
        if self._escapees or (
            cost > _WORTH_A_LOOK + _LOOK_PER_TILE * grid.tile_count and self._per_pass
        ):
            self._review_escapees(length * passes)
        jobs = jobs if cost > _WORTH_THREADS + _WORTH_SHARING * passes else 1
        started = meter.spent
        populations = self._run(passes, length, jobs, meter.spent + 2 * budget)
        self._per_pass = (meter.spent - started) / max(len(populations), 1)
        self._work += meter.spent - spent
        return length, populations

    def _review_escapees(self, generations: int) -> None:
        ash = self._grid.settled_tiles()
        if len(ash) and (
            escapees := take_out_ships(self._grid, self.blocks(), ash, generations, self._meter)
        ):
            self._escapees, self._flown = escapees, 0
        else:
            self.whole_grid()

    def _run(self, passes: int, length: int, jobs: int, limit: int) -> NDArray[np.int64]:
        """In slices, after each of which the fence recedes and the use of threads is reviewed."""
        grid, escapees, meter, runs = self._grid, self._escapees, self._meter, [_NO_PASSES]
        while passes and meter.spent < limit and not grid.state.is_full:
            if escapees and not grid.fence_in(escapees.fence(self._flown)):
                break
            threads, spent, started = self._pacer.jobs(jobs), meter.spent, perf_counter()
            work = min(limit - spent, _SHARED_SLICE) if jobs > 1 else limit - spent
            populations = grid.run(passes, length, meter, threads, work)
            self._pacer.record(threads, meter.spent - spent, perf_counter() - started)
            self._flown += length * len(populations)
            passes -= len(populations)
            runs.append(
                populations + escapees.ships.population(self._flown) if escapees else populations
            )
        grid.fence_in(NO_FENCE)
        return np.concatenate(runs)
