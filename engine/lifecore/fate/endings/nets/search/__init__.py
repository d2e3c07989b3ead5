"""Guessing a net, by a last look from far beyond where a pattern can be watched or listed.

`knots` finds the motions there, and `triangles` joins them up.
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
from lifecore.fate.searching.candidates import Candidate, Suggestions
from lifecore.fate.searching.deciders import Decider, Guesses, Subject
from lifecore.kernels.grids.tiles import PASS

_FAR_GENERATIONS = 1 << 30, 1 << 36, 1 << 42  # later ones tell finer velocities apart


class NetDecider(Decider):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self._reached = 0  # the furthest generation to which the pattern has been run

    def is_worth_trying(self, candidate: Candidate) -> bool:
        return candidate.is_last and candidate.degree > 0

    def guesses(self, candidate: Candidate) -> Guesses:
        """Yields the candidates that a net suggests before the net itself, which tells less."""
        net = self.net()
        if net is None:
            return
        yield Suggestions(list(_candidates_from(net)))
        if net.degree:
            yield net

    def net(self) -> Net | None:
        """Returns a net that holds, if one is found. Its degree is 0 if the pattern has settled."""
        history = self.history
        history.lookahead = LAST_GENERATION
        self._reached = self.subject.trend.furthest
        now = max(history.pattern(0).bounds[2:]) << FINENESS  # before this, it is all one head
        for far in _FAR_GENERATIONS:
            if far <= now:
                continue
            now = self._travel(far)
            self.is_close = True
            net = self._net_at(now)
            if net and net.holds(history):
                return net
            self.is_close = False
        return None

    def _net_at(self, generation: int) -> Net | None:
        history = self.history
        knots = knots_of(history, generation)
        if not knots:
            return None
        is_clear = partial(repeats, history, generation, tolerance=generation >> FINENESS)
        triangles = triangles_of(knots, is_clear)
        if not triangles:
            return None
        net = Net(triangles, self._travel(earliest(triangles)), degree=0)
        return replace(net, degree=net.degree_in(history))

    def _travel(self, generation: int) -> int:
        """Runs on in single steps of HashLife to that generation or beyond, and returns where
        to."""
        while self._reached < generation:
            self._reached += 1 << self._reached.bit_length() >> 1 or 1
            with self.subject.doublings.next():
                self.history.at(self._reached).to_store()
            with suppress(TooLargeError):  # a net needs no count of the cells
                self.subject.trend.note(self._reached)
        return self._reached


def _candidates_from(net: Net) -> Iterator[Candidate]:
    """Yields the net's law as if it began at each power of two, since growth is dear to list
    late."""
    period = lcm(net.cycle, PASS)
    last = net.generation.bit_length()
    first = period.bit_length() if net.degree else last
    for log2 in range(first, last + 1):
        generation = min(1 << log2, net.generation)
        yield Candidate(generation, net.degree, period, mismatch=generation - PASS)


DECIDER = NetDecider
