"""What the site's player is handed, so that it need know nothing of rules or grids."""

import json

import numpy as np

from lifecore import Pattern, Rule, formats

# What a browser steps smoothly. Any other pattern gets a still picture, and its RLE as a file.
_MOST_CELLS, _LONGEST_SIDE = 50_000, 1 << 21
_LONGEST_GRID_SIDE = 2048  # a page lists every cell of the edges


def fits_player(rule: Rule) -> bool:
    return not rule.grid or max(rule.grid.sides) <= _LONGEST_GRID_SIDE


def can_play(pattern: Pattern) -> bool:
    is_small = pattern.population <= _MOST_CELLS and max(pattern.bounds[2:]) <= _LONGEST_SIDE
    return is_small and fits_player(pattern.rule)


def world(rle: str) -> str:
    """JSON with the rule's table, the grid's sides and seams, and the corner of the cells.

    Places count from the grid's corner. A seam is a cell, with 0 along an endless side, and the
    move to its copy.
    """
    pattern = formats.read(rle).pattern
    found = {
        "table": pattern.rule.table.hex()[1::2],
        "sides": (0, 0),
        "corner": (0, 0),
        "seams": [],
    }
    if grid := pattern.rule.grid:
        copies, sources = grid.seams(length=1)
        corner = zip(pattern.bounds[:2], grid.corner, grid.sides, strict=True)
        found |= {
            "sides": grid.sides,
            "corner": [place - first if side else 0 for place, first, side in corner],
            "seams": np.hstack([sources, copies - sources]).tolist(),
        }
    return json.dumps(found, separators=(",", ":"))
