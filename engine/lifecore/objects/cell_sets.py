"""These functions treat lists of cells as sets.

Kernels compare cells by their *keys*. The key of (x, y) is the one integer x + y * 2^32, so sorted
keys are in reading order.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from lifecore.errors import TooManyCellsError
from lifecore.kernels.lists.keys import Keys, absent, as_cells, distinct, from_cells, sort
from lifecore.shapes.cells import NO_CELLS, Cells

REACH = 1 << 30  # of the coordinates that keys can hold, with room to spare
KEY = 1, 1 << 32  # a cell's product with this is its key


def to_keys(cells: Cells) -> Keys:
    """Returns the cells' keys, sorted."""
    keys = np.empty(len(cells), np.int64)
    if not from_cells(np.ascontiguousarray(cells, np.int64), REACH, keys):
        raise TooManyCellsError("it is over 2^30 wide")
    return sort(keys)


def to_cells(keys: Keys | Sequence[int]) -> Cells:
    """Returns the cells that some keys stand for."""
    cells = np.empty((len(keys), 2), np.int64)
    as_cells(np.ascontiguousarray(keys, np.int64), cells)
    return cells


def vector(key: int) -> tuple[int, int]:
    """Returns the x and y of one key."""
    y = key + (1 << 31) >> 32
    return key - (y << 32), y


def ordered(cells: Cells) -> Cells:
    """Returns what `in_order` does, but faster, for cells that keys can hold."""
    return to_cells(distinct(to_keys(cells)))


def joined(pieces: Iterable[Cells]) -> Cells:
    """Returns the cells that are in any of the pieces, in reading order."""
    return ordered(np.concatenate([NO_CELLS, *pieces]))


def without(cells: Cells, others: Cells) -> Cells:
    """Returns the cells that are not among the others, in reading order."""
    return to_cells(absent(to_keys(cells), 0, to_keys(others)))


def differences(cells: Cells, others: Cells) -> Cells:
    """Returns the cells that are in just one of two lists."""
    ours, theirs = to_keys(cells), to_keys(others)
    return to_cells(np.append(absent(ours, 0, theirs), absent(theirs, 0, ours)))


def are_among(cells: Cells, others: Cells) -> bool:
    """Tells whether every one of the cells is also among the others."""
    return not len(absent(to_keys(cells), 0, to_keys(others)))


def are_same(cells: Cells, others: Cells) -> bool:
    """Tells whether two lists hold the same cells, in any order."""
    return len(cells) == len(others) and np.array_equal(to_keys(cells), to_keys(others))
