"""Joining knots into triangles that no stream, and no side of an area, runs through."""

from cmath import phase
from collections.abc import Callable, Sequence

from lifecore.fate.checking.knot import Knot
from lifecore.fate.endings.nets.check import FRAME, Triangle, sides, volume

_DOWN = 0.0137 + 1.0071j  # a little askew, so that no four knots are on one circle


def triangles_of(
    knots: Sequence[Knot], is_clear: Callable[[Triangle], bool]
) -> list[Triangle] | None:
    """Delaunay's, as far as the clear ones allow, since wide triangles are proved soonest."""
    points = {knot: (knot.dx + knot.dy * _DOWN) / knot.period for knot in knots}
    triangles: list[Triangle] = []
    bare = list(sides(FRAME))  # sides that still lack their triangle
    while bare and len(triangles) < 2 * len(knots):
        a, b = bare[-1]
        angles = {
            (a, b, c): phase((points[b] - points[c]) / (points[a] - points[c]))
            for c in knots
            if volume((a, b, c)) > 0
        }
        widest_first = sorted(angles, key=angles.__getitem__, reverse=True)
        if not (triangle := next(filter(is_clear, widest_first), None)):
            return None
        triangles.append(triangle)
        for side in sides(triangle):
            if side in bare:
                bare.remove(side)
            else:
                bare.append(side[::-1])
    return None if bare else triangles
