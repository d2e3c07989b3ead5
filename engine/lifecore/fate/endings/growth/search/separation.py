"""A growth proof needs a shift for each piece of each family, and this module searches for them.

Each piece must be clear for ever of the obstacles to its shift. Pieces and obstacles move steadily,
so the search works out how many periods it must *wait* until that is so. A piece that would wait
long is halved, since each half may suit another shift. The search is in floating point, and the
check does it all again in exact integers.

A *simplex* is the velocities of one family: a point, a line or a triangle. The *fronts* of a shift
are how far each of its obstacles reaches against each direction, and how fast that changes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import inf, lcm

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.work import CELLS_MERGED, ROUND_TRIP, Meter
from lifecore.fate.endings.growth.check import (
    MOST_PERIODS,
    Growth,
    Plan,
    Shift,
    directions_of,
    extents,
    halves,
    obstacles,
)
from lifecore.fate.endings.growth.check.families import Family
from lifecore.objects.cell_sets import to_cells, vector

Point = tuple[Fraction, Fraction]
Floats = NDArray[np.float64]

# More of any of these proves more patterns, or proves them sooner, and makes each try dearer.
_MOST_HALVINGS = (0, 6, 9)  # of a head, a stream and an area
_MOST_GROUPS = 12  # into which one family is cut
_WIDE_GAP = 16  # periods at the speed of light: room for another family to pass through
_WORTH_HALVING = 0.7  # of the longest wait


@dataclass(frozen=True)
class Separation:
    """The witness holds, if the families are right, once they are `wait` periods further on."""

    witness: Growth
    wait: int


def separation(
    families: Sequence[Family], generation: int, period: int, meter: Meter
) -> Separation | None:
    """Returns a witness for some families and its wait, or None if they seem never to part."""
    simplices = [family.velocities for family in families]
    directions = directions_of(simplices)
    groups = [group for family in families for group in _groups(family, period)]
    spread = [extents(group, directions).astype(float) for group in groups]
    # The second half of the directions are the opposites of the first.
    against = [np.roll(extent, len(directions) // 2, axis=2) for extent in spread]
    shifts = list(_shifts(simplices))
    fronts = {}
    # More periods in a shift mean more generations to check, so use as few as will do.
    for periods in sorted({shift.periods for shift in shifts}):
        for shift in shifts:
            if shift.periods == periods:
                meter.charge(ROUND_TRIP * len(groups))
                fronts[shift] = obstacles(groups, against, shift, period, directions).astype(float)
        wait = 0.0
        plans = []
        for whole in spread:
            wait, plan = _plan(whole, fronts, wait, meter)
            if wait == inf:
                break
            plans.append(plan)
        if wait < inf:
            return Separation(Growth(groups, generation, period, plans), int(wait))
    return None


def _plan(
    whole: Floats, fronts: dict[Shift, Floats], wait: float, meter: Meter
) -> tuple[float, Plan]:
    """Returns the periods until all of a family's pieces are clear, and the shift for each piece.

    `whole` is the family's extents. The result is at least `wait`, which others need anyway.
    """
    shifts = list(fronts)
    most_halvings = _MOST_HALVINGS[len(whole) - 1]
    plan: dict[str, Shift] = {}
    names = [""]
    pieces = whole[:, None]  # by corner, piece, reach or rate, and direction
    for depth in range(most_halvings + 1):
        comparisons = (len(names) * front.size for front in fronts.values())
        meter.charge(sum(ROUND_TRIP + count // CELLS_MERGED for count in comparisons))
        reach, rate = (pieces.max(axis=0) / 2**depth).swapaxes(0, 1)
        waits = np.array([_waits(reach, rate, front) for front in fronts.values()])
        least = waits.min(axis=0)
        best = waits.argmin(axis=0).tolist()
        # Only the pieces that decide the answer are worth halving again.
        longest = least[least < inf].max(initial=0)
        is_halved = least > max(wait, longest * _WORTH_HALVING)
        is_halved &= depth < most_halvings
        wait = max(wait, least[~is_halved].max(initial=0))
        for piece in np.flatnonzero(~is_halved).tolist():
            plan[names[piece]] = shifts[best[piece]]
        if not is_halved.any():
            break
        halved = [names[piece] for piece in np.flatnonzero(is_halved).tolist()]
        names = [name + "0" for name in halved] + [name + "1" for name in halved]
        pieces = np.concatenate(halves(pieces[:, is_halved]), axis=1)
    return wait, plan


def _waits(reach: Floats, rate: Floats, fronts: Floats) -> Floats:
    """Returns, for each piece, the periods until it is clear of all a shift's obstacles for ever.

    A piece needs only its best direction for each obstacle, but must wait for the worst obstacle.
    """
    overlap = reach[:, None] + fronts[0]  # by piece, obstacle and direction
    parting = -(rate[:, None] + fronts[1])
    waits = np.divide(overlap, parting, out=np.full(overlap.shape, inf), where=parting > 0)
    waits[(overlap < 0) & (parting >= 0)] = -1  # clear already
    return np.asarray(np.floor(waits.min(axis=2).max(axis=1, initial=-1)) + 1)


def _groups(family: Family, period: int) -> Iterator[Family]:
    """Yields a family in groups with wide gaps between them, through which others may pass."""
    corners = to_cells(family.corners)
    groups = [np.arange(len(corners))]
    cuts_left = _MOST_GROUPS - 1
    while groups:
        group = groups.pop()
        coordinates = np.sort(corners[group].T, axis=1)
        gaps = np.diff(coordinates, axis=1, append=coordinates[:, -1:])
        axis, place = np.unravel_index(gaps.argmax(), gaps.shape)
        if cuts_left and gaps[axis, place] > _WIDE_GAP * period:
            is_before = corners[group, axis] <= coordinates[axis, place]
            groups += [group[is_before], group[~is_before]]
            cuts_left -= 1
        else:
            yield Family(family.velocities, family.corners[group], family.sizes[group])


def _shifts(simplices: list[tuple[int, ...]]) -> Iterator[Shift]:
    """Yields the shifts worth trying: along each velocity, and each point where sides cross."""
    velocities = sorted({vector(velocity) for simplex in simplices for velocity in simplex})
    for x, y in velocities:
        yield Shift(x, y, 1)
    points = {(Fraction(x), Fraction(y)) for x, y in velocities}
    sides = sorted({side for simplex in simplices for side in combinations(simplex, 2)})
    for one, other in combinations(sides, 2):
        crossing = _crossing(one, other)
        if crossing is not None:
            points.add(crossing)
    for point in sorted(points):
        periods = _periods_for(point, simplices)
        if 1 < periods <= MOST_PERIODS:
            yield Shift(int(point[0] * periods), int(point[1] * periods), periods)


def _crossing(one: tuple[int, int], other: tuple[int, int]) -> Point | None:
    """Returns the point inside two sides at which they cross, or None if there is none."""
    x, y = vector(one[0])
    ux, uy = vector(one[1] - one[0])
    vx, vy = vector(other[1] - other[0])
    wx, wy = vector(other[0] - one[0])
    area = ux * vy - uy * vx
    if not area:
        return None
    along_one = Fraction(wx * vy - wy * vx, area)
    along_other = Fraction(wx * uy - wy * ux, area)
    if 0 < along_one < 1 and 0 < along_other < 1:
        return x + along_one * ux, y + along_one * uy
    return None


def _periods_for(point: Point, simplices: list[tuple[int, ...]]) -> int:
    """Returns the fewest periods that make a velocity a whole sum in each simplex that holds it."""
    periods = 1
    for simplex in simplices:
        if len(simplex) > 1:
            weights = _weights(point, simplex)
            if weights and min(weights) >= 0:
                periods = lcm(periods, *(weight.denominator for weight in weights))
    return periods


def _weights(point: Point, simplex: tuple[int, ...]) -> list[Fraction] | None:
    """Returns weights that sum to 1 and average two or three velocities to a point, if any do."""
    first_x, first_y = vector(simplex[0])
    x, y = point[0] - first_x, point[1] - first_y
    ux, uy = vector(simplex[1] - simplex[0])
    if len(simplex) == 2:
        along = x / ux if ux else y / uy
        return [1 - along, along] if x * uy == y * ux else None
    vx, vy = vector(simplex[2] - simplex[0])
    area = ux * vy - uy * vx
    second = (x * vy - y * vx) / area
    third = (ux * y - uy * x) / area
    return [1 - second - third, second, third]
