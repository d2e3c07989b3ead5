"""This module finds a small box of a later generation by running only its past light cone."""

import numpy as np

from lifecore.engines.hashlife import HashLife
from lifecore.engines.work import BLOCKS_LISTED, ROUND_TRIP, Meter
from lifecore.kernels.lists.blocks import to_cells
from lifecore.shapes.cells import Cells, inside

RADIUS = 64
_LEAST_LOG2 = (4 * RADIUS).bit_length() - 1
_SAVED_ROOT_KEY = -1  # the key under which the root is kept meanwhile


def cells_near(store: HashLife, generations: int, x: int, y: int, meter: Meter) -> Cells:
    """Returns the cells within RADIUS of (x, y), that many generations after the store's root.

    Their coordinates count from (x, y). The root is left as it was.
    """
    store.saved[_SAVED_ROOT_KEY] = store.root
    try:
        for log2 in reversed(range(generations.bit_length())):
            if generations >> log2 & 1:
                # Each step reads a little less than the last one left, so no cut edge is run.
                x, y = store.step_around(log2, x, y, max(log2, _LEAST_LOG2) + 3, meter)
        low, high = np.array([x, y]) - RADIUS, np.array([x, y]) + RADIUS
        blocks = store.blocks(RADIUS * RADIUS, np.array([low, high]) >> 3)
        assert blocks is not None
        meter.charge(ROUND_TRIP + len(blocks) // BLOCKS_LISTED)
        return inside(to_cells(blocks), low, high) - (x, y)
    finally:
        store.root = store.saved.pop(_SAVED_ROOT_KEY)
