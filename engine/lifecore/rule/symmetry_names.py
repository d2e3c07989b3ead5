"""This module gives Catagolue's names for symmetries, on square and on hexagonal grids."""

from lifecore.rule.neighbourhoods import HEXAGONAL
from lifecore.rule.rule import Rule
from lifecore.shapes.cells import Cells, bounds

_MIRROR_X, _MIRROR_Y = [-1, 0, 0, 1], [1, 0, 0, -1]


def symmetry_name(cells: Cells, turns: list[list[int]], rule: Rule) -> str:
    """Returns the name of some cells' symmetry, such as `D4_+1`.

    `turns` are all the rule's symmetries that leave the cells as they are, but for a move. The last
    digit of a name counts the cells that meet at its centre, or the rows at its mirror.
    """
    mirrors = [[a, b, c, d] for a, b, c, d in turns if a * d - b * c < 0]
    group = f"{'D' if mirrors else 'C'}{len(turns)}"
    _, _, width, height = bounds(cells)
    across, down = 2 - width % 2, 2 - height % 2
    if rule.neighbours == HEXAGONAL:
        return group + _on_hexagons(group, cells, mirrors, across * down == 1)
    if group == "D2" and mirrors[0] in (_MIRROR_X, _MIRROR_Y):
        return f"D2_+{across if mirrors[0] == _MIRROR_X else down}"
    if group == "C1":
        return "C1"
    if group == "D2":
        return "D2_x"
    slant = ""
    if group == "D4":
        slant = "+" if _MIRROR_X in mirrors else "x"
    return f"{group}_{slant}{across * down}"


def _on_hexagons(group: str, cells: Cells, mirrors: list[list[int]], is_odd: bool) -> str:
    """Returns what follows the group in the name of a hexagonal symmetry.

    An `o` is for mirrors that run from a cell to its neighbours.
    """
    fixes_a_neighbour = any(
        (a * x + b * y, c * x + d * y) == (x, y)
        for a, b, c, d in mirrors
        for x, y in ((1, 0), (0, 1), (1, 1))
    )
    along = "o" if fixes_a_neighbour else ""
    if group in ("C3", "D6"):
        # The three sides of the triangle around the cells are equally far from its centre.
        x, y = cells.T
        return "_3" if (x.min() - y.max() + (y - x).min()) % 3 else f"_1{along}"
    centre = 1 if is_odd else 4
    return {"C2": f"_{centre}", "D2": f"_x{along}", "D4": f"_x{centre}"}.get(group, "")
