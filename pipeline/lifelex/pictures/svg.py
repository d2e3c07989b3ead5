"""A pattern as a drawing that stays sharp at any size."""

import numpy as np

from lifecore import Pattern, TooLargeError
from lifecore.display.drawing import BOARD, CELL, scene, strokes

_MOST_CELLS, _LONGEST_SIDE = 1_000_000, 1 << 20  # that viewers draw, and draw in the right places
_LARGEST_CELL, _SIZE = 16, 1600  # pixels


def svg(pattern: Pattern) -> str:
    """One unit is a cell, and each run of live cells is a stroke."""
    left, top, width, height = scene(pattern)
    if pattern.population > _MOST_CELLS or max(width, height) > _LONGEST_SIDE:
        raise TooLargeError(
            f"an SVG holds up to {_MOST_CELLS:,} cells, in a box up to {_LONGEST_SIDE:,} wide;"
            " a .png can show more"
        )
    corner = pattern.bounds[0] - left + 1, pattern.bounds[1] - top + 1
    path = strokes(np.add(pattern.cells_in_box(), corner))
    width, height = width + 2, height + 2
    scale = min(_LARGEST_CELL, _SIZE / max(width, height))
    board, cell = (f"#{bytes(colour.tolist()).hex()}" for colour in (BOARD, CELL))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
        f' width="{scale * width:g}" height="{scale * height:g}">\n'
        f'<rect width="{width}" height="{height}" fill="{board}"/>\n'
        f'<path d="{path}" stroke="{cell}"/>\n</svg>\n'
    )
