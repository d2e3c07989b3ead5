"""A last look, from far beyond where a pattern can be watched or listed.

Once a pattern is regular, each doubling of the time costs HashLife about as much as the last. Until
then it costs several times as much. So going far is either cheap or soon given up.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import lcm

from lifecore.errors import TooLargeError
from lifecore.fate.checking.run import LAST_GENERATION
from lifecore.fate.endings.nets.check import Net, earliest, repeats
from lifecore.fate.endings.nets.search.knots import FINENESS, knots_of
from lifecore.fate.endings.nets.search.triangles import triangles_of
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.history import History
from lifecore.fate.searching.schedule import Schedule
from lifecore.fate.watching.trends import Trend
from lifecore.kernels.grids.tiles import PASS

_FAR_GENERATIONS = 1 << 30, 1 << 36, 1 << 42  # generations; later ones tell finer velocities apart


class NetSearch:
    """Goes on from the furthest generation that the trend has."""

    def __init__(self, history: History, trend: Trend, schedule: Schedule) -> None:
        self._history, self._trend, self._schedule = history, trend, schedule
        self._reached = trend.furthest
        self.is_in_hand = False  # whether it is looking for a net, or was when the work ran out

    def net(self) -> Net | None:
        """One that has passed its check."""
        history, schedule = self._history, self._schedule
        history.lookahead = LAST_GENERATION
        schedule.grant(schedule.budgets.net)
        now = max(history.pattern(0).bounds[2:]) << FINENESS  # before which it is all one head
        for far in _FAR_GENERATIONS:
            if far <= now:
                continue
            now, self.is_in_hand = self._travel(far), True
            is_clear = partial(repeats, history, now, tolerance=now >> FINENESS)
            if (knots := knots_of(history, now)) and (triangles := triangles_of(knots, is_clear)):
                schedule.grant(schedule.left + schedule.budgets.net)  # there is now little doubt
                net = Net(triangles, self._travel(earliest(triangles)), 0)
                if (net := replace(net, degree=net.degree_in(history))).holds(history):
                    return net
            self.is_in_hand = False
        return None

    def _travel(self, generation: int) -> int:
        """To that generation or beyond, in single steps of HashLife."""
        history, schedule = self._history, self._schedule
        while self._reached < generation:
            self._reached += 1 << self._reached.bit_length() >> 1 or 1
            with schedule.doubling():
                history.at(self._reached).to_store()
            with suppress(TooLargeError):  # a net needs no count of the cells
                self._trend.note(self._reached)
        return self._reached


def candidates_from(net: Net) -> Iterator[Candidate]:
    """That its law began at each power of two in turn, since growth is dear to list later on."""
    period, last = lcm(net.cycle, PASS), net.generation.bit_length()
    for log2 in range(period.bit_length() if net.degree else last, last + 1):
        generation = min(1 << log2, net.generation)
        yield Candidate(generation, net.degree, period, generation - PASS, PASS)
