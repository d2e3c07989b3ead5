"""What the site's player is handed, so that it need know nothing of rules or grids."""

from typing import Any

import numpy as np

from lifecore import Pattern, Rule

# What a browser steps smoothly. Any other pattern gets a still picture, and its RLE as a file.
_MOST_CELLS, _LONGEST_SIDE = 50_000, 1 << 21
_LONGEST_GRID_SIDE = 2048  # a page lists every cell of the edges

Json = dict[str, Any]
Place = tuple[int, int]


def origin_of(start: Pattern) -> Place:
    """What the player's places count from: a grid's edges, or else those of generation 0."""
    left, top, _, _ = start.bounds
    if not (grid := start.rule.grid):
        return left, top
    return grid.corner[0] if grid.width else left, grid.corner[1] if grid.height else top


def box_of(pattern: Pattern, origin: Place) -> list[tuple[int, int]]:
    """The span of the cells along each axis."""
    left, top, width, height = pattern.bounds
    x, y = (left - origin[0], top - origin[1]) if pattern.population else (0, 0)
    return [(x, x + width), (y, y + height)]


def can_play(pattern: Pattern, origin: Place) -> bool:
    if pattern.rule.grid and max(pattern.rule.grid.sides) > _LONGEST_GRID_SIDE:
        return False
    edges = (abs(edge) for span in box_of(pattern, origin) for edge in span)
    return pattern.population <= _MOST_CELLS and max(edges) <= _LONGEST_SIDE


def frame(pattern: Pattern, generation: int, origin: Place) -> Json:
    """A generation's cells, as runs from a corner."""
    runs = pattern.to_rle().partition("rule = ")[2].partition("\n")[2].replace("\n", "")
    corner = [low for low, _ in box_of(pattern, origin)]
    return {"generation": generation, "runs": runs, "corner": corner}


def world(rule: Rule) -> Json:
    """The rule's table for each generation of its beat, and the grid's sides and seams.

    A seam is a cell, with 0 along an endless side, and the move to its copy.
    """
    tables = [rule.after(n).outcomes.tobytes().hex()[1::2] for n in range(rule.background_period)]
    found: Json = {"tables": tables, "sides": (0, 0), "seams": []}
    if rule.grid:
        copies, sources = rule.grid.seams(length=1)
        seams = np.hstack([sources, copies - sources]).tolist()
        found |= {"sides": rule.grid.sides, "seams": seams}
    return found
