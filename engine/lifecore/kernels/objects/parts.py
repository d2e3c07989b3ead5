"""These kernels draw periodic parts at their places, and tell whether they come near each other.

A *model* has a row for each part: the address of its orbit's *record*, and its x and y at time 0.
A record is the words below. Phase p is the rows of CELLS from STARTS[p] to STARTS[p + 1].
"""

from lifecore.compiler.intrinsics import int64s
from lifecore.compiler.jit import brief, entry, helper
from lifecore.compiler.signatures import Numbers, OutNumbers, OutRows, Rows
from lifecore.kernels.lists.geometry import FOR_EVER, slot_of, while_within

PERIOD, DX, DY, STARTS, CELLS = range(5)  # the last two are addresses
VELOCITY, TIME, LOW, HIGH = 5, 7, 8, 10  # all but the time are an x and a y; see `Orbit`
MOST_CELLS = 12  # in any one phase
NO_ROOM = -1
_OWNER = 2  # the column of a point, after its x and y, that holds its part
_MOST_COMPARED_IN_PAIRS = 100  # parts, which are quicker to compare two by two


@brief
def complete_record(orbit: OutNumbers, starts: Numbers, cells: Rows) -> int:
    """Fills in the rest of an orbit's record, and returns the record's address.

    The box holds every phase, if it is moved at the orbit's speed.
    """
    orbit[STARTS], orbit[CELLS] = starts.ctypes.data, cells.ctypes.data
    for axis in range(2):
        low, high = FOR_EVER, -FOR_EVER
        for phase in range(orbit[PERIOD]):
            covered = phase * orbit[DX + axis]
            most, least = -(-covered // orbit[PERIOD]), covered // orbit[PERIOD]
            for i in range(starts[phase], starts[phase + 1]):
                low, high = min(low, cells[i, axis] - most), max(high, cells[i, axis] - least)
        orbit[LOW + axis], orbit[HIGH + axis] = low, high
    for phase in range(orbit[PERIOD]):
        orbit[MOST_CELLS] = max(orbit[MOST_CELLS], starts[phase + 1] - starts[phase])
    return int(orbit.ctypes.data)


@brief
def draw(model: Rows, time: int, out: OutRows) -> int:
    """Lists a model's cells at `time` in `out`, and returns their number."""
    count = 0
    for part in range(len(model)):
        orbit = int64s(model[part, 0])
        turns, phase = divmod(time, orbit[PERIOD])
        x, y = model[part, 1] + turns * orbit[DX], model[part, 2] + turns * orbit[DY]
        starts, cells = int64s(orbit[STARTS]), int64s(orbit[CELLS])
        for i in range(starts[phase], starts[phase + 1]):
            out[count, 0], out[count, 1] = cells[2 * i] + x, cells[2 * i + 1] + y
            count += 1
    return count


@helper
def _moves(model: Rows, part: int) -> bool:
    return bool(int64s(model[part, 0])[DX] | int64s(model[part, 0])[DY])


@helper
def _meeting(model: Rows, a: int, b: int, near: int) -> tuple[int, int]:
    """Returns the first and last times at which the boxes of two parts are within `near`."""
    one, other = int64s(model[a, 0]), int64s(model[b, 0])
    first, last = -FOR_EVER, FOR_EVER
    scale = one[TIME] * other[TIME]
    for axis in range(2):
        speed = one[VELOCITY + axis] * other[TIME] - other[VELOCITY + axis] * one[TIME]
        apart = model[b, 1 + axis] - model[a, 1 + axis]
        low = (apart + other[LOW + axis] - one[HIGH + axis] - near) * scale
        high = (apart + other[HIGH + axis] - one[LOW + axis] + near) * scale
        first, last = while_within(first, last, speed, low, high)
    return first, last


@brief
def is_in_range(model: Rows, near: int) -> bool:
    """Tells whether a model is small enough that the times of its meetings cannot overflow."""
    reach = 0
    slowest = 1
    for part in range(len(model)):
        orbit = int64s(model[part, 0])
        slowest = max(slowest, orbit[TIME])
        for axis in range(2):
            place = model[part, 1 + axis]
            reach = max(reach, -place - orbit[LOW + axis], place + orbit[HIGH + axis])
    return bool(reach + near < FOR_EVER // 4 // slowest // slowest)


@helper
def _note_meeting(model: Rows, a: int, b: int, near: int, out: OutRows, count: int) -> int:
    """Appends the meeting of ship `a` with part `b`, if they have one.

    Returns the new count. A meeting of two ships is noted only once, with the later ship as `a`.
    """
    if b >= a and _moves(model, b):
        return count
    first, last = _meeting(model, a, b, near)
    if first <= last and count < len(out):
        out[count, 0], out[count, 1], out[count, 2], out[count, 3] = first, last, a, b
    return count + (first <= last)


@entry
def meetings_in_lanes(model: Rows, lanes: Rows, order: Numbers, near: int, out: OutRows) -> int:
    """Lists meetings as `meetings` does, but tries only the pairs in `lanes`.

    A lane is a ship, and a range in `order` of the parts that it might meet.
    """
    count = 0
    for lane in range(len(lanes)):
        for place in range(lanes[lane, 1], lanes[lane, 2]):
            count = _note_meeting(model, lanes[lane, 0], order[place], near, out, count)
    return count


@brief
def meetings(model: Rows, near: int, out: OutRows) -> int:
    """Lists each (first time, last time, a, b) at which a ship's box is that `near` to another's.

    Boxes that stay near for ever get times of -FOR_EVER and FOR_EVER. Returns the number of
    meetings, which may be more than `out` holds. The model must pass `is_in_range`.
    """
    count = 0
    for a in range(len(model)):
        if _moves(model, a):
            for b in range(len(model)):
                count = _note_meeting(model, a, b, near, out, count)
    return count


@helper
def _is_far_from_all(model: Rows, a: int, near: int) -> bool:
    """Tells whether the box of part `a` is further than `near` from every other box at time 0."""
    one = int64s(model[a, 0])
    for b in range(len(model)):
        other = int64s(model[b, 0])
        is_near = a != b
        for axis in range(2):
            apart = model[b, 1 + axis] - model[a, 1 + axis]
            is_near &= apart + other[LOW + axis] - one[HIGH + axis] <= near
            is_near &= apart + other[HIGH + axis] - one[LOW + axis] >= -near
        if is_near:
            return False
    return True


@brief
def keep_apart(
    model: Rows, meetings: Rows, offsets: Rows, points: OutRows, slots: OutNumbers
) -> int:
    """Returns 1 if no two parts ever use cells within `offsets` of each other, or else 0.

    Parts of different velocities must have no `meetings` ahead. Parts of one velocity may, if their
    envelopes are apart: their cells, less the whole cells that they have covered by then.

    Returns NO_ROOM if the envelopes do not fit in `points`. The length of `slots` is a power of two
    that is more than that of `points`.
    """
    for i in range(len(meetings)):
        if 0 <= meetings[i, 1] < FOR_EVER:
            return 0
    for slot in range(len(slots)):
        slots[slot] = 0
    count = 0
    for part in range(len(model)):
        if len(model) <= _MOST_COMPARED_IN_PAIRS and _is_far_from_all(model, part, offsets[-1, 0]):
            continue
        orbit = int64s(model[part, 0])
        starts, cells = int64s(orbit[STARTS]), int64s(orbit[CELLS])
        for phase in range(orbit[PERIOD]):
            left = model[part, 1] - phase * orbit[DX] // orbit[PERIOD]
            top = model[part, 2] - phase * orbit[DY] // orbit[PERIOD]
            for i in range(starts[phase], starts[phase + 1]):
                x, y = left + cells[2 * i], top + cells[2 * i + 1]
                slot = slot_of(points, slots, x, y)
                if slots[slot]:
                    if points[slots[slot] - 1, _OWNER] != part:
                        return 0
                elif count == len(points):
                    return NO_ROOM
                else:
                    points[count, 0], points[count, 1], points[count, _OWNER] = x, y, part
                    count += 1
                    slots[slot] = count
    for i in range(count):
        for k in range(len(offsets)):
            x, y = points[i, 0] + offsets[k, 0], points[i, 1] + offsets[k, 1]
            other = slots[slot_of(points, slots, x, y)]
            if other and points[other - 1, _OWNER] != points[i, _OWNER]:
                return 0
    return 1
