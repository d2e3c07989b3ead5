"""The deciders that cut a generation into clusters, to find parts or members."""

from collections import Counter
from collections.abc import Generator, Iterator

import numpy as np

from lifecore.engines.work import OutOfWorkError
from lifecore.fate.checking.endings import Ending
from lifecore.fate.endings.collections.check import Collection
from lifecore.fate.endings.collections.search.gaps import pieces_apart
from lifecore.fate.endings.collections.search.members import Collector
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.searching.candidates import Candidate, NotYet
from lifecore.fate.searching.constellations import constellation
from lifecore.fate.searching.history import History
from lifecore.fate.searching.schedule import Schedule
from lifecore.kernels.grids.population_law import next_span
from lifecore.kernels.grids.tiles import PASS
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.objects.clusters import Clusters
from lifecore.objects.constellation import Constellation
from lifecore.shapes.cells import NEAR

# Cell-generations that a survey may cover: at the least, and for each unit of work so far.
_FREE_SURVEY, _SURVEY_PER_WORK = 1_600_000, 4
_OVERHEAD_CELLS = 20  # what a generation costs a survey when it is empty
_SHORT_SURVEY = 128  # generations; in longer ones, fast ships cover the ground of slow ones
_LONG_SURVEY = 1024
_NARROWEST_GAP = 8  # cells


class Surveys:
    def __init__(self, history: History, collector: Collector | None, schedule: Schedule) -> None:
        self._history, self._collector, self._schedule = history, collector, schedule
        self._is_envelopes_turn, self._in_vain = True, 0
        self._apart: dict[int, Clusters | None] = {}  # by the generation that was cut

    def within_a_period(self, candidate: Candidate) -> Iterator[Parts | NotYet]:
        if candidate.degree or not candidate.period or candidate.is_repeat:
            return
        history, generation = self._history, candidate.generation
        span = 0
        while span := next_span(candidate.period, span):
            if span <= max(self._affordable_span(generation) // _SURVEY_PER_WORK, PASS):
                clusters = history.clusters(history.cells(generation), span)
                yield from self._parts(constellation(history, clusters), generation)

    def _affordable_span(self, generation: int) -> int:
        """0 if the cells cannot be listed."""
        population = self._history.population(generation)
        allowed = _SURVEY_PER_WORK * max(self._history.meter.spent, _FREE_SURVEY)
        if population > self._history.most_cells:
            return 0
        return allowed // (population + _OVERHEAD_CELLS)

    def _parts(self, whole: Constellation | None, generation: int) -> Iterator[Parts | NotYet]:
        if whole:
            meetings = whole.meetings(NEAR, self._history.meter)
            if ahead := [max(first, 0) for first, last, _, _ in meetings if 0 <= last < FOR_EVER]:
                yield NotYet(generation + min(ahead))
            yield Parts(whole, generation)

    def without_a_law(self, candidate: Candidate) -> Iterator[Ending[History] | NotYet]:
        """Parts, or else members. Those of a growing pattern are told apart at the start."""
        if candidate.period:
            return
        self._schedule.note_a_survey()
        generation = candidate.generation
        origin = 0 if candidate.degree else generation
        if (pieces := self._pieces(origin)) is not None:
            allowance = self._allowance() * (2 if candidate.degree else 1)
            yield from self._collection(pieces, origin, allowance)
            self._is_envelopes_turn = not self._is_envelopes_turn
            if not self._is_envelopes_turn:
                return
        if candidate.degree:
            return
        span = min(self._affordable_span(generation), generation // 2)
        if span > 4 * _SHORT_SURVEY:
            yield from self._at_a_glance(generation)
        if span >= _SHORT_SURVEY // 2:
            yield from self._of_level(generation, span)

    def _pieces(self, generation: int) -> Clusters | None:
        """Those that were drawn apart, at generation 0; or later, those that have flown apart."""
        history = self._history
        if not self._collector or self._affordable_span(generation) < _LONG_SURVEY:
            return None
        if generation not in self._apart:
            gap = 2 * int(np.ptp(history.cells(0), axis=0).max()) if generation else _NARROWEST_GAP
            self._apart[generation] = pieces_apart(history, generation, gap)
        return self._apart[generation]

    def _allowance(self) -> float:
        """The work that each member may take. It shrinks when members have taken much in vain."""
        spent = self._history.meter.spent
        return spent / 2 if self._schedule.is_varied else max(spent / 2 - self._in_vain, spent / 8)

    def _clusters(self, generation: int, span: int) -> tuple[Clusters | None, float]:
        """None if they take too long, since what ships cover is hard to foresee. Also the work
        that each member may take."""
        history, schedule = self._history, self._schedule
        cells, allowance = history.cells(generation), self._allowance()
        try:
            with schedule.within(min(schedule.left, max(allowance, _FREE_SURVEY))):
                return history.clusters(cells, span), allowance
        except OutOfWorkError:
            return None, allowance

    def _at_a_glance(self, generation: int) -> Iterator[Ending[History] | NotYet]:
        """A longer survey follows, so members are sought only among parts that meet."""
        clusters, allowance = self._clusters(generation, _SHORT_SURVEY)
        if clusters is not None and (yield from self._parts_or_meeting(clusters, generation)):
            yield from self._collection(clusters, generation, allowance)

    def _of_level(self, generation: int, span: int) -> Iterator[Ending[History] | NotYet]:
        clusters, allowance = self._clusters(generation, span)
        if clusters is not None:
            meeting = yield from self._parts_or_meeting(clusters, generation)
            yield from self._collection(clusters, generation, allowance)
            if meeting:
                yield meeting

    def _parts_or_meeting(
        self, clusters: Clusters, generation: int
    ) -> Generator[Parts, None, NotYet | None]:
        """Returns the next meeting, which may be one of many between members."""
        meeting = None
        for witness in self._parts(constellation(self._history, clusters), generation):
            if isinstance(witness, NotYet):
                meeting = witness
                break
            yield witness
        self._schedule.note_a_survey(_variety(clusters))
        return meeting

    def _collection(
        self, clusters: Clusters, generation: int, allowance: float
    ) -> Iterator[Collection[History]]:
        meter, spent = self._history.meter, self._history.meter.spent
        if self._collector and (found := self._collector.collect(clusters, generation, allowance)):
            self._schedule.allow(meter.spent)
            yield found
        self._in_vain += meter.spent - spent


def _variety(clusters: Clusters) -> int:
    """The number of periods over 1. It is 0 for a machine, which mostly does not repeat alone."""
    cells: Counter[int] = Counter()
    for cluster, size in enumerate(np.bincount(clusters.labels).tolist()):
        cells[orbit.period if (orbit := clusters.orbit(cluster)) else 0] += size
    unknown, _ = cells.pop(0, 0), cells.pop(1, 0)
    return len(cells) if cells.total() > unknown else 0
