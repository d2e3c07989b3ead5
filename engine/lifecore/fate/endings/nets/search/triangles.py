"""A net's knots are joined into triangles that no stream, and no side of an area, runs through.

Such a triangle is *clear*. The net grows inwards from the frame, by putting a clear triangle on a
side that lacks one. The triangle chosen has the widest angle opposite that side. This is Delaunay's
triangulation as far as the clear triangles allow, and wide triangles are proved soonest.
"""

from cmath import phase
from collections.abc import Callable, Sequence

from lifecore.fate.checking.knot import Knot
from lifecore.fate.endings.nets.check import FRAME, Triangle, sides, volume

_DOWN = 0.0137 + 1.0071j  # a little askew, so that no four knots are on one circle


def triangles_of(
    knots: Sequence[Knot], is_clear: Callable[[Triangle], bool]
) -> list[Triangle] | None:
    """Returns clear triangles between the knots that fill the frame, or None if none are found."""
    points = {knot: (knot.dx + knot.dy * _DOWN) / knot.period for knot in knots}
    triangles: list[Triangle] = []
    open_sides = list(sides(FRAME))  # those that still lack their triangle
    while open_sides and len(triangles) < 2 * len(knots):
        candidates = _widest_first(*open_sides[-1], points)
        triangle = next((candidate for candidate in candidates if is_clear(candidate)), None)
        if triangle is None:
            return None
        triangles.append(triangle)
        for side in sides(triangle):
            if side in open_sides:
                open_sides.remove(side)
            else:
                open_sides.append(side[::-1])
    return None if open_sides else triangles


def _widest_first(a: Knot, b: Knot, points: dict[Knot, complex]) -> list[Triangle]:
    """Returns the triangles on the inner side of a line from a to b, the widest angle first."""
    angles = {}
    for c, point in points.items():
        if volume((a, b, c)) > 0:
            angles[a, b, c] = phase((points[b] - point) / (points[a] - point))
    return sorted(angles, key=lambda triangle: angles[triangle], reverse=True)
