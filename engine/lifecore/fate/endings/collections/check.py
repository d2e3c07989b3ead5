"""Endings whose members are each proved alone, and so need no period in common.

Claim: if the pattern is its members at some generation, and from then on no two of them are ever
NEAR each other, it is those members for ever.

Each member lies in convex *hulls* whose sides move steadily. A part's is its box. Any other cell is
a copy of a cell in its member's first periods, moved by that member's shifts; in a growing member,
by those of one family, with both cells within a period's reach of that family. So the first periods
are run, and how far they reach is measured.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, pairwise
from math import lcm
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from lifecore.engines.store import EVERYWHERE
from lifecore.engines.work import CELLS_SCANNED
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.growth.check import Exact, Growth
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.kernels.lists.geometry import FOR_EVER, TIME
from lifecore.objects.cell_sets import to_cells
from lifecore.shapes.cells import NEAR, Cells, furthest, inside

_SQUARE = 16  # any size is sound
_COMPASS = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])

R = TypeVar("R", bound=Run, covariant=True)


class Hulls(NamedTuple):
    """At generation t, hull h reaches (reach[h, d] + rate[h, d] t) / time in direction d."""

    reach: Exact
    rate: Exact
    time: int


@dataclass(frozen=True, eq=False)
class Member(Generic[R]):
    """Its first periods are measured in so many `stretches`; more fit a moving hull closer.

    With none, a member that repeats in place is given all that light could reach in its period.
    """

    ending: Parts | Recurrence | Growth
    run: R
    stretches: int = 1
    _hulls: dict[bytes, Hulls] = field(default_factory=dict)

    def hulls(self, directions: Cells) -> Hulls:
        key = directions.tobytes()
        if key not in self._hulls:
            if isinstance(self.ending, Parts):
                self._hulls[key] = _boxes(self.ending, directions)
            elif isinstance(self.ending, Recurrence) and not (self.ending.dx or self.ending.dy):
                find = _in_place if self.stretches else _within_reach
                self._hulls[key] = find(self.ending, self.run, directions)
            else:
                self._hulls[key] = _measured(self.ending, self.run, self.stretches, directions)
        return self._hulls[key]


@dataclass(frozen=True)
class Collection(Generic[R]):
    """From `generation` on, the pattern is `members`, whose generation 0 is its `origin`."""

    members: Sequence[Member[R]]
    origin: int
    generation: int

    @cached_property
    def directions(self) -> Cells:
        """Those in which gaps are looked for."""
        ends = [one.ending.directions for one in self.members if isinstance(one.ending, Growth)]
        return np.unique(np.concatenate([_COMPASS, *ends]), axis=0)

    def holds(self, run: Run) -> bool:
        now = self.generation - self.origin
        return (
            all(m.ending.generation <= now and m.run.rule == run.rule for m in self.members)
            and run.rule.is_in_step(self.origin, *(m.ending.generation for m in self.members))
            and all(member.ending.holds(member.run) for member in self.members)
            and all(
                ((gaps + parting.astype(object) * now > 0) & (parting >= 0)).any(axis=2).all()
                for _, _, gaps, parting in self.clearances()
            )
            and run.consists_of(self.generation, [m.run.cells(now) for m in self.members])
        )

    def clearances(self) -> Iterator[tuple[int, int, Exact, Exact]]:
        """For each two members, any two of their hulls and each direction: how much more than NEAR
        they are apart at the members' generation 0, and how fast that grows, in some unit."""
        both = np.concatenate([self.directions, -self.directions])
        ahead, behind = slice(len(self.directions)), slice(len(self.directions), None)
        margins = NEAR * np.abs(self.directions).sum(axis=1).astype(object)
        for (a, one), (b, other) in combinations(enumerate(m.hulls(both) for m in self.members), 2):
            self.members[a].run.meter.charge(one.reach.size * len(other.reach) // 4)
            own, others = -one.reach[:, ahead] - margins * one.time, -other.reach[:, behind]
            gaps = _sums(own * other.time, others * one.time)
            yield (
                a,
                b,
                gaps,
                _sums(-one.rate[:, ahead] * other.time, -other.rate[:, behind] * one.time),
            )


def _sums(a: Exact, b: Exact) -> Exact:
    """Of each row of one with each of the other; in 64 bits, which are far quicker, if they fit."""
    if max(np.abs(a).max(initial=0), np.abs(b).max(initial=0)) < FOR_EVER:
        a, b = a.astype(np.int64), b.astype(np.int64)
    return np.asarray(a[:, None] + b[None])


def _boxes(ending: Parts, directions: Cells) -> Hulls:
    whole, along = ending.constellation, directions.T.astype(object)
    times = whole.velocities[:, TIME:].astype(object)
    time = lcm(*times.ravel())
    reach = furthest(whole.lows, whole.highs, along)
    rate = whole.velocities[:, :TIME] @ along * (time // times)
    return Hulls(reach * time - rate * ending.generation, rate, time)


def _in_place(ending: Recurrence, run: Run, directions: Cells) -> Hulls:
    """A hull for each square of its envelope, so that it may lie around other members."""
    cells = run.cells(ending.generation)
    used = run.envelope(cells, ending.period)
    squares, places = np.unique(used // _SQUARE, axis=0, return_inverse=True)
    reach = np.full((len(squares), len(directions)), -FOR_EVER)
    np.maximum.at(reach, places.ravel(), used @ directions.T)
    return Hulls(reach.astype(object), np.zeros(reach.shape, object), 1)


def _within_reach(ending: Recurrence, run: Run, directions: Cells) -> Hulls:
    cells, along = run.cells(ending.generation), directions.T.astype(object)
    reach = furthest(cells.min(axis=0), cells.max(axis=0), along)
    reach += ending.period * np.abs(along).sum(axis=0)
    return Hulls(reach[None], np.zeros((1, len(directions)), object), 1)


def _measured(ending: Recurrence | Growth, run: Run, stretches: int, directions: Cells) -> Hulls:
    period, steps = ending.period, 1
    if isinstance(ending, Growth):
        steps = max(shift.periods for shift in ending.shifts)
        velocities = [to_cells(family.velocities) for family in ending.families]
        tips = [
            to_cells(np.concatenate([*f.tips(), *f.after(steps).tips()])) for f in ending.families
        ]
        zones = [(cells.min(axis=0) - period, cells.max(axis=0) + period) for cells in tips]
    else:
        velocities, zones = [np.array([(ending.dx, ending.dy)])], [tuple(EVERYWHERE)]
    rate = np.array([(shifts @ directions.T).max(axis=0) for shifts in velocities], object)
    reaches: list[list[Exact]] = [[] for _ in zones]
    beats = {
        steps * period // run.rule.background_period * n // stretches for n in range(stretches + 1)
    }
    times = {ending.generation + run.rule.background_period * count for count in beats}
    for start, stop in pairwise(sorted(times)):
        used = run.envelope(run.cells(start), stop - start)
        covered = np.minimum(rate * start, rate * (stop - 1))
        for number, zone in enumerate(zones):
            run.meter.charge(len(used) * (1 + len(directions) // 8) // CELLS_SCANNED)
            if len(cells := inside(used, *zone)):
                reach = np.array([(cells @ along).max() for along in directions]).astype(object)
                reaches[number].append(reach * period - covered[number])
    return Hulls(np.array([np.max(each, axis=0) for each in reaches]), rate, period)
