"""The search's view of a pattern: a `Run` that also uses tiles, wherever those are quicker.

The search hands it to the same checks that `verify` runs, which then only go faster.
"""

from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.generations import phases_of
from lifecore.engines.light_cones import cells_near
from lifecore.engines.tiles import Grid
from lifecore.engines.work import Meter
from lifecore.errors import TooLargeError
from lifecore.fate.checking.run import BYTES_PER_CELL, LAST_GENERATION, Run
from lifecore.kernels.grids import probes
from lifecore.objects.clusters import Clusters, envelope, has_been_run
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import AT_REST, Orbit, Velocity
from lifecore.pattern import Pattern
from lifecore.shapes.cells import Cells, in_order
from lifecore.shapes.quadtree import Quadtree
from lifecore.stepping.universe import Universe


class History(Run):
    @classmethod
    def of(cls, pattern: Pattern, meter: Meter) -> "History":
        """Returns a pattern's history, moved to the origin so that its place changes no work."""
        if max(pattern.width, pattern.height) >= LAST_GENERATION:
            raise TooLargeError("it is over 2^52 wide")
        if (
            isinstance(pattern.shape, Quadtree)
            and pattern.population * BYTES_PER_CELL > meter.memory
        ):
            return cls(pattern.shape, pattern.rule, meter)
        return cls(pattern.cells_in_box(), pattern.rule, meter)

    def _new_universe(self) -> Universe:
        return Universe(self.rule, self.meter.memory // 2, self.meter)

    def at(self, generation: int, keep: bool = True) -> Universe:
        return cast(Universe, super().at(generation, keep))

    def sample(self, generation: int) -> int:
        """Returns a generation's exact population, and keeps that and a checkpoint for later."""
        if generation not in self._samples:
            self._samples[generation] = self.exact_population(generation)
            self.save()
        return self._samples[generation]

    @cached_property
    def _samples(self) -> dict[int, int]:
        return {}

    def cells_near(self, generation: int, time: int, x: int, y: int) -> Cells:
        """Returns the cells close to a point, counted from there, that long after a generation."""
        return in_order(cells_near(self.at(generation).to_store(), time, x, y, self.meter))

    def clusters(self, cells: Cells, span: int, velocity: Velocity = AT_REST) -> Clusters:
        """Returns any cells in groups that keep apart for a span, as seen moving at `velocity`."""
        return Clusters.over(cells, self.rule, span, self.meter, velocity)

    def seek(self, model: Constellation, origin: int, among: range, agrees: bool) -> int | None:
        universe = self.at(among[0])
        scratch = np.empty((model.most_cells, 2), np.int64)
        while True:
            times = universe.generation - origin, among[-1] - origin
            if universe.probe(probes.compare, model.model, *times, agrees, scratch):
                return universe.generation
            if universe.generation == among[-1]:
                return None

    def phases(self, cells: Cells, count: int) -> tuple[Cells, NDArray[np.int64]]:
        return phases_of(cells, self.rule, count, self.meter)

    def populations(self, cells: Cells, count: int) -> NDArray[np.int64]:
        grid = Grid.of(cells, self.rule, self.meter.memory)
        runs = [np.array([len(cells)])]
        while grid.generation < count - 1:
            runs.append(grid.run(count - 1 - grid.generation, 1, self.meter))
        return np.concatenate(runs)

    def envelope(self, cells: Cells, span: int) -> Cells:
        return envelope(cells, self.rule, span, self.meter)

    def is_true(self, orbit: Orbit) -> bool:
        return is_true(orbit, self.meter)


def is_true(orbit: Orbit, meter: Meter) -> bool:
    """Tells whether an orbit's first phase, alone, goes through the others and comes back."""
    if has_been_run(orbit):
        return True
    alone = Grid.of(orbit.phase(0), orbit.rule, meter.memory)
    model = np.array([(orbit.address, 0, 0)])
    scratch = np.empty((orbit.most_cells, 2), np.int64)
    free = meter.free()
    while True:  # the kernel returns after each slice of work
        differs = alone.probe(
            free, probes.compare, model, alone.generation, orbit.period, False, scratch
        )
        if differs:
            return False
        if alone.generation == orbit.period:
            return True
