"""This module rotates and reflects patterns.

A *turn* is any rotation or reflection. It is written a, b, c, d, and takes (x, y) to (ax + by, cx +
dy).
"""

from collections.abc import Sequence

import numpy as np

from lifecore.building.combining import filled, overlaid, without
from lifecore.building.shapes import Shape, moved_tree
from lifecore.shapes.cells import Cells, in_order
from lifecore.shapes.quadtree import Quadtree

QUARTER_TURNS = (1, 0, 0, 1), (0, -1, 1, 0), (-1, 0, 0, -1), (0, 1, -1, 0)  # clockwise
FLIPS = {"x": (-1, 0, 0, 1), "y": (1, 0, 0, -1)}


def turned(shape: Shape, turn: Sequence[int]) -> Shape:
    """Returns a shape turned about the origin, by any symmetry of the square or the hexagon."""
    if isinstance(shape, Quadtree):
        return _turned_tree(shape, *turn)
    return turned_cells(shape, turn)


def turned_cells(cells: Cells, turn: Sequence[int]) -> Cells:
    return in_order(cells @ np.reshape(turn, (2, 2)).T)


def _turned_tree(tree: Quadtree, a: int, b: int, c: int, d: int) -> Quadtree:
    if c and d:
        return _turned_tree(_turned_tree(tree, c, d, a, b), 0, 1, 1, 0)
    if a and b:  # on a hexagonal grid
        return _sheared(_turned_tree(tree, 0 if c else a, b if c else 0, c, d), a * c + b * d)
    bits = np.unpackbits(tree.leaves.astype("<u2").view(np.uint8), bitorder="little")
    squares, quadrants = (
        (grids.swapaxes(1, 2) if b else grids)[:, :: c + d, :: a + b]
        for grids in (bits.reshape(-1, 16, 16), tree.nodes[:, 1:].reshape(-1, 2, 2))
    )
    leaves = np.packbits(squares, bitorder="little").view("<u2").astype(np.uint16).reshape(-1, 16)
    nodes = np.hstack([tree.nodes[:, :1], quadrants.reshape(-1, 4)], dtype=np.int32)
    last = (1 << tree.level) - 1
    left = a * tree.left + b * tree.top - (last if a + b < 0 else 0)
    top = c * tree.left + d * tree.top - (last if c + d < 0 else 0)
    return Quadtree(leaves, nodes, left, top)


def _sheared(tree: Quadtree, sign: int) -> Quadtree:
    """Returns a tree in which each x has become x + sign * y.

    For each bit in turn, the rows whose number has that bit move by its value.
    """
    _, top, _, height = tree.bounds
    for bit in range(max(height - 1, 0).bit_length()):
        rows = filled(tree.level, tree.left, top, bit)
        moving = moved_tree(overlaid([tree, rows], np.bitwise_and), sign << bit, 0)
        tree = overlaid([overlaid([tree, rows], without), moving], np.bitwise_or)
    return moved_tree(tree, sign * top, 0)
