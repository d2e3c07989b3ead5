"""The check that a pattern is members that are each proved alone, and need no period in common.

Claim: if the pattern is its members at some generation, and from then on no two of them are ever
NEAR each other, it is those members for ever.

Each member lies in convex hulls whose sides move steadily, as `checking.hulls` explains. Two hulls
are apart for ever if there is a direction in which the gap between them is wide enough and does not
shrink.
"""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lifecore.fate.checking.checksums import Regular, is_members_by_checksum
from lifecore.fate.checking.draws import random_draws
from lifecore.fate.checking.ending import Columns, Ending, SingleEnding
from lifecore.fate.checking.growing import claims_of_growing
from lifecore.fate.checking.hulls import Exact, Hulls
from lifecore.fate.checking.periodic import (
    PeriodicEnding,
    Periodics,
    claims_of_periodic,
    velocities_of_all,
)
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.growth.check import Growth
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.shapes.cells import NEAR, Cells

_COMPASS = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])


@dataclass(frozen=True, eq=False)
class Member:
    """Some of a pattern's cells, with their own run and ending.

    `slices` says how closely its hulls are measured; see `SingleEnding.hulls`.
    """

    ending: SingleEnding
    run: Run
    slices: int = 1
    _hulls: dict[bytes, Hulls] = field(default_factory=dict)

    def hulls(self, directions: Cells) -> Hulls:
        key = directions.tobytes()
        if key not in self._hulls:
            self._hulls[key] = self.ending.hulls(self.run, directions, self.slices)
        return self._hulls[key]


class Clearance(NamedTuple):
    """How far apart two members are, for each hull of one, each of the other and each direction."""

    first: int  # the members' places in the collection
    second: int
    gaps: Exact  # how much more than NEAR, at the members' generation 0, in some unit
    parting: Exact  # by how much that grows in a generation

    def is_wide_from(self, generation: int) -> bool:
        """Tells whether every two hulls are apart, from that generation on, in some direction."""
        gaps = self.gaps + self.parting.astype(object) * generation
        return bool(((gaps > 0) & (self.parting >= 0)).any(axis=2).all())


@dataclass(frozen=True)
class Collection(Ending):
    """From `generation` on, the pattern is `members`, whose generation 0 is its `origin`."""

    members: Sequence[Member]
    origin: int
    generation: int

    def holds(self, run: Run) -> bool:
        members = self.members
        now = self.generation - self.origin
        return (
            all(one.ending.generation <= now and one.run.rule == run.rule for one in members)
            and run.rule.is_in_step(self.origin, *(one.ending.generation for one in members))
            and all(one.ending.holds(one.run) for one in members)
            and all(clearance.is_wide_from(now) for clearance in self.clearances())
            and run.consists_of(self.generation, [one.run.cells(now) for one in members])
        )

    def clearances(self) -> Iterator[Clearance]:
        """Yields the clearance between each two members."""
        directions = self._directions()
        ahead = slice(len(directions))
        behind = slice(len(directions), None)
        margins = NEAR * np.abs(directions).sum(axis=1).astype(object)
        hulls = [member.hulls(np.concatenate([directions, -directions])) for member in self.members]
        for (first, one), (second, other) in combinations(enumerate(hulls), 2):
            self.members[first].run.meter.charge(one.reach.size * len(other.reach) // 4)
            front = one.reach[:, ahead] + margins * one.time
            gaps = _sums(-front * other.time, -other.reach[:, behind] * one.time)
            parting = _sums(-one.rate[:, ahead] * other.time, -other.rate[:, behind] * one.time)
            yield Clearance(first, second, gaps, parting)

    def _directions(self) -> Cells:
        """Returns the directions in which gaps are looked for, with those across every stream."""
        of_streams = [ending.directions for ending, _ in self.growing]
        return np.unique(np.concatenate([_COMPASS, *of_streams]), axis=0)

    @property
    def growing(self) -> list[tuple[Growth, Run]]:
        """The ending and run of each member that grows."""
        return [(one.ending, one.run) for one in self.members if isinstance(one.ending, Growth)]

    @property
    def fastest_growing(self) -> list[tuple[Growth, Run]]:
        """The ending and run of each growing member of the highest degree."""
        degree = max((ending.degree for ending, _ in self.growing), default=0)
        return [(ending, run) for ending, run in self.growing if ending.degree == degree]

    @property
    def periodic(self) -> Periodics:
        """The ending and run of each member that does not grow."""
        members = self.members
        return [(one.ending, one.run) for one in members if isinstance(one.ending, PeriodicEnding)]

    def claims(self, run: Run, wanted: Set[str]) -> Columns:
        if self.growing:
            return claims_of_growing(self.fastest_growing, wanted)
        return claims_of_periodic(self.periodic, wanted)

    @property
    def keeps_together(self) -> bool:
        """This is true if the members all have one velocity, and so were always as far apart."""
        return not self.growing and len(velocities_of_all(self.periodic)) <= 1

    def holds_from(self, start: int, run: Run) -> bool:
        """Compares one generation if the members keep together, and otherwise all, by checksums."""
        if self.keeps_together:
            time = start - self.origin
            return run.consists_of(start, [one.cells_at(time, its) for one, its in self.periodic])
        regular = self.regular_runs
        draws = random_draws(run, regular, self.generation)
        return all(
            is_members_by_checksum(run, regular, draw, start, self.generation) for draw in draws
        )

    @cached_property
    def regular_runs(self) -> list[Regular]:
        """All the members, as runs whose checksums can be foretold."""
        return [
            regular
            for member in self.members
            for regular in member.ending.regular_runs(member.run, self.origin)
        ]


def _sums(one: Exact, other: Exact) -> Exact:
    """Returns the sum of each row of one array with each row of the other."""
    if max(np.abs(one).max(initial=0), np.abs(other).max(initial=0)) < FOR_EVER:
        one, other = one.astype(np.int64), other.astype(np.int64)  # which is far quicker
    return np.asarray(one[:, None] + other[None])
