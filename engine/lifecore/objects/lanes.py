"""Which of many moving boxes could ever be near each other.

Measured across the line along which one box moves relative to another, the gap between them never
changes. So of all the boxes of one velocity, a ship can meet only those in its *lane*.
"""

from math import gcd

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.work import CELLS_LISTED, ROUND_TRIP, Meter
from lifecore.kernels.lists.geometry import TIME
from lifecore.shapes.cells import Cells, furthest

_ASKEW = 2, -3  # for boxes in company any direction will do, and few are lined up along this


def lanes(
    velocities: NDArray[np.int64], lows: Cells, highs: Cells, near: int, meter: Meter
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Rows of a moving box and a range, and the list of boxes to which the ranges refer."""
    kinds, labels = np.unique(velocities, axis=0, return_inverse=True)
    fleets = [(kind, np.flatnonzero(labels.ravel() == n)) for n, kind in enumerate(kinds.tolist())]
    rows, orders, listed = [], [], 0
    for own, ships in (fleet for fleet in fleets if any(fleet[0][:TIME])):
        for other, boxes in fleets:
            meter.charge(ROUND_TRIP + (len(ships) + len(boxes)) // CELLS_LISTED)
            x, y = (own[axis] * other[TIME] - other[axis] * own[TIME] for axis in (0, 1))
            across = np.array((-y // gcd(x, y), x // gcd(x, y)) if x or y else _ASKEW)
            starts, ends = _extents(lows[boxes], highs[boxes], across)
            firsts, lasts = _extents(lows[ships] - near, highs[ships] + near, across)
            order = starts.argsort(kind="stable")
            begins = np.maximum.accumulate(ends[order]).searchsorted(firsts)
            stops = np.maximum(starts[order].searchsorted(lasts, side="right"), begins)
            rows.append(np.stack([ships, listed + begins, listed + stops], axis=1))
            orders.append(boxes[order])
            listed += len(boxes)
    return np.concatenate(rows), np.concatenate(orders)


def _extents(lows: Cells, highs: Cells, along: Cells) -> tuple[Cells, Cells]:
    return -furthest(lows, highs, -along), furthest(lows, highs, along)
