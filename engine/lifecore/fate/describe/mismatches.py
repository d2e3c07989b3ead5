"""The last generation that differs from a growing ending, from a list of every generation's cells.

`verify.checksums` has the argument, which it applies to sums in place of cells.
"""

import numpy as np

from lifecore.cells import bounds
from lifecore.engines.work import CELLS_LISTED
from lifecore.errors import TooManyCellsError
from lifecore.fate.verify.checksums import Regular
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.kernels.lists.keys import Keys, cancel, sort


def after_last_by_cells(ending: Regular, start: int, base: int) -> int:
    """Apply each D_v to a list of the cells of every generation from `start` to beyond `base`."""
    history, cycle = ending.run, ending.cycle
    count = base + len(ending.shifts) * cycle - start
    cells, starts = history.phases(history.cells(start), count)
    # With a margin for all the shifts, so that no cell is moved into another row or generation.
    left, top, width, height = bounds(cells)
    side = max(width, height) + 2 * count
    layer = side * side
    if layer * count >= FOR_EVER:
        raise TooManyCellsError("it is too wide to list")
    x, y = cells[:, 0] - (left - count), cells[:, 1] - (top - count)
    added = sort(np.repeat(np.arange(count) * layer, np.diff(starts)) + y * side + x)
    taken = added[:0]

    def merged(later: Keys, now: Keys, shift: int) -> Keys:
        later, now = (
            later[later.searchsorted(cycle * layer) :],
            now[: now.searchsorted(count * layer)],
        )
        return np.sort(np.concatenate([later - cycle * layer, now + shift]), kind="stable")

    for dx, dy in ending.shifts:
        history.meter.charge((len(added) + len(taken)) // CELLS_LISTED)
        count, shift = count - cycle, dy * side + dx
        added, taken = cancel(merged(added, taken, shift), merged(taken, added, shift))
    return start + int(np.concatenate([added, taken]).max(initial=-1)) // layer + 1
