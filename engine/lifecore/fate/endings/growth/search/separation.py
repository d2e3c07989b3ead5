"""The hunt for a growth proof's pieces, shifts and directions, and for when they first suffice."""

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
_DEEPEST = (0, 6, 9)  # halvings of a head, a stream and an area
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
    """None if the families never part, as far as this search can tell."""
    simplices = [family.velocities for family in families]
    directions = directions_of(simplices)
    groups = [group for family in families for group in _groups(family, period)]
    spread = [extents(group, directions).astype(float) for group in groups]
    against = [np.roll(extent, len(directions) // 2, axis=2) for extent in spread]
    shifts, fronts = sorted(_shifts(simplices), key=lambda shift: shift.periods), {}
    # More periods in a shift mean more generations to check, so use as few as will do.
    for most in sorted({shift.periods for shift in shifts}):
        for shift in (shift for shift in shifts if shift.periods == most):
            meter.charge(ROUND_TRIP * len(groups))
            fronts[shift] = obstacles(groups, against, shift, period, directions).astype(float)
        wait, plans = 0.0, []
        for whole in spread:
            wait, plan = _plan(whole, fronts, wait, meter)
            if wait == inf:
                break
            plans.append(plan)
        else:
            return Separation(Growth(groups, generation, period, plans), int(wait))
    return None


def _plan(
    whole: Floats, fronts: dict[Shift, Floats], wait: float, meter: Meter
) -> tuple[float, Plan]:
    """The periods, `wait` at least, until each piece is clear for some shift."""
    shifts, deepest = list(fronts), _DEEPEST[len(whole) - 1]
    plan: dict[str, Shift] = {}
    names, pieces = [""], whole[:, None]
    for depth in range(deepest + 1):
        meter.charge(sum(ROUND_TRIP + len(names) * f.size // CELLS_MERGED for f in fronts.values()))
        reach, rate = (pieces.max(axis=0) / 2**depth).swapaxes(0, 1)
        waits = np.array([_waits(reach, rate, front) for front in fronts.values()])
        least, best = waits.min(axis=0), waits.argmin(axis=0).tolist()
        # Only the pieces that decide the answer are worth halving again.
        slow = least > max(wait, least[least < inf].max(initial=0) * _WORTH_HALVING)
        slow &= depth < deepest
        wait = max(wait, least[~slow].max(initial=0))
        plan |= {names[n]: shifts[best[n]] for n in np.flatnonzero(~slow).tolist()}
        if not slow.any():
            break
        names = [names[n] + digit for digit in "01" for n in np.flatnonzero(slow).tolist()]
        pieces = np.concatenate(halves(pieces[:, slow]), axis=1)
    return wait, plan


def _waits(reach: Floats, rate: Floats, fronts: Floats) -> Floats:
    """For each piece, the periods until it is clear of all the obstacles for ever."""
    overlap, parting = reach[:, None] + fronts[0], -(rate[:, None] + fronts[1])
    waits = np.divide(overlap, parting, out=np.full(overlap.shape, inf), where=parting > 0)
    waits[(overlap < 0) & (parting >= 0)] = -1
    return np.asarray(np.floor(waits.min(axis=2).max(axis=1, initial=-1)) + 1)


def _groups(family: Family, period: int) -> Iterator[Family]:
    """The family in groups with wide gaps between them, so that others may pass through those."""
    corners = to_cells(family.corners)
    groups, spare = [np.arange(len(corners))], _MOST_GROUPS - 1
    while groups:
        group = groups.pop()
        lines = np.sort(corners[group].T, axis=1)
        gaps = np.diff(lines, axis=1, append=lines[:, -1:])
        axis, place = np.unravel_index(gaps.argmax(), gaps.shape)
        if spare and gaps[axis, place] > _WIDE_GAP * period:
            before = corners[group, axis] <= lines[axis, place]
            groups += [group[before], group[~before]]
            spare -= 1
        else:
            yield Family(family.velocities, family.corners[group], family.sizes[group])


def _shifts(simplices: list[tuple[int, ...]]) -> Iterator[Shift]:
    """Those worth trying: along each velocity, and along each point where sides cross."""
    velocities = sorted({vector(velocity) for simplex in simplices for velocity in simplex})
    yield from (Shift(x, y, 1) for x, y in velocities)
    points = {(Fraction(x), Fraction(y)) for x, y in velocities}
    sides = sorted({side for simplex in simplices for side in combinations(simplex, 2)})
    for one, other in combinations(sides, 2):
        (ax, ay), (ux, uy) = vector(one[0]), vector(one[1] - one[0])
        (wx, wy), (vx, vy) = vector(other[0] - one[0]), vector(other[1] - other[0])
        if cross := ux * vy - uy * vx:
            along, across = Fraction(wx * vy - wy * vx, cross), Fraction(wx * uy - wy * ux, cross)
            if 0 < along < 1 and 0 < across < 1:
                points.add((ax + along * ux, ay + along * uy))
    for point in sorted(points):
        weights = (_weights(point, simplex) for simplex in simplices if len(simplex) > 1)
        periods = lcm(*(w.denominator for ws in weights if ws and min(ws) >= 0 for w in ws))
        if 1 < periods <= MOST_PERIODS:
            yield Shift(int(point[0] * periods), int(point[1] * periods), periods)


def _weights(point: Point, simplex: tuple[int, ...]) -> list[Fraction] | None:
    """Weights that sum to 1 and average two or three velocities to `point`, if there are any."""
    ax, ay = vector(simplex[0])
    x, y = point[0] - ax, point[1] - ay
    (ux, uy), (vx, vy) = vector(simplex[1] - simplex[0]), vector(simplex[-1] - simplex[0])
    if len(simplex) == 2:
        along = x / ux if ux else y / uy
        return [1 - along, along] if x * uy == y * ux else None
    second, third = ((x * vy - y * vx), (ux * y - uy * x))
    second, third = second / (ux * vy - uy * vx), third / (ux * vy - uy * vx)
    return [1 - second - third, second, third]
