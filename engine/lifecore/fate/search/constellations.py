"""Finding the periodic parts that some cells are made of."""

import numpy as np

from lifecore.cells import Cells
from lifecore.fate.history import History
from lifecore.kernels.geometry import FOR_EVER
from lifecore.objects.clusters import NEAR, Clusters
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit, Velocity

_Placed = list[tuple[Orbit, Cells]]


def constellation(
    history: History, clusters: Clusters, regroup: bool = False
) -> Constellation | None:
    """None unless every cluster recurs within its span.

    Ships in single file cover the same ground. With `regroup`, a cluster that does not recur is
    cut up again as seen from on board.
    """
    placed: _Placed = []
    for cluster in range(len(clusters)):
        if orbit := clusters.orbit(cluster):
            placed.append((orbit, clusters.corners[cluster]))
            continue
        cells = clusters.cells[clusters.members(cluster)]
        drift = (
            _drift(history, cells, clusters.span)
            if regroup and cluster not in clusters.unlisted
            else None
        )
        if not (drift and (ships := _flotilla(history, cells, clusters.span, drift))):
            return None
        placed += ships
    return _with_flotillas(history, placed, clusters.span)


def _drift(history: History, cells: Cells, span: int) -> Velocity | None:
    """The simplest velocity that fits cells which move further than they change."""
    later = history.branch(cells).cells(span)
    if not len(later):
        return None
    low, high = later.min(axis=0) - cells.min(axis=0), later.max(axis=0) - cells.max(axis=0)
    shift, doubt = (low + high) / 2, np.abs(high - low).max() / 2 + NEAR
    for time in range(1, span + 1):
        dx, dy = cells_moved = np.rint(shift * time / span)
        if np.abs(cells_moved * span / time - shift).max() <= doubt:
            return (int(dx), int(dy), time) if dx or dy else None
    return None


def _flotilla(history: History, cells: Cells, span: int, velocity: Velocity) -> _Placed | None:
    clusters, ships = history.clusters(cells, span, velocity), []
    for cluster in range(len(clusters)):
        if not (orbit := clusters.orbit(cluster)):
            return None
        ships.append((orbit, clusters.corners[cluster]))
    return ships


def _with_flotillas(history: History, placed: _Placed, span: int) -> Constellation | None:
    """Ships that fly close together are grouped again by their envelopes, as their check needs."""
    whole = _of(placed)
    meetings = whole.meetings(NEAR, history.meter)
    close = {part for _, last, *pair in meetings if last == FOR_EVER for part in pair}
    if not close:
        return whole
    regrouped = [part for number, part in enumerate(placed) if number not in close]
    for velocity in sorted({whole.orbits[number].velocity for number in close}):
        parts = [placed[n] for n in sorted(close) if whole.orbits[n].velocity == velocity]
        if not (ships := _flotilla(history, _of(parts).draw(0), span, velocity)):
            return None
        regrouped += ships
    return _of(regrouped)


def _of(placed: _Placed) -> Constellation:
    corners = np.array([corner for _, corner in placed], np.int64).reshape(-1, 2)
    return Constellation([orbit for orbit, _ in placed], corners)
