"""Guessing that a pattern repeats as a whole, from two generations with the same fingerprint."""

from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.deciders import Decider, Guesses


class RecurrenceDecider(Decider):
    suits_a_member = True

    def is_worth_trying(self, candidate: Candidate) -> bool:
        return candidate.period > 0 and candidate.degree == 0

    def guesses(self, candidate: Candidate) -> Guesses:
        history = self.history
        earlier = candidate.generation - candidate.period
        # Populations and fingerprints hide a half turn, so the period may be twice theirs.
        for period in (candidate.period, 2 * candidate.period):
            later = earlier + period
            if history.at(earlier).fingerprint() == history.at(later).fingerprint():
                left, top = history.pattern(earlier).bounds[:2]
                later_left, later_top = history.pattern(later).bounds[:2]
                yield Recurrence(earlier, period, later_left - left, later_top - top)


DECIDER = RecurrenceDecider
