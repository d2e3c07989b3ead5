"""These kernels find the groups of points that lie close together, a block of 8 x 8 at a time.

The points of a block are 64 bits, a byte to a row. A *piece* is those of them that are joined
inside the block. Pieces are then united with those that they reach in other blocks.

A table of *moves* says how far a point reaches. Each row is a block's x and y, counted from the
point's own, and then a shift to the left, a shift to the right and a mask, which move bits there.
The rows for one block come together, and those for the point's own block come first.
"""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.compiler.jit import brief, entry, helper
from lifecore.compiler.signatures import OutNumbers, OutRows, Rows
from lifecore.kernels.lists.geometry import slot_of, unite

_BITS, _FIRST_PIECE, _END_OF_PIECES = range(2, 5)  # the columns of a block, after its x and y
_LEFT, _RIGHT, _MASK = range(2, 5)  # and those of a move
NO_ROOM = -1
BLOCK_WORDS = 5


class Blocks(NamedTuple):
    """This is the room in which points are linked."""

    rows: OutRows
    slots: OutNumbers  # a hash table of the blocks; see `geometry`
    pieces: OutNumbers
    parents: OutNumbers  # a union-find forest of the pieces


@helper
def _bit_of(points: Rows, i: int) -> int:
    return int(1 << 8 * (points[i, 1] & 7) + (points[i, 0] & 7))


@brief
def gather(points: Rows, scratch: Blocks, count: int, homes: OutNumbers) -> int:
    """Adds points to the `count` blocks that there are, and writes each one's block to `homes`.

    Returns the new count, or NO_ROOM.
    """
    blocks, slots, _, _ = scratch
    home = 0
    for i in range(len(points)):
        x, y = points[i, 0] >> 3, points[i, 1] >> 3
        if not i or blocks[home, 0] != x or blocks[home, 1] != y:
            slot = slot_of(blocks, slots, x, y)
            if not slots[slot]:
                if count == len(blocks):
                    return NO_ROOM
                blocks[count, 0], blocks[count, 1], blocks[count, _BITS] = x, y, 0
                count += 1
                slots[slot] = count
            home = slots[slot] - 1
        blocks[home, _BITS] |= _bit_of(points, i)
        homes[i] = home
    return count


@helper
def _reach(bits: int, moves: Rows, first: int) -> tuple[int, int]:
    """Returns what some bits reach in the block of move `first`, and the next block's first
    move."""
    reached = 0
    n = first
    while n < len(moves) and moves[n, 0] == moves[first, 0] and moves[n, 1] == moves[first, 1]:
        reached |= bits << moves[n, _LEFT] >> moves[n, _RIGHT] & moves[n, _MASK]
        n += 1
    return reached, n


@helper
def _cut(blocks: OutRows, moves: Rows, pieces: OutNumbers) -> int:
    """Cuts each block into its pieces, and returns how many there are in all."""
    count = 0
    for block in range(len(blocks)):
        blocks[block, _FIRST_PIECE] = count
        rest = blocks[block, _BITS]
        while rest:
            piece = 0
            new = rest & -rest
            while new:
                piece |= new
                rest ^= new
                new = _reach(new, moves, 0)[0] & rest if rest else 0
            pieces[count] = piece
            count += 1
        blocks[block, _END_OF_PIECES] = count
    return count


@helper
def _join_outwards(scratch: Blocks, block: int, piece: int, moves: Rows, first: int) -> None:
    """Unites a piece with all that it reaches by the moves from `first` on."""
    blocks, slots, pieces, parents = scratch
    while first < len(moves):
        x, y = blocks[block, 0] + moves[first, 0], blocks[block, 1] + moves[first, 1]
        reached, first = _reach(pieces[piece], moves, first)
        near = slots[slot_of(blocks, slots, x, y)] - 1 if reached else -1
        if near >= 0:
            for other in range(blocks[near, _FIRST_PIECE], blocks[near, _END_OF_PIECES]):
                if reached & pieces[other]:
                    unite(parents, piece, other)


@brief
def label(points: Rows, moves: Rows, scratch: Blocks, block_count: int, labels: OutNumbers) -> None:
    """Links all that was gathered, and turns the homes of some of the points into their
    `labels`."""
    blocks, _, pieces, parents = scratch
    count = _cut(blocks[:block_count], moves, pieces)
    for piece in range(count):
        parents[piece] = piece
    first_outwards = _reach(0, moves, 0)[1]
    for block in range(block_count):
        for piece in range(blocks[block, _FIRST_PIECE], blocks[block, _END_OF_PIECES]):
            _join_outwards(scratch, block, piece, moves, first_outwards)
    for piece in range(count):  # a parent is never after its child, so this finds the roots
        parents[piece] = parents[parents[piece]]
    for i in range(len(points)):
        piece = blocks[labels[i], _FIRST_PIECE]
        while not pieces[piece] & _bit_of(points, i):
            piece += 1
        labels[i] = parents[piece]
    _number_as_they_come(labels, pieces[:count])


@entry
def _link(points: Rows, moves: Rows, scratch: Blocks, labels: OutNumbers) -> bool:
    """Writes each point's group to `labels`. Returns False if there are too many blocks."""
    count = gather(points, scratch, 0, labels)
    if count != NO_ROOM:
        label(points, moves, scratch, count, labels)
    return bool(count != NO_ROOM)


@helper
def _number_as_they_come(labels: OutNumbers, numbers: OutNumbers) -> None:
    """Numbers the labels afresh from 0. `numbers` is scratch, with a place for each label."""
    count = 0
    for old in range(len(numbers)):
        numbers[old] = -1
    for i in range(len(labels)):
        if numbers[labels[i]] < 0:
            numbers[labels[i]] = count
            count += 1
        labels[i] = numbers[labels[i]]


def link(points: NDArray[np.int64], offsets: NDArray[np.int64]) -> NDArray[np.int64]:
    """Labels the groups of points that coincide or lie one of `offsets` apart, from 0 as they
    come."""
    moves = moves_for(offsets)
    labels, pieces, parents = np.empty((3, len(points)), np.int64)
    room = 1 << (len(points) // 4 + 1).bit_length()  # most blocks have several points
    while True:
        blocks, slots = np.empty((room, BLOCK_WORDS), np.int64), np.zeros(2 * room, np.int64)
        if _link(points, moves, Blocks(blocks, slots, pieces, parents), labels):
            return np.asarray(labels)
        room *= 4


def moves_for(offsets: NDArray[np.int64]) -> NDArray[np.int64]:
    """Returns the table of moves that joins the points that lie one of some offsets apart."""
    return _moves(offsets.tobytes())


@lru_cache(maxsize=256)
def _moves(offsets: bytes) -> NDArray[np.int64]:
    places = {(0, 0, 0, 0)}  # a block, and a shift within it
    for x, y in np.frombuffer(offsets, np.int64).reshape(-1, 2).tolist():
        for across, down in product((x >> 3, x + 7 >> 3), (y >> 3, y + 7 >> 3)):
            places.add((across, down, x - 8 * across, y - 8 * down))
            if not (across or down):  # a piece grows both ways from its first point
                places.add((0, 0, -x, -y))
    rows = []
    for across, down, x, y in sorted(places, key=lambda place: (any(place[:2]), place)):
        landings = product(range(max(x, 0), min(8 + x, 8)), range(max(y, 0), min(8 + y, 8)))
        mask = sum(1 << 8 * row + column for column, row in landings)
        shift = 8 * y + x
        rows.append((across, down, max(shift, 0), max(-shift, 0), mask - (mask >> 63 << 64)))
    return np.array(rows, np.int64)
