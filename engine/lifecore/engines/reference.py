"""The reference stepper is slow and obvious, and shares nothing with the engines but the rule."""

import numpy as np
from scipy.sparse import coo_array, diags_array

from lifecore.rule import BoundedGrid, Rule
from lifecore.shapes.cells import Cells, bounds, in_order


def step(cells: Cells, rule: Rule, generations: int = 1) -> Cells:
    """Returns the cells that many generations on, in reading order."""
    for _ in range(generations):
        cells = _on_grid(cells, rule, rule.grid) if rule.grid else _on_plane(cells, rule)
        rule = rule.after(1)
    return in_order(cells)


def _on_plane(cells: Cells, rule: Rule) -> Cells:
    """Returns the next generation, numbering neighbourhoods by products of sparse matrices."""
    left, top, width, height = bounds(cells)
    corner = np.array([left - 1, top - 1])
    x, y = (cells - corner).T
    alive = coo_array((np.ones(len(x)), (y, x)), shape=(height + 2, width + 2))
    rows = diags_array([64.0, 8.0, 1.0], offsets=[-1, 0, 1], shape=(height + 2,) * 2)
    columns = diags_array([4.0, 2.0, 1.0], offsets=[1, 0, -1], shape=(width + 2,) * 2)
    neighbourhoods = coo_array(rows @ alive @ columns)
    lives = rule.outcomes[neighbourhoods.data.astype(int)] == 1
    return np.asarray(
        np.stack([neighbourhoods.col[lives], neighbourhoods.row[lives]], axis=1) + corner
    )


def _on_grid(cells: Cells, rule: Rule, grid: BoundedGrid) -> Cells:
    """Returns the next generation on a bounded grid.

    It copies cells across the seams, steps, and drops what is off the grid.
    """
    reach = int(np.abs(cells).max(initial=0)) + 2  # further than any cell along an endless side
    corner = np.where(grid.sides, grid.corner, -reach)
    alive = set(map(tuple, cells.tolist()))
    copies, sources = (places + corner for places in grid.seams(2 * reach + 1))
    copies = copies[[tuple(source) in alive for source in sources.tolist()]]
    after = _on_plane(np.concatenate([cells, copies]), rule)
    return after[[grid.holds((x, y, 1, 1)) for x, y in after.tolist()]]
