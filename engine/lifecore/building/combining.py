"""This module lays patterns over each other, and crops them."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from lifecore.building.shapes import Shape, as_tree, listed_if_few
from lifecore.errors import PatternError, TooLargeError
from lifecore.shapes.cells import inside
from lifecore.shapes.cutting import cut, joined, without_repeats
from lifecore.shapes.quadtree import LEAF_LEVEL, MAX_LEVEL, Quadtree

Operation = Callable[[Any, Any], Any]  # on arrays of bits; it leaves empty space empty


def without(a: Any, b: Any) -> Any:
    """Returns the bits of `a` that are not in `b`. It is the operation for subtracting patterns."""
    return a & ~b


def combined(a: Shape, b: Shape, operation: Operation) -> Shape:
    """Returns the cells for which an operation on two shapes gives a live cell."""
    a, b = listed_if_few(a), listed_if_few(b)
    if isinstance(a, Quadtree) or isinstance(b, Quadtree):
        return overlaid([as_tree(a), as_tree(b)], operation)
    cells = np.concatenate([a, b])
    order = np.lexsort(cells.T)  # which is stable, so a cell of `a` comes before its twin
    cells = cells[order]
    has_twin, is_twin = np.zeros((2, len(cells)), np.bool_)
    has_twin[:-1] = is_twin[1:] = (cells[1:] == cells[:-1]).all(axis=1)
    is_in_a = order < len(a)
    return cells.compress(operation(is_in_a, ~is_in_a | has_twin) & ~is_twin, axis=0)


def overlaid(trees: Sequence[Quadtree], operation: Operation) -> Quadtree:
    """Returns the first tree, combined with each of the others in turn."""
    left, top = trees[0].left, trees[0].top
    level = max(tree.level for tree in trees)
    can_grow = operation(np.False_, np.True_)
    boxes = [tree.bounds for tree in trees if tree.population] if can_grow else []
    if boxes:
        left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
        side = max(max(x + width - left, y + height - top) for x, y, width, height in boxes)
        level = max(level, (side - 1).bit_length())
        if level > MAX_LEVEL:
            raise TooLargeError(f"the pattern is past the limit of 2^{MAX_LEVEL} cells a side")
    # A cell of the result must be in this many of the trees, counting from the first.
    if can_grow:
        needed = 0
    elif operation(np.True_, np.False_):
        needed = 1
    else:
        needed = len(trees)
    leaves, levels = cut(trees, left, top, level, needed)
    return joined(*without_repeats(reduce(operation, leaves), levels), left, top)


def filled(level: int, left: int, top: int, stripe: int | None = None) -> Quadtree:
    """Returns a square of live cells, 2**level a side.

    With a `stripe`, only the rows whose number has that bit set are alive.
    """
    is_fine = stripe is not None and stripe < LEAF_LEVEL
    rows = np.arange(16) >> (stripe or 0) & 1 if is_fine else np.ones(16)
    nodes = []
    for child, below in enumerate(range(LEAF_LEVEL, level), 1):
        north = 0 if below == stripe else child
        nodes.append((below + 1, north, north, child, child))
    return Quadtree((rows[None] * 0xFFFF).astype(np.uint16), np.array(nodes, np.int32), left, top)


def cropped(shape: Shape, left: int, top: int, width: int, height: int) -> Shape:
    if width < 0 or height < 0:
        raise PatternError("a box has no negative side")
    right, bottom = left + width, top + height
    if not isinstance(shape, Quadtree):
        return inside(shape, (left, top), (right - 1, bottom - 1))
    # Two squares as large as the tree overlap in just as much of the box as lies in it.
    side = 1 << shape.level
    north_west = max(left, shape.left), max(top, shape.top)
    south_east = min(right - side, shape.left), min(bottom - side, shape.top)
    squares = (filled(shape.level, *corner) for corner in (north_west, south_east))
    return listed_if_few(overlaid([shape, *squares], np.bitwise_and))
