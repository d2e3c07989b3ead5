"""One hash and one orientation for all the patterns that a rule's symmetries make of each other.

Each turn of a pattern has a signature that ignores where it lies, and the least is the canonical.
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
    signature, _ = _least(shape, rule.symmetries)
    return hashlib.sha256(b"%d " * len(signature) % tuple(signature)).hexdigest()


def canonical(shape: Shape, rule: Rule) -> Shape:
    """With the corner of its box at the origin, and in an orientation that fits the rule's grid."""
    shape, turns = at_origin(shape), rule.symmetries
    if grid := rule.grid:
        boxes = (box_of(turned(shape, turn)) for turn in turns.tolist())
        turns = turns[[grid.holds((*grid.corner, *box[2:])) for box in boxes]]
    return at_origin(turned(shape, turns[_least(shape, turns)[1]].tolist()))


def _least(shape: Shape, turns: NDArray[np.int64]) -> tuple[list[int], int]:
    """The least signature, and the number of its turn.

    Which kind of signature is used depends only on what all the turns have in common.
    """
    if isinstance(shape, Quadtree) and shape.population <= _MOST_LISTED:
        shape = listed_if_few(at_origin(shape), _MOST_LISTED)
    if not isinstance(shape, Quadtree) and len(shape) <= _MOST_LISTED:
        sums = np.empty((len(turns), 2), np.int64)
        if sign(shape, turns, sums) <= MAX_COORDINATE:
            signatures = sums.tolist()
            return (least := min(signatures)), signatures.index(least)
    tree, rows = as_tree(shape), turns.tolist()
    spans = {
        axis: _span(tree, *axis) for axis in {(a, b) for a, b in turns.reshape(-1, 2).tolist()}
    }
    sizes = [(spans[a, b], spans[c, d]) for a, b, c, d in rows]
    smallest = (n for n, size in enumerate(sizes) if size == min(sizes))
    return min(([*sizes[n], tree.fingerprint(rows[n])], n) for n in smallest)


def _span(tree: Quadtree, a: int, b: int) -> int:
    return 1 - tree.least(-a, -b) - tree.least(a, b)
