"""A gun's period is given without its boat-bits, as published periods are.

A *boat-bit* is an eater that turns one glider into a still life, and loses that still life to the
next glider. It is back as it was only after two gliders, so it can double the time in which the
whole pattern repeats. But it produces nothing, and the gun fires just as it would without it.

No shape is looked for. Instead the gun is compared with itself a shorter time later. If in some
generation the two differ only by still lifes, in the machinery and in the streams around it, then
the shorter time is taken as the period.
"""

from math import gcd, lcm

import numpy as np

from lifecore.engines.generations import phases_of
from lifecore.fate.endings.growth.check import Growth
from lifecore.fate.endings.growth.describe.products import Products
from lifecore.fate.searching.history import History
from lifecore.kernels.lists.keys import Keys, absent
from lifecore.objects.cell_sets import to_cells, to_keys, vector
from lifecore.objects.periods import least_period
from lifecore.shapes.cells import Cells, inside


def without_boat_bits(
    period: int, known: int, machinery: Keys, ending: Growth, products: Products, history: History
) -> int:
    """Returns the period of a head at rest when its boat-bits are left out.

    `machinery` is every cell that the head's machinery uses, and `period` is its true period.
    `known` is a number that is known to divide the period of the whole pattern.
    """
    if not len(machinery):
        return period
    # The whole pattern's period must also make a whole number of each of its products.
    counts = [count.numerator for count in products.made.values()]
    known = lcm(known, ending.period // gcd(ending.period, *counts))
    shortest = period

    def repeats(time: int) -> bool:
        nonlocal shortest
        if lcm(time, known) == lcm(shortest, known):  # the whole's period would be no shorter
            return False
        if not _changes_only_still_lifes(time, shortest, machinery, ending, history):
            return False
        shortest = time
        return True

    return least_period(period, repeats)


def _changes_only_still_lifes(
    time: int, period: int, machinery: Keys, ending: Growth, history: History
) -> bool:
    """Tells whether, in some phase, a gun differs only by still lifes from itself `time` later."""
    cells = to_cells(machinery)
    box = np.array([cells.min(axis=0), cells.max(axis=0)])
    # A period's reach around the box holds a whole unit of each stream, once its front has left.
    watched = _widened(box, period)
    # Nothing from beyond this can reach the watched cells within a period.
    copied = _widened(box, 2 * period)
    start = _when_fronts_have_left(copied, ending)
    now = history.branch(history.cells_within(start, *copied))
    later = history.branch(history.cells_within(start + time, *copied))
    for phase in range(period - time):
        before = to_keys(now.cells_within(phase, *watched))
        after = to_keys(later.cells_within(phase, *watched))
        changed = np.setxor1d(before, after, assume_unique=True)
        # What is in the box but is not machinery, such as a free oscillator, may change freely.
        bystanders = absent(to_keys(inside(to_cells(changed), *box)), 0, machinery)
        if _is_still(absent(changed, 0, bystanders), history):
            return True
    return False


def _widened(box: Cells, margin: int) -> Cells:
    return np.array([box[0] - margin, box[1] + margin])


def _when_fronts_have_left(box: Cells, ending: Growth) -> int:
    """Returns a generation, in the proof's phase, by which all moving heads have left a box."""
    shifts = {vector(velocity) for family in ending.families for velocity in family.velocities}
    slowest = min(max(abs(x), abs(y)) for x, y in shifts if x or y)
    side = int(np.ptp(box, axis=0).max())
    return ending.generation + (side // slowest + 1) * ending.period


def _is_still(keys: Keys, history: History) -> bool:
    """Tells whether some cells, run alone, are the same a generation later."""
    cells, starts = phases_of(to_cells(keys), history.rule, 2, history.meter)
    return np.array_equal(to_keys(cells[starts[1] :]), keys)
