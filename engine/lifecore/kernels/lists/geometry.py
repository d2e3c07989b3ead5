"""These kernels find which cells belong together, and when moving boxes meet.

`points` are rows that begin with x and y. `slots` is a hash table of them, a power of two in
length, in which a slot holds a point's row plus one, or 0 if it is empty. `parents` is a union-find
forest.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from lifecore.compiler.intrinsics import SPREAD_A, SPREAD_B
from lifecore.compiler.jit import brief, entry, helper
from lifecore.compiler.signatures import Numbers, OutNumbers, OutRows, Rows

SKETCH_SIDE = 16
FOR_EVER = 1 << 62
TIME = 2


@helper
def slot_of(points: Rows, slots: OutNumbers, x: int, y: int) -> int:
    """Returns the slot that holds the point (x, y), or the empty slot where it belongs."""
    mask = len(slots) - 1
    # Cells of a short row get slots side by side, and so share a cache line.
    slot: int = ((((x >> 3) * SPREAD_A + y * SPREAD_B) >> 34) + x) & mask
    while slots[slot] and (points[slots[slot] - 1, 0] != x or points[slots[slot] - 1, 1] != y):
        slot = (slot + 1) & mask
    return slot


@helper
def unite(parents: OutNumbers, a: int, b: int) -> None:
    while parents[a] != parents[b]:  # Rem's algorithm; a parent is never after its child
        if parents[a] < parents[b]:
            a, b = b, a
        above = parents[a]
        parents[a] = parents[b]
        a = above


@helper
def _number_groups(parents: OutNumbers) -> None:
    """Replaces each parent by the number of its group, counting the groups as they come."""
    count = 0
    for i in range(len(parents)):
        is_first = parents[i] == i
        parents[i] = count if is_first else parents[parents[i]]
        count += is_first


@brief
def _components(pairs: Rows, labels: OutNumbers) -> None:
    for i in range(len(pairs)):
        unite(labels, pairs[i, 0], pairs[i, 1])
    _number_groups(labels)


def components(count: int, pairs: NDArray[np.int64]) -> NDArray[np.int64]:
    """Returns a label for each number below `count`, shared by the numbers that `pairs` join."""
    labels = np.arange(count)
    _components(pairs, labels)
    return labels


@entry
def _enter(points: Rows, slots: OutNumbers) -> None:
    for i in range(len(points)):
        slots[slot_of(points, slots, points[i, 0], points[i, 1])] = i + 1


def table_of(points: NDArray[np.int64]) -> NDArray[np.int64]:
    """Returns a hash table that holds some points."""
    slots = slots_for(len(points))
    _enter(points, slots)
    return slots


def slots_for(count: int) -> NDArray[np.int64]:
    """Returns an empty hash table with room for so many points."""
    return np.zeros(4 << count.bit_length(), np.int64)


@cache
def within(distance: int) -> NDArray[np.int64]:
    """Returns the offsets with which `linking.link` joins all points at most `distance` apart.

    Only one of each two opposite offsets is listed, since that finds every pair.
    """
    around = range(-distance, distance + 1)
    offsets = [(x, y) for y in around for x in around if (y, x) > (0, 0)]
    return np.array(offsets, np.int64).reshape(-1, 2)


@helper
def while_within(first: int, last: int, speed: int, low: int, high: int) -> tuple[int, int]:
    """Narrows the times from `first` to `last` to those at which low <= speed * time <= high.

    Returns the new first and last. If there are no such times, the first is after the last.
    """
    if speed < 0:
        speed, low, high = -speed, -high, -low
    if speed:
        return max(first, -(-low // speed)), min(last, high // speed)
    if low <= 0 <= high:
        return first, last
    return first, -FOR_EVER - 1


@brief
def sketch(cells: Rows, labels: Numbers, corners: OutRows, sketches: OutRows) -> int:
    """Writes each group's top left corner and its *sketch*, and returns the number of groups.

    A sketch is a 16 x 16 bitmap in four words, which are all -1 if the group is larger.
    """
    count = 0
    for i in range(len(cells)):
        count = max(count, labels[i] + 1)
    for group in range(count):
        corners[group, 0], corners[group, 1] = FOR_EVER, FOR_EVER
        for word in range(4):
            sketches[group, word] = 0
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
    return count
