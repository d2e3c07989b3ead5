"""Finding the periodic parts that some cells are made of."""

from lifecore.fate.searching.history import History
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.objects.clusters import Clusters
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit, Velocity
from lifecore.shapes.cells import NEAR, Cells

_Placed = list[tuple[Orbit, Cells]]


def constellation(history: History, clusters: Clusters) -> Constellation | None:
    """None unless every cluster recurs within its span."""
    if (orbits := clusters.orbits()) is None:
        return None
    return _with_flotillas(history, Constellation(orbits, clusters.corners), clusters.span)


def _flotilla(history: History, cells: Cells, span: int, velocity: Velocity) -> _Placed | None:
    clusters = history.clusters(cells, span, velocity)
    return (
        list(zip(orbits, clusters.corners, strict=True)) if (orbits := clusters.orbits()) else None
    )


def _with_flotillas(history: History, whole: Constellation, span: int) -> Constellation | None:
    """Ships that fly close together are grouped again by their envelopes, as their check needs."""
    meetings = whole.meetings(NEAR, history.meter)
    close = {part for _, last, a, b in meetings if last == FOR_EVER for part in (a, b)}
    if not close:
        return whole
    placed = list(zip(whole.orbits, whole.corners, strict=True))
    anew = [part for number, part in enumerate(placed) if number not in close]
    for velocity in sorted({whole.orbits[number].velocity for number in close}):
        parts = [placed[n] for n in sorted(close) if whole.orbits[n].velocity == velocity]
        if not (ships := _flotilla(history, Constellation.of(parts).draw(0), span, velocity)):
            return None
        anew += ships
    return Constellation.of(anew)
