"""These kernels compare lists of cells, wherever they lie and however they are turned.

A *turn* is a row of a, b, c, d, and takes (x, y) to (ax + by, cx + dy). Phase p of several is
`cells[starts[p] : starts[p + 1]]`. No phase has a cell twice.
"""

from lifecore.compiler.intrinsics import SPREAD_A, SPREAD_B
from lifecore.compiler.jit import brief, helper
from lifecore.compiler.signatures import Numbers, OutNumbers, OutRows, Rows
from lifecore.kernels.lists.geometry import FOR_EVER, slot_of


@helper
def turned_box(
    cells: Rows, first: int, stop: int, a: int, b: int, c: int, d: int
) -> tuple[int, int, int, int]:
    """Returns the left, top, width and height of some cells, once they are turned."""
    left, top, right, bottom = FOR_EVER, FOR_EVER, -FOR_EVER, -FOR_EVER
    for i in range(first, stop):
        x, y = a * cells[i, 0] + b * cells[i, 1], c * cells[i, 0] + d * cells[i, 1]
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    return left, top, right - left + 1, bottom - top + 1


@helper
def _mixed(word: int) -> int:
    word = (word ^ (word >> 32 & 0xFFFFFFFF)) * SPREAD_A
    word = (word ^ (word >> 32 & 0xFFFFFFFF)) * SPREAD_B
    return word ^ (word >> 32 & 0xFFFFFFFF)


@brief
def sign(cells: Rows, turns: Rows, signatures: OutRows) -> int:
    """Writes for each turn two sums of hashes of the cells, counted from the corner of their box.

    Sums need no sorting. Returns the longest side of any of the boxes.
    """
    widest = 0
    for turn in range(len(turns)):
        a, b, c, d = turns[turn, 0], turns[turn, 1], turns[turn, 2], turns[turn, 3]
        left, top, width, height = turned_box(cells, 0, len(cells), a, b, c, d)
        first_sum = second_sum = 0
        for i in range(len(cells)):
            x = a * cells[i, 0] + b * cells[i, 1] - left + 1
            hashed = _mixed(x * SPREAD_A + (c * cells[i, 0] + d * cells[i, 1] - top) * SPREAD_B)
            first_sum += hashed
            second_sum += _mixed(hashed + x)
        signatures[turn, 0], signatures[turn, 1] = first_sum, second_sum
        widest = max(widest, width, height) if len(cells) else 0
    return widest


@brief
def congruences(
    cells: Rows, starts: Numbers, turns: Rows, slots: OutNumbers, found: OutNumbers
) -> None:
    """Sets a bit in `found[p]` for each turn that, with a move, takes phase p to the first phase.

    The first turn is the identity. `slots` are zeros, and their number is a power of two that is
    more than the cells of a phase.
    """
    for i in range(starts[1]):
        slots[slot_of(cells, slots, cells[i, 0], cells[i, 1])] = i + 1
    home_x = home_y = 0
    for phase in range(len(found)):
        first, stop = starts[phase], starts[phase + 1]
        found[phase] = 0
        if stop - first != starts[1]:
            continue
        for turn in range(len(turns)):
            a, b, c, d = turns[turn, 0], turns[turn, 1], turns[turn, 2], turns[turn, 3]
            left, top, _, _ = turned_box(cells, first, stop, a, b, c, d)
            if phase == turn == 0:
                home_x, home_y = left, top
            for i in range(first, stop):
                x = a * cells[i, 0] + b * cells[i, 1] - left + home_x
                y = c * cells[i, 0] + d * cells[i, 1] - top + home_y
                if not slots[slot_of(cells, slots, x, y)]:
                    break
            else:
                found[phase] |= 1 << turn
