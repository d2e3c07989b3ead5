"""Turning a pattern's clusters into members that are proved one by one, and never meet.

The clusters that repeat on their own make one member together, as parts. Each of the others is a
member of its own. Clusters that turn out to meet are joined, and proved again as one.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import NamedTuple

import numpy as np

from lifecore.engines.work import Meter
from lifecore.errors import TooLargeError
from lifecore.fate.checking.ending import SingleEnding
from lifecore.fate.checking.hulls import Exact
from lifecore.fate.endings.collections.check import Clearance, Collection, Member
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.fate.searching.history import History
from lifecore.kernels.lists.geometry import components
from lifecore.objects.clusters import Clusters
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.shapes.cells import NEAR, Cells, in_order

_MOST_MEMBERS = 200  # each is compared with every other
_MOST_ROUNDS = 6  # of joining members that do not keep apart
_SLICES = 16  # a moving hull is too long by this part of its shift

_Pairs = list[tuple[int, int]]  # of clusters that must be in one member


class Collision(NamedTuple):
    """Two members that never part, and the hull of the second that stays too near the first."""

    first: int
    second: int
    hull: int


class Collector:
    """Makes collections. It remembers the members that it has proved, since they come up again."""

    def __init__(self, history: History, prove: Callable[[History], SingleEnding]) -> None:
        self._history = history
        self._prove = prove
        self._members: dict[bytes, Member] = {}  # by their cells

    def collect(self, clusters: Clusters, origin: int) -> Collection | None:
        """Returns a witness made from the clusters of generation `origin`, if one is found."""
        with suppress(TooLargeError):
            return self._collect(clusters, origin)
        return None

    def _collect(self, clusters: Clusters, origin: int) -> Collection | None:
        orbits = [clusters.orbit(cluster) for cluster in range(len(clusters))]
        joined: _Pairs = []
        for _ in range(_MOST_ROUNDS):
            grouping = _Grouping(clusters, orbits, joined)
            meeting = grouping.parts_that_meet(self._history.meter)
            if meeting:
                joined += meeting
                continue
            if not grouping.is_worth_proving():
                return None
            collection, collisions = parted(self._members_of(grouping), origin)
            if collisions:
                joined += map(grouping.clusters_in, collisions)
                continue
            # If a survey can find all its parts, it should, since more can be said of those.
            if all(_is_parts(member, clusters.span) for member in collection.members):
                return None
            return collection
        return None

    def _members_of(self, grouping: "_Grouping") -> list[Member]:
        members = [self._member(grouping, cluster) for cluster in grouping.firsts]
        if grouping.alone:
            parts = grouping.parts
            members.append(Member(Parts(parts, 0), self._history.branch(parts.draw(0))))
        return members

    def _member(self, grouping: "_Grouping", cluster: int) -> Member:
        cells = grouping.cells_with(cluster)
        key = in_order(cells).tobytes()
        if key not in self._members:
            history = self._history.branch(cells)
            motion = grouping.motion_of(cluster)
            ending = Recurrence(0, *motion) if motion else self._prove(history)
            self._members[key] = Member(ending, history, _SLICES)
        return self._members[key]


class _Grouping:
    """Clusters in groups, each of which is to be a member.

    The clusters that repeat and are `alone` in their groups make the `parts`, which are the last
    member. Each other group is known by its first cluster, and those are the `firsts`.
    """

    def __init__(self, clusters: Clusters, orbits: list[Orbit | None], joined: _Pairs) -> None:
        self._clusters = clusters
        self._groups = components(len(clusters), np.array(joined, np.int64).reshape(-1, 2))
        self._sizes = np.bincount(self._groups)
        self._groups_of_cells = self._groups[clusters.labels]
        lone = {n: orbit for n, orbit in enumerate(orbits) if orbit and self._is_alone(n)}
        self.alone = list(lone)
        self.parts = Constellation(list(lone.values()), clusters.corners[self.alone])
        _, firsts = np.unique(self._groups, return_index=True)
        self.firsts: list[int] = np.setdiff1d(firsts, self.alone).tolist()

    def _is_alone(self, cluster: int) -> bool:
        return bool(self._sizes[self._groups[cluster]] == 1)

    def is_worth_proving(self) -> bool:
        return len(self._sizes) > 1 and 0 < len(self.firsts) <= _MOST_MEMBERS

    def parts_that_meet(self, meter: Meter) -> _Pairs:
        meetings = self.parts.meetings(NEAR, meter)
        return [(self.alone[a], self.alone[b]) for _, last, a, b in meetings if last >= 0]

    def clusters_in(self, collision: Collision) -> tuple[int, int]:
        """Returns a cluster from each side of a collision. The parts have a hull for each."""
        if collision.second == len(self.firsts):
            return self.firsts[collision.first], self.alone[collision.hull]
        return self.firsts[collision.first], self.firsts[collision.second]

    def cells_with(self, cluster: int) -> Cells:
        """Returns the cells of a cluster's whole group."""
        return np.asarray(self._clusters.cells[self._groups_of_cells == self._groups[cluster]])

    def motion_of(self, cluster: int) -> tuple[int, int, int] | None:
        """Returns the period and shift of a cluster's group, if the survey has found those."""
        return self._clusters.unlisted.get(cluster) if self._is_alone(cluster) else None


def parted(members: list[Member], origin: int) -> tuple[Collection, list[Collision]]:
    """Returns the collection from when its members have parted, and those that never do."""
    collection = Collection(members, origin, 0)
    wait = max(member.ending.generation for member in members)
    # Parts that pass each other are probably one machine, which sends a ship to and fro.
    too_late = wait + 1 if all(map(_is_parts, members)) else inf
    collisions = []
    for clearance in collection.clearances():
        waits = _waits(clearance)
        for hull in np.flatnonzero((waits >= too_late).any(axis=0)).tolist():
            collisions.append(Collision(clearance.first, clearance.second, hull))
        wait = max(wait, int(waits[waits < too_late].max(initial=0)))
    return replace(collection, generation=origin + wait), collisions


def _is_parts(member: Member, longest_period: float = inf) -> bool:
    if not isinstance(member.ending, Parts):
        return False
    return all(orbit.period <= longest_period for orbit in member.ending.constellation.copies)


def _waits(clearance: Clearance) -> Exact:
    """Returns for each two hulls the generation from which they are apart for ever."""
    gaps, parting = clearance.gaps, clearance.parting
    waits = np.where(parting > 0, -gaps // np.maximum(parting, 1) + 1, inf)
    waits[(parting == 0) & (gaps > 0)] = 0
    return np.asarray(waits.min(axis=2))
