"""Guessing a collection, for a pattern that shows no law as a whole.

The pattern is cut into clusters, at its wide `gaps` or by a survey. `members` then proves those one
by one, and joins any that do not keep apart.
"""

from collections.abc import Iterator

import numpy as np

from lifecore.fate.endings.collections.search.gaps import pieces_apart
from lifecore.fate.endings.collections.search.members import Collector
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.deciders import Decider, Guesses, Subject
from lifecore.objects.clusters import Clusters

_NARROWEST_GAP = 8  # cells
_SPAN_FOR_GAPS = 1024  # generations; cutting at gaps costs about as much as a survey so long


class CollectionDecider(Decider):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self._collector = Collector(subject.history, subject.prove_member)
        self._pieces: dict[int, Clusters | None] = {}  # by the generation that was cut
        self._is_turn_of_gaps = False

    def is_worth_trying(self, candidate: Candidate) -> bool:
        return candidate.asks_for_a_survey

    def guesses(self, candidate: Candidate) -> Guesses:
        # The members of a growing pattern are easiest to tell apart before they have grown.
        origin = 0 if candidate.degree else candidate.generation
        for clusters in self._cuts(origin):
            collection = self._collector.collect(clusters, origin)
            if collection:
                yield collection

    def _cuts(self, generation: int) -> Iterator[Clusters]:
        """Yields ways to cut up a generation.

        A member that cannot be proved uses up all of a survey's work. So once the pattern has run,
        its wide gaps are tried only every other time, and a short survey only if it found no
        cluster that would need a search.
        """
        self._is_turn_of_gaps = not self._is_turn_of_gaps
        if self._is_turn_of_gaps or generation == 0:
            pieces = self._pieces_at(generation)
            if pieces is not None:
                yield pieces
        surveys = self.subject.surveys
        for clusters in surveys.of(generation):
            if clusters.orbits() or (surveys.is_longest(clusters) and _mostly_repeat(clusters)):
                yield clusters

    def _pieces_at(self, generation: int) -> Clusters | None:
        """Returns a generation in pieces with wide gaps between them, or None.

        At generation 0 those are the gaps that its author left. Later, only a gap twice as wide as
        the first box counts, which takes something that has flown off.
        """
        if self.subject.surveys.affordable_span(generation) < _SPAN_FOR_GAPS:
            return None
        if generation not in self._pieces:
            gap = 2 * (self.history.first_side - 1) if generation else _NARROWEST_GAP
            self._pieces[generation] = pieces_apart(self.history, generation, gap)
        return self._pieces[generation]


def _mostly_repeat(clusters: Clusters) -> bool:
    """Tells whether more cells are in oscillators and ships than in clusters that did not repeat.

    That is so in a stamp collection. It is not so in one large machine, whose clusters need each
    other, and would each be run alone in vain.
    """
    repeating = unknown = 0
    for cluster, size in enumerate(np.bincount(clusters.labels).tolist()):
        orbit = clusters.orbit(cluster)
        if orbit is None:
            unknown += size
        elif orbit.period > 1:
            repeating += size
    return repeating > unknown


DECIDER = CollectionDecider
