"""The check that a pattern is periodic parts that never touch again.

Suppose that each part repeats when it is alone, and that no two are ever NEAR each other. Then no
cell ever has neighbours in two parts. So a pattern that is those parts once is those parts for
ever.
"""

from collections import defaultdict
from dataclasses import dataclass
from math import lcm

import numpy as np

from lifecore.engines.work import CELLS_MERGED
from lifecore.fate.checking.checksums import Regular
from lifecore.fate.checking.ending import Columns
from lifecore.fate.checking.hulls import Hulls
from lifecore.fate.checking.periodic import PeriodicEnding, motion_of_objects
from lifecore.fate.checking.run import Run
from lifecore.kernels.lists.geometry import FOR_EVER, TIME
from lifecore.objects.constellation import Constellation, merged
from lifecore.objects.orbit import Velocity
from lifecore.shapes.cells import Cells, furthest


@dataclass(frozen=True)
class Parts(PeriodicEnding):
    """From `generation` on, the pattern is `constellation`, whose time 0 is that generation."""

    constellation: Constellation
    generation: int

    def holds(self, run: Run) -> bool:
        whole = self.constellation
        # An orbit that is known to be true is charged too, so that no earlier job changes the work.
        run.meter.charge(sum(orbit.size for orbit in whole.copies) // CELLS_MERGED)
        return (
            all(orbit.rule == run.rule for orbit in whole.copies)
            and run.rule.is_in_step(self.generation, *(orbit.period for orbit in whole.copies))
            and all(run.is_true(orbit) for orbit in whole.copies)
            and run.keeps_apart(whole)
            and self.agrees_at(self.generation, run)
        )

    def agrees_at(self, generation: int, run: Run) -> bool:
        """Tells whether the real cells of one generation are those of the parts."""
        return self.first_agreement(range(generation, generation + 1), run) is not None

    def first_agreement(self, among: range, run: Run) -> int | None:
        """Returns the first of some generations in which the real cells are those of the parts."""
        return run.seek(self.constellation, self.generation, among, agrees=True)

    def first_difference(self, among: range, run: Run) -> int | None:
        """Returns the first of some generations in which the real cells are not the parts'."""
        return run.seek(self.constellation, self.generation, among, agrees=False)

    def holds_from(self, start: int, run: Run) -> bool:
        """Compares generation `start`, and each later one that follows a time when parts were near.

        At other times the parts evolve as real cells do, so agreement cannot be lost.
        """
        compared = [range(start, start + 1)]
        for first, last in self.times_near(run):
            if start <= last:
                compared.append(range(max(first, start) + 1, last + 2))
        return all(self.first_difference(among, run) is None for among in compared)

    def times_near(self, run: Run) -> list[tuple[int, int]]:
        """Returns the first and last generation of each interval in which two of the parts, run
        backwards, may be near each other."""
        zero = self.generation
        meetings = run.meetings(self.constellation)
        return merged(
            (zero + first, zero + last) for first, last in meetings if -zero <= last < FOR_EVER
        )

    @property
    def velocities(self) -> set[Velocity]:
        return {orbit.velocity for orbit in self.constellation.copies}

    def least_period(self, run: Run, velocities: set[Velocity]) -> int:
        orbits = self.constellation.copies
        return lcm(*(orbit.period for orbit in orbits if orbit.velocity in velocities))

    def cells_at(self, generation: int, run: Run) -> Cells:
        return self.constellation.draw(generation - self.generation)

    def regular_runs(self, run: Run, origin: int) -> list[Regular]:
        """Returns one run for all the parts that have the same period and shift."""
        whole = self.constellation
        alike: defaultdict[tuple[int, int, int], list[Cells]] = defaultdict(list)
        for orbit, corner in zip(whole.orbits, whole.corners, strict=True):
            alike[orbit.period, orbit.dx, orbit.dy].append(orbit.phase(0) + corner)
        return [
            Regular(run.branch(np.concatenate(cells)), origin + self.generation, period, [(dx, dy)])
            for (period, dx, dy), cells in alike.items()
        ]

    def hulls(self, run: Run, directions: Cells, slices: int) -> Hulls:
        """Returns each part's box as a hull."""
        whole = self.constellation
        along = directions.T.astype(object)
        times = whole.velocities[:, TIME:].astype(object)
        time = lcm(*times.ravel())
        reach = furthest(whole.lows, whole.highs, along)
        rate = whole.velocities[:, :TIME] @ along * (time // times)
        return Hulls(reach * time - rate * self.generation, rate, time)


def motion_of_parts(whole: Constellation) -> Columns:
    """Returns the fate, period and shift of some parts that never meet."""
    return motion_of_objects([(orbit.velocity, orbit.period) for orbit in whole.copies])
