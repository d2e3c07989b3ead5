"""This module finds the generation from which each object of an ending has stood by itself."""

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.tiles import Grid
from lifecore.engines.work import ROUND_TRIP, Meter
from lifecore.kernels.grids import probes
from lifecore.kernels.lists.keys import absent, distinct, sort
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.objects.remembering import remembered
from lifecore.rule.neighbourhoods import BITS, OFFSETS
from lifecore.shapes.cells import Cells, bounds, in_space_and_time, of_space_and_time


def appearances(
    cells: Cells, whole: Constellation, times: range, meter: Meter
) -> NDArray[np.int64]:
    """Returns, for each part of a constellation, the time from which it stands alone.

    The `cells` are the pattern at the first of the `times`, and are run through the rest. A part
    stands alone when all its cells are alive and all their other neighbours are dead. A part that
    does not stand alone at the last time gets the time after that.
    """
    since = np.full(len(whole.orbits), times[0])
    if whole.orbits:
        meter.charge(sum(orbit.period * ROUND_TRIP + orbit.size for orbit in whole.copies))
        around = {orbit: _border(orbit) for orbit in whole.copies}
        borders = Constellation([around[orbit] for orbit in whole.orbits], whole.corners)
        grid = Grid.of(cells, whole.orbits[0].rule.after(times[0]), meter.memory)
        models = whole.model, borders.model
        # The kernel writes in `since`, and returns after each slice of work until it has finished.
        while not grid.probe(meter, probes.note_absences, *models, times[0], times[-1], since):
            pass
    return since


@remembered
def _border(orbit: Orbit) -> Orbit:
    """Returns an orbit whose phases are the dead neighbours of each phase of another."""
    offsets = np.array([OFFSETS[bit] for bit in BITS if bit & orbit.rule.neighbours])
    left, top, width, height = bounds(orbit.cells)
    box = left - 1, top - 1, width + 2, height + 2
    alive = sort(in_space_and_time(orbit.cells, orbit.starts, box))
    near = distinct(sort((alive[:, None] + offsets @ (1, width + 2)).ravel()))
    cells, phases = of_space_and_time(absent(near, 0, alive), box)
    return Orbit(
        orbit.rule, cells, phases.searchsorted(np.arange(orbit.period + 1)), orbit.dx, orbit.dy
    )
