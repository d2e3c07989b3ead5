"""Endings that grow: heads that part, with streams and areas between them.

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

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import gcd, lcm
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.fate.checking.run import Run
from lifecore.fate.endings.growth.check.families import Family
from lifecore.fate.endings.growth.check.unions import is_union
from lifecore.objects.cell_sets import to_cells, vector
from lifecore.shapes.cells import Cells

Exact = NDArray[Any]  # of Python's integers, which do not overflow
MOST_PERIODS = 64  # in one shift


class Shift(NamedTuple):
    x: int
    y: int
    periods: int


# The shift for each piece of a family, named by the halves that lead to it: "", "0", "01".
Plan = Mapping[str, Shift]


@dataclass(frozen=True)
class Growth:
    """At `generation` and every `period` after it, the pattern is `families`."""

    families: Sequence[Family]
    generation: int
    period: int
    plans: Sequence[Plan]  # one for each family

    @cached_property
    def directions(self) -> Cells:
        return directions_of([family.velocities for family in self.families])

    @property
    def shifts(self) -> set[Shift]:
        return {shift for plan in self.plans for shift in plan.values()}

    @property
    def cycle(self) -> int:
        """The generations in which every window comes back; more than a period if streams cross."""
        return self.period * lcm(*(shift.periods for shift in self.shifts))

    @property
    def degree(self) -> int:
        return max(family.dimension for family in self.families)

    def holds(self, run: Run) -> bool:
        """The induction that this module opens with: its premises, its step, and its base."""
        speeds = [abs(n) for family in self.families for v in family.velocities for n in vector(v)]
        return (
            max(speeds) <= self.period
            and run.rule.is_in_step(self.period)
            and all(family.sizes.min() >= 0 for family in self.families)
            and all(step > 0 for family in self.families for step in family.steps)
            and all(shift.periods >= 1 for shift in self.shifts)
            and self.is_separated()
            and all(
                is_union(
                    run, self.generation + k * self.period, [f.after(k) for f in self.families]
                )
                for k in range(max(shift.periods for shift in self.shifts) + 1)
            )
        )

    def is_separated(self) -> bool:
        """Whether every piece is clear, for ever, of the obstacles to its shift."""
        spread = [extents(family, self.directions) for family in self.families]
        against = [extents(family, -self.directions) for family in self.families]
        fronts = {
            shift: obstacles(self.families, against, shift, self.period, self.directions)
            for shift in self.shifts
        }

        def is_clear(piece: Exact, name: str, plan: Plan) -> bool:
            if name in plan:
                # Each halving doubles the piece's coordinates, which keeps them whole.
                gaps, parting = -(piece.max(axis=0)[:, None] + (fronts[plan[name]] << len(name)))
                return bool(((gaps > 0) & (parting >= 0)).any(axis=1).all())
            return any(other.startswith(name) for other in plan) and all(
                is_clear(half, name + digit, plan)
                for digit, half in zip("01", halves(piece), strict=True)
            )

        return all(
            is_clear(whole, "", plan) for whole, plan in zip(spread, self.plans, strict=True)
        )


def directions_of(simplices: list[tuple[int, ...]]) -> Cells:
    """Along and across the axes, the diagonals and every side, and then their opposites."""
    sides = [vector(b - a) for simplex in simplices for a, b in combinations(simplex, 2)]
    lines = set()
    for x, y in [(1, 0), (1, 1), *sides]:
        x, y = x // gcd(x, y), y // gcd(x, y)
        lines |= {max((x, y), (-x, -y)), max((y, -x), (-y, x))}
    half = np.array(sorted(lines))
    return np.concatenate([half, -half])


def extents(family: Family, directions: Cells) -> Exact:
    """For each corner of the family: how far it reaches in each direction, and how fast."""
    reaches = [(to_cells(tips) @ directions.T).max(axis=0) for tips in family.tips()]
    return np.stack([reaches, to_cells(family.velocities) @ directions.T], axis=1).astype(object)


def halves(piece: Exact) -> tuple[Exact, Exact]:
    """Cut between the first and last corners, turned for the next cut, and doubled in scale."""
    middle, others = piece[:1] + piece[-1:], 2 * piece[1:-1]
    first, last = (np.concatenate([2 * end, middle, others]) for end in (piece[:1], piece[-1:]))
    return first, last


def obstacles(
    families: Sequence[Family],
    against: Sequence[Exact],
    shift: Shift,
    period: int,
    directions: Cells,
) -> Exact:
    """Two rows for each obstacle: how far it reaches against each direction, and how fast.

    `against` has the families' extents in the opposite directions. The reach includes a margin of
    2 P, and the cells beside the obstacle that the shift gets wrong.
    """
    lengths = np.abs(directions).sum(axis=1).astype(object)
    fronts = [np.empty((2, 0, len(directions)), object)]
    for family, extent in zip(families, against, strict=True):
        for corners, thickness in _sides(family, shift):
            reach, rate = extent[corners].max(axis=0)
            fronts.append(np.stack([reach + (2 * period + thickness) * lengths, rate])[:, None])
    return np.concatenate(fronts, axis=1)


def _sides(family: Family, shift: Shift) -> Iterator[tuple[list[int], int]]:
    """The corners of each obstacle in a family, and how far from it the shift may go wrong."""
    velocities, m = [vector(velocity) for velocity in family.velocities], shift.periods
    corners = list(range(len(velocities)))
    counts = summands(velocities, shift)
    if counts is None:
        yield corners, max(max(abs(m * x - shift.x), abs(m * y - shift.y)) for x, y in velocities)
    elif family.dimension:
        unit = max(max(abs(x - a), abs(y - b)) for x, y in velocities for a, b in velocities)
        for corner in (corner for corner in corners if counts[corner]):
            yield [other for other in corners if other != corner], (counts[corner] - 1) * unit


def summands(velocities: Sequence[tuple[int, int]], shift: Shift) -> tuple[int, ...] | None:
    """How many of each velocity, `shift.periods` in all, add up to the shift."""
    for some in product(range(shift.periods + 1), repeat=len(velocities) - 1):
        counts = (*some, shift.periods - sum(some))
        x, y = (
            sum(n * v[axis] for n, v in zip(counts, velocities, strict=True)) for axis in (0, 1)
        )
        if counts[-1] >= 0 and (x, y) == (shift.x, shift.y):
            return counts
    return None
