"""Finding the periodic parts that some cells are made of."""

from lifecore.fate.searching.history import History
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.objects.clusters import Clusters
from lifecore.objects.constellation import Constellation
from lifecore.shapes.cells import NEAR


def constellation(history: History, clusters: Clusters) -> Constellation | None:
    """Returns the clusters as parts, or None unless every one repeats within their span."""
    orbits = clusters.orbits()
    if orbits is None:
        return None
    return _with_flotillas(history, Constellation(orbits, clusters.corners), clusters.span)


def _with_flotillas(history: History, whole: Constellation, span: int) -> Constellation | None:
    """Groups the ships that always fly close together afresh, as they are seen from on board.

    The check needs each part to keep away from the others, so such ships may have to be one part.
    """
    meetings = whole.meetings(NEAR, history.meter)
    close = {part for _, last, a, b in meetings if last == FOR_EVER for part in (a, b)}
    if not close:
        return whole
    placed = list(zip(whole.orbits, whole.corners, strict=True))
    regrouped = [part for number, part in enumerate(placed) if number not in close]
    for velocity in sorted({whole.orbits[number].velocity for number in close}):
        ships = [placed[n] for n in sorted(close) if whole.orbits[n].velocity == velocity]
        clusters = history.clusters(Constellation.of(ships).draw(0), span, velocity)
        orbits = clusters.orbits()
        if not orbits:
            return None
        regrouped += zip(orbits, clusters.corners, strict=True)
    return Constellation.of(regrouped)
