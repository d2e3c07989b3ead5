"""When a model's heads and streams are so far apart that nothing new can ever happen.

A cell's next period depends only on its *window*, the cells within a period's light-speed reach.
Take a velocity D, and m periods such that m D = sum of i_X X over a family's velocities X, with
whole numbers i_X that sum to m. Moving the family's cells by m D then gives its cells m periods
later, except near the side opposite each X with i_X != 0: for a stream, near its other end.
Call those sides, and every family for which there are no such i_X, the *obstacles* to D.

A window that is clear of the obstacles to D is a copy of a window m periods earlier, and so is the
cell that the model has for it a period on. So if every piece of every family stays clear for ever
of the obstacles to some D, and the model is right for its first m periods, it is always right.

Pieces and obstacles are convex and their corners move steadily, so they stay clear once there is
a direction in which the gap is wide enough and does not shrink.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import ceil, gcd, inf, lcm

import numpy as np
from numpy.typing import NDArray

from lifecore.cells import Cells
from lifecore.fate.families import Family, to_cells, vector
from lifecore.meter import Meter

Point = tuple[Fraction, Fraction]
Floats = NDArray[np.float64]

_MOST_REPEATS = 64  # m
_DEEPEST = (0, 6, 9)  # halvings of a head, a stream and an area
_MOST_BODIES = 12  # of one family
_FASTEST = 1 << 20  # below this, and at these depths, floats hold every rate exactly


@dataclass(frozen=True)
class Separation:
    """From `periods` on, every window is a copy of one at most `repeats` periods before."""

    periods: int
    repeats: int
    cycle: int  # a common multiple of all the numbers of periods by which windows are copied


@dataclass(frozen=True)
class _Body:
    """Cells of one family. For each velocity and direction: how far they reach, and how fast."""

    velocities: tuple[int, ...]
    reach: Floats
    rate: Floats


@dataclass(frozen=True)
class _Obstacles:
    """For each obstacle and direction: how far back it reaches, margin included, and how fast."""

    repeats: int
    reach: Floats
    rate: Floats


def separation(families: Sequence[Family], period: int, meter: Meter) -> Separation | None:
    """None if the families never part, as far as these tests can tell."""
    simplices = [family.velocities for family in families]
    if max(abs(n) for simplex in simplices for v in simplex for n in vector(v)) >= _FASTEST:
        return None
    directions = _directions(simplices)
    bodies = [body for family in families for body in _bodies(family, period, directions)]
    shifts = [_obstacles(bodies, d, m, period, directions) for d, m in _shifts(simplices)]
    shifts.sort(key=lambda obstacles: obstacles.repeats)
    # More repeats mean more generations to check, so use as few as will do.
    for repeats in sorted({obstacles.repeats for obstacles in shifts}):
        usable, wait = [obstacles for obstacles in shifts if obstacles.repeats <= repeats], 0.0
        for body in bodies:
            wait = max(wait, _wait_for_body(body, usable, wait, meter))
            if wait == inf:
                break
        else:
            return Separation(ceil(wait), repeats, lcm(*(each.repeats for each in usable)))
    return None


def _wait_for_body(body: _Body, shifts: list[_Obstacles], enough: float, meter: Meter) -> float:
    """Periods until each piece of `body` is clear for some shift. Halving often helps."""
    corners = len(body.velocities)
    pieces, bounds, wait = np.eye(corners)[None], np.array([inf]), enough
    for depth in range(_DEEPEST[corners - 1] + 1):
        reach, rate = ((pieces @ along).max(axis=1) for along in (body.reach, body.rate))
        for obstacles in shifts:
            meter.charge(150 + len(pieces) * obstacles.reach.size // 16)
            bounds = np.minimum(bounds, _waits(reach, rate, obstacles))
        # Only the pieces that decide the answer are worth halving again.
        slow = bounds > max(wait, bounds[bounds < inf].max(initial=0) * 0.7)
        if depth == _DEEPEST[corners - 1] or not slow.any():
            break
        wait = max(wait, bounds[~slow].max(initial=0))
        pieces, bounds = _halved(pieces[slow]), np.tile(bounds[slow], 2)
    return max(wait, float(bounds.max()))


def _halved(pieces: Floats) -> Floats:
    """Cut each piece between its first and last corners, and turn it for the next cut."""
    middles = (pieces[:, :1] + pieces[:, -1:]) / 2
    others = pieces[:, 1:-1]
    halves = [
        np.concatenate([end, middles, others], axis=1) for end in (pieces[:, :1], pieces[:, -1:])
    ]
    return np.concatenate(halves)


def _waits(reach: Floats, rate: Floats, obstacles: _Obstacles) -> Floats:
    """For each piece, the periods until it is clear of all the obstacles for ever."""
    overlap = reach[:, None] + obstacles.reach
    parting = -(rate[:, None] + obstacles.rate)
    waits = np.divide(overlap, parting, out=np.full(overlap.shape, inf), where=parting > 0)
    waits[(overlap <= 0) & (parting >= 0)] = 0
    return np.asarray(waits.min(axis=2).max(axis=1, initial=0))


def _directions(simplices: list[tuple[int, ...]]) -> Cells:
    """Along and across the axes, the diagonals and every side, and then their opposites."""
    sides = [vector(b - a) for simplex in simplices for a, b in combinations(simplex, 2)]
    lines = set()
    for x, y in [(1, 0), (1, 1), *sides]:
        x, y = x // gcd(x, y), y // gcd(x, y)
        lines |= {max((x, y), (-x, -y)), max((y, -x), (-y, x))}
    half = np.array(sorted(lines))
    return np.concatenate([half, -half])


def _bodies(family: Family, period: int, directions: Cells) -> Iterator[_Body]:
    """The family in groups with wide gaps between them, so that others may pass through those."""
    tips = np.stack([to_cells(keys) for keys in family.tips()])
    rate = (to_cells(family.velocities) @ directions.T).astype(float)
    groups, spare = [tips], _MOST_BODIES - 1
    while groups:
        group = groups.pop()
        lines = np.sort(group[0].T, axis=1)
        gaps = np.diff(lines, axis=1, append=lines[:, -1:])
        axis, place = np.unravel_index(gaps.argmax(), gaps.shape)
        if spare and gaps[axis, place] > 16 * period:
            before = group[0, :, axis] <= lines[axis, place]
            groups += [group[:, before], group[:, ~before]]
            spare -= 1
        else:
            x, y = group[..., 0], group[..., 1]
            reach = [(x * along_x + y * along_y).max(axis=1) for along_x, along_y in directions]
            yield _Body(family.velocities, np.array(reach, float).T, rate)


def _shifts(simplices: list[tuple[int, ...]]) -> Iterator[tuple[Point, int]]:
    """Each D and m worth trying: the velocities, and the points where sides cross."""
    points = {_point(velocity) for simplex in simplices for velocity in simplex}
    yield from ((point, 1) for point in sorted(points))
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
        repeats = lcm(*(w.denominator for ws in weights if ws and min(ws) >= 0 for w in ws))
        if 1 < repeats <= _MOST_REPEATS:
            yield point, repeats


def _point(velocity: int) -> Point:
    x, y = vector(velocity)
    return Fraction(x), Fraction(y)


def _weights(point: Point, simplex: tuple[int, ...]) -> list[Fraction] | None:
    """Weights that sum to 1 and average the velocities to `point`, if there are any."""
    ax, ay = vector(simplex[0])
    x, y = point[0] - ax, point[1] - ay
    if len(simplex) == 1:
        return None if x or y else [Fraction(1)]
    (ux, uy), (vx, vy) = vector(simplex[1] - simplex[0]), vector(simplex[-1] - simplex[0])
    if len(simplex) == 2:
        along = x / ux if ux else y / uy
        return [1 - along, along] if x * uy == y * ux else None
    second, third = ((x * vy - y * vx), (ux * y - uy * x))
    second, third = second / (ux * vy - uy * vx), third / (ux * vy - uy * vx)
    return [1 - second - third, second, third]


def _obstacles(
    bodies: list[_Body], point: Point, repeats: int, period: int, directions: Cells
) -> _Obstacles:
    """The margin has three terms: a window's width; how far a body drifts from the window in m
    periods; and, for a side, the thickness of the cells that the shift does not carry over."""
    reaches, rates, margins = [], [], []
    at = float(point[0]), float(point[1])
    for body in bodies:
        corners = [vector(velocity) for velocity in body.velocities]
        drift = repeats * max(max(abs(x - at[0]), abs(y - at[1])) for x, y in corners)
        longest = max(max(abs(x - a), abs(y - b)) for x, y in corners for a, b in corners)
        counts = [weight * repeats for weight in _weights(point, body.velocities) or ()]
        everything = range(len(corners))
        if counts and all(count.denominator == 1 for count in counts):
            sides = [
                ([i for i in everything if i != x], abs(int(n))) for x, n in enumerate(counts) if n
            ]
        else:
            sides = [(list(everything), 0)]
        for side, thickness in sides:
            if side:
                reaches.append(body.reach[side].max(axis=0))
                rates.append(body.rate[side].max(axis=0))
                margins.append(2 * period + drift + thickness * longest + 2)
    reach, rate = (np.roll(rows, len(directions) // 2, axis=1) for rows in (reaches, rates))
    return _Obstacles(repeats, reach + np.outer(margins, np.abs(directions).sum(axis=1)), rate)
