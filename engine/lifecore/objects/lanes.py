"""This module finds which of many moving boxes could ever be near each other.

Measured across the line along which one box moves relative to another, the gap between them never
changes. So of all the boxes of one velocity, a ship can meet only those in its *lane*.
"""

from math import gcd

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.work import CELLS_LISTED, ROUND_TRIP, Meter
from lifecore.kernels.lists.geometry import TIME
from lifecore.shapes.cells import Cells, furthest

# For boxes with the same velocity any direction will do, and few are lined up along this one.
_ARBITRARY_DIRECTION = 2, -3


def lanes(
    velocities: NDArray[np.int64], lows: Cells, highs: Cells, near: int, meter: Meter
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Returns the lanes of all the moving boxes, and the list of boxes to which they refer.

    There is a row for each moving box and each velocity. It has the box's number, and the start and
    stop of a slice of the list. The slice includes all that could come within `near` of the box at
    that velocity.
    """
    distinct, labels = np.unique(velocities, axis=0, return_inverse=True)
    fleets = [
        (velocity, np.flatnonzero(labels.ravel() == label))
        for label, velocity in enumerate(distinct.tolist())
    ]
    rows = []
    orders = []
    listed = 0
    for own, ships in fleets:
        if not any(own[:TIME]):
            continue
        for other, boxes in fleets:
            meter.charge(ROUND_TRIP + (len(ships) + len(boxes)) // CELLS_LISTED)
            # The direction of their relative motion.
            x = own[0] * other[TIME] - other[0] * own[TIME]
            y = own[1] * other[TIME] - other[1] * own[TIME]
            across = np.array((-y // gcd(x, y), x // gcd(x, y)) if x or y else _ARBITRARY_DIRECTION)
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
    """Returns where each box begins and ends along a direction."""
    return -furthest(lows, highs, -along), furthest(lows, highs, along)
