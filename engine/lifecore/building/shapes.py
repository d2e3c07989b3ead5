"""A pattern's *shape* is a list of cells or a quadtree. These functions work on either."""

from dataclasses import replace

import numpy as np

from lifecore.errors import TooLargeError
from lifecore.shapes.cells import MAX_CELLS, MAX_COORDINATE, Cells, bounds, in_order
from lifecore.shapes.quadtree import Quadtree

Shape = Cells | Quadtree

_FEW_CELLS = 50_000  # which are quicker to list than their tree is to cut


def box_of(shape: Shape) -> tuple[int, int, int, int]:
    return shape.bounds if isinstance(shape, Quadtree) else bounds(shape)


def as_tree(shape: Shape) -> Quadtree:
    if isinstance(shape, Quadtree):
        return shape
    from lifecore.stepping.advance import tree_of

    return tree_of(shape)


def points(shape: Shape) -> Cells:
    """Returns a shape's cells in any order, as Python integers if they may not fit in int64."""
    if not isinstance(shape, Quadtree):
        return shape
    if shape.population > MAX_CELLS:
        raise TooLargeError(f"the pattern is past the limit of {MAX_CELLS:,} listed cells")
    return shape.samples(0, shape.bounds)[0]


def listed_if_few(shape: Shape, most: int = _FEW_CELLS) -> Shape:
    """Returns a small tree's cells as a list, if they fit one, and any other shape as it is."""
    if isinstance(shape, Quadtree) and shape.population <= most and _fits_a_list(shape):
        return in_order(points(shape).astype(np.int64))
    return shape


def moved(shape: Shape, dx: int, dy: int) -> Shape:
    if not isinstance(shape, Quadtree) and _fits_a_list(shape, max(abs(dx), abs(dy))):
        return np.add(shape, (dx, dy))
    return moved_tree(as_tree(shape), dx, dy)


def moved_tree(tree: Quadtree, dx: int, dy: int) -> Quadtree:
    return replace(tree, left=tree.left + dx, top=tree.top + dy)


def at_origin(shape: Shape) -> Shape:
    """Returns a shape moved so that the corner of its bounding box is at the origin."""
    left, top, _, _ = box_of(shape)
    return moved(shape, -left, -top)


def _fits_a_list(shape: Shape, margin: int = 0) -> bool:
    left, top, width, height = box_of(shape)
    return max(-left, -top, left + width, top + height) + margin <= MAX_COORDINATE
