"""The search for one pattern's ending on the plane, and the only code that sets its budget.

The watchers offer candidates. Each is put to the *decider* of every kind of ending, and the first
witness that passes its check is the ending. When the watchers have used up the budget, the deciders
get one last candidate, for endings that show no law. A pattern whose laws keep failing gets one
such candidate earlier.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple, cast

from lifecore.engines.work import OutOfWorkError
from lifecore.errors import TooLargeError, TooManyCellsError
from lifecore.fate.checking.ending import Ending, SingleEnding
from lifecore.fate.endings import ON_THE_PLANE, module_in
from lifecore.fate.searching.budgets import Budgets
from lifecore.fate.searching.candidates import Candidate, NotYet, Suggestions
from lifecore.fate.searching.deciders import Decider, Subject
from lifecore.fate.searching.doublings import Doublings
from lifecore.fate.searching.history import History
from lifecore.fate.searching.surveys import Surveys
from lifecore.fate.searching.trends import HopelessError, Trend
from lifecore.fate.searching.turns import take_turns
from lifecore.fate.searching.watchers import Watch

_LEAST_SURVEY = 1_600_000  # work, for each decider
_SURVEY_SHARE = 1 / 4  # of all the work so far, for each decider, if that is more
_JUMP_FACTOR = 8  # times the generations that have been watched, which a jump must skip
_SHORTEST_JUMP = 1024  # generations
# A pattern past any of these limits is not a machine whose period more work would find.
_MOST_WORK_PER_GENERATION = 8000
_MOST_BROKEN_LAWS = 6
_BROKEN_LAWS_OF_CYCLES = 8  # few patterns break so many, unless their cycles lengthen


class Proved(NamedTuple):
    """An ending that has passed its check, and the candidate that led to it."""

    ending: Ending
    candidate: Candidate


class Search:
    """Searches for one pattern's ending.

    A member of a collection gets a simpler search. It tries only the endings that a member can
    have, and keeps within the budget that its meter already has.
    """

    def __init__(self, history: History, budgets: Budgets, is_member: bool = False) -> None:
        self.history = history
        self.trend = Trend(history, is_patient=budgets.effort > 1)
        self._budgets = budgets
        self._meter = history.meter
        self._is_member = is_member
        if not is_member:
            self._meter.budget = budgets.least
        # The limit on all work while a period is being followed, or a witness checked.
        self._limit_in_hand = self._meter.budget if is_member else budgets.in_hand
        doublings = Doublings(history.meter, budgets.effort)
        prove_member = partial(_prove_member, budgets)
        self.subject = Subject(history, self.trend, Surveys(history), doublings, prove_member)
        self.deciders = [
            decider(self.subject)
            for decider in _deciders()
            if decider.suits_a_member or not is_member
        ]
        # These are for the row of a pattern that stays unsettled.
        self.obstacle = ""  # the last limit that kept a candidate from being followed
        self.period_in_hand = 0  # of the candidate that was being followed when the work ran out
        self.broken_laws = 0  # of growth, which were followed in vain

    def ending(self) -> Proved:
        """Returns the ending, or raises the OutOfWorkError or TooLargeError that ended watching.

        A pattern that is plainly exploding raises HopelessError, and gets no last candidate.
        """
        try:
            return self._while_watching()
        except HopelessError:
            raise
        except (OutOfWorkError, TooLargeError):
            degree = 0 if self.trend.is_flat() else 1
            found = self._search_aside(Candidate(self.trend.furthest, degree, is_last=True))
            if found is None:
                raise
            return found

    def _while_watching(self) -> Proved:
        watch = Watch(self.history, self.trend)
        start = jumps = 0
        while True:
            for candidate in take_turns(watch, start):
                self._set_budget(watch)
                if candidate is None:
                    continue
                found = self._follow(candidate)
                if isinstance(found, Proved):
                    return found
                now = candidate.generation
                if found and _is_worth_a_jump(now - start, found.generation - now, jumps):
                    jumps += 1
                    start = (
                        found.generation - found.generation % self.history.rule.background_period
                    )
                    break

    def _set_budget(self, watch: Watch) -> None:
        """Gives a pattern more work for its size, while it may be a machine with a long period."""
        if self._is_member:
            return
        trend = self.trend
        may_be_a_machine = (
            self._meter.spent <= _MOST_WORK_PER_GENERATION * trend.furthest
            and not trend.has_outgrown_itself_by(watch.watched)
            and self.broken_laws < _MOST_BROKEN_LAWS
        )
        self._meter.budget = self._budgets.search if may_be_a_machine else self._budgets.least

    def _follow(self, candidate: Candidate) -> Proved | NotYet | None:
        """Puts a watcher's candidate to the deciders, with the work that its sort deserves."""
        found = None
        self.period_in_hand = candidate.period
        try:
            if candidate.asks_for_a_survey:
                found = self._survey(candidate)
            else:
                with self._meter.within(self._limit_in_hand):
                    found = self._put_to(self.deciders, candidate)
        except TooManyCellsError as error:
            self.obstacle = str(error)
        self.period_in_hand = 0
        self.history.lookahead = 0
        if candidate.is_a_law_of_growth and not isinstance(found, Proved):
            self.broken_laws += 1
            if self.broken_laws == _BROKEN_LAWS_OF_CYCLES:
                sign = Candidate(candidate.generation, degree=0, keeps_changing=True)
                return self._search_aside(sign) or found
        return found

    def _survey(self, candidate: Candidate) -> Proved | NotYet | None:
        """Gives each decider its own share of work for a survey, so that none starves the next."""
        share = max(_SURVEY_SHARE * self._meter.spent, _LEAST_SURVEY)
        wait = None
        for decider in self.deciders:
            limit = min(self._meter.spent + share, self._limit_in_hand)
            with suppress(OutOfWorkError), self._meter.within(limit):
                found = self._put_to([decider], candidate)
                if isinstance(found, Proved):
                    return found
                wait = wait or found
        return wait

    def _search_aside(self, candidate: Candidate) -> Proved | None:
        """Puts a candidate that has no law to each decider, with a budget of its own."""
        for decider in [] if self._is_member else self.deciders:
            with suppress(OutOfWorkError, TooLargeError), self._meter.aside(self._budgets.aside):
                found = self._put_to([decider], candidate)
                if isinstance(found, Proved):
                    return found
        self.history.lookahead = 0
        return None

    def _put_to(self, deciders: Sequence[Decider], candidate: Candidate) -> Proved | NotYet | None:
        """Returns the first witness that holds, or else the first generation to wait for."""
        wait = None
        for decider in deciders:
            if not decider.is_worth_trying(candidate):
                continue
            for guess in decider.guesses(candidate):
                if isinstance(guess, NotYet):
                    wait = wait or guess
                    break
                if isinstance(guess, Suggestions):
                    found = self._follow_suggestions(guess.candidates)
                    if found:
                        return found
                elif self._holds(guess):
                    return Proved(guess, candidate)
        return wait

    def _follow_suggestions(self, candidates: Sequence[Candidate]) -> Proved | None:
        limit = self._meter.spent + self._budgets.least
        with suppress(OutOfWorkError, TooLargeError), self._meter.within(limit):
            for candidate in candidates:
                found = self._put_to(self.deciders, candidate)
                if isinstance(found, Proved):
                    return found
        return None

    def _holds(self, witness: Ending) -> bool:
        with self._meter.within(max(self._limit_in_hand, self._meter.budget)):
            return witness.holds(self.history)


def _prove_member(budgets: Budgets, history: History) -> SingleEnding:
    ending = Search(history, budgets, is_member=True).ending().ending
    return cast(SingleEnding, ending)


def _is_worth_a_jump(watched: int, skipped: int, earlier_jumps: int) -> bool:
    """Tells whether to skip some generations, and forget those that were watched since the last
    jump.

    Each jump must be longer than the last had to be. Otherwise a ship that goes to and fro would
    keep the pattern from ever being watched for a whole period.
    """
    return skipped > _JUMP_FACTOR * watched + (_SHORTEST_JUMP << earlier_jumps)


@cache
def _deciders() -> list[type[Decider]]:
    return [module_in(folder, "search").DECIDER for folder in ON_THE_PLANE]
