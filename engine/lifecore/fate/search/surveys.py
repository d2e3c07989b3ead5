"""Witnesses that come from cutting a generation into clusters: parts and collections."""

from collections import Counter
from collections.abc import Callable, Generator, Iterator
from itertools import cycle

import numpy as np

from lifecore.cells import NEAR
from lifecore.engines.work import OutOfWorkError
from lifecore.fate.history import History
from lifecore.fate.search.constellations import constellation, regrouped
from lifecore.fate.search.escapes import machine_and_ships
from lifecore.fate.search.gaps import pieces_apart
from lifecore.fate.search.members import Collector
from lifecore.fate.search.watching import Candidate, NotYet, Watch, spans_for
from lifecore.fate.verify.collection import Collection
from lifecore.fate.verify.endings import Ending
from lifecore.fate.verify.parts import Parts
from lifecore.kernels.grids.tiles import PASS
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.objects.clusters import Clusters
from lifecore.objects.constellation import Constellation

# Cell-generations that a survey may cover: at the least, and for each unit of work so far.
_FREE_SURVEY, _SURVEY_PER_WORK = 1_600_000, 4
_OVERHEAD_CELLS = 20  # what a generation costs a survey when it is empty
_SHORT_SURVEY = 128  # generations; in longer ones, fast ships cover the ground of slow ones
_LONG_SURVEY = 1024
# Whether a growing pattern is cut late, and its span. A long one joins streams that only cross.
_CUTS = [(is_late, span) for is_late in (False, True) for span in (_SHORT_SURVEY, _LONG_SURVEY)]
_VARIED = 12  # periods among the clusters, which mark a stamp collection; half as many suggest one
_SURE_PERIODS = 3  # for which a law has held
_LAST_CUT = 3 / 4  # of the budget; a later one of what grows would leave none for watching
_NARROWEST_GAP = 8  # cells
_RESTS = 8, 4, 0.5  # between surveys of what grows, what is level, and a stamp collection


