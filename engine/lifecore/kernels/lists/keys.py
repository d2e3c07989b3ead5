"""These kernels work on sorted arrays of *keys*.

The key of a cell is y * 2**32 + x, so keys sort into reading order, and moving a cell is one
addition.
"""

import numpy as np
from numpy.typing import NDArray

from lifecore.compiler.intrinsics import lowest_bit
from lifecore.compiler.jit import entry, helper
from lifecore.compiler.signatures import Numbers, OutNumbers, OutRows, Rows

Keys = NDArray[np.int64]
_RADIX = 1 << 11  # of the sort
_KEYS_SKIPPED = 64  # for going quickly through many keys in search of few


@entry
def from_cells(cells: Rows, reach: int, out: OutNumbers) -> bool:
    """Writes each cell's key. Tells whether all are nearer than `reach` to both axes."""
    for i in range(len(cells)):
        x, y = cells[i, 0], cells[i, 1]
        if not (-reach < x < reach and -reach < y < reach):
            return False
        out[i] = (y << 32) + x
    return True


@entry
def as_cells(keys: Numbers, out: OutRows) -> None:
    """Writes the cell that each key stands for."""
    for i in range(len(keys)):
        y = keys[i] + (1 << 31) >> 32
        out[i, 0] = keys[i] - (y << 32)
        out[i, 1] = y


@entry
def _sort(keys: OutNumbers, spare: OutNumbers, places: OutNumbers) -> bool:
    """Sorts keys by radix, skipping bits in which none differ. Tells if `spare` has the result."""
    left = top = 1 << 62
    for i in range(len(keys)):
        x = keys[i] << 32 >> 32
        left, top = min(left, x), min(top, keys[i] - x)
    least = top + left
    differing = 0
    is_in_spare = False
    for i in range(len(keys)):
        differing |= keys[i] - least
    while differing:
        shift = lowest_bit(differing)
        total = 0
        for digit in range(_RADIX):
            places[digit] = 0
        for i in range(len(keys)):
            places[keys[i] - least >> shift & _RADIX - 1] += 1
        for digit in range(_RADIX):
            places[digit], total = total, total + places[digit]
        for i in range(len(keys)):
            digit = keys[i] - least >> shift & _RADIX - 1
            spare[places[digit]] = keys[i]
            places[digit] += 1
        keys, spare = spare, keys
        is_in_spare = not is_in_spare
        differing &= ~(_RADIX - 1 << shift)
    return is_in_spare


def sort(keys: Keys) -> Keys:
    """Returns the keys in order, and may overwrite those given. All must be within 2**62 of 0."""
    if len(keys) < _RADIX // 4:
        keys.sort()
        return keys
    spare = np.empty_like(keys)
    return spare if _sort(keys, spare, np.empty(_RADIX, np.int64)) else keys


@entry
def _merge_repeats(keys: OutNumbers, in_pairs: bool) -> int:
    """Drops the repeats of sorted keys, or cancels them `in_pairs`. Returns how many are left."""
    count = 0
    for i in range(len(keys)):
        if count and keys[count - 1] == keys[i]:
            count -= in_pairs
        else:
            keys[count] = keys[i]
            count += 1
    return count


def distinct(keys: Keys) -> Keys:
    """Returns each of some sorted keys once, and overwrites those given."""
    return keys[: _merge_repeats(keys, False)]


def modulo_two(keys: Keys) -> Keys:
    """Returns in order the keys that occur an odd number of times, and overwrites those given."""
    keys = sort(keys)
    return keys[: _merge_repeats(keys, True)]


@entry
def _select(keys: Numbers, shift: int, among: Numbers, wanted: bool, out: OutNumbers) -> int:
    count = place = 0
    for i in range(len(keys)):
        while place + _KEYS_SKIPPED < len(among) and among[place + _KEYS_SKIPPED] < keys[i] + shift:
            place += _KEYS_SKIPPED
        while place < len(among) and among[place] < keys[i] + shift:
            place += 1
        out[count] = keys[i]
        count += (place < len(among) and among[place] == keys[i] + shift) == wanted
    return count


def present(keys: Keys, shift: int, among: Keys, wanted: bool = True) -> Keys:
    """Returns the keys that, when moved by `shift`, are `among` the others.

    If `wanted` is False, it returns the rest instead.
    """
    out = np.empty_like(keys)
    return out[: _select(keys, shift, among, wanted, out)]


