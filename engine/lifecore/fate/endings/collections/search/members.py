"""Cutting a pattern into members that can be proved one by one."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

import numpy as np

from lifecore.engines.work import Meter, OutOfWorkError
from lifecore.errors import TooLargeError
from lifecore.fate.endings.collections.check import Collection, Member
from lifecore.fate.endings.growth.check import Exact, Growth
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.fate.searching.history import History
from lifecore.fate.searching.schedule import Schedule
from lifecore.kernels.lists.geometry import components
from lifecore.objects.clusters import Clusters
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.shapes.cells import NEAR, Cells, in_order

Prove = Callable[[History], Parts | Recurrence | Growth]

_Pairs = list[tuple[int, int]]

_MOST_MEMBERS = 200  # each is compared with every other
_MOST_MERGERS = 6  # rounds of joining members that do not keep apart, and proving those again
_ALLOWANCES = 2  # for all the members together
_STRETCHES = 16  # a moving hull is too long by this part of its shift


class Collector:
    """Remembers the members that it has proved, which a later cut will probably meet again."""

    def __init__(self, history: History, prove: Prove, schedule: Schedule) -> None:
        self._history, self._prove, self._schedule = history, prove, schedule
        self._allowance = self._limit = 0.0
        self._members: dict[bytes, Member[History]] = {}

    @property
    def has_proved_any(self) -> bool:
        return bool(self._members)

    def collect(
        self, clusters: Clusters, origin: int, allowance: float
    ) -> Collection[History] | None:
        """From the clusters of generation `origin`. Each member may take `allowance`."""
        schedule = self._schedule
        self._limit = min(schedule.spent + _ALLOWANCES * allowance, schedule.budgets.ceiling)
        self._allowance = allowance
        try:
            with schedule.within(self._share()):
                return self._collect(clusters, origin)
        except (OutOfWorkError, TooLargeError):
            return None

    def _share(self) -> float:
        """The work for the next member."""
        return min(self._allowance, self._limit - self._schedule.spent)

    def _collect(self, clusters: Clusters, origin: int) -> Collection[History] | None:
        """Join the clusters that do not keep apart, and try again."""
        orbits = [clusters.orbit(cluster) for cluster in range(len(clusters))]
        pairs: _Pairs = []
        for _ in range(_MOST_MERGERS):
            cut = _Cut(clusters, orbits, pairs)
            if not (more := cut.parts_that_meet(self._history.meter)):
                if not cut.is_worth_proving():
                    return None
                collection, stuck = parted(self._members_of(cut), origin)
                if not (more := [cut.clusters_of(*pair) for pair in stuck]):
                    # If a survey can find them all, it should: more can be said of parts.
                    is_plain = all(_are_parts(one, clusters.span) for one in collection.members)
                    return None if is_plain else collection
            pairs += more
        return None

    def _members_of(self, cut: "_Cut") -> list[Member[History]]:
        members = [self._member(*cut.group_of(first)) for first in cut.firsts]
        if cut.alone:
            members.append(Member(Parts(cut.parts, 0), self._history.branch(cut.parts.draw(0))))
        return members

    def _member(self, cells: Cells, motion: tuple[int, int, int] | None) -> Member[History]:
        key = in_order(cells).tobytes()
        if key not in self._members:
            history = self._history.branch(cells)
            ending = Recurrence(0, *motion) if motion else self._prove(history)
            self._schedule.grant(self._share())
            self._members[key] = Member(ending, history, _STRETCHES)
        return self._members[key]


class _Cut:
    """Clusters in groups. Those that recur and are `alone` make the `parts`, and each other group
    is known by one of its `firsts`."""

    def __init__(self, clusters: Clusters, orbits: list[Orbit | None], pairs: _Pairs) -> None:
        self._clusters = clusters
        self._groups = groups = components(len(clusters), np.array(pairs, np.int64).reshape(-1, 2))
        self._sizes, self._of_cells = np.bincount(groups), groups[clusters.labels]
        lone = {n: orbit for n, orbit in enumerate(orbits) if orbit and self._sizes[groups[n]] == 1}
        self.alone = list(lone)
        self.parts = Constellation(list(lone.values()), clusters.corners[self.alone])
        self.firsts = np.setdiff1d(np.unique(groups, return_index=True)[1], self.alone).tolist()

    def parts_that_meet(self, meter: Meter) -> _Pairs:
        meetings = self.parts.meetings(NEAR, meter)
        return [(self.alone[a], self.alone[b]) for _, last, a, b in meetings if last >= 0]

    def clusters_of(self, a: int, b: int, hull: int) -> tuple[int, int]:
        """A member's hulls belong to its first cluster, but each of the parts is a cluster."""
        return self.firsts[a], self.alone[hull] if b == len(self.firsts) else self.firsts[b]

    def is_worth_proving(self) -> bool:
        return len(self._sizes) > 1 and 0 < len(self.firsts) <= _MOST_MEMBERS

    def group_of(self, cluster: int) -> tuple[Cells, tuple[int, int, int] | None]:
        """Its cells, and its period and shift if those are known."""
        group = self._groups[cluster]
        motion = self._clusters.unlisted.get(cluster) if self._sizes[group] == 1 else None
        return self._clusters.cells[self._of_cells == group], motion


def parted(
    members: list[Member[History]], origin: int
) -> tuple[Collection[History], list[tuple[int, int, int]]]:
    """The collection from when its members have parted. Also those that never do, as two members
    and a hull of the second."""
    collection = Collection(members, origin, 0)
    wait, stuck = max(member.ending.generation for member in members), []
    # Parts that pass each other are probably one machine, which sends a ship to and fro.
    too_late = wait + 1 if all(map(_are_parts, members)) else inf
    for a, b, gaps, parting in collection.clearances():
        waits = _waits(gaps, parting)
        stuck += [(a, b, hull) for hull in np.flatnonzero((waits >= too_late).any(axis=0)).tolist()]
        wait = max(wait, int(waits[waits < too_late].max(initial=0)))
    return replace(collection, generation=origin + wait), stuck


def _are_parts(member: Member[History], longest_period: float = inf) -> bool:
    return isinstance(parts := member.ending, Parts) and all(
        orbit.period <= longest_period for orbit in parts.constellation.copies
    )


def _waits(gaps: Exact, parting: Exact) -> Exact:
    """For each two hulls, the generation from which they are apart for ever."""
    waits = np.where(parting > 0, -gaps // np.maximum(parting, 1) + 1, inf)
    waits[(parting == 0) & (gaps > 0)] = 0
    return np.asarray(waits.min(axis=2))
