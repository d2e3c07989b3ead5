"""This module realigns quadtrees, by cutting them afresh along the lines of another square.

Each square of the new tree lies across a window of four old squares of its size, always at the
same offset. Equal windows give equal squares, so the cells are never listed.

A tree that has been cut is its leaves and its *levels*, from the lowest up. A level has a row of
nw, ne, sw and se for each node, which are places in the level below.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import TooLargeError
from lifecore.shapes.quadtree import LEAF_LEVEL, MAX_NODES, Quadtree

Leaves = NDArray[np.uint16]
Ids = NDArray[np.int32]


def cut(
    trees: Sequence[Quadtree], left: int, top: int, level: int, needed: int = 0
) -> tuple[list[Leaves], list[Ids]]:
    """Returns each tree's leaves, and the levels that they share, when cut along a new square.

    The square has its corner at (`left`, `top`) and is 2**level cells a side, which is no smaller
    than any of the trees. Squares in which one of the first `needed` trees has no node are left
    empty in all.
    """
    tables = [_quadrants(tree, level) for tree in trees]
    windows = np.zeros((1, len(trees), 2, 2), np.int32)
    for n, tree in enumerate(trees):
        column, row = (left - tree.left) >> level, (top - tree.top) >> level
        if -column in (0, 1) and -row in (0, 1):
            windows[0, n, -row, -column] = len(tables[n]) - 1
    offsets = [(left - tree.left, top - tree.top) for tree in trees]
    levels = []
    node_count = 0
    for below in reversed(range(LEAF_LEVEL, level)):
        inner = [_inner(windows[:, n], tables[n], *offsets[n], below) for n in range(len(trees))]
        windows = np.stack(inner, axis=1)
        for n in range(needed):
            windows[~windows[:, n].any(axis=(1, 2))] = 0
        windows, places = _distinct(windows)
        levels.append(places.reshape(-1, 4))
        node_count += len(windows)
        if node_count > MAX_NODES:
            raise TooLargeError(f"the pattern is past the limit of {MAX_NODES:,} nodes")
    leaves = [_leaves(tree, windows[:, n], *offsets[n]) for n, tree in enumerate(trees)]
    return leaves, levels[::-1]


def centred(trees: Sequence[Quadtree]) -> tuple[list[Leaves], list[Ids], int]:
    """Cuts trees along a square that is centred on the origin and holds them all.

    Returns each tree's leaves, the levels that they share, and the corner's x, which is also its y.
    """
    edges = []
    for tree in trees:
        last = (1 << tree.level) - 1
        edges += [tree.left, tree.left + last, tree.top, tree.top + last]
    level = 1 + max(max(edge, ~edge).bit_length() for edge in edges)
    corner = -(1 << (level - 1))
    leaves, levels = cut(trees, corner, corner, level)
    return leaves, levels, corner


def without_repeats(leaves: Leaves, levels: list[Ids]) -> tuple[Leaves, list[Ids]]:
    """Returns the leaves and levels of a cut tree, with equal squares merged."""
    leaves, places = _distinct(leaves)
    merged = []
    for nodes in levels:
        nodes, places = _distinct(places[nodes])
        merged.append(nodes)
    return leaves, merged


def joined(leaves: Leaves, levels: list[Ids], left: int, top: int) -> Quadtree:
    """Returns the leaves and levels of a cut tree as a Quadtree with the given corner."""
    rows = []
    first_id = 1  # of the level below
    is_live = np.asarray(leaves.any(axis=1))
    for level, nodes in enumerate(levels, LEAF_LEVEL + 1):
        children = (nodes + first_id) * is_live[nodes]
        rows.append(np.column_stack([np.full(len(nodes), level), children]))
        first_id += len(is_live)
        is_live = np.asarray(children.any(axis=1))
    return Quadtree(leaves, np.concatenate(rows, dtype=np.int32), left, top)


def _quadrants(tree: Quadtree, level: int) -> Ids:
    """Returns the four quadrants of each id in a tree, after padding the tree up to `level`.

    The old root becomes the north-west corner of the new one.
    """
    padding = np.zeros((level - tree.level, 4), np.int32)
    padding[:, 0] = len(tree.leaves) + len(tree.nodes) + np.arange(len(padding))
    blanks = np.zeros((1 + len(tree.leaves), 4), np.int32)
    return np.concatenate([blanks, tree.nodes[:, 1:], padding], dtype=np.int32)


def _inner(windows: Ids, quadrants: Ids, x: int, y: int, level: int) -> Ids:
    """Returns the windows of the four quadrants of each new square. Those are of `level`."""
    side = 1 << level
    column, x = divmod(x % (2 * side), side)
    row, y = divmod(y % (2 * side), side)
    grids = quadrants[windows].reshape(-1, 2, 2, 2, 2).swapaxes(2, 3).reshape(-1, 4, 4)
    parts = [grids[:, r : r + 2, c : c + 2] for r in (row, row + 1) for c in (column, column + 1)]
    inner: Ids = np.stack(parts, axis=1).reshape(-1, 2, 2)
    # Old squares that the new one does not reach would only tell equal windows apart.
    inner[:, :, 1] *= x > 0
    inner[:, 1, :] *= y > 0
    return inner


def _distinct(rows: NDArray[Any]) -> tuple[NDArray[Any], Ids]:
    """Returns the distinct rows, and the index among those of every row given."""
    keys, places = np.unique(rows.ravel().view(f"V{rows[0].nbytes}"), return_inverse=True)
    return keys.view(rows.dtype).reshape(-1, *rows.shape[1:]), places.astype(np.int32)


def _leaves(tree: Quadtree, windows: Ids, x: int, y: int) -> Leaves:
    """Returns the 16 x 16 cells at the offset (x, y) in each window of four leaves."""
    old = np.concatenate([np.zeros((1, 16), np.uint16), tree.leaves])
    x, y = x % 16, y % 16
    west, east = (old[windows[:, :, side]].reshape(-1, 32)[:, y : y + 16] for side in (0, 1))
    leaves: Leaves = (west >> x) | (east << (16 - x))
    return leaves
