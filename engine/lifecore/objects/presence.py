"""This module finds the generation from which each object of an ending has stood by itself."""

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.tiles import Grid
from lifecore.engines.work import ROUND_TRIP, Meter
from lifecore.kernels.grids import probes
from lifecore.objects.cell_sets import KEY
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.objects.remembering import remembered
from lifecore.rule.neighbourhoods import BITS, OFFSETS
from lifecore.shapes.cells import Cells, in_order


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
    phases = []
    for phase in range(orbit.period):
        cells = orbit.phase(phase)
        near = in_order((cells[:, None] + offsets).reshape(-1, 2))
        is_dead = np.isin((near - cells[0]) @ KEY, (cells - cells[0]) @ KEY, invert=True)
        phases.append(near[is_dead])
    starts = np.cumsum([0, *map(len, phases)])
    return Orbit(orbit.rule, np.concatenate(phases), starts, orbit.dx, orbit.dy)
