"""This kernel compares the times at which two runs use places that are near each other."""

from typing import NamedTuple

from lifecore.compiler.jit import entry, helper
from lifecore.compiler.signatures import Numbers, OutNumbers, Rows
from lifecore.kernels.lists.geometry import slot_of


class Visits(NamedTuple):
    """These are some cells, a time for each, and an empty hash table for them; see `geometry`."""

    cells: Rows
    times: Numbers
    slots: OutNumbers


@helper
def _enter(visits: Visits, sign: int) -> None:
    """Enters the last visit to each place in the table, or with a `sign` of -1 the first."""
    cells, times, slots = visits
    for i in range(len(cells)):
        slot = slot_of(cells, slots, cells[i, 0], cells[i, 1])
        if not slots[slot] or sign * times[i] > sign * times[slots[slot] - 1]:
            slots[slot] = i + 1


@entry
def last_conflict(late: Visits, early: Visits, near: int) -> int:
    """Returns the most by which a late visit comes after an early one that is `near` it, or 0."""
    _enter(late, 1)
    _enter(early, -1)
    most = 0
    for slot in range(len(early.slots)):
        first = early.slots[slot] - 1
        if first < 0:
            continue
        for y in range(early.cells[first, 1] - near, early.cells[first, 1] + near + 1):
            for x in range(early.cells[first, 0] - near, early.cells[first, 0] + near + 1):
                last = late.slots[slot_of(late.cells, late.slots, x, y)] - 1
                if last >= 0:
                    most = max(most, late.times[last] - early.times[first])
    return most
