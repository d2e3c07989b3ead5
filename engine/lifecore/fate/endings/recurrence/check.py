"""The check that a pattern repeats as a whole, however large it is and however long that takes.

The rule is the same everywhere and always. So if one generation is an earlier one moved, that
happens again and again for ever.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lifecore.engines.store import EVERYWHERE
from lifecore.fate.checking.checksums import Regular
from lifecore.fate.checking.ending import Columns
from lifecore.fate.checking.hulls import Hulls, Zone, measured_hulls
from lifecore.fate.checking.periodic import PeriodicEnding
from lifecore.fate.checking.run import Run
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.objects.orbit import Velocity, velocity_of
from lifecore.objects.periods import least_period
from lifecore.shapes.cells import Cells, furthest

_SQUARE = 16  # the side of the squares into which an envelope is cut; any size is sound


@dataclass(frozen=True)
class Recurrence(PeriodicEnding):
    """From `generation` on, the pattern is itself again after each `period`, moved by (dx, dy).

    The period need not be the least.
    """

    generation: int
    period: int
    dx: int
    dy: int

    def holds(self, run: Run) -> bool:
        if self.period < 1 or not run.rule.is_in_step(self.period):
            return False
        return run.is_moved(self.generation, self.generation + self.period, self.dx, self.dy)

    def holds_from(self, start: int, run: Run) -> bool:
        return replace(self, generation=start).holds(run)

    def simplified(self, start: int, columns: Columns) -> Self:
        if not columns.get("period"):
            return self
        return type(self)(start, columns["period"], columns["dx"], columns["dy"])

    @property
    def moves(self) -> bool:
        return bool(self.dx or self.dy)

    @property
    def velocity(self) -> Velocity:
        return velocity_of(self.dx, self.dy, self.period)

    @property
    def velocities(self) -> set[Velocity]:
        return {self.velocity}

    def least_period(self, run: Run, velocities: set[Velocity]) -> int:
        if self.velocity not in velocities:
            return 1
        dx, dy, time = self.velocity

        def repeats_after(steps: int) -> bool:
            return Recurrence(self.generation, steps * time, steps * dx, steps * dy).holds(run)

        return time * least_period(self.period // time, repeats_after)

    def cells_at(self, generation: int, run: Run) -> Cells:
        periods, phase = divmod(generation - self.generation, self.period)
        return np.add(run.cells(self.generation + phase), (self.dx * periods, self.dy * periods))

    def regular_runs(self, run: Run, origin: int) -> list[Regular]:
        return [Regular(run, origin, self.period, [(self.dx, self.dy)])]

    @property
    def fewest_slices(self) -> int:
        return 1 if self.moves else 0

    def hulls(self, run: Run, directions: Cells, slices: int) -> Hulls:
        if self.moves:
            everything = Zone(EVERYWHERE[0], EVERYWHERE[1], np.array([(self.dx, self.dy)]))
            first_period = range(self.generation, self.generation + self.period)
            return measured_hulls([everything], first_period, self.period, run, directions, slices)
        if slices:
            return self._hulls_of_envelope(run, directions)
        return self._hull_of_light(run, directions)

    def _hulls_of_envelope(self, run: Run, directions: Cells) -> Hulls:
        """Returns a hull for each square of its envelope, so that it may lie around other
        members."""
        used = run.envelope(run.cells(self.generation), self.period)
        squares, numbers = np.unique(used // _SQUARE, axis=0, return_inverse=True)
        reach = np.full((len(squares), len(directions)), -FOR_EVER)
        np.maximum.at(reach, numbers.ravel(), used @ directions.T)
        return Hulls(reach.astype(object), np.zeros(reach.shape, object), 1)

    def _hull_of_light(self, run: Run, directions: Cells) -> Hulls:
        """Returns a hull of all that light could reach in a period, for which nothing is run."""
        cells = run.cells(self.generation)
        along = directions.T.astype(object)
        reach = furthest(cells.min(axis=0), cells.max(axis=0), along)
        reach += self.period * np.abs(along).sum(axis=0)
        return Hulls(reach[None], np.zeros((1, len(directions)), object), 1)
