"""The check that a pattern grows as heads that part, with streams and areas between them.

Those are its *families*, which `families` defines. They say what the pattern is once in each
period.

Claim: running step k of the families for a period P gives their step k + 1, for every k.

A cell one period on depends only on its *window*, the cells within P of it. Take a shift that is
the sum of m of a family's velocities, n_X of them being X. It moves the family's step k - m onto
its step k, less the cells within n_X - 1 units of the side opposite each X. Call those sides, and
all the families for which the shift is no such sum, the *obstacles* to the shift.

A window without obstacles is a copy of one m steps earlier, and so is the cell that the families
have for it a step later. Any window that matters lies within 2 P of a family. So if every piece of
every family stays that far from the obstacles to some shift, and the claim holds for the first m
steps, it holds for all. Pieces and obstacles are convex and their corners move steadily, so they
stay apart if there is a direction in which the gap is wide enough and does not shrink.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import gcd, lcm
from typing import NamedTuple

import numpy as np

from lifecore.fate.checking.checksums import Regular
from lifecore.fate.checking.ending import SingleEnding
from lifecore.fate.checking.growing import GrowingEnding
from lifecore.fate.checking.hulls import Exact, Hulls, Zone, measured_hulls
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.growth.check.families import Family
from lifecore.fate.endings.growth.check.unions import is_union
from lifecore.objects.cell_sets import to_cells, vector
from lifecore.shapes.cells import Cells

MOST_PERIODS = 64  # in one shift
_MOVING_WEIGHT = 8  # cells at rest that are about as much work as one that moves


class Shift(NamedTuple):
    """A move by (x, y), which is the sum of so many `periods` of a family's velocities."""

    x: int
    y: int
    periods: int


# The shift for each piece of a family. A piece is named by the halves that it is in: "", "0", "01".
Plan = Mapping[str, Shift]


