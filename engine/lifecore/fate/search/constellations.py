"""Finding the periodic parts that some cells are made of."""

import numpy as np

from lifecore.cells import Cells
from lifecore.fate.history import History
from lifecore.kernels.geometry import FOR_EVER
from lifecore.objects.clusters import NEAR
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import AT_REST, Orbit, Velocity


def constellation(
    history: History, cells: Cells, span: int, velocity: Velocity = AT_REST
) -> Constellation | None:
    """None unless every cluster recurs within the span, as seen moving at `velocity`."""
    clusters, orbits = history.clusters(cells, span, velocity), []
    for cluster in range(len(clusters)):
        if not (orbit := clusters.orbit(cluster)):
            return None
        orbits.append(orbit)
    whole = Constellation(orbits, clusters.corners)
    return whole if velocity != AT_REST else _with_flotillas(whole, span, history)


def _with_flotillas(whole: Constellation, span: int, history: History) -> Constellation | None:
    """Ships that fly close together are cut up again, as seen from on board."""
    meetings = whole.meetings(NEAR, history.meter)
    close = {part for _, last, *pair in meetings if last == FOR_EVER for part in pair}
    if not close:
        return whole
    others = [part for part in range(len(whole.orbits)) if part not in close]
    orbits: list[Orbit] = [whole.orbits[part] for part in others]
    corners = [whole.corners[others]]
    for velocity in sorted({whole.orbits[part].velocity for part in close}):
        parts = [part for part in sorted(close) if whole.orbits[part].velocity == velocity]
        cells = np.concatenate(
            [whole.orbits[part].phase(0) + whole.corners[part] for part in parts]
        )
        if not (flotilla := constellation(history, cells, span, velocity)):
            return None
        orbits += flotilla.orbits
        corners.append(flotilla.corners)
    return Constellation(orbits, np.concatenate(corners))
