"""A gun's period without its boat-bits: eaters that make a still life of one glider and lose it to
the next. They produce nothing, so published periods leave them out."""

from math import gcd, lcm

import numpy as np

from lifecore.engines.generations import phases_of
from lifecore.fate.endings.growth.check import Growth
from lifecore.fate.endings.growth.describe.products import Products
from lifecore.fate.searching.history import History
from lifecore.kernels.lists.keys import Keys, absent
from lifecore.objects.cell_sets import to_cells, to_keys, vector
from lifecore.objects.periods import least_period
from lifecore.shapes.cells import inside


def without_boat_bits(
    period: int, known: int, machinery: Keys, ending: Growth, products: Products, history: History
) -> int:
    """The least time that, from some generation, changes only still lifes in stationary machinery
    of that period, and nothing in the streams around it. `known` divides the whole's period."""
    counts = (count.numerator for count in products.made.values())
    known = lcm(known, ending.period // gcd(ending.period, *counts))

    def repeats(time: int) -> bool:
        nonlocal period
        if lcm(time, known) == lcm(period, known):
            return False
        if is_shorter := _changes_only_still_lifes(time, period, machinery, ending, history):
            period = time
        return is_shorter

    return least_period(period, repeats) if len(machinery) else period


def _changes_only_still_lifes(
    time: int, period: int, machinery: Keys, ending: Growth, history: History
) -> bool:
    cells = to_cells(machinery)
    box = np.array([cells.min(axis=0), cells.max(axis=0)])
    # A period's reach around the box holds a whole unit of each stream, once its front has left.
    watched, run = (box + np.array([[-margin], [margin]]) for margin in (period, 2 * period))
    shifts = {vector(velocity) for family in ending.families for velocity in family.velocities}
    slowest = min(max(abs(x), abs(y)) for x, y in shifts if x or y)
    start = ending.generation + (int(np.ptp(run, axis=0).max()) // slowest + 1) * ending.period
    now, later = (history.branch(history.cells_within(t, *run)) for t in (start, start + time))
    for phase in range(period - time):
        before, after = (to_keys(one.cells_within(phase, *watched)) for one in (now, later))
        changed = np.setxor1d(before, after, assume_unique=True)
        bystanders = absent(to_keys(inside(to_cells(changed), *box)), 0, machinery)
        changed = absent(changed, 0, bystanders)
        alone, starts = phases_of(to_cells(changed), history.rule, 2, history.meter)
        if np.array_equal(to_keys(alone[starts[1] :]), changed):
            return True
    return False
