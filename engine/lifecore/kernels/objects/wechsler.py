"""These kernels write the extended Wechsler strings inside apgcodes.

`columns` has a byte for each column of each band of five rows, and `used` a bit for each of those
that has cells, since ash is mostly empty. Encoding leaves both as zeros.
"""

import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifecore.compiler.intrinsics import lowest_bit
from lifecore.compiler.jit import brief, helper
from lifecore.compiler.signatures import Numbers, OutBytes, OutNumbers, Rows
from lifecore.kernels.objects.turns import turned_box
from lifecore.rule import Rule
from lifecore.rule.neighbourhoods import HEXAGONAL

MAX_AREA, MAX_LENGTH = 40_000, 1280
_SHEARED_ROOM = (MAX_AREA // 3 + 5) ** 2 // 5  # columns, when a hexagon's turn tilts a single row
_W, _X, _Y, _Z = range(32, 36)  # digits in base 36


@helper
def _encode(columns: OutBytes, used: OutNumbers, width: int, bands: int, digits: OutBytes) -> int:
    """Writes the string for the cells in `columns` to `digits`, and returns its length."""
    length = done = 0
    band_end = width
    for word in range(width * bands + 63 >> 6):
        bits, used[word] = used[word], 0
        while bits:
            place = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            while place >= band_end:
                digits[length] = _Z
                length += 1
                done = band_end
                band_end += width
            zeros = place - done
            while zeros >= 4:
                digits[length], digits[length + 1] = _Y, min(zeros, 39) - 4
                length += 2
                zeros -= min(zeros, 39)
            digits[length] = _X if zeros == 3 else _W if zeros == 2 else 0
            length += zeros > 0
            digits[length] = columns[place]
            columns[place] = 0
            length += 1
            done = place + 1
    return length


@brief
def _shortest(
    cells: Rows,
    starts: Numbers,
    start: int,
    background_period: int,
    turns: Rows,
    columns: OutBytes,
    used: OutNumbers,
    digits: OutBytes,
    best: OutBytes,
) -> int:
    """Writes the shortest, then first, string of any phase and turn to `best`.

    Returns its length, which is more than MAX_LENGTH if there is none.
    """
    best_length = MAX_LENGTH + 1
    for phase in range(start, len(starts) - 1, background_period):
        first, stop = starts[phase], starts[phase + 1]
        if stop - first > 5 * best_length:  # a digit holds 5 cells
            continue
        for turn in range(len(turns)):
            a, b, c, d = turns[turn, 0], turns[turn, 1], turns[turn, 2], turns[turn, 3]
            left, top, across, down = turned_box(cells, first, stop, a, b, c, d)
            if turn == 0 and (max(across, down) > MAX_AREA or (across + 2) * (down + 2) > MAX_AREA):
                break  # the limit is on the phase as it lies
            for i in range(first, stop):
                y = c * cells[i, 0] + d * cells[i, 1] - top
                place = y // 5 * across + a * cells[i, 0] + b * cells[i, 1] - left
                columns[place] |= 1 << y % 5
                used[place >> 6] |= 1 << (place & 63)
            length = _encode(columns, used, across, (down + 4) // 5, digits)
            same = 0
            while same < length == best_length and digits[same] == best[same]:
                same += 1
            if length < best_length or (same < length == best_length and digits[same] < best[same]):
                best_length = length
                for i in range(length):
                    best[i] = digits[i]
    return best_length


_DIGITS = bytes.maketrans(bytes(range(36)), b"0123456789abcdefghijklmnopqrstuvwxyz")


class _Scratch(threading.local):
    def __init__(self) -> None:
        self.by_room: dict[int, tuple[NDArray[Any], ...]] = {}


_scratch = _Scratch()


def canonical(cells: NDArray[np.int64], starts: NDArray[np.int64], rule: Rule) -> str | None:
    """Returns the shortest, then first, string of any phase in any orientation that the rule
    allows.

    Where the background blinks, only the phases in which it is dead count. Returns None if all the
    phases are too big.
    """
    room = _SHEARED_ROOM if rule.neighbours == HEXAGONAL else MAX_AREA
    kept = _scratch.by_room
    if room not in kept:
        columns, digits, best = (np.zeros(n, np.uint8) for n in (room, room, MAX_LENGTH + 1))
        kept[room] = columns, np.zeros(room // 64 + 1, np.int64), digits, best
    columns, used, digits, best = kept[room]
    phases = int(rule.is_odd), rule.background_period
    length = _shortest(cells, starts, *phases, rule.symmetries, columns, used, digits, best)
    return best[:length].tobytes().translate(_DIGITS).decode() if length <= MAX_LENGTH else None
