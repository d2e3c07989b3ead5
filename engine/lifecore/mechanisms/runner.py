"""Running the pieces of a diagram, all on one budget."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.engines import generations
from lifecore.engines.work import ROUND_TRIP, Meter
from lifecore.fate.decide import ash_of
from lifecore.fate.endings.parts.check import Parts
from lifecore.objects.cell_sets import joined, without
from lifecore.rule import Rule
from lifecore.shapes.cells import Cells

Phases = tuple[Cells, NDArray[np.int64]]  # generations one after another, and where each starts

_SETTLING, _SETTLING_PER_CELL = 100_000, 1000  # work; parts that recover take far less


class Change(NamedTuple):
    """Cells that are put in at some time, or taken away."""

    time: int
    cells: Cells
    are_added: bool


class MissingCellsError(Exception):
    """Cells that were to be taken away are not there."""


@dataclass(frozen=True)
class Runner:
    rule: Rule
    meter: Meter

    def after(self, cells: Cells, time: int) -> Cells:
        if not (time and len(cells)):
            return cells
        self.meter.charge(ROUND_TRIP)
        return generations.after(cells, self.rule, time, self.meter)

    def phases(self, cells: Cells, count: int) -> Phases:
        self.meter.charge(ROUND_TRIP)
        return generations.phases_of(cells, self.rule, count, self.meter)

    def stages(
        self, cells: Cells, start: int, changes: Sequence[Change]
    ) -> Iterator[tuple[int, Cells]]:
        """Runs the cells of generation `start`, and yields the time and the cells after each
        change. Raises MissingCellsError if something that should be taken away is not there."""
        for time, changed, are_added in sorted(changes, key=lambda change: change.time):
            before = self.after(cells, time - start)
            cells = joined([before, changed]) if are_added else without(before, changed)
            if not are_added and len(cells) + len(changed) != len(before):
                raise MissingCellsError
            start = time
            yield start, cells

    def played(
        self, cells: Cells, start: int, changes: Sequence[Change], stop: int
    ) -> Cells | None:
        """Returns the cells at `stop` after some changes, or None if one cannot be made."""
        try:
            *_, (start, cells) = (start, cells), *self.stages(cells, start, changes)
        except MissingCellsError:
            return None
        return self.after(cells, stop - start)

    def ash(self, cells: Cells) -> tuple[Parts, int] | None:
        """Returns the objects that some cells end as and a generation by which they have, or None
        if that is not soon found."""
        meter = self.meter.free()
        meter.budget = _SETTLING + _SETTLING_PER_CELL * len(cells)
        try:
            return ash_of(cells, self.rule, meter)
        finally:
            self.meter.charge(meter.spent)
