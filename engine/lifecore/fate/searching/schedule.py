"""The only owner of a search's budget.

More work decides later and slower endings, and is all wasted on a pattern that has none. So most of
it goes only to patterns that show signs of order, and to candidates that look like being proved.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from lifecore.engines.work import Meter
from lifecore.fate.searching.budgets import Budgets
from lifecore.fate.searching.candidates import Candidate
from lifecore.kernels.grids.tiles import PASS
from lifecore.objects.periods import odd_part

_PROOF_PERIODS = 24  # that a proof may run past the budget, at the cost of those so far
_LEAST_SHARE = 1 / 4  # of the work so far, for a level law that shows as the budget ends
_LASTING = 7 / 8  # of the time, by which a law must have begun to be a sign of order
_FICKLE = 6  # broken laws of growth, after which neither another nor its size earns more work
_FALSE_PERIODS = 3  # long ones, after which another earns no more work
_FLIGHTS = 8  # that earn more work
_LONG = 1024  # generations
_STEADY = 1.6  # times the work of the dearest doubling so far, that the next may take
_VARIED = 12  # periods among the clusters, which mark a stamp collection; half as many suggest one
_REST_IF_GROWING, _REST_IF_LEVEL, _REST_IF_VARIED = 8, 4, 0.5


class Schedule:
    """That of one member of a collection `is_fixed`: it gets what the whole has granted it."""

    def __init__(self, meter: Meter, budgets: Budgets, is_fixed: bool = False) -> None:
        self.budgets, self.is_fixed, self._meter = budgets, is_fixed, meter
        self.broken_laws = 0  # of growth, that were followed in vain
        self.is_varied = False  # whether the last survey found a stamp collection
        self.rest = 0.0  # times what a survey cost, to watch before the next
        self._flights = 0  # that have been followed
        self._dearest = 0  # of the doublings of the time
        self._last_law = 0  # the work after which one of growth was seen
        # Their odd parts, since a stride adds twos.
        self._false_level_periods: set[int] = set()
        self._false_growing_periods: set[int] = set()

    @property
    def spent(self) -> int:
        return self._meter.spent

    @property
    def left(self) -> float:
        return self._meter.budget - self._meter.spent

    @property
    def _is_hopeful(self) -> bool:
        return len(self._false_level_periods) < _FALSE_PERIODS and self.broken_laws < _FICKLE

    def grant(self, work: float) -> None:
        """Just that much more may be done."""
        self._meter.budget = self.spent + work

    def within(self, work: float) -> AbstractContextManager[None]:
        """The same for a while. Afterwards the budget is as it was."""
        return self._meter.within(self.spent + work)

    @contextmanager
    def doubling(self) -> Iterator[None]:
        """For one more doubling of the time, when watching has ended.

        Once growth is regular, each costs HashLife about as much as the last. Until then it costs
        several times as much. So going far is either cheap or soon given up.
        """
        spent, allowance = self.spent, max(self.budgets.doubling, _STEADY * self._dearest)
        with self.within(min(allowance, self.left)):
            yield
        self._dearest = max(self._dearest, self.spent - spent)

    def allow(self, work: float) -> None:
        """Raise the budget if need be, so that about that much more may be done."""
        if not self.is_fixed:
            wanted = min(self.spent + work * max(self.budgets.effort, 1), self.budgets.ceiling)
            self._meter.budget = max(self._meter.budget, wanted)

    def review(self, shows_order: bool, is_machine: bool) -> None:
        """Set the budget by what has been seen."""
        budgets = self.budgets
        budget = budgets.base if shows_order else budgets.disorderly
        budget += min(2 * self._last_law, budgets.base)
        if is_machine and self._is_hopeful and budgets.machine > budget:
            budget = 2 * budgets.machine if self.is_varied else budgets.machine
        self._meter.budget = budget

    def note_a_law(self, candidate: Candidate, is_fitted: bool = False) -> None:
        """One of growth earns more work, if it has lasted or its families have been found."""
        has_lasted = candidate.mismatch < _LASTING * candidate.generation
        if candidate.degree and candidate.period and (has_lasted or is_fitted):
            self._last_law = self.spent if self.broken_laws < _FICKLE else 0

    def note_a_survey(self, periods: int | None = None) -> None:
        """As it begins, and again with the number of periods that it finds in a level pattern."""
        if periods is None:
            self.rest = _REST_IF_GROWING
        else:
            self.is_varied = periods >= _VARIED
            self.rest = _REST_IF_VARIED if 2 * periods >= _VARIED else _REST_IF_LEVEL

    def note_a_flight(self) -> None:
        """The first few of a pattern whose cycles may lengthen each earn more work."""
        self._flights += 1
        if self._flights <= _FLIGHTS:
            self._meter.budget += self.budgets.cycles / 4

    def follow(self, candidate: Candidate) -> None:
        """Allow for proving its period, unless too many have been false."""
        if candidate.period and len(self._false_periods(candidate)) < _FALSE_PERIODS:
            period = candidate.period if candidate.is_repeat else PASS * odd_part(candidate.period)
            share = _PROOF_PERIODS * period / candidate.generation
            self.allow(self.spent * (share if candidate.degree else max(share, _LEAST_SHARE)))

    def note_a_failure(self, candidate: Candidate) -> None:
        if candidate.degree and candidate.period:
            self.broken_laws += 1
        if candidate.period > _LONG:
            self._false_periods(candidate).add(odd_part(candidate.period))

    def _false_periods(self, candidate: Candidate) -> set[int]:
        return self._false_growing_periods if candidate.degree else self._false_level_periods
