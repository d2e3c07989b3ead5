"""Looking for an ending on a bounded grid, in stretches that double."""

from collections.abc import Iterator
from math import inf, isqrt

import numpy as np

from lifecore.errors import TooManyCellsError
from lifecore.fate.endings.grids.run import GridRun
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.fate.searching.budgets import Budgets
from lifecore.objects.constellation import Constellation
from lifecore.shapes.cells import in_order

_FIRST_SPAN = 256  # generations; longer spends less on new boards, and overshoots short lives
_NARROW_GAP = 6  # cells between parts; narrower parts more periods, and cuts more objects in two
_FREE_CELLS = 200_000  # that a look for orbits may list however little has been spent


def ending_on_grid(run: GridRun, budgets: Budgets) -> Recurrence | Parts:
    """One that has passed its check. On a finite grid an ending is sure, and worth more work."""
    run.meter.budget = (
        max(budgets.machine, budgets.describing) if run.axis is None else budgets.base
    )

    def holds(witness: Recurrence | Parts) -> bool:
        with run.meter.within(inf):  # a check runs no further than its search
            return witness.holds(run)

    return next(filter(holds, _witnesses(run)))


def _witnesses(run: GridRun) -> Iterator[Recurrence | Parts]:
    generation, span = 0, _FIRST_SPAN
    while True:
        is_back, board = run.lap(generation, span)
        if not run.population(generation):
            yield Parts(Constellation.of([]), generation)
        if is_back:
            yield Recurrence(generation, board.generation, 0, 0)
        generation, span = generation + span, 2 * span
        # Ships leave any gap behind in the end, even one that grows with the root of the time.
        for gap in _NARROW_GAP, isqrt(generation):
            if parts := _in_a_line(run, generation, gap):
                yield parts


def _in_a_line(run: GridRun, generation: int, gap: int) -> Parts | None:
    """Cut the pattern wherever it has such a gap. None unless each piece recurs alone."""
    if (axis := run.axis) is None or not len(cells := run.cells(generation)):
        return None
    longest, orbits = min(generation, max(run.meter.spent, _FREE_CELLS) // len(cells)), []
    cells = cells[cells[:, axis].argsort()]
    for piece in np.split(cells, np.flatnonzero(np.diff(cells[:, axis]) > gap) + 1):
        try:
            orbit = run.orbit_along(axis, in_order(piece), longest)
        except TooManyCellsError:
            orbit = None
        if not orbit:
            return None
        orbits.append(orbit)
    return Parts(Constellation.in_place(*orbits), generation)
