"""This module finds where a small pattern stands in a large one, with dead cells around it."""

import numpy as np

from lifecore.building import shapes
from lifecore.building.combining import combined, overlaid, without
from lifecore.building.shapes import Shape
from lifecore.errors import PatternError
from lifecore.rule.neighbourhoods import OFFSETS
from lifecore.shapes.cells import Cells, bounds, in_order
from lifecore.shapes.quadtree import Quadtree

_TREES_AT_ONCE = 4  # laid over the places that are left; memory grows with them


def places(shape: Shape, forms: list[Cells]) -> list[tuple[int, int]]:
    """Returns the corner of each copy of any of some `forms`, in reading order.

    The cells of each form must be in reading order.
    """
    shape = shapes.listed_if_few(shape)
    at_origin = (form - bounds(form)[:2] for form in forms)
    distinct = {form.tobytes(): form for form in at_origin}
    corners = []
    for form in distinct.values():
        corners += _places(shape, form)
    return [(x, y) for y, x in sorted(corners)]


def _places(shape: Shape, wanted: Cells) -> list[list[int]]:
    """Returns the y and x of each move that puts `wanted` on live cells, and its border on dead."""
    if not len(wanted):
        raise PatternError("an empty pattern cannot be looked for")
    near = in_order((wanted[:, None] + np.array([*OFFSETS.values()])).reshape(-1, 2))
    around = shapes.points(combined(near, wanted, without))
    _, _, width, height = shapes.box_of(shape)
    if bounds(wanted)[2] > width or bounds(wanted)[3] > height:
        return []
    if isinstance(shape, Quadtree) or (2 * width + 2) * (2 * height + 2) >> 61:
        found = shapes.points(_in_tree(shapes.as_tree(shape), wanted, around))
    else:
        found = _in_list(shape, wanted, around)
    places: list[list[int]] = found[:, ::-1].tolist()
    return places


def _in_list(cells: Cells, alive: Cells, dead: Cells) -> Cells:
    """Returns the moves that put all of `alive` on some cells, and none of `dead`."""
    left, top, width, _ = bounds(cells)
    steps = np.array([1, 2 * width + 2])  # so that no offset reaches into another row
    keys = (cells - (left, top)) @ steps
    remaining = np.arange(len(keys))
    for offsets, is_alive in ((alive[1:], True), (dead, False)):
        for step in ((offsets - alive[0]) @ steps).tolist():
            sought = keys[remaining] + step
            is_there = keys.take(keys.searchsorted(sought), mode="clip") == sought
            remaining = remaining[is_there == is_alive]
    return np.asarray(cells[remaining] - alive[0])


def _in_tree(tree: Quadtree, alive: Cells, dead: Cells) -> Quadtree:
    """Returns a tree of the moves that put all of `alive` on live cells, and none of `dead`."""
    found = shapes.moved_tree(tree, *(-alive[0]).tolist())
    for offsets, operation in ((alive[1:], np.bitwise_and), (dead, without)):
        for first in range(0, len(offsets), _TREES_AT_ONCE):
            some = offsets[first : first + _TREES_AT_ONCE].tolist()
            found = overlaid(
                [found, *(shapes.moved_tree(tree, -x, -y) for x, y in some)], operation
            )
            if not found.population:
                return found
    return found
