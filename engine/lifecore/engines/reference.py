"""The reference stepper: slow, obvious, and sharing no code with the engines."""

import numpy as np
from scipy.sparse import coo_array, diags_array

from lifecore.cells import Cells, bounds, in_order
from lifecore.rule import Rule


def step(cells: Cells, rule: Rule, generations: int = 1) -> Cells:
    """The cells that many generations on, by multiplying sparse matrices."""
    for _ in range(generations):
        left, top, width, height = bounds(cells)
        corner = np.array([left - 1, top - 1])
        x, y = (cells - corner).T
        alive = coo_array((np.ones(len(x)), (y, x)), shape=(height + 2, width + 2))
        rows, columns = (
            diags_array([1.0] * 3, offsets=[-1, 0, 1], shape=(n, n)) for n in alive.shape
        )
        # The neighbours of each cell, plus 10 if it is alive itself.
        score = coo_array(rows @ alive @ columns + 9 * alive)
        lives = np.isin(score.data, [*rule.birth, *(10 + n for n in rule.survival)])
        cells = np.stack([score.col[lives], score.row[lives]], axis=1, dtype=np.int64) + corner
    return in_order(cells)
