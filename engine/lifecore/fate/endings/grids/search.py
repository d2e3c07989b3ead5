"""The search on a bounded grid, which needs no watchers.

The pattern is run in *laps*, each twice as long as the last. Once a lap starts inside the ending
and is as long as its period, the grid comes back to how that lap began. In a tube or strip, ships
may fly apart and never do that, so after each lap it is also cut into parts along its axis.
"""

from collections.abc import Iterator
from math import inf, isqrt

import numpy as np

from lifecore.errors import TooManyCellsError
from lifecore.fate.endings.grids.check import Convoy, GridCycle, GridRun
from lifecore.objects.constellation import Constellation
from lifecore.shapes.cells import in_order

_FIRST_LAP = 256  # generations; longer spends less on new boards, and overshoots short lives
_NARROW_GAP = 6  # cells between parts; narrower parts more periods, and cuts more objects in two
_FREE_CELLS = 200_000  # that a look for orbits may list, however little has been spent


def ending_on_grid(run: GridRun) -> GridCycle | Convoy:
    """Returns an ending that has passed its check, or runs out of work."""

    def holds(witness: GridCycle | Convoy) -> bool:
        with run.meter.within(inf):  # a check runs no further than its search has
            return witness.holds(run)

    return next(witness for witness in _witnesses(run) if holds(witness))


def _witnesses(run: GridRun) -> Iterator[GridCycle | Convoy]:
    generation = 0
    lap = _FIRST_LAP
    while True:
        is_back, board = run.lap(generation, lap)
        if not run.population(generation):
            yield Convoy(Constellation.of([]), generation)
        if is_back:
            yield GridCycle(generation, board.generation, 0, 0)
        generation += lap
        lap *= 2
        # Ships leave any gap behind in the end, even one that grows with the root of the time.
        for gap in _NARROW_GAP, isqrt(generation):
            convoy = _convoy(run, generation, gap)
            if convoy:
                yield convoy


def _convoy(run: GridRun, generation: int, gap: int) -> Convoy | None:
    """Cuts a generation wherever it has such a gap, and returns the pieces if each repeats
    alone."""
    axis = run.axis
    if axis is None or not run.population(generation):
        return None
    cells = run.cells(generation)
    longest_period = min(generation, max(run.meter.spent, _FREE_CELLS) // len(cells))
    cells = cells[cells[:, axis].argsort()]
    orbits = []
    for piece in np.split(cells, np.flatnonzero(np.diff(cells[:, axis]) > gap) + 1):
        try:
            orbit = run.orbit_along(axis, in_order(piece), longest_period)
        except TooManyCellsError:
            return None
        if orbit is None:
            return None
        orbits.append(orbit)
    return Convoy(Constellation.in_place(*orbits), generation)
