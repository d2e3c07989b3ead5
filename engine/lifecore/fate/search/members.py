"""Cutting a pattern into members that can be proved one by one."""

from collections.abc import Callable
from math import inf

import numpy as np

from lifecore.cells import Cells, in_order
from lifecore.engines.work import OutOfWorkError
from lifecore.errors import TooLargeError
from lifecore.fate.history import History
from lifecore.fate.proofs.collection import Collection, Member
from lifecore.fate.proofs.growth import Exact, Growth
from lifecore.fate.proofs.parts import Parts
from lifecore.fate.proofs.recurrence import Recurrence
from lifecore.kernels.geometry import components
from lifecore.objects.clusters import NEAR, Clusters
from lifecore.objects.constellation import Constellation

Prove = Callable[[History], Parts | Recurrence | Growth]

_COMPASS = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])
_MOST_MEMBERS = 200  # each is compared with every other
_MOST_MERGERS = 6  # rounds of joining members that do not keep apart, and proving those again
_ALLOWANCES = 2  # for all the members together
_STRETCHES = 16  # a moving hull is too long by this part of its shift


class Collector:
    """Remembers the members that it has proved, which a later cut will probably meet again."""

    def __init__(self, history: History, prove: Prove, ceiling: float) -> None:
        self._history, self._prove, self._ceiling = history, prove, ceiling
        self._allowance = self._limit = 0.0
        self._members: dict[bytes, Member] = {}

    def collect(self, clusters: Clusters, origin: int, allowance: float) -> Collection | None:
        """From the clusters of generation `origin`. Each member may take `allowance`."""
        meter = self._history.meter
        self._limit = min(meter.spent + _ALLOWANCES * allowance, self._ceiling)
        self._allowance = allowance
        try:
            with meter.within(min(meter.spent + allowance, self._limit)):
                return self._collect(clusters, origin)
        except (OutOfWorkError, TooLargeError):  # which have harmed only the members' histories
            return None

    def _collect(self, clusters: Clusters, origin: int) -> Collection | None:
        orbits = [clusters.orbit(cluster) for cluster in range(len(clusters))]
        pairs: list[tuple[int, int]] = []
        for _ in range(_MOST_MERGERS):
            groups = components(len(clusters), np.array(pairs, np.int64).reshape(-1, 2))
            sizes = np.bincount(groups)
            alone = [n for n, orbit in enumerate(orbits) if orbit and sizes[groups[n]] == 1]
            whole = Constellation(
                [orbit for n in alone if (orbit := orbits[n])], clusters.corners[alone]
            )
            meetings = whole.meetings(NEAR, self._history.meter)
            if more := [(alone[a], alone[b]) for _, last, a, b in meetings if last >= 0]:
                pairs += more
                continue
            firsts = np.setdiff1d(np.unique(groups, return_index=True)[1], alone).tolist()
            if len(sizes) < 2 or not 0 < len(firsts) <= _MOST_MEMBERS:
                return None
            of_cells = groups[clusters.labels]
            members = [
                self._member(
                    clusters.cells[of_cells == groups[n]],
                    clusters.unlisted.get(n) if sizes[groups[n]] == 1 else None,
                )
                for n in firsts
            ]
            if all(isinstance(member.ending, Parts) for member in members):
                return None  # the whole is parts too, and more can be said of those
            # Each member's hulls belong to its first cluster, but each of the parts is a cluster.
            if alone:
                members.append(Member(Parts(whole, 0), self._history.branch(whole.draw(0))))
            ends = [m.ending.directions for m in members if isinstance(m.ending, Growth)]
            directions = np.unique(np.concatenate([_COMPASS, *ends]), axis=0)
            wait = max(member.ending.generation for member in members)
            for a, b, gaps, parting in Collection(members, origin, 0, directions).clearances():
                waits = _waits(gaps, parting)
                stuck = np.flatnonzero((waits == inf).any(axis=0)).tolist()
                more += [(firsts[a], alone[n] if b == len(firsts) else firsts[b]) for n in stuck]
                wait = max(wait, waits.max(initial=0))
            if not more:
                return Collection(members, origin, origin + wait, directions)
            pairs += more
        return None

    def _member(self, cells: Cells, motion: tuple[int, int, int] | None) -> Member:
        key = in_order(cells).tobytes()
        if key not in self._members:
            history = self._history.branch(cells)
            ending = Recurrence(0, *motion) if motion else self._prove(history)
            history.meter.budget = min(history.meter.spent + self._allowance, self._limit)
            self._members[key] = Member(ending, history, _STRETCHES)
        return self._members[key]


def _waits(gaps: Exact, parting: Exact) -> Exact:
    """For each two hulls, the generation from which they are apart for ever."""
    waits = np.where(parting > 0, -gaps // np.maximum(parting, 1) + 1, inf)
    waits[(parting == 0) & (gaps > 0)] = 0
    return np.asarray(waits.min(axis=2))