class Surveys:
    """`allow` raises the budget, so that about that much more work may be done."""

    def __init__(
        self,
        history: History,
        watch: Watch,
        collector: Collector | None,
        allow: Callable[[float], None],
    ) -> None:
        self._history, self._watch, self._collector, self._allow = history, watch, collector, allow
        self._cuts, self._is_envelopes_turn, self._in_vain = cycle(_CUTS), True, 0
        self._apart: dict[int, Clusters | None] = {}  # by the generation that was cut
        self._machines: set[tuple[int, bool]] = set()  # the periods tried, and whether sure
        self._has_tried_long = False
        self.is_varied = False  # whether the last survey found a stamp collection

    def within_a_period(self, candidate: Candidate) -> Iterator[Parts | NotYet]:
        history, generation = self._history, candidate.generation
        for span in spans_for(candidate.period):
            if span <= max(self._affordable_span(generation) // _SURVEY_PER_WORK, PASS):
                clusters = history.clusters(history.cells(generation), span)
                yield from self._parts(constellation(history, clusters), generation)

    def of_a_machine(self, candidate: Candidate, period: int) -> Iterator[Ending[History] | NotYet]:
        """Perhaps it is a large one, which something has escaped from."""
        is_sure = candidate.generation - candidate.mismatch >= _SURE_PERIODS * candidate.period
        if candidate.period > _SHORT_SURVEY and (period, is_sure) not in self._machines:
            self._machines.add((period, is_sure))
            for whole in (candidate.period, 2 * candidate.period) if self._collector else ():
                first = candidate.generation - candidate.period
                if found := machine_and_ships(self._history, first, whole):
                    self._allow(self._history.meter.spent)
                    yield found
            if candidate.period > _LONG_SURVEY:
                # Where little happens, long laws are easily false, and their surveys are dear.
                if self._has_tried_long or not is_sure:
                    return
                self._has_tried_long = True
            yield from self._of_level(candidate.generation, candidate.period)

    def _affordable_span(self, generation: int) -> int:
        """0 if the cells cannot be listed."""
        population = self._history.population(generation)
        allowed = _SURVEY_PER_WORK * max(self._history.meter.spent, _FREE_SURVEY)
        return allowed // (population + _OVERHEAD_CELLS) * (population <= self._history.most_cells)

    def _parts(self, whole: Constellation | None, generation: int) -> Iterator[Parts | NotYet]:
        if whole:
            meetings = whole.meetings(NEAR, self._history.meter)
            if ahead := [max(first, 0) for first, last, _, _ in meetings if 0 <= last < FOR_EVER]:
                yield NotYet(generation + min(ahead))
            yield Parts(whole, generation)

    def without_a_law(self, candidate: Candidate, start: int) -> Iterator[Ending[History] | NotYet]:
        """Parts, or else members. Those of a growing pattern are easiest to tell apart at the
        start, and have finished colliding at the end, so those are tried in turn."""
        generation, self._watch.survey_rest = candidate.generation, _RESTS[0]
        if candidate.degree and self._history.meter.spent > _LAST_CUT * self._history.meter.budget:
            return
        origin = 0 if candidate.degree else generation
        if (pieces := self._pieces(origin)) is not None:
            yield from self._collection(pieces, origin, (1 + candidate.degree) * self._allowance())
            self._is_envelopes_turn = not self._is_envelopes_turn
            if not self._is_envelopes_turn:
                return
        if not candidate.degree:
            span = min(self._affordable_span(generation), generation // 2)
            if span > 4 * _SHORT_SURVEY:
                yield from self._at_a_glance(generation)
            if span >= _SHORT_SURVEY // 2:
                yield from self._of_level(generation, span)
            return
        is_late, longest = next(self._cuts)
        generation = generation if is_late else start
        span = min(self._affordable_span(generation) // 4, longest)
        if span >= _SHORT_SURVEY and self._collector:
            yield from self._of_growing(generation, span)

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
        return max(spent / 2 - self._in_vain * (not self.is_varied), spent / 8)

    def _clusters(self, generation: int, span: int) -> tuple[Clusters | None, float]:
        """None if they take too long, since what ships cover is hard to foresee. Also the work
        that each member may take."""
        history, meter = self._history, self._history.meter
        cells, allowance = history.cells(generation), self._allowance()
        try:
            with meter.within(min(meter.budget, meter.spent + max(allowance, _FREE_SURVEY))):
                return history.clusters(cells, span), allowance
        except OutOfWorkError:
            return None, allowance

    def _of_growing(self, generation: int, span: int) -> Iterator[Collection[History]]:
        clusters, allowance = self._clusters(generation, span)
        if clusters is not None:
            yield from self._collection(clusters, generation, allowance / 2)

    def _at_a_glance(self, generation: int) -> Iterator[Ending[History] | NotYet]:
        """A longer survey follows, so members are sought only among parts that meet."""
        clusters, allowance = self._clusters(generation, _SHORT_SURVEY)
        if clusters is not None and (yield from self._parts_or_meeting(clusters, generation)):
            for found in self._collection(clusters, generation, allowance):
                yield found
                yield from self._of_level(generation, 2 * _SHORT_SURVEY, tries=1)

    def _of_level(
        self, generation: int, span: int, tries: int = 2
    ) -> Iterator[Ending[History] | NotYet]:
        clusters, allowance = self._clusters(generation, span)
        if clusters is None:
            return
        meeting = yield from self._parts_or_meeting(clusters, generation)
        for found in self._collection(clusters, generation, allowance):
            yield found
            if tries > 1:  # a member has lost a piece that it touches only seldom
                yield from self._of_level(generation, 2 * span, tries - 1)
        if meeting:
            yield meeting

    def _parts_or_meeting(
        self, clusters: Clusters, generation: int
    ) -> Generator[Parts, None, NotYet | None]:
        """Returns the next meeting, which may be one of many between members."""
        meeting = None
        for witness in self._parts(regrouped(self._history, clusters), generation):
            if isinstance(witness, NotYet):
                meeting = witness
                break
            yield witness
        self.is_varied = (periods := _variety(clusters)) >= _VARIED
        self._watch.survey_rest = _RESTS[1 + (2 * periods >= _VARIED)]
        return meeting

    def _collection(
        self, clusters: Clusters, generation: int, allowance: float
    ) -> Iterator[Collection[History]]:
        meter, spent = self._history.meter, self._history.meter.spent
        if self._collector and (found := self._collector.collect(clusters, generation, allowance)):
            self._allow(meter.spent)
            yield found
        self._in_vain += meter.spent - spent


def _variety(clusters: Clusters) -> int:
    """The number of periods over 1. It is 0 for a machine, which mostly does not repeat alone."""
    cells: Counter[int] = Counter()
    for cluster, size in enumerate(np.bincount(clusters.labels).tolist()):
        cells[orbit.period if (orbit := clusters.orbit(cluster)) else 0] += size
    unknown, _ = cells.pop(0, 0), cells.pop(1, 0)
    return len(cells) * (cells.total() > unknown)
