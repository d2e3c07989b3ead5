"""A list of cells is an array with a row of (x, y) for each live cell.

*Reading order* is row by row from the top, and from left to right within a row.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import TooManyCellsError

Cells = NDArray[np.int64]
Corner = Cells | Sequence[int]

MAX_CELLS = 30_000_000  # in a list of cells; a tree has no such limit
MAX_COORDINATE = 1 << 60  # likewise

NEAR = 2  # cells that are further apart than this have no neighbour in common

NO_CELLS: Cells = np.empty((0, 2), np.int64)


def furthest(lows: Cells, highs: Cells, along: Cells) -> Cells:
    """Returns how far each box reaches along a direction, given its low and high corners.

    If `along` is a matrix, each of its columns is a direction.
    """
    return np.asarray(highs @ np.maximum(along, 0) + lows @ np.minimum(along, 0))


def in_order(cells: Cells) -> Cells:
    """Returns the cells in reading order, without repeats."""
    x, y = cells[:, 0], cells[:, 1]
    if ((y[1:] > y[:-1]) | (y[1:] == y[:-1]) & (x[1:] > x[:-1])).all():
        return cells
    left, top, width, height = bounds(cells)
    if width * height < 1 << 62:
        keys = (y - top) * width + (x - left)
        keys.sort()
        rows, columns = np.divmod(keys[np.append(True, keys[1:] != keys[:-1])], width)
        return np.stack([columns + left, rows + top], axis=1)
    cells = cells[np.lexsort((x, y))]
    return cells.compress(np.append(True, (cells[1:] != cells[:-1]).any(axis=1)), axis=0)


def in_order_by_phase(cells: Cells, phases: NDArray[np.int64]) -> Cells:
    """Returns cells sorted by their `phases`, and in reading order within each."""
    return cells[np.lexsort((*cells.T, phases))]


def are_inside(cells: Cells, low: Corner, high: Corner) -> NDArray[np.bool_]:
    """Tells which rows have their x and y in the box from `low` to `high`, edges included."""
    x, y = cells[:, 0], cells[:, 1]
    return np.asarray((x >= low[0]) & (x <= high[0]) & (y >= low[1]) & (y <= high[1]))


def inside(cells: Cells, low: Corner, high: Corner) -> Cells:
    """Returns the rows that `are_inside` a box."""
    return cells.compress(are_inside(cells, low, high), axis=0)


def bounds(cells: Cells) -> tuple[int, int, int, int]:
    """Returns the left, top, width and height of some cells, or zeros if there are none."""
    if not len(cells):
        return 0, 0, 0, 0
    x, y = cells[:, 0], cells[:, 1]
    left, top = x.item(x.argmin()), y.item(y.argmin())  # a third of the time of min, on few cells
    return left, top, x.item(x.argmax()) - left + 1, y.item(y.argmax()) - top + 1


def in_space_and_time(
    cells: Cells, starts: NDArray[np.int64], box: tuple[int, int, int, int]
) -> NDArray[np.int64]:
    """Returns one number for each cell of some phases, all of which lie in a box.

    The number is the cell's place in the box in reading order, plus the box's area for each earlier
    phase. The cells of phase p begin at `starts[p]`.
    """
    left, top, width, height = box
    if width * height * len(starts) >> 62:
        raise TooManyCellsError("it is too wide to list")
    earlier = np.repeat(np.arange(len(starts) - 1) * (width * height), np.diff(starts))
    return earlier + (cells[:, 1] - top) * width + (cells[:, 0] - left)


def of_space_and_time(
    numbers: NDArray[np.int64], box: tuple[int, int, int, int]
) -> tuple[Cells, NDArray[np.int64]]:
    """Returns the cells and phases that numbers from `in_space_and_time` stand for."""
    left, top, width, height = box
    rows = numbers // width
    phases = rows // height
    return np.stack([numbers - rows * width + left, rows - phases * height + top], axis=1), phases