@dataclass(frozen=True)
class Growth(GrowingEnding, SingleEnding):
    """At `generation` and every `period` after it, the pattern is `families`."""

    families: Sequence[Family]
    generation: int
    period: int
    plans: Sequence[Plan]  # one for each family

    @cached_property
    def directions(self) -> Cells:
        """The directions in which gaps between pieces and obstacles are looked for."""
        return directions_of([family.velocities for family in self.families])

    @property
    def shifts(self) -> set[Shift]:
        return {shift for plan in self.plans for shift in plan.values()}

    @property
    def most_periods(self) -> int:
        """The most periods that any of its shifts takes."""
        return max(shift.periods for shift in self.shifts)

    @cached_property
    def cycle(self) -> int:
        """The generations in which every window comes back: several periods, if streams cross."""
        return self.period * lcm(*(shift.periods for shift in self.shifts))

    @cached_property
    def degree(self) -> int:
        return max(family.dimension for family in self.families)

    def holds(self, run: Run) -> bool:
        """Checks the induction that this module opens with: its premises, step and base."""
        return self._is_well_formed(run) and self.is_separated() and self._begins_right(run)

    def _is_well_formed(self, run: Run) -> bool:
        return (
            fastest_speed(self.families) <= self.period
            and run.rule.is_in_step(self.period)
            and all(family.sizes.min() >= 0 for family in self.families)
            and all(step > 0 for family in self.families for step in family.steps)
            and all(shift.periods >= 1 for shift in self.shifts)
        )

    def _begins_right(self, run: Run) -> bool:
        """Tells whether the real cells are the families for as long as any shift looks back."""
        for periods in range(self.most_periods + 1):
            families = [family.after(periods) for family in self.families]
            if not is_union(run, self.generation + periods * self.period, families):
                return False
        return True

    def is_separated(self) -> bool:
        """Tells whether every piece is clear, for ever, of the obstacles to its shift."""
        against = [extents(family, -self.directions) for family in self.families]
        obstacles_to = {
            shift: obstacles(self.families, against, shift, self.period, self.directions)
            for shift in self.shifts
        }
        return all(
            _is_clear(extents(family, self.directions), "", plan, obstacles_to)
            for family, plan in zip(self.families, self.plans, strict=True)
        )

    def shifts_in_a_cycle(self) -> list[tuple[int, int]]:
        """Returns each shift once. The streams' come first, since they cancel the most cells."""
        periods = self.cycle // self.period
        shifts = []
        for family in sorted(self.families, key=lambda family: -family.dimension):
            shifts += [vector(velocity * periods) for velocity in family.velocities]
        for x, y, own_periods in sorted(self.shifts):
            shifts.append((x * periods // own_periods, y * periods // own_periods))
        return list(dict.fromkeys(shifts))

    def busiest_shift(self) -> tuple[int, int] | None:
        """Returns the shift of the largest head. One at rest is likely to be mostly ash."""
        cells: Counter[int] = Counter()
        for family in self.families:
            if not family.dimension:
                (velocity,) = family.velocities
                cells[velocity] += len(family.corners) * (_MOVING_WEIGHT if velocity else 1)
        if not cells:
            return None
        return vector(cells.most_common(1)[0][0] * (self.cycle // self.period))

    def regular_runs(self, run: Run, origin: int) -> list[Regular]:
        return [self.regular_run(run, origin)]

    def hulls(self, run: Run, directions: Cells, slices: int) -> Hulls:
        """Returns a hull for each family, which also holds all within a period's reach of it."""
        zones = []
        for family in self.families:
            tips = to_cells(
                np.concatenate([*family.tips(), *family.after(self.most_periods).tips()])
            )
            low = tips.min(axis=0) - self.period
            high = tips.max(axis=0) + self.period
            zones.append(Zone(low, high, to_cells(family.velocities)))
        first_periods = range(self.generation, self.generation + self.most_periods * self.period)
        return measured_hulls(zones, first_periods, self.period, run, directions, slices)


def _is_clear(piece: Exact, name: str, plan: Plan, obstacles_to: Mapping[Shift, Exact]) -> bool:
    """Tells whether a piece, or else each of its halves, keeps clear for its shift in the plan."""
    if name in plan:
        # Each halving doubles the piece's coordinates, which keeps them whole.
        scaled = obstacles_to[plan[name]] << len(name)
        gaps, parting = -(piece.max(axis=0)[:, None] + scaled)
        return bool(((gaps > 0) & (parting >= 0)).any(axis=1).all())
    if not any(other.startswith(name) for other in plan):
        return False
    first, second = halves(piece)
    return _is_clear(first, name + "0", plan, obstacles_to) and _is_clear(
        second, name + "1", plan, obstacles_to
    )


def fastest_speed(families: Sequence[Family]) -> int:
    """Returns the most cells that any of the families moves along an axis in a period."""
    shifts = [vector(velocity) for family in families for velocity in family.velocities]
    return max(max(abs(x), abs(y)) for x, y in shifts)


def directions_of(simplices: list[tuple[int, ...]]) -> Cells:
    """Returns the directions along and across the axes, the diagonals, and the line between any two
    velocities of one family. The second half are the opposites of the first."""
    sides = [vector(b - a) for simplex in simplices for a, b in combinations(simplex, 2)]
    lines = set()
    for x, y in [(1, 0), (1, 1), *sides]:
        x, y = x // gcd(x, y), y // gcd(x, y)
        lines.add(max((x, y), (-x, -y)))
        lines.add(max((y, -x), (-y, x)))
    half = np.array(sorted(lines))
    return np.concatenate([half, -half])


def extents(family: Family, directions: Cells) -> Exact:
    """Returns how far each corner of a family reaches in each direction, and how fast that
    grows."""
    reaches = [(to_cells(tips) @ directions.T).max(axis=0) for tips in family.tips()]
    rates = to_cells(family.velocities) @ directions.T
    return np.stack([reaches, rates], axis=1).astype(object)


def halves(piece: Exact) -> tuple[Exact, Exact]:
    """Returns the extents of the two halves of a piece, at twice the scale.

    The cut is between its first and last corners. Each half has its corners in such an order that
    the next cut is through another side.
    """
    middle = piece[:1] + piece[-1:]
    others = 2 * piece[1:-1]
    first = np.concatenate([2 * piece[:1], middle, others])
    second = np.concatenate([2 * piece[-1:], middle, others])
    return first, second


def obstacles(
    families: Sequence[Family],
    against: Sequence[Exact],
    shift: Shift,
    period: int,
    directions: Cells,
) -> Exact:
    """Returns how far each obstacle to a shift reaches against each direction, and how fast.

    `against` has the families' extents in the opposite directions. The reach includes a margin of
    2 P, and the cells beside the obstacle that the shift gets wrong.
    """
    lengths = np.abs(directions).sum(axis=1).astype(object)
    found = [np.empty((2, 0, len(directions)), object)]
    for family, extent in zip(families, against, strict=True):
        for corners, thickness in _obstacles_in(family, shift):
            reach, rate = extent[corners].max(axis=0)
            found.append(np.stack([reach + (2 * period + thickness) * lengths, rate])[:, None])
    return np.concatenate(found, axis=1)


def _obstacles_in(family: Family, shift: Shift) -> Iterator[tuple[list[int], int]]:
    """Yields the corners of each obstacle in a family, and how far from it the shift may go
    wrong."""
    velocities = [vector(velocity) for velocity in family.velocities]
    corners = list(range(len(velocities)))
    counts = summands(velocities, shift)
    if counts is None:  # the whole family is an obstacle
        m = shift.periods
        yield corners, max(max(abs(m * x - shift.x), abs(m * y - shift.y)) for x, y in velocities)
    elif family.dimension:
        unit = max(max(abs(x - a), abs(y - b)) for x, y in velocities for a, b in velocities)
        for corner in corners:
            if counts[corner]:
                opposite_side = [other for other in corners if other != corner]
                yield opposite_side, (counts[corner] - 1) * unit


def summands(velocities: Sequence[tuple[int, int]], shift: Shift) -> tuple[int, ...] | None:
    """Returns how many of each velocity, `shift.periods` in all, add up to a shift, if any do."""
    for some in product(range(shift.periods + 1), repeat=len(velocities) - 1):
        counts = (*some, shift.periods - sum(some))
        x = sum(count * dx for count, (dx, _) in zip(counts, velocities, strict=True))
        y = sum(count * dy for count, (_, dy) in zip(counts, velocities, strict=True))
        if counts[-1] >= 0 and (x, y) == (shift.x, shift.y):
            return counts
    return None
