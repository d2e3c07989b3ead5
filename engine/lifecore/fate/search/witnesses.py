"""From candidates to witnesses, until one passes its check."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from lifecore.engines.work import Meter, OutOfWorkError
from lifecore.errors import TooLargeError, TooManyCellsError
from lifecore.fate.history import History
from lifecore.fate.search.budgets import Budgets
from lifecore.fate.search.fits import Fits
from lifecore.fate.search.members import Collector
from lifecore.fate.search.nets import NetSearch, candidates_from
from lifecore.fate.search.surveys import Surveys
from lifecore.fate.search.watching import Candidate, NotYet, Watch
from lifecore.fate.verify.endings import Ending, Single
from lifecore.fate.verify.recurrence import Recurrence
from lifecore.kernels.grids.tiles import PASS
from lifecore.objects.periods import odd_part

_PROOF_PERIODS = 24  # that a proof may run past the budget, at the cost of those so far
_LEAST_SHARE = 1 / 4  # of the work so far, for a level law that shows as the budget ends
_LASTING = 7 / 8  # of the time, by which a law must have begun to be a sign of order
_FICKLE = 6  # broken laws of growth, after which neither another nor its size earns more work
_FALSE_PERIODS = 3  # long ones, after which another earns no more work
_LONG = 1024  # generations


class Search:
    """With `budgets`, it sets the meter's by what it sees. Without, it is for one member of a
    collection, which is not cut up again, and has only the whole's `effort`."""

    def __init__(self, history: History, budgets: Budgets | None = None, effort: float = 1) -> None:
        self.watch = Watch(history, effort := budgets.effort if budgets else effort)
        self.obstacle = ""  # the last limit that kept a candidate from being followed
        self.period_in_hand = 0  # of the candidate that is being followed, if there is hope of it
        self.has_net_in_hand = False
        self.broken_laws = 0  # of growth, that were followed in vain
        self.history, self._budgets = history, budgets
        self._allow = partial(_allow, history.meter, budgets)  # no method, which would be a cycle
        prove = partial(_of_member, effort=effort)
        self._collector = Collector(history, prove, budgets.ceiling) if budgets else None
        self._surveys = Surveys(history, self.watch, self._collector, self._allow)
        self._fits = Fits(history, self._allow)
        self._last_law = 0  # the work after which one of growth was seen
        # Of level and of growing laws; their odd parts, since a stride adds twos.
        self._false_periods: tuple[set[int], set[int]] = set(), set()

    def ending(self) -> tuple[Ending[History], Candidate]:
        """An ending that has passed its check, and the candidate that led to it."""
        try:
            return self._while_watching()
        except (OutOfWorkError, TooLargeError):
            if found := self._as_a_net():
                return found
            raise

    def _as_a_net(self) -> tuple[Ending[History], Candidate] | None:
        """A net tells less than other endings, so it comes last, and may yet give way to one."""
        history, budgets, net = self.history, self._budgets, None
        if not budgets or self.watch.trend.is_flat():
            return None
        far = NetSearch(history, self.watch.trend, budgets)
        with suppress(OutOfWorkError, TooLargeError):
            if net := far.net():
                history.meter.budget = history.meter.spent + budgets.base
                fits = Fits(history, allow=lambda _: None)
                for candidate in candidates_from(net):
                    some = (
                        fits.witnesses(candidate) if net.degree else self._witnesses(candidate, 0)
                    )
                    found = next(filter(self._is_final, some), None)
                    if found and not isinstance(found, NotYet):
                        return found, candidate
        self.has_net_in_hand = far.is_in_hand
        if net and net.degree:
            return net, Candidate(net.generation, net.degree, net.cycle, -1, PASS)
        return None

    def _while_watching(self) -> tuple[Ending[History], Candidate]:
        meter, start = self.history.meter, 0
        while True:
            for candidate in self.watch.candidates(start):
                self._set_budget(candidate)
                if not candidate:
                    continue
                self.period_in_hand = candidate.period * (
                    self.broken_laws < 2 or candidate.degree == 2
                )
                try:
                    with meter.within(meter.budget):  # which the candidate may raise
                        found = next(
                            filter(self._is_final, self._witnesses(candidate, start)), None
                        )
                except TooManyCellsError as error:
                    found, self.obstacle = None, str(error)
                self.period_in_hand = self.history.lookahead = 0
                self.broken_laws += candidate.degree > 0 and candidate.period > 0
                if candidate.period > _LONG:
                    self._false_periods[candidate.degree > 0].add(odd_part(candidate.period))
                if isinstance(found, NotYet):
                    if (
                        candidate.degree and candidate.period
                    ):  # it was fitted, however lately it began
                        self._note_a_law()
                    if self.watch.is_worth_a_jump(candidate, found.generation):
                        start = found.generation
                        break
                elif found:
                    return found, candidate

    def _is_final(self, witness: Ending[History] | NotYet) -> bool:
        return isinstance(witness, NotYet) or witness.holds(self.history)

    def _set_budget(self, candidate: Candidate | None) -> None:
        if budgets := self._budgets:
            meter = self.history.meter
            if (
                candidate
                and candidate.period
                and candidate.degree
                and candidate.mismatch < _LASTING * candidate.generation
            ):
                self._note_a_law()
            base = budgets.base if self._shows_order() else budgets.disorderly
            meter.budget = base + min(2 * self._last_law, budgets.base)
            is_hopeful = len(self._false_periods[0]) < _FALSE_PERIODS and self.broken_laws < _FICKLE
            is_large = budgets.machine > meter.budget
            if is_hopeful and is_large and self.watch.looks_like_a_machine(budgets.machine):
                meter.budget = budgets.machine * (1 + self._surveys.is_varied)

    def _note_a_law(self) -> None:
        self._last_law = self.history.meter.spent * (self.broken_laws < _FICKLE)

    def _shows_order(self) -> bool:
        has_members = self._collector is not None and self._collector.has_proved_any
        trend, is_level = self.watch.trend, self.watch.is_level and not self.broken_laws
        return has_members or is_level or trend.is_flat() or trend.spreads()

    def _witnesses(self, candidate: Candidate, start: int) -> Iterator[Ending[History] | NotYet]:
        """The likeliest first. The next is asked for only if the last has failed its check."""
        if not candidate.period:
            yield from self._surveys.without_a_law(candidate, start)
            return
        period = candidate.period if candidate.is_repeat else PASS * odd_part(candidate.period)
        if len(self._false_periods[candidate.degree > 0]) < _FALSE_PERIODS:
            share = max(
                _PROOF_PERIODS * period / candidate.generation,
                _LEAST_SHARE * (not candidate.degree),
            )
            self._allow(share * self.history.meter.spent)
        if candidate.degree:
            yield from self._fits.witnesses(candidate)
            return
        if not candidate.is_repeat:
            yield from self._surveys.within_a_period(candidate)
        yield from self._recurrence(candidate)
        if not candidate.is_repeat:
            yield from self._surveys.of_a_machine(candidate, period)

    def _recurrence(self, candidate: Candidate) -> Iterator[Recurrence]:
        """Populations and fingerprints hide a half turn, so the period may be twice theirs."""
        history, earlier = self.history, candidate.generation - candidate.period
        for period in (candidate.period, 2 * candidate.period):
            ends = earlier, earlier + period
            if len({history.at(end).fingerprint() for end in ends}) == 1:
                (left, top, _, _), (x, y, _, _) = (history.pattern(end).bounds for end in ends)
                yield Recurrence(earlier, period, x - left, y - top)


def _allow(meter: Meter, budgets: Budgets | None, work: float) -> None:
    if budgets:
        meter.budget = max(
            meter.budget, min(meter.spent + work * max(budgets.effort, 1), budgets.ceiling)
        )


def _of_member(history: History, effort: float) -> Single:
    ending, _ = Search(history, effort=effort).ending()
    assert isinstance(ending, Single)
    return ending
