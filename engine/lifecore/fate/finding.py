"""From candidates to witnesses, until one passes its check.

The pattern is watched for candidates, and each is put to every *decider* in turn. A decider gives
witnesses, or a generation to skip to, or nothing. To add a kind of ending, add a decider.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

from lifecore.engines.work import OutOfWorkError
from lifecore.errors import TooLargeError, TooManyCellsError
from lifecore.fate.checking.endings import Ending, Single
from lifecore.fate.endings.collections.search import Escapes
from lifecore.fate.endings.collections.search.members import Collector
from lifecore.fate.endings.cycles.search import cycles_of
from lifecore.fate.endings.growth.search import Fits
from lifecore.fate.endings.nets.search import NetSearch, candidates_from
from lifecore.fate.endings.parts.search import Surveys
from lifecore.fate.endings.recurrence.search import recurrences
from lifecore.fate.searching.budgets import Budgets
from lifecore.fate.searching.candidates import Candidate, NotYet
from lifecore.fate.searching.history import History
from lifecore.fate.searching.schedule import Schedule
from lifecore.fate.watching.trends import HopelessError
from lifecore.fate.watching.turns import Turns
from lifecore.fate.watching.watchers import Watch
from lifecore.kernels.grids.tiles import PASS

# The likeliest first. The next is asked for only if the last has failed its check.
Decider = Callable[[Candidate], Iterator[Ending[History] | NotYet]]


class Search:
    """That for one member of a collection does not cut it up again, or look for cycles or a net."""

    def __init__(self, history: History, budgets: Budgets, is_member: bool = False) -> None:
        self.history, self.watch = history, Watch(history, is_patient=budgets.effort > 1)
        self.schedule = schedule = Schedule(history.meter, budgets, is_fixed=is_member)
        self.obstacle = ""  # the last limit that kept a candidate from being followed
        self.period_in_hand = 0  # of the candidate that is being followed, if there is hope of it
        self.has_net_in_hand = False
        prove = partial(_of_member, budgets=budgets)
        self._collector = None if is_member else Collector(history, prove, schedule)
        self._surveys = Surveys(history, self._collector, schedule)
        self._deciders: list[Decider] = [
            Fits(history, schedule).witnesses,
            self._surveys.within_a_period,
            partial(recurrences, history),
            *([] if is_member else [Escapes(history, schedule).witnesses]),
            self._surveys.without_a_law,
        ]

    def ending(self) -> tuple[Ending[History], Candidate]:
        """An ending that has passed its check, and the candidate that led to it."""
        try:
            return self._while_watching()
        except HopelessError:
            raise
        except (OutOfWorkError, TooLargeError):
            if found := self._as_cycles() or self._as_a_net():
                return found
            raise

    def _while_watching(self) -> tuple[Ending[History], Candidate]:
        schedule, start = self.schedule, 0
        turns = Turns(self.history, self.watch, schedule)
        while True:
            for candidate in turns.candidates(start):
                if not schedule.is_fixed:
                    self._review(candidate)
                if not candidate:
                    continue
                found = self._followed(candidate)
                if found and not isinstance(found, NotYet):
                    return found, candidate
                schedule.note_a_failure(candidate)
                if found:
                    schedule.note_a_law(candidate, is_fitted=True)
                    if turns.is_worth_a_jump(candidate, found.generation):
                        start = (
                            found.generation
                            - found.generation % self.history.rule.background_period
                        )
                        break

    def _review(self, candidate: Candidate | None) -> None:
        schedule, watch = self.schedule, self.watch
        if candidate:
            schedule.note_a_law(candidate)
        has_members = self._collector is not None and self._collector.has_proved_any
        is_level = watch.is_level and not schedule.broken_laws
        shows_order = has_members or is_level or watch.trend.is_flat() or watch.trend.spreads()
        is_machine = watch.looks_like_a_machine(schedule.budgets.machine)
        schedule.review(shows_order, is_machine)

    def _followed(self, candidate: Candidate) -> Ending[History] | NotYet | None:
        schedule, found = self.schedule, None
        if schedule.broken_laws < 2 or candidate.degree == 2:
            self.period_in_hand = candidate.period
        try:
            with schedule.within(schedule.left):  # since what a candidate earns ends with it
                schedule.follow(candidate)
                found = self._first_that_holds(self._deciders, candidate)
        except TooManyCellsError as error:
            self.obstacle = str(error)
        self.period_in_hand = self.history.lookahead = 0
        return found

    def _first_that_holds(
        self, deciders: Iterable[Decider], candidate: Candidate
    ) -> Ending[History] | NotYet | None:
        for decider in deciders:
            for witness in decider(candidate):
                if isinstance(witness, NotYet) or witness.holds(self.history):
                    return witness
        return None

    def _as_cycles(self) -> tuple[Ending[History], Candidate] | None:
        """They show no lasting law, so no candidate leads to them."""
        if self.schedule.is_fixed or self.history.rule.blinks:
            return None
        with suppress(OutOfWorkError, TooLargeError):
            for cycles in cycles_of(self.history, self.schedule):
                if cycles.holds(self.history):
                    return cycles, Candidate(cycles.generation, 0, 0, -1, PASS)
        return None

    def _as_a_net(self) -> tuple[Ending[History], Candidate] | None:
        """A net tells less than other endings, so it comes last, and may yet give way to one."""
        history, schedule, net = self.history, self.schedule, None
        if schedule.is_fixed or self.watch.trend.is_flat():
            return None
        far = NetSearch(history, self.watch.trend, schedule)
        with suppress(OutOfWorkError, TooLargeError):
            if net := far.net():
                schedule.grant(schedule.budgets.base)
                fixed = Schedule(history.meter, schedule.budgets, is_fixed=True)
                deciders = [Fits(history, fixed).witnesses] if net.degree else self._deciders
                for candidate in candidates_from(net):
                    found = self._first_that_holds(deciders, candidate)
                    if found and not isinstance(found, NotYet):
                        return found, candidate
        self.has_net_in_hand = far.is_in_hand
        if net and net.degree:
            return net, Candidate(net.generation, net.degree, net.cycle, -1, PASS)
        return None


def _of_member(history: History, budgets: Budgets) -> Single:
    ending, _ = Search(history, budgets, is_member=True).ending()
    assert isinstance(ending, Single)
    return ending
