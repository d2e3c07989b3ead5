"""The base of a growth proof compares a generation with some families, cell for cell.

There may be too many cells to list at once, so it is done in one of two ways. The cells can be
listed a *band* of rows at a time. Or, if there are areas, the *boundaries* can be compared. A set's
boundary is what is left when, for each side of an area in turn, the set is added modulo 2 to a copy
of it moved one step along that side. Of an area, that leaves only some cells at its tips.
"""

from collections.abc import Sequence
from itertools import combinations, pairwise
from math import inf

import numpy as np

from lifecore.engines.work import CELLS_LISTED
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.growth.check.families import Family
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.kernels.lists.keys import Keys, modulo_two, sort
from lifecore.objects.cell_sets import REACH, to_cells, to_keys, vector

_BANDS_PER_LIST = 8  # since cells may crowd into some of the rows
_KEYS_PER_CELL = 4  # that fit in the memory which is allowed for a listed cell
_LINES_PER_WORK = 4  # lines of an area that are cut to a band in a unit of work


def is_union(run: Run, generation: int, families: Sequence[Family]) -> bool:
    """Tells whether the families have each of a generation's cells just once, and no other."""
    population = run.population(generation)
    if sum(family.count() for family in families) != population:
        return False
    if boundary_size(families) < min(population / 4, _KEYS_PER_CELL * run.most_cells):
        return _has_the_same_boundary(run, generation, families)
    return _has_the_same_bands(run, generation, families)


def boundary_size(families: Sequence[Family]) -> float:
    """Returns the most cells that comparing boundaries would list, or inf if it cannot be done."""
    sides = _sides(families)
    if min(sides, default=0) <= 0:  # there is no area, or it is not a true triangle
        return inf
    listed = 0
    for family in families:
        listed += len(family.corners) if _runs_along(family, sides) else family.count()
    return listed * 2.0 ** len(sides)


def _sides(families: Sequence[Family]) -> set[int]:
    """Returns the step along each side of each area."""
    areas = (family.velocities for family in families if family.dimension == 2)
    return {b - a for velocities in areas for a, b in combinations(velocities, 2)}


def _runs_along(family: Family, sides: set[int]) -> bool:
    """Tells whether a family is a stream or area whose first step is one of the sides."""
    return family.dimension > 0 and family.steps[0] in sides


def _has_the_same_boundary(run: Run, generation: int, families: Sequence[Family]) -> bool:
    """Tells whether a generation is the families, given that it has as many cells as they do.

    Only the empty set has no boundary, since a set's first cell always stays. So if the boundaries
    agree, the real cells are those that are in an odd number of families. As the counts agree too,
    that number is 1 and the families have no other cell.
    """
    sides = _sides(families)
    keys = np.concatenate([_boundary(family, sides) for family in families])
    run.meter.charge(len(keys) // CELLS_LISTED)
    expected = modulo_two(keys)
    real = run.boundary(generation, [vector(side) for side in sorted(sides)], len(expected))
    return real is not None and np.array_equal(expected, to_keys(real))


def _boundary(family: Family, sides: set[int]) -> Keys:
    """Returns some keys, of which those that occur an odd number of times are the boundary."""
    if not _runs_along(family, sides):
        keys = family.members(-REACH, REACH)
        for side in sides:
            keys = np.concatenate([keys, keys + side])
        return keys
    # Along its own step, a line leaves only its first cell and the one past its last. Those make
    # two families of one dimension less, so the cells between are never listed.
    step = family.steps[0]
    near, far, *others = family.velocities
    past_the_last = family.corners + (family.sizes + 1) * step
    ends = (
        Family((near, *others), family.corners, family.sizes),
        Family((far, *others), past_the_last, family.sizes),
    )
    return np.concatenate([_boundary(end, sides - {step}) for end in ends])


def _has_the_same_bands(run: Run, generation: int, families: Sequence[Family]) -> bool:
    """Tells whether a generation is the families, given that it has as many cells as they do.

    Only the rows that the families span are compared. The counts leave no cell for any other row.
    """
    tips = np.concatenate([keys for family in families for keys in family.tips()])
    rows = to_cells(tips)[:, 1]
    top = rows.min()
    height = np.ptp(rows) + 1
    population = run.population(generation)
    bands = 1 + _BANDS_PER_LIST * population // run.most_cells
    lines = sum(int(family.sizes.sum()) for family in families if family.dimension == 2)
    run.meter.foresee(bands * lines / _LINES_PER_WORK + 2 * population / CELLS_LISTED)
    edges = (int(top + height * band // bands) for band in range(bands + 1))
    for first, stop in pairwise(edges):
        corners = np.array([(-FOR_EVER, first), (FOR_EVER, stop - 1)])
        real = to_keys(run.cells_within(generation, *corners))
        expected = np.concatenate([family.members(first, stop - 1) for family in families])
        run.meter.charge(len(expected) // CELLS_LISTED + lines // _LINES_PER_WORK)
        if not np.array_equal(sort(expected), real):
            return False
    return True
