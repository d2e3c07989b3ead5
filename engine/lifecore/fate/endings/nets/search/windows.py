"""Finding a place where several trees all have cells."""

from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import count, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.work import ROUND_TRIP, Meter
from lifecore.shapes.quadtree import LEAF_LEVEL, Quadtree

_ACROSS, _DOWN = 1000, 377  # a direction that is square to no stream


class Window(NamedTuple):
    """Two by two squares of a level, whose corner is (x, y), in each of the trees."""

    x: int
    y: int
    level: int
    ids: NDArray[np.int32]

    @property
    def centre(self) -> tuple[int, int]:
        return self.x + (1 << self.level), self.y + (1 << self.level)


def around_the_first(trees: Sequence[Quadtree]) -> Window:
    """The trees have one centre, and none is smaller than the first."""
    first, windows = trees[0], []
    for tree in trees:
        ids = tree.nodes[-1, 1:].reshape(2, 2)
        for _ in range(tree.level - first.level):
            ids = _halved(tree, ids)[1:3, 1:3]
        windows.append(ids)
    return Window(first.left, first.top, first.level - 1, np.array(windows))


def smallest_in_all(trees: Sequence[Quadtree], start: Window, meter: Meter) -> Window:
    """The smallest window in which all the trees have cells. It is the outermost of its size, and
    so at the end of a line or the corner of an area. Windows overlap, so no place is split."""
    heap, seen, smallest, order = [(0, 0, start)], set(), start, count()
    while heap:
        *_, window = heappop(heap)
        if window.level == LEAF_LEVEL:
            return window
        if (key := window.ids.tobytes()) in seen:
            continue
        seen.add(key)
        smallest = min(smallest, window, key=lambda one: one.level)
        meter.charge(ROUND_TRIP + ROUND_TRIP * len(trees) // 4)
        grids, level = np.array(list(map(_halved, trees, window.ids))), window.level - 1
        for column, row in product(range(3), repeat=2):
            x, y = window.x + (column << level), window.y + (row << level)
            ids = grids[:, row : row + 2, column : column + 2]
            if ids.any(axis=(1, 2)).all():
                heappush(heap, (_ACROSS * x + _DOWN * y, next(order), Window(x, y, level, ids)))
    return smallest


def _halved(tree: Quadtree, ids: NDArray[np.int32]) -> NDArray[np.int32]:
    """Two by two squares as four by four."""
    quadrants = tree.nodes[np.maximum(ids - 1 - len(tree.leaves), 0), 1:] * (ids > 0)[..., None]
    return np.asarray(quadrants.reshape(2, 2, 2, 2).swapaxes(1, 2).reshape(4, 4))