def absent(keys: Keys, shift: int, among: Keys) -> Keys:
    """Returns the keys that, when moved by `shift`, are not `among` the others."""
    return present(keys, shift, among, wanted=False)


@entry
def _largest(keys: Numbers, u: int, v: int, sizes: OutNumbers, out: OutNumbers) -> None:
    along_u = along_v = len(keys) - 1
    for i in range(len(keys) - 1, -1, -1):
        while keys[along_u] > keys[i] + u:
            along_u -= 1
        while keys[along_v] > keys[i] + v:
            along_v -= 1
        size = 0
        if keys[along_u] == keys[i] + u and keys[along_v] == keys[i] + v:
            size = 1 + min(sizes[along_u], sizes[along_v])
            for inner in (along_u, along_v):
                if sizes[inner] < size:
                    out[inner] = 0
        sizes[i] = out[i] = size


def largest_triangles(keys: Keys, u: int, v: int) -> NDArray[np.int64]:
    """Returns for each key the largest n such that all key + i u + j v, i + j <= n, are present.

    `u` and `v` are positive. The size is 0 where that triangle, or line if u is v, is only part of
    a larger one.
    """
    out = np.empty_like(keys)
    _largest(keys, u, v, np.empty_like(keys), out)
    return out


@entry
def _cut_out(keys: Numbers, u: int, v: int, rows: OutNumbers, out: OutNumbers) -> int:
    """Writes the keys outside some triangles, and returns their number, or -1 if one has a gap.

    `rows` starts with the number of rows of each triangle at its corner, and 0 elsewhere.
    """
    count = along_u = along_v = 0
    for i in range(len(keys)):
        out[count] = keys[i]
        count += rows[i] == 0
        if rows[i] > 1:
            while along_u < len(keys) - 1 and keys[along_u] < keys[i] + u:
                along_u += 1
            while along_v < len(keys) - 1 and keys[along_v] < keys[i] + v:
                along_v += 1
            if keys[along_u] != keys[i] + u or keys[along_v] != keys[i] + v:
                return -1
            rows[along_u] = rows[along_v] = rows[i] - 1
    return count


def cut_out(keys: Keys, u: int, v: int, corners: Keys, sizes: NDArray[np.int64]) -> Keys | None:
    """Returns the keys outside the triangles with these corners and sizes.

    Returns None if a triangle is not whole.
    """
    places = keys.searchsorted(corners)
    if places.max() == len(keys) or (keys[places] != corners).any():
        return None
    rows = np.zeros_like(keys)
    out = np.empty_like(keys)
    rows[places] = sizes + 1
    count = _cut_out(keys, u, v, rows, out)
    return out[:count] if count >= 0 else None


@helper
def _seek_unused(
    keys: Numbers, taken: OutNumbers, places: OutNumbers, which: int, key: int
) -> bool:
    """Moves the cursor `places[which]` on to a key, and tells whether it is there and not taken."""
    while places[which] < len(keys) - 1 and keys[places[which]] < key:
        places[which] += 1
    return bool(keys[places[which]] == key and not taken[places[which]])


@entry
def _follow(
    first: Numbers,
    second: Numbers,
    third: Numbers,
    shifts: Numbers,
    places: OutNumbers,
    taken_second: OutNumbers,
    taken_third: OutNumbers,
    out: OutNumbers,
) -> bool:
    for i in range(len(first)):
        for s in range(len(shifts)):
            if _seek_unused(second, taken_second, places, 2 * s, first[i] + shifts[s]) and (
                _seek_unused(third, taken_third, places, 2 * s + 1, first[i] + 2 * shifts[s])
            ):
                taken_second[places[2 * s]] = taken_third[places[2 * s + 1]] = 1
                out[i] = shifts[s]
                break
        else:
            return False
    return True


def follow(first: Keys, second: Keys, third: Keys, shifts: list[int]) -> Keys | None:
    """Returns a shift for each key of `first` that takes it into `second`, and again into `third`.

    Each key of those is used once, and the least shift that fits is taken. Returns None if that
    does not use up all the keys.
    """
    if not len(first) == len(second) == len(third):
        return None
    places = np.zeros(2 * len(shifts), np.int64)
    taken = np.zeros((2, len(first)), np.int64)
    out = np.empty_like(first)
    rising = np.array(sorted(shifts), np.int64)
    return out if _follow(first, second, third, rising, places, taken[0], taken[1], out) else None
