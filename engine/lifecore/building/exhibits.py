"""This module takes a sheet apart into its exhibits.

A *sheet* is a pattern that shows many things side by side, such as a stamp collection, and each of
those things is an *exhibit*.

Two things hold cells together. Those that *meet* when the sheet is run are one exhibit, however far
apart they are drawn, so no object or reaction is cut in two. So are those that are nearer than the
*gap*, such as the dots of a label. Neither reaches across a *divider*, which is a cell that the
file draws in a History rule's boundary state.

Labels and lines that are drawn in lone dots belong to no exhibit, so they are one more, the last.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from lifecore.building.meetings import Pairs, meetings
from lifecore.building.separating import closed_up, groups_of
from lifecore.building.sparks import are_reused, sparks
from lifecore.engines.generations import after
from lifecore.engines.work import Meter
from lifecore.errors import TooLargeError
from lifecore.kernels.lists.geometry import components, within
from lifecore.kernels.lists.keys import Keys, absent, present
from lifecore.kernels.lists.linking import link
from lifecore.objects.cell_sets import (
    KEY,
    REACH,
    are_same,
    differences,
    joined,
    to_cells,
    to_keys,
    without,
)
from lifecore.objects.clusters import Clusters
from lifecore.objects.reading_order import reading_order
from lifecore.rule import Rule
from lifecore.shapes.cells import NEAR, NO_CELLS, Cells, bounds
from lifecore.stepping.advance import DEFAULT_MEMORY

MOST_CELLS = 2_000_000
_LONGEST_LINE = 1 << 16  # cells that are looked at between two others
_LONGEST_SHIP_PERIOD = 32
_LABEL_LIFESPAN = 16  # generations, at the most
# A gap that is chosen from the sheet is between these two numbers of dead cells.
_LEAST_GAP = 3
_GREATEST_GAP = 32
_WIDENING = 1.5  # the factor by which a gap is widened, to see if it matters
_SHARE_KEPT = 0.85  # of the exhibits, that the wider gap must leave
_MOST_CHANGE_IF_STILL = 0.05  # the share of cells that may differ after two generations


def exhibits(cells: Cells, rule: Rule, gap: int | None, dividers: Cells) -> list[Cells]:
    """Returns the cells of each exhibit, with the exhibits in reading order.

    If `gap` is None, one is chosen from the sheet.
    """
    if len(cells) > MOST_CELLS or max(bounds(cells)[2:]) >= REACH // 2:
        raise TooLargeError(
            f"a sheet to be split has at most {MOST_CELLS:,} cells, and 2^29 a side"
        )
    dots = _dots(cells, rule)
    cells = without(cells, dots)
    pieces = _pieces(cells, rule, gap, dividers) if len(cells) else []
    labels = [dots, *(piece for piece in pieces if _is_a_label(piece, rule))]
    pieces = [piece for piece in pieces if not _is_a_label(piece, rule)]
    ordered = [pieces[place] for place in reading_order([bounds(piece) for piece in pieces])]
    return [piece for piece in (*ordered, joined(labels)) if len(piece)]


def _pieces(cells: Cells, rule: Rule, gap: int | None, dividers: Cells) -> list[Cells]:
    """Returns the groups of cells that are held together by meeting, or by being within the gap."""
    labels = link(cells, within(NEAR))
    lines = to_keys(dividers)
    clusters = Clusters(cells, labels, rule, _LONGEST_SHIP_PERIOD, Meter(memory=DEFAULT_MEMORY))
    adjacent = _undivided(_adjacent_pairs(cells, labels), cells, lines)
    neighbours = labels[adjacent]
    spaces = np.hypot(*(cells[adjacent[:, 0]] - cells[adjacent[:, 1]]).T) - 1
    first_cells = cells[np.unique(labels, return_index=True)[1]]
    met, lives = meetings(clusters, neighbours[spaces < _GREATEST_GAP])
    met = _undivided(met, first_cells, lines)
    nearest_first = neighbours[spaces.argsort(kind="stable")]
    met = np.concatenate([met, sparks(clusters, met, lives, nearest_first)])

    def groups(gap: float) -> NDArray[np.int64]:
        return components(len(clusters), np.concatenate([met, neighbours[spaces < gap]]))

    if gap is None:
        changes = len(differences(cells, _after(cells, rule, 2)))
        is_still = changes < _MOST_CHANGE_IF_STILL * len(cells)
        gap = _natural_gap(lambda gap: int(groups(gap).max()) + 1, is_still)
    return [cells[rows] for rows in groups_of(groups(gap)[labels])]


def _after(cells: Cells, rule: Rule, generations: int) -> Cells:
    return after(cells, rule, generations, Meter(memory=DEFAULT_MEMORY))


def _is_a_label(piece: Cells, rule: Rule) -> bool:
    """Tells whether some cells are all lone dots, and soon die."""
    is_dots = link(piece, within(1)).max() + 1 == len(piece)
    return is_dots and not len(_after(piece, rule, _LABEL_LIFESPAN))


def _dots(cells: Cells, rule: Rule) -> Cells:
    """Returns the lone cells that vanish at once with no effect, as labels and ruled lines do.

    Sparks are not among them: dots that are NEAR anything else, or lie where other cells come
    later.
    """
    if rule.blinks or not len(cells):
        return NO_CELLS
    islands = link(cells, within(1))
    lone = cells[np.bincount(islands)[islands] == 1]
    others = np.concatenate([without(cells, lone), _after(cells, rule, 1)])
    keys, near = to_keys(lone), to_keys(others)
    for offset in (*within(NEAR), *-within(NEAR), np.zeros(2, np.int64)):
        keys = absent(keys, int(offset @ KEY), near)
    dots = to_cells(keys)
    if len(dots):
        rows = link(dots, within(NEAR))
        dots = dots[np.isin(rows, rows[~are_reused(dots, _after(cells, rule, 1), rule)])]
    # Three dots would give birth to a cell, if a fourth did not prevent it.
    is_harmless = are_same(_after(without(cells, dots), rule, 1), _after(cells, rule, 1))
    return dots if is_harmless else NO_CELLS


def _adjacent_pairs(cells: Cells, labels: NDArray[np.int64]) -> Pairs:
    """Returns pairs of indices of cells that have different labels and face each other.

    They are sides of a Delaunay triangulation, so they include all that nothing comes between.
    """
    from scipy.spatial import Delaunay

    points = np.stack([closed_up(axis) for axis in cells.T], axis=1)
    size = 4 * (points.max() + 1)
    around = np.array([(-size, -size), (size, -size), (0, size)])  # or all may lie on one line
    triangles = Delaunay(np.concatenate([points, around]).astype(float)).simplices.astype(np.int64)
    sides = np.concatenate([triangles[:, [0, 1]], triangles[:, [1, 2]], triangles[:, [0, 2]]])
    sides = sides[(sides < len(points)).all(axis=1)]
    return np.asarray(sides[labels[sides[:, 0]] != labels[sides[:, 1]]])


def _undivided(pairs: Pairs, cells: Cells, dividers: Keys) -> Pairs:
    """Returns the pairs of cells between which a straight line crosses no divider."""

    def crosses(one: Cells, other: Cells) -> bool:
        steps = min(int(np.abs(one - other).max()), _LONGEST_LINE)
        line = np.linspace(one, other, steps + 1).round().astype(np.int64)
        # Without its corners, the line could pass between the cells of a diagonal divider.
        corners = np.stack([line[1:, 0], line[:-1, 1]], axis=1)
        return len(present(to_keys(np.concatenate([line, corners])), 0, dividers)) > 0

    if not (len(dividers) and len(pairs)):
        return pairs
    return pairs[[not crosses(*cells[pair]) for pair in pairs]]


def _natural_gap(count_for: Callable[[float], int], is_still: bool) -> int:
    """Returns the least gap that leaves several exhibits, and nearly as many as a wider one would.

    The spaces within an exhibit are then below it. Where nothing moves, only the spaces can tell
    what belongs together, so a wider gap must leave just as many. If there is no such gap, the
    sheet is packed so tightly that the least is taken.
    """
    share = 1 if is_still else _SHARE_KEPT
    for gap in range(_LEAST_GAP, _GREATEST_GAP + 1):
        if count_for(gap) > 1 and count_for(gap * _WIDENING) >= share * count_for(gap):
            return gap
    return _LEAST_GAP
