"""A macrocell file cannot say where its root lies, so a tree is cut afresh around the origin."""

from lifecore.errors import TooLargeError
from lifecore.shapes.cutting import Ids, Leaves, cut
from lifecore.shapes.quadtree import MAX_LEVEL, Quadtree


def corner(level: int) -> tuple[int, int]:
    """Returns where Golly puts a root's corner. Its south-east quarter starts at x = 0, y = 1."""
    half = 1 << level - 1
    return -half, 1 - half


def centred(tree: Quadtree) -> tuple[Leaves, list[Ids]]:
    """Returns the leaves and levels of a tree that is cut afresh with its root at `corner`.

    The tree must have at least one live cell.
    """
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
