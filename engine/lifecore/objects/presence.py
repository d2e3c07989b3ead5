"""Since when the objects of an ending have stood by themselves."""

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.tiles import Grid
from lifecore.engines.work import ROUND_TRIP, Meter
from lifecore.kernels.grids import probes
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.objects.remembering import remembered
from lifecore.rule.neighbourhoods import BITS, OFFSETS
from lifecore.shapes.cells import Cells, in_order

_KEY = 1, 1 << 32


def appearances(
    cells: Cells, whole: Constellation, times: range, meter: Meter
) -> NDArray[np.int64]:
    """Run cells through some times of a constellation. For each of its parts, give the first time
    from which it is always there with no neighbour, or else one past the last time."""
    since = np.full(len(whole.orbits), times[0])
    if whole.orbits:
        meter.charge(sum(orbit.period * ROUND_TRIP + orbit.size for orbit in whole.copies))
        around = {orbit: _neighbours(orbit) for orbit in whole.copies}
        borders = Constellation([around[orbit] for orbit in whole.orbits], whole.corners)
        grid = Grid.of(cells, whole.orbits[0].rule.after(times[0]), meter.memory)
        models = whole.model, borders.model
        while not grid.probe(meter, probes.note_absences, *models, times[0], times[-1], since):
            pass
    return since


@remembered
def _neighbours(orbit: Orbit) -> Orbit:
    """The dead cells beside it, in each phase."""
    offsets = np.array([OFFSETS[bit] for bit in BITS if bit & orbit.rule.neighbours])
    phases = []
    for cells in map(orbit.phase, range(orbit.period)):
        near = in_order((cells[:, None] + offsets).reshape(-1, 2))
        phases.append(
            near[np.isin((near - cells[0]) @ _KEY, (cells - cells[0]) @ _KEY, invert=True)]
        )
    starts = np.cumsum([0, *map(len, phases)])
    return Orbit(orbit.rule, np.concatenate(phases), starts, orbit.dx, orbit.dy)
