"""Guessing a pattern's parts, by a survey in which every cluster repeats."""

from collections.abc import Iterator

from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.searching.candidates import Candidate, NotYet
from lifecore.fate.searching.constellations import constellation
from lifecore.fate.searching.deciders import Decider, Guesses
from lifecore.kernels.grids.population_law import next_span
from lifecore.kernels.grids.tiles import PASS
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.objects.clusters import Clusters
from lifecore.shapes.cells import NEAR

_SHARE_FOR_A_LAW = 4  # laws are many, so each gets this part of the span that a survey could have


class PartsDecider(Decider):
    suits_a_member = True

    def is_worth_trying(self, candidate: Candidate) -> bool:
        is_watched = candidate.period > 0 or candidate.asks_for_a_survey
        return is_watched and not (candidate.degree or candidate.is_repeat)

    def guesses(self, candidate: Candidate) -> Guesses:
        generation = candidate.generation
        surveys = self.subject.surveys.of(generation)
        if candidate.period:
            surveys = self._surveys_for_a_law(candidate)
        for clusters in surveys:
            whole = constellation(self.history, clusters)
            if whole is None:
                continue
            meetings = whole.meetings(NEAR, self.history.meter)
            ahead = [max(first, 0) for first, last, _, _ in meetings if 0 <= last < FOR_EVER]
            yield NotYet(generation + min(ahead)) if ahead else Parts(whole, generation)

    def _surveys_for_a_law(self, candidate: Candidate) -> Iterator[Clusters]:
        """Yields surveys over the candidate's period, and over multiples that it may hide."""
        span = next_span(candidate.period, 0)
        while span:
            affordable = self.subject.surveys.affordable_span(candidate.generation)
            if span <= max(affordable // _SHARE_FOR_A_LAW, PASS):
                yield self.history.clusters(self.history.cells(candidate.generation), span)
            span = next_span(candidate.period, span)


DECIDER = PartsDecider
