"""Hulls: convex shapes that hold a pattern's cells for ever, and whose sides move steadily.

A hull is given by how far it reaches in each of some directions. Take a cell of a pattern that
repeats or grows. It is a copy of a cell of the first periods, moved by the pattern's shifts. So it
is enough to run those periods, and measure how far they reach.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.work import CELLS_SCANNED
from lifecore.fate.checking.run import Run
from lifecore.shapes.cells import Cells, inside

Exact = NDArray[Any]  # an array of Python's integers, which do not overflow


class Hulls(NamedTuple):
    """At generation t, hull h reaches (reach[h, d] + rate[h, d] t) / time in direction d."""

    reach: Exact
    rate: Exact
    time: int


class Zone(NamedTuple):
    """A box whose cells, in later periods, are only ever moved by the given `shifts`."""

    low: Cells
    high: Cells
    shifts: Cells  # in one period


def measured_hulls(
    zones: Sequence[Zone], among: range, period: int, run: Run, directions: Cells, slices: int
) -> Hulls:
    """Returns a hull for each zone, from the cells that it has `among` some generations.

    Every later cell must be a copy of one of those, and each zone must have some. The generations
    are run in so many `slices`. A cell is known only to be alive at some time in its slice, so more
    slices give a closer hull.
    """
    rate = np.array([(zone.shifts @ directions.T).max(axis=0) for zone in zones], object)
    reaches: list[list[Exact]] = [[] for _ in zones]
    # Each slice must start with the same background as generation 0.
    possible_starts = range(among.start, among.stop + 1, run.rule.background_period)
    steps = len(possible_starts) - 1
    starts = {possible_starts[steps * number // slices] for number in range(slices + 1)}
    for start, stop in pairwise(sorted(starts)):
        used = run.envelope(run.cells(start), stop - start)
        # A reach is that at generation 0, so take off the least that the hull has moved by now.
        least_moved = np.minimum(rate * start, rate * (stop - 1))
        for number, zone in enumerate(zones):
            run.meter.charge(len(used) * (1 + len(directions) // 8) // CELLS_SCANNED)
            cells = inside(used, zone.low, zone.high)
            if len(cells):
                reach = np.array([(cells @ along).max() for along in directions]).astype(object)
                reaches[number].append(reach * period - least_moved[number])
    return Hulls(np.array([np.max(each, axis=0) for each in reaches]), rate, period)
