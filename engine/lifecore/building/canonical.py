"""This module gives one hash and one orientation to all the turned copies of a pattern.

Only the rule's own symmetries count as turns. Each turn of a pattern has a *signature*, a list of
numbers that ignores where it lies. The turn with the least signature is the canonical one.
"""

import hashlib

import numpy as np
from numpy.typing import NDArray

from lifecore.building.shapes import Shape, as_tree, at_origin, box_of, listed_if_few
from lifecore.building.turning import turned
from lifecore.kernels.objects.turns import sign
from lifecore.rule import Rule
from lifecore.shapes.cells import MAX_COORDINATE
from lifecore.shapes.quadtree import Quadtree

_MOST_LISTED = 2_000_000  # cells; more are signed through their tree


def digest(shape: Shape, rule: Rule) -> str:
    """Returns a hash of a shape that is the same wherever it lies and however it is turned."""
    signature, _ = _least(shape, rule.symmetries)
    return hashlib.sha256(b"%d " * len(signature) % tuple(signature)).hexdigest()


def canonical(shape: Shape, rule: Rule) -> Shape:
    """Returns a shape in its canonical orientation, with the corner of its box at the origin.

    On a bounded grid, only the orientations that fit are considered.
    """
    shape = at_origin(shape)
    turns = rule.symmetries
    grid = rule.grid
    if grid:
        boxes = (box_of(turned(shape, turn)) for turn in turns.tolist())
        turns = turns[[grid.holds((*grid.corner, *box[2:])) for box in boxes]]
    _, best = _least(shape, turns)
    return at_origin(turned(shape, turns[best].tolist()))


def _least(shape: Shape, turns: NDArray[np.int64]) -> tuple[list[int], int]:
    """Returns the least signature of a shape's turns, and the index of the turn that has it.

    Lists and trees are signed differently. Which is used depends only on what all the turns have in
    common.
    """
    if isinstance(shape, Quadtree) and shape.population <= _MOST_LISTED:
        shape = listed_if_few(at_origin(shape), _MOST_LISTED)
    if not isinstance(shape, Quadtree) and len(shape) <= _MOST_LISTED:
        sums = np.empty((len(turns), 2), np.int64)
        if sign(shape, turns, sums) <= MAX_COORDINATE:
            signatures = sums.tolist()
            least = min(signatures)
            return least, signatures.index(least)
    tree = as_tree(shape)
    rows = turns.tolist()
    axes = {(a, b) for a, b in turns.reshape(-1, 2).tolist()}
    spans = {axis: _span(tree, *axis) for axis in axes}
    sizes = [(spans[a, b], spans[c, d]) for a, b, c, d in rows]
    smallest = (n for n, size in enumerate(sizes) if size == min(sizes))
    return min(([*sizes[n], tree.fingerprint(rows[n])], n) for n in smallest)


def _span(tree: Quadtree, a: int, b: int) -> int:
    """Returns how many values of ax + by there are from the least to the greatest in a tree."""
    return 1 - tree.least(-a, -b) - tree.least(a, b)
