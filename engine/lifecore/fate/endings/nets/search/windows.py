"""A search down several quadtrees at once finds a small place where all of them have cells.

It looks through *windows* of two by two squares. A window holds nine of half its side, which
overlap. So a small place that lies across the edge of a square is still whole in some window.
"""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.work import ROUND_TRIP, Meter
from lifecore.shapes.quadtree import LEAF_LEVEL, Quadtree

_ACROSS, _DOWN = 1000, 377  # a direction that is square to no stream


class Window(NamedTuple):
    """A window is two by two squares of side 2**level, whose top left corner is (x, y)."""

    x: int
    y: int
    level: int
    ids: NDArray[np.int32]  # of each square's node, by tree, row and column; 0 if it is empty

    @property
    def centre(self) -> tuple[int, int]:
        return self.x + (1 << self.level), self.y + (1 << self.level)


def around_the_first(trees: Sequence[Quadtree]) -> Window:
    """Returns the window that just covers the first tree.

    The trees must have one centre, and none may be smaller than the first.
    """
    first = trees[0]
    middles = []
    for tree in trees:
        ids = tree.nodes[-1, 1:].reshape(2, 2)
        for _ in range(tree.level - first.level):
            ids = _halved(tree, ids)[1:3, 1:3]
        middles.append(ids)
    return Window(first.left, first.top, first.level - 1, np.array(middles))


def smallest_in_all(trees: Sequence[Quadtree], start: Window, meter: Meter) -> Window:
    """Returns the smallest window inside `start` in which all the trees have cells.

    It is the outermost of its size, and so at the end of a line or the corner of an area. If there
    is none, `start` itself is returned.
    """
    heap = [(0, 0, start)]
    order = count()  # breaks ties, so that windows are never compared
    seen = set()
    smallest = start
    while heap:
        _, _, window = heappop(heap)
        if window.level == LEAF_LEVEL:
            return window
        contents = window.ids.tobytes()
        if contents in seen:
            continue
        seen.add(contents)
        if window.level < smallest.level:
            smallest = window
        meter.charge(ROUND_TRIP + ROUND_TRIP * len(trees) // 4)
        for inner in _inner_windows(trees, window):
            heappush(heap, (_ACROSS * inner.x + _DOWN * inner.y, next(order), inner))
    return smallest


def _inner_windows(trees: Sequence[Quadtree], window: Window) -> Iterator[Window]:
    """Yields each of the nine half-size windows in a window in which all the trees have cells."""
    grids = np.array([_halved(tree, ids) for tree, ids in zip(trees, window.ids, strict=True)])
    level = window.level - 1
    for column, row in product(range(3), repeat=2):
        ids = grids[:, row : row + 2, column : column + 2]
        if ids.any(axis=(1, 2)).all():
            yield Window(window.x + (column << level), window.y + (row << level), level, ids)


def _halved(tree: Quadtree, ids: NDArray[np.int32]) -> NDArray[np.int32]:
    """Returns the ids of the four by four quadrants of two by two squares."""
    rows = np.maximum(ids - 1 - len(tree.leaves), 0)  # nodes are numbered after the leaves
    quadrants = tree.nodes[rows, 1:] * (ids > 0)[..., None]  # an empty square's are empty too
    return np.asarray(quadrants.reshape(2, 2, 2, 2).swapaxes(1, 2).reshape(4, 4))
