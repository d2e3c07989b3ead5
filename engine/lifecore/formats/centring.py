"""Cutting a tree afresh around the origin, since a macrocell file has no other place for it.

Each square of the new tree lies across a window of four old squares of its size, always at the
same offset. Equal windows give equal squares, so the cells are never listed.
"""

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import TooLargeError
from lifecore.formats.common import MAX_NODES, check_count
from lifecore.quadtree import LEAF_LEVEL, MAX_LEVEL, Quadtree

_Ids = NDArray[np.int32]


def corner(level: int) -> tuple[int, int]:
    """Where Golly puts a root's corner: its south-east quarter starts at x = 0, y = 1."""
    half = 1 << level - 1
    return -half, 1 - half


def centred(tree: Quadtree) -> tuple[NDArray[np.uint16], list[_Ids]]:
    """The same cells, at least one, in a root at `corner`: its leaves, and each level above them.

    A level has a row of nw, ne, sw and se for each node, which are places in the level below.
    """
    level = _level_to_hold(tree)
    # The quadrants of each id. The old root becomes the north-west corner of one of `level`.
    root = len(tree.leaves) + len(tree.nodes)
    padding = np.zeros((level - tree.level, 4), np.int32)
    padding[:, 0] = root + np.arange(len(padding))
    blanks = np.zeros((1 + len(tree.leaves), 4), np.int32)
    quadrants = np.concatenate([blanks, tree.nodes[:, 1:], padding], dtype=np.int32)

    left, top = corner(level)
    (column, x), (row, y) = (divmod(n, 1 << level) for n in (left - tree.left, top - tree.top))
    windows = np.zeros((1, 2, 2), np.int32)
    windows[0, -row, -column] = len(quadrants) - 1
    levels, count = [], 0
    for below in reversed(range(LEAF_LEVEL, level)):
        (column, x), (row, y) = divmod(x, 1 << below), divmod(y, 1 << below)
        grids = quadrants[windows].reshape(-1, 2, 2, 2, 2).swapaxes(2, 3).reshape(-1, 4, 4)
        parts = [
            grids[:, r : r + 2, c : c + 2] for r in (row, row + 1) for c in (column, column + 1)
        ]
        windows = np.stack(parts, axis=1).reshape(-1, 2, 2)
        # Old squares that the new one does not reach would only tell equal windows apart.
        windows[:, :, 1] *= x > 0
        windows[:, 1, :] *= y > 0
        windows, places = _distinct(windows)
        levels.append(places.reshape(-1, 4))
        count += len(windows)
        check_count(count, MAX_NODES, "nodes")
    return _leaves(tree, windows, x, y), levels[::-1]


def recut(tree: Quadtree) -> Quadtree:
    """The same cells, at least one, in a tree whose root is at `corner`."""
    leaves, levels = centred(tree)
    rows, first, count = [], 1, len(leaves)
    for level, nodes in enumerate(levels, LEAF_LEVEL + 1):
        rows.append(np.column_stack([np.full(len(nodes), level), nodes + first]))
        first, count = first + count, len(nodes)
    return Quadtree(leaves, np.concatenate(rows, dtype=np.int32), *corner(level))


def _level_to_hold(tree: Quadtree) -> int:
    left, top, width, height = tree.bounds
    reach = max(-left, left + width, 1 - top, top + height - 1)
    level = max(tree.level, (reach - 1).bit_length() + 1)
    if level > MAX_LEVEL:
        raise TooLargeError(f"a cell lies past the limit of 2^{MAX_LEVEL - 1} from the origin")
    return level


def _distinct(windows: _Ids) -> tuple[_Ids, _Ids]:
    """Each window once, and the place of every window among those."""
    keys, places = np.unique(windows.reshape(-1).view("V16"), return_inverse=True)
    return keys.view(np.int32).reshape(-1, 2, 2), places.astype(np.int32)


def _leaves(tree: Quadtree, windows: _Ids, x: int, y: int) -> NDArray[np.uint16]:
    """The 16 x 16 cells from (x, y) on, in each window of leaves."""
    old = np.concatenate([np.zeros((1, 16), np.uint16), tree.leaves])
    west, east = (old[windows[:, :, side]].reshape(-1, 32)[:, y : y + 16] for side in (0, 1))
    leaves: NDArray[np.uint16] = west >> x | east << 16 - x
    return leaves
