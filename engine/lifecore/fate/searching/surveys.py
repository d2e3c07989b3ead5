"""Surveys: cutting one generation into clusters that keep apart for a span of generations.

A longer span shows longer periods, and costs more. So a survey may be only as long as the work so
far makes reasonable.
"""

from collections.abc import Iterator

from lifecore.fate.searching.history import History
from lifecore.objects.clusters import Clusters

_CELLS_PER_WORK = 4  # times generations, that a survey may cover for each unit of work so far
_LEAST_WORK = 1_600_000  # that counts as done
_OVERHEAD_CELLS = 20  # what a generation costs a survey when it is empty
_SHORT_SPAN = 128  # generations; in longer ones, fast ships cover the ground of slow ones


class Surveys:
    """Makes surveys for the deciders, and keeps those of the last generation for them to share."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._generation = -1
        self._made: list[Clusters] = []
        self._spans_left: list[int] = []

    def affordable_span(self, generation: int) -> int:
        """Returns the longest span for a survey of a generation, or 0 if it has too many cells."""
        population = self._history.population(generation)
        if population > self._history.most_cells:
            return 0
        work = max(self._history.meter.spent, _LEAST_WORK)
        return _CELLS_PER_WORK * work // (population + _OVERHEAD_CELLS)

    def of(self, generation: int) -> Iterator[Clusters]:
        """Yields a short survey of a generation, and then the longest that can be afforded."""
        if generation != self._generation:
            self._generation = generation
            self._made = []
            self._spans_left = self._spans_for(generation)
        yield from self._made
        while self._spans_left:
            span = self._spans_left.pop(0)
            self._made.append(self._history.clusters(self._history.cells(generation), span))
            yield self._made[-1]

    def is_longest(self, clusters: Clusters) -> bool:
        """Tells whether `of` has no longer survey of the same generation than this one."""
        return not self._spans_left and clusters is self._made[-1]

    def _spans_for(self, generation: int) -> list[int]:
        longest = min(self.affordable_span(generation), generation // 2)
        if longest > 4 * _SHORT_SPAN:
            return [_SHORT_SPAN, longest]
        return [longest] if longest >= _SHORT_SPAN // 2 else []
