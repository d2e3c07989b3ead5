"""The decider for a pattern that repeats as a whole."""

from collections.abc import Iterator

from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.history import History


def recurrences(history: History, candidate: Candidate) -> Iterator[Recurrence]:
    """Populations and fingerprints hide a half turn, so the period may be twice theirs."""
    if candidate.degree or not candidate.period:
        return
    earlier = candidate.generation - candidate.period
    for period in (candidate.period, 2 * candidate.period):
        ends = earlier, earlier + period
        if len({history.at(end).fingerprint() for end in ends}) == 1:
            (left, top, _, _), (x, y, _, _) = (history.pattern(end).bounds for end in ends)
            yield Recurrence(earlier, period, x - left, y - top)
