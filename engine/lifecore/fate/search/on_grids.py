"""Looking for an ending on a bounded grid, in stretches that double."""

from collections.abc import Iterator
from math import isqrt

import numpy as np

from lifecore.cells import in_order
from lifecore.errors import TooManyCellsError
from lifecore.fate.verify.convoy import Convoy
from lifecore.fate.verify.cycle import Cycle
from lifecore.fate.verify.grid_history import GridHistory

_FIRST_SPAN = 256  # generations; longer spends less on new boards, and overshoots short lives
_NARROW_GAP = 6  # cells between parts; narrower parts more periods, and cuts more objects in two
_FREE_CELLS = 200_000  # that a look for orbits may list however little has been spent


def grid_witnesses(history: GridHistory) -> Iterator[Cycle | Convoy]:
    """Without end. The next is asked for only if the last has failed its check."""
    generation, span, axis = 0, _FIRST_SPAN, history.grid.endless_axis
    while True:
        is_back, board = history.run(generation, span)
        if is_back:
            yield Cycle(generation, board.generation)
        generation, span = generation + span, 2 * span
        # Ships leave any gap behind in the end, even one that grows with the root of the time.
        for gap in () if axis is None else (_NARROW_GAP, isqrt(generation)):
            if convoy := _convoy(history, generation, gap):
                yield convoy


def _convoy(history: GridHistory, generation: int, gap: int) -> Convoy | None:
    """Cut the pattern wherever it has such a gap. None unless each piece recurs alone."""
    cells, axis, parts = history.cells(generation), history.grid.endless_axis, []
    if axis is None or not len(cells):
        return None
    longest = min(generation, max(history.meter.spent, _FREE_CELLS) // len(cells))
    cells = cells[cells[:, axis].argsort()]
    for piece in np.split(cells, np.flatnonzero(np.diff(cells[:, axis]) > gap) + 1):
        try:
            orbit = history.orbit_along(axis, in_order(piece), longest)
        except TooManyCellsError:
            orbit = None
        if not orbit:
            return None
        parts.append(orbit)
    return Convoy(generation, tuple(parts))
