"""Where a small pattern stands in a large one, with dead cells around it."""

import numpy as np

from lifecore.building import shapes
from lifecore.building.combining import combined, overlaid, without
from lifecore.building.shapes import Shape
from lifecore.errors import PatternError
from lifecore.rule.neighbourhoods import OFFSETS
from lifecore.shapes.cells import Cells, bounds, in_order
from lifecore.shapes.quadtree import Quadtree

_AT_ONCE = 4  # trees laid over the places that are left; memory grows with them


def places(shape: Shape, forms: list[Cells]) -> list[tuple[int, int]]:
    """The corners of the copies of some forms, in reading order. Each is in that order itself."""
    shape, at_origin = shapes.listed_if_few(shape), (one - bounds(one)[:2] for one in forms)
    distinct = {wanted.tobytes(): wanted for wanted in at_origin}.values()
    return [(x, y) for y, x in sorted(at for one in distinct for at in _places(shape, one))]


def _places(shape: Shape, wanted: Cells) -> list[list[int]]:
    """The y and x of each move that puts `wanted` on live cells, and its neighbours on dead."""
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
    found = shapes.moved_tree(tree, *(-alive[0]).tolist())
    for offsets, operation in ((alive[1:], np.bitwise_and), (dead, without)):
        for first in range(0, len(offsets), _AT_ONCE):
            some = offsets[first : first + _AT_ONCE].tolist()
            found = overlaid(
                [found, *(shapes.moved_tree(tree, -x, -y) for x, y in some)], operation
            )
            if not found.population:
                return found
    return found
