"""Comparing a generation with some families, though it has too many cells to list at once."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from math import inf

import numpy as np

from lifecore.engines.work import CELLS_LISTED
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.growth.check.families import Family
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.kernels.lists.keys import Keys, sort
from lifecore.objects.cell_sets import REACH, to_cells, to_keys, vector

_BANDS_PER_LIST = 8  # since cells may crowd into some of the rows
_KEYS_PER_CELL = 4  # that fit in the memory which is allowed for a listed cell
_LINES_CUT = 4  # of an area, to a band, in a unit of work


def is_union(run: Run, generation: int, families: Sequence[Family]) -> bool:
    """Whether the families have each of a generation's cells just once, and no other."""
    population = run.population(generation)
    if sum(family.count() for family in families) != population:
        return False
    if boundary_size(families) < min(population / 4, _KEYS_PER_CELL * run.most_cells):
        return _has_the_same_boundary(run, generation, families)
    return _has_the_same_bands(run, generation, families)


def boundary_size(families: Sequence[Family]) -> float:
    """The most cells that a comparison of boundaries lists."""
    sides = _sides(families)
    if min(sides, default=0) <= 0:  # there is no area, or it is not a true triangle
        return inf
    listed = (
        len(one.corners) if one.steps and one.steps[0] in sides else one.count() for one in families
    )
    return sum(listed) * 2.0 ** len(sides)


def _sides(families: Sequence[Family]) -> set[int]:
    areas = (family.velocities for family in families if family.dimension == 2)
    return {b - a for velocities in areas for a, b in combinations(velocities, 2)}


def _has_the_same_boundary(run: Run, generation: int, families: Sequence[Family]) -> bool:
    """Add a set to itself moved, modulo 2, along each side of an area, and only its tips remain.

    That leaves something of every set but the empty one, since the first cell always stays. So if
    the boundaries agree, the real cells are those that are in an odd number of families; and as the
    counts agree, that number is 1 and there is no other cell.
    """
    sides = _sides(families)
    model = sort(np.concatenate([_boundary(family, sides) for family in families]))
    run.meter.charge(len(model) // CELLS_LISTED)
    firsts = np.flatnonzero(np.append(True, model[1:] != model[:-1]))
    odd = model[firsts[np.diff(firsts, append=len(model)) % 2 == 1]]
    real = run.boundary(generation, list(map(vector, sorted(sides))), len(odd))
    return real is not None and np.array_equal(odd, to_keys(real))


def _boundary(family: Family, sides: set[int]) -> Keys:
    """With repeats. A step of its own leaves the first cell of each line, and one past the last."""
    if not (family.steps and (step := family.steps[0]) in sides):
        keys = family.members(-REACH, REACH)
        for side in sides:
            keys = np.concatenate([keys, keys + side])
        return keys
    near, far, *others = family.velocities
    past = family.corners + (family.sizes + 1) * step
    ends = (
        Family((near, *others), family.corners, family.sizes),
        Family((far, *others), past, family.sizes),
    )
    return np.concatenate([_boundary(end, sides - {step}) for end in ends])


def _has_the_same_bands(run: Run, generation: int, families: Sequence[Family]) -> bool:
    rows = to_cells(np.concatenate([tips for family in families for tips in family.tips()]))[:, 1]
    population = run.population(generation)
    bands, top, height = (
        1 + _BANDS_PER_LIST * population // run.most_cells,
        rows.min(),
        np.ptp(rows) + 1,
    )
    lines = sum(int(family.sizes.sum()) for family in families if family.dimension == 2)
    run.meter.foresee(bands * lines / _LINES_CUT + 2 * population / CELLS_LISTED)
    for first, stop in pairwise(int(top + height * n // bands) for n in range(bands + 1)):
        corners = np.array([(-FOR_EVER, first), (FOR_EVER, stop - 1)])
        real = to_keys(run.cells_within(generation, *corners))
        model = np.concatenate([family.members(first, stop - 1) for family in families])
        run.meter.charge(len(model) // CELLS_LISTED + lines // _LINES_CUT)
        if not np.array_equal(sort(model), real):
            return False
    return True
