"""Sorted arrays of *keys*, y * 2**32 + x: reading order, in which moving a cell is one addition."""

import numpy as np
from numpy.typing import NDArray

from lifecore.compiler.intrinsics import lowest_bit
from lifecore.compiler.jit import entry, helper
from lifecore.compiler.signatures import Numbers, OutNumbers

Keys = NDArray[np.int64]
_DIGITS = 1 << 11  # of the sort
_LEAP = 64  # for going quickly through many keys in search of few


@entry
def _sort(keys: OutNumbers, spare: OutNumbers, places: OutNumbers) -> bool:
    """A radix sort that skips the bits in which no key differs. Says if `spare` has the result."""
    left = top = 1 << 62
    for i in range(len(keys)):
        x = keys[i] << 32 >> 32
        left, top = min(left, x), min(top, keys[i] - x)
    least, differing, is_in_spare = top + left, 0, False
    for i in range(len(keys)):
        differing |= keys[i] - least
    while differing:
        shift, total = lowest_bit(differing), 0
        for digit in range(_DIGITS):
            places[digit] = 0
        for i in range(len(keys)):
            places[keys[i] - least >> shift & _DIGITS - 1] += 1
        for digit in range(_DIGITS):
            places[digit], total = total, total + places[digit]
        for i in range(len(keys)):
            digit = keys[i] - least >> shift & _DIGITS - 1
            spare[places[digit]] = keys[i]
            places[digit] += 1
        keys, spare, is_in_spare = spare, keys, not is_in_spare
        differing &= ~(_DIGITS - 1 << shift)
    return is_in_spare


def sort(keys: Keys) -> Keys:
    """The keys in order; those given are spoilt. They are within 2**62 of 0."""
    if len(keys) < _DIGITS // 4:
        keys.sort()
        return keys
    spare = np.empty_like(keys)
    return spare if _sort(keys, spare, np.empty(_DIGITS, np.int64)) else keys


@entry
def _select(keys: Numbers, shift: int, among: Numbers, wanted: bool, out: OutNumbers) -> int:
    count = place = 0
    for i in range(len(keys)):
        while place + _LEAP < len(among) and among[place + _LEAP] < keys[i] + shift:
            place += _LEAP
        while place < len(among) and among[place] < keys[i] + shift:
            place += 1
        out[count] = keys[i]
        count += (place < len(among) and among[place] == keys[i] + shift) == wanted
    return count


def present(keys: Keys, shift: int, among: Keys, wanted: bool = True) -> Keys:
    """Those of `keys` that, moved by `shift`, are `among` the others."""
    out = np.empty_like(keys)
    return out[: _select(keys, shift, among, wanted, out)]


def absent(keys: Keys, shift: int, among: Keys) -> Keys:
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
    """For each key, the largest n with every key + i u + j v, i + j <= n, present; u, v > 0.

    It is 0 where that triangle, or line if u is v, is only part of a larger one.
    """
    out = np.empty_like(keys)
    _largest(keys, u, v, np.empty_like(keys), out)
    return out


@entry
def _cut_out(keys: Numbers, u: int, v: int, rows: OutNumbers, out: OutNumbers) -> int:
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
    """The keys outside the triangles with these corners and sizes; None if one is not whole."""
    places = keys.searchsorted(corners)
    if places.max() == len(keys) or (keys[places] != corners).any():
        return None
    rows, out = np.zeros_like(keys), np.empty_like(keys)
    rows[places] = sizes + 1
    count = _cut_out(keys, u, v, rows, out)
    return out[:count] if count >= 0 else None


@helper
def _free_place(keys: Numbers, taken: OutNumbers, places: OutNumbers, which: int, key: int) -> bool:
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
            if _free_place(second, taken_second, places, 2 * s, first[i] + shifts[s]) and (
                _free_place(third, taken_third, places, 2 * s + 1, first[i] + 2 * shifts[s])
            ):
                taken_second[places[2 * s]] = taken_third[places[2 * s + 1]] = 1
                out[i] = shifts[s]
                break
        else:
            return False
    return True


def follow(first: Keys, second: Keys, third: Keys, shifts: list[int]) -> Keys | None:
    """For each key of `first`, a shift that, done once and twice, uses up the other two arrays."""
    if not len(first) == len(second) == len(third):
        return None
    places, taken = np.zeros(2 * len(shifts), np.int64), np.zeros((2, len(first)), np.int64)
    out, rising = np.empty_like(first), np.array(sorted(shifts), np.int64)
    return out if _follow(first, second, third, rising, places, taken[0], taken[1], out) else None
