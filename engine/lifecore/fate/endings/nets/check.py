"""The check that a pattern grows regularly, made from so far that no cell is listed and no period
need be common to all its parts.

A *knot* is a motion with a period of its own, such as that of a head or of a place where streams
cross. A *net* cuts all velocities into triangles between knots. The way from the origin to a cell
at generation t is then so much of each of three knots' motions. The time that a knot takes up is
its *weight* there, and the weights sum to t.

Claim: wherever a knot weighs enough, a cell is as it was one of that knot's motions earlier.

Let p be the longest period, and L the most that a weight changes from a cell to a neighbour in the
next generation. The claim is checked at a generation T >= 32 L p, for weights over T / 8. Light
carries it on for 2 p generations, for weights over c = T / 8 + 3 L p. After that, at any cell some
knot w weighs t / 3 > c + L, so the claim holds for w at all the cell's neighbours a generation
earlier, and hence at the cell. Going back by one knot changes no other's weight. So if v weighs c,
then going back by w, back by v and on by w passes only between cells that are known to be equal.

Every cell from T on is thus one of finitely many, carried on by one, two or three knots. With n of
them, its copies in a generation are counted by a polynomial of degree n - 1 for each residue.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from math import ceil, lcm

from lifecore.fate.checking.growing import GrowingEnding
from lifecore.fate.checking.knot import Knot
from lifecore.fate.checking.run import Run
from lifecore.shapes.quadtree import HalfPlane, Quadtree

Triangle = tuple[Knot, Knot, Knot]

# These outrun light, so that nothing lives near the sides between them.
FRAME = Knot(2, 2, 1), Knot(-2, 2, 1), Knot(-2, -2, 1), Knot(2, -2, 1)
_LEAST_PERIOD = 32  # that is allowed for, so that `tolerance` is as wide as a leaf
# Shares of the generation: a knot's motion is compared where it weighs the first, and the knot is
# said to carry a cell where it weighs the second.
_COMPARED = Fraction(1, 8)
_HEAVY = Fraction(1, 4)


@dataclass(frozen=True)
class Net(GrowingEnding):
    """From `generation` on the pattern keeps to the net, and grows with that `degree`."""

    triangles: Sequence[Triangle]
    generation: int
    degree: int

    @property
    def knots(self) -> set[Knot]:
        return {knot for triangle in self.triangles for knot in triangle}

    @cached_property
    def cycle(self) -> int:
        return lcm(*(knot.period for knot in self.knots))

    def shifts_in_a_cycle(self) -> list[tuple[int, int]]:
        return [knot.shift_in(self.cycle) for knot in sorted(self.knots - set(FRAME))]

    def holds(self, run: Run) -> bool:
        """Checks the premises and the base of the induction above, and then the degree."""
        left, top, width, height = run.pattern(0).bounds
        return (
            self.is_well_formed()
            and run.rule.is_in_step(*(knot.period for knot in self.knots - set(FRAME)))
            and self.generation >= 2 * max(-left, -top, left + width, top + height)
            and all(repeats(run, self.generation, one, self.tolerance) for one in self.triangles)
            and self.degree == self.degree_in(run)
        )

    def is_well_formed(self) -> bool:
        return (
            min(knot.period for knot in self.knots) >= 1
            and _fill_the_frame(self.triangles)
            and self.generation >= earliest(self.triangles)
        )

    def degree_in(self, run: Run) -> int:
        """Returns 2 if three knots carry some live cell, 1 if two do, and otherwise 0."""
        tree = run.changes(self.generation, None)
        if self.carriers(tree, 3):
            return 2
        return 1 if self.carriers(tree, 2) else 0

    def carriers(self, tree: Quadtree, count: int) -> set[tuple[Knot, ...]]:
        """Returns each set of `count` knots that all weigh over c at some cell of the tree."""
        return {
            knots
            for triangle in self.triangles
            for knots in combinations(sorted(triangle), count)
            if tree.may_meet(_zone(triangle, self.generation, knots, _HEAVY), self.tolerance)
        }

    @cached_property
    def tolerance(self) -> int:
        """The side of a square so small that no weight changes across it by more than T / 64."""
        return self.generation // (64 * _slope(self.triangles))


def earliest(triangles: Sequence[Triangle]) -> int:
    """Returns the first generation at which the triangles are wide enough for their periods."""
    periods = (knot.period for one in triangles for knot in one)
    return 32 * _slope(triangles) * max(_LEAST_PERIOD, *periods)


def repeats(run: Run, generation: int, triangle: Triangle, tolerance: int) -> bool:
    """Tells whether each knot's motion changes nothing in the part of a triangle where it weighs.

    For a knot of the frame it is enough, and quicker, that there are no cells there at all.
    """
    for knot in triangle:
        changes = run.changes(generation, None if knot in FRAME else knot)
        if changes.may_meet(_zone(triangle, generation, [knot], _COMPARED), tolerance):
            return False
    return True


def volume(triangle: Triangle) -> int:
    """Returns the volume between three motions. It is positive if they go round as FRAME does."""
    return sum(a * b for a, b in zip(triangle[0], _cross(*triangle[1:]), strict=True))


def sides(corners: Sequence[Knot]) -> Iterator[tuple[Knot, Knot]]:
    """Yields each corner of a polygon with the next."""
    return zip(corners, [*corners[1:], corners[0]], strict=True)


def _fill_the_frame(triangles: Sequence[Triangle]) -> bool:
    """Tells whether the triangles cover the frame just once.

    They do if all go round the same way, and each side is met by one that goes the other way.
    """
    onwards = [side for one in (*triangles, FRAME[::-1]) for side in sides(one)]
    backwards = [side[::-1] for side in onwards]
    return min(map(volume, triangles)) > 0 and sorted(onwards) == sorted(backwards)


def _cross(a: Knot, b: Knot) -> tuple[int, int, int]:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def _weights(triangle: Triangle) -> Iterator[list[int]]:
    """Yields for each knot the factors of x, y and t in its weight, times the triangle's volume."""
    for n, knot in enumerate(triangle):
        yield [knot.period * factor for factor in _cross(triangle[n - 2], triangle[n - 1])]


def _slope(triangles: Sequence[Triangle]) -> int:
    """Returns L, the most that a weight changes from a cell to a neighbour a generation later."""
    return max(
        ceil(Fraction(sum(map(abs, factors)), volume(triangle)))
        for triangle in triangles
        for factors in _weights(triangle)
    )


def _zone(
    triangle: Triangle, generation: int, heavy: Sequence[Knot], share: Fraction
) -> list[HalfPlane]:
    """Returns the part of a triangle where each `heavy` knot weighs that share of the
    generation."""
    zone = []
    for knot, (x, y, t) in zip(triangle, _weights(triangle), strict=True):
        least = share * volume(triangle) if knot in heavy else 0
        zone.append((x, y, ceil(generation * (t - least))))
    return zone
