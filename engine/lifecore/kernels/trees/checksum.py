"""A checksum is the sum of a**x b**y w**t over live cells, modulo a prime. Nodes remember theirs.

Two different sets of (x, y, t) have the same sum only if (a, b, w) is a root of their difference,
a polynomial whose degree is at most their width plus height plus duration. For random numbers
the odds of that are at most the degree over the prime. Each *draw* has other numbers.

A node's sums count from its own corner. `store.sums` has three words for each node: which step and
draw it was last summed for, that sum, and the sum of its populations over that step.
"""

from functools import cache
from hashlib import sha256
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.compiler.intrinsics import (
    PRIME,
    count_bits,
    int8s,
    int16s,
    int32s,
    int64s,
    prefetch,
    times,
)
from lifecore.compiler.jit import entry, helper
from lifecore.compiler.signatures import Rows
from lifecore.kernels.rules.square import rule_after, step_in_place
from lifecore.kernels.trees.hashlife import BASE_LEVEL, BASE_WORK, MIDDLES, frame_of, step
from lifecore.kernels.trees.nodes import LEAF_LEVEL, UNKNOWN, Header, record

_X, _Y, _T = range(3)
_LEVELS = 64
_STAMP, _SUM, POPULATIONS = range(3)
_MEMO_BYTES = 24
_MIDDLE_COLUMNS = 0x00FFFF00_00FFFF00  # of two rows
_LEAF_BYTES, _LAST_IN_LEAF = 2 << LEAF_LEVEL, (1 << LEAF_LEVEL) - 1


class Bases(NamedTuple):
    """These are the numbers a, b and w, which are raised to a cell's x, y and generation."""

    across: int
    down: int
    later: int


@cache
def bases(draw: int) -> Bases:
    """Returns the bases of a draw, which look random but are the same in every run."""
    digests = (sha256(f"{name} {draw}".encode()).digest() for name in Bases._fields)
    return Bases(*(int.from_bytes(digest) % PRIME for digest in digests))


