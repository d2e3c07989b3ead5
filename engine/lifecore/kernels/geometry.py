"""Which cells belong together, and when moving boxes meet."""

import numpy as np
from numpy.typing import NDArray

from lifecore.kernels.jit import Numbers, OutNumbers, OutRows, Rows, brief, entry, helper
from lifecore.kernels.memory import SPREAD_A, SPREAD_B

SKETCH_SIDE = 16
FOR_EVER = 1 << 62


@helper
def _slot_of(points: Rows, slots: OutNumbers, x: int, y: int) -> int:
    mask = len(slots) - 1
    # Cells of a short row get slots side by side, and so share a cache line.
    slot: int = ((((x >> 3) * SPREAD_A + y * SPREAD_B) >> 34) + x) & mask
    while slots[slot] and (points[slots[slot] - 1, 0] != x or points[slots[slot] - 1, 1] != y):
        slot = (slot + 1) & mask
    return slot


@helper
def _unite(parents: OutNumbers, a: int, b: int) -> None:
    while parents[a] != parents[b]:  # Rem's algorithm; a parent is never after its child
        if parents[a] < parents[b]:
            a, b = b, a
        above = parents[a]
        parents[a] = parents[b]
        a = above


@entry
def _link(points: Rows, offsets: Rows, slots: OutNumbers, labels: OutNumbers) -> None:
    for i in range(len(points)):
        slot = _slot_of(points, slots, points[i, 0], points[i, 1])
        if slots[slot]:
            _unite(labels, i, slots[slot] - 1)
        slots[slot] = i + 1
    for i in range(len(points)):
        if slots[_slot_of(points, slots, points[i, 0], points[i, 1])] != i + 1:
            continue  # a later point is the same
        for k in range(len(offsets)):
            x, y = points[i, 0] + offsets[k, 0], points[i, 1] + offsets[k, 1]
            other = slots[_slot_of(points, slots, x, y)]
            if other:
                _unite(labels, i, other - 1)
    count = 0
    for i in range(len(points)):
        is_first = labels[i] == i
        labels[i] = count if is_first else labels[labels[i]]
        count += is_first


def link(
    points: NDArray[np.int64], offsets: NDArray[np.int64], same_as: NDArray[np.int64] | None = None
) -> NDArray[np.int64]:
    """Label the groups of points that coincide or lie one of `offsets` apart, from 0 as they come.

    Point i also goes with point `same_as[i]`, which is not after it.
    """
    labels = np.arange(len(points)) if same_as is None else same_as
    _link(points, offsets, np.zeros(4 << len(points).bit_length(), np.int64), labels)
    return labels


@brief
def sketch(cells: Rows, labels: Numbers, corners: OutRows, sketches: OutRows) -> None:
    """Give each group its top left corner, and its 16 x 16 bitmap or -1s if it is larger."""
    for group in range(len(corners)):
        corners[group, 0], corners[group, 1] = FOR_EVER, FOR_EVER
    for i in range(len(cells)):
        for axis in range(2):
            corners[labels[i], axis] = min(corners[labels[i], axis], cells[i, axis])
    for i in range(len(cells)):
        x, y = cells[i, 0] - corners[labels[i], 0], cells[i, 1] - corners[labels[i], 1]
        if x | y < SKETCH_SIDE:
            sketches[labels[i], y >> 2] |= 1 << SKETCH_SIDE * (y & 3) + x
        else:
            for word in range(4):
                sketches[labels[i], word] = -1


@brief
def meetings(boxes: Rows, movers: Numbers, out: OutRows) -> int:
    """List each (first time, last time, a, b) at which two boxes are 2 or less apart.

    A box is (left, top, right, bottom, dx, dy, period), at time 0, and moves steadily. `movers`
    lists those with a speed. Boxes that keep company for ever get times of -+FOR_EVER. Returns the
    number of meetings, which may be more than `out` holds.
    """
    count = 0
    for mover in range(len(movers)):
        a = movers[mover]
        for b in range(len(boxes)):
            if b >= a and boxes[b, 4] | boxes[b, 5]:
                continue
            first, last, scale = -FOR_EVER, FOR_EVER, boxes[a, 6] * boxes[b, 6]
            for axis in range(2):
                # They are near on this axis while low <= speed * time <= high.
                speed = boxes[a, 4 + axis] * boxes[b, 6] - boxes[b, 4 + axis] * boxes[a, 6]
                low = (boxes[b, axis] - boxes[a, 2 + axis] - 2) * scale
                high = (boxes[b, 2 + axis] - boxes[a, axis] + 2) * scale
                if speed < 0:
                    speed, low, high = -speed, -high, -low
                if speed:
                    first, last = max(first, -(-low // speed)), min(last, high // speed)
                elif low > 0 or high < 0:
                    last = -FOR_EVER - 1
            if first <= last:
                if count < len(out):
                    out[count, 0], out[count, 1], out[count, 2], out[count, 3] = first, last, a, b
                count += 1
    return count
