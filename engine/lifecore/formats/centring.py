"""Cutting a tree afresh around the origin, since a macrocell file has no other place for it."""

from lifecore.errors import TooLargeError
from lifecore.shapes.cutting import Ids, Leaves, cut
from lifecore.shapes.quadtree import MAX_LEVEL, Quadtree


def corner(level: int) -> tuple[int, int]:
    """Where Golly puts a root's corner: its south-east quarter starts at x = 0, y = 1."""
    half = 1 << level - 1
    return -half, 1 - half


def centred(tree: Quadtree) -> tuple[Leaves, list[Ids]]:
    """The same cells, at least one, in a root at `corner`: its leaves, and the levels above."""
    level = _level_to_hold(tree)
    (leaves,), levels = cut([tree], *corner(level), level)
    return leaves, levels


def _level_to_hold(tree: Quadtree) -> int:
    left, top, width, height = tree.bounds
    reach = max(-left, left + width, 1 - top, top + height - 1)
    level = max(tree.level, (reach - 1).bit_length() + 1)
    if level > MAX_LEVEL:
        raise TooLargeError(f"a cell lies past the limit of 2^{MAX_LEVEL - 1} from the origin")
    return level