@cache
def tables(draw: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Returns each base to the powers 2**n, and the sum for each value of each byte of a leaf.

    The second table goes on with the bytes of a leaf that is given a half turn.
    """
    across, down, _ = bases(draw)
    powers = [[pow(base, 1 << n, PRIME) for n in range(_LEVELS)] for base in bases(draw)]
    of_bytes = np.zeros((2 * _LEAF_BYTES, 256), np.int64)
    for bit in range(8):
        cells = [(8 * (byte & 1) + bit, byte >> 1) for byte in range(_LEAF_BYTES)]
        cells += [(_LAST_IN_LEAF - x, _LAST_IN_LEAF - y) for x, y in cells]
        terms = [[pow(across, x, PRIME) * pow(down, y, PRIME) % PRIME] for x, y in cells]
        of_bytes[:, 1 << bit : 2 << bit] = (of_bytes[:, : 1 << bit] + terms) % PRIME
    return np.array(powers), of_bytes


@cache
def over_side(level: int) -> int:
    """Returns the factor that makes the product of a node's two sums the same at every level.

    The sums are those of `of_node`, in draw 0.
    """
    return pow(bases(0).across * bases(0).down, 1 - (1 << level), PRIME)


@helper
def _reduced(total: int) -> int:
    return total - PRIME if total >= PRIME else total


@helper
def _sum_of_leaf(address: int, of_bytes: Rows) -> int:
    total = 0
    for word in range(_LEAF_BYTES // 8):
        if int64s(address)[word]:
            for byte in range(8 * word, 8 * word + 8):
                total = _reduced(total + of_bytes[byte, int8s(address)[byte] & 255])
    return total


@helper
def _unpack_rows(store: Header, node: int) -> int:
    """Writes a base node's 32 rows to the store's square, and returns the square's address."""
    square: int = store.square
    for quadrant in range(4):
        leaf = int16s(record(store, int32s(record(store, node))[quadrant] + 0))
        for row in range(16):
            int16s(square)[32 * (quadrant >> 1) + 2 * row + (quadrant & 1)] = leaf[row]
    return square


@helper
def _sum_of_middle(square: int, of_bytes: Rows) -> int:
    """Returns the sum over the middle 16 x 16 cells of a square."""
    total = 0
    for quad in range(0, 16, 2):
        some = 0  # four terms at a time, which cannot overflow
        for row in range(quad, quad + 2):
            bits = int32s(square)[8 + row]
            some += of_bytes[2 * row, bits >> 8 & 255] + of_bytes[2 * row + 1, bits >> 16 & 255]
        total += (some & PRIME) + (some >> 61)
        total = (total & PRIME) + (total >> 61)
    return _reduced(total)


@helper
def _population_of_middle(square: int) -> int:
    total = 0
    for pair in range(4, 12, 2):  # a word holds two rows, and the middles of four fit in one
        upper = int64s(square)[pair] & _MIDDLE_COLUMNS
        lower = int64s(square)[pair + 1] & _MIDDLE_COLUMNS
        total += count_bits(upper >> 8 | lower << 8)
    return total


@entry
def of_step(
    store: Header, node: int, level: int, log2: int, draw: int, powers: Rows, of_bytes: Rows
) -> int:
    """Returns the sum over the generations of a step, or UNKNOWN if it stops as `step` does.

    Each generation is summed in a square half as wide as the node. The square drifts, but equally
    for all nodes of a level, so those of neighbouring nodes tile the plane and cells count once.
    """
    if node == 0:
        return 0
    memo = int64s(store.sums + _MEMO_BYTES * node)
    stamp = 1 + min(log2, level - 2) + _LEVELS * draw
    if memo[_STAMP] == stamp:
        return int(memo[_SUM])
    total = populations = 0
    is_full = log2 >= level - 2
    if level == BASE_LEVEL:
        weight = times(powers[_X, level - 2], powers[_Y, level - 2])
        square = _unpack_rows(store, node)
        for generation in range(1 << min(log2, level - 2)):
            if generation:
                step_in_place(rule_after(store.rule, generation - 1), square)
            middle = _sum_of_middle(square, of_bytes)
            total = _reduced(total + times(weight, middle))
            populations += _population_of_middle(square)
            weight = times(weight, powers[_T, 0])
        store.work += 3 * BASE_WORK
    else:
        # Stepping again costs only look-ups, and leaves the 13 nodes in this level's frame.
        if step(store, node, level, log2) == UNKNOWN:
            return UNKNOWN
        parts = int32s(frame_of(store, level))
        for place in range(MIDDLES):
            prefetch(store.sums + _MEMO_BYTES * parts[place])
        # Stage two lies an eighth of the way in, and in a full step starts half a step on.
        second = times(powers[_X, level - 3], powers[_Y, level - 3])
        second = times(second, powers[_T, level - 3] if is_full else 1)
        for turn in range(0 if is_full else 4, 8):
            east, south = turn & 1, turn >> 1 & 1
            place, weight = (east + 3 * south, 1) if turn < 4 else (5 + turn, second)
            part = of_step(store, parts[place] + 0, level - 1, log2, draw, powers, of_bytes)
            if part == UNKNOWN:
                return UNKNOWN
            weight = times(weight, powers[_X, level - 2] if east else 1)
            weight = times(weight, powers[_Y, level - 2] if south else 1)
            total = _reduced(total + times(weight, part))
            own = int64s(store.sums + _MEMO_BYTES * parts[place])[POPULATIONS]
            populations = _reduced(populations + own)
    memo[_STAMP], memo[_SUM], memo[POPULATIONS] = stamp, total, populations
    return total


@entry
def of_node(store: Header, node: int, level: int, powers: Rows, of_bytes: Rows) -> int:
    """Returns the address of a node's two sums: as it is, and after a half turn.

    Each is stored plus one, so that 0 means unknown. Moving the cells multiplies one sum by as much
    as it divides the other.
    """
    address: int = store.prints + 16 * node
    if int64s(address)[0]:
        return address
    upright = turned = 0
    store.work += 1
    if level == LEAF_LEVEL:
        upright = _sum_of_leaf(record(store, node), of_bytes)
        turned = _sum_of_leaf(record(store, node), of_bytes[_LEAF_BYTES:])
    else:
        for quadrant in range(4):
            child = int32s(record(store, node))[quadrant] + 0
            if child:
                sums = int64s(of_node(store, child, level - 1, powers, of_bytes))
                east, south = powers[_X, level - 1], powers[_Y, level - 1]
                weight = times(east if quadrant & 1 else 1, south if quadrant & 2 else 1)
                upright = _reduced(upright + times(weight, sums[0] - 1))
                weight = times(1 if quadrant & 1 else east, 1 if quadrant & 2 else south)
                turned = _reduced(turned + times(weight, sums[1] - 1))
    int64s(address)[0], int64s(address)[1] = upright + 1, turned + 1
    return address
