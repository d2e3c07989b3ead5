"""The columns of growth that was proved by a net, and so has no list of its cells."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from math import gcd, lcm

import numpy as np

from lifecore.errors import NotEstablishedError
from lifecore.fate.describe.attempts import Attempts, Columns
from lifecore.fate.describe.contents import contents, folded
from lifecore.fate.history import History
from lifecore.fate.proofs.nets import Knot, Net, Triangle, volume
from lifecore.objects.census import Kind, census, kind_of
from lifecore.objects.orbit import AT_REST, velocity_of
from lifecore.objects.periods import prime_factors

_UNIT_SHARE = 16  # of the generation; a unit that takes longer may reach out of its area


def columns(net: Net, history: History, attempt: Attempts) -> Columns:
    found: Columns = {"growth_rate": attempt("growth_rate", _rate, net, history)}
    if net.degree == 1:
        attempt.reasons.append("No growth_kind, period or census: its streams were not listed.")
        return found | {"fate": "linear_growth"}
    if areas := attempt("growth_kind, period or census", _Areas, net, history):
        found["growth_kind"] = "breeder" if areas.made else "filler"
        if period := attempt("period or census", areas.period):
            output = {kind: count * period**2 for kind, count in areas.made.items()}
            found |= {"period": period, "census": census(None, output)}
    return found | {"fate": "quadratic_growth"}


def _rate(net: Net, history: History) -> Fraction:
    first = -(-net.generation // net.cycle)
    times = (net.cycle * (first + k) for k in range(net.degree + 1))
    populations = np.array([history.pattern(time).population for time in times], object)
    (gain,) = np.diff(populations, net.degree)
    return Fraction(gain, net.degree * net.cycle**net.degree)


class _Areas:
    """`made` is how many objects they hold after t generations, over t squared."""

    def __init__(self, net: Net, history: History) -> None:
        self._net, self._history = net, history
        self.made: defaultdict[Kind, Fraction] = defaultdict(Fraction)
        self._producers: defaultdict[Knot, list[Triangle]] = defaultdict(list)
        tree = history.pattern(net.generation).tree
        self._triangles = [one for one in net.triangles if net.has_any(tree, one, one)]
        for triangle in self._triangles:
            self._add(triangle)

    def _add(self, triangle: Triangle) -> None:
        apex = min(triangle, key=lambda knot: sum(lcm(knot.period, b.period) for b in triangle))
        others = [knot for knot in triangle if knot != apex]
        times = [lcm(apex.period, knot.period) for knot in others]
        if _UNIT_SHARE * sum(times) > self._net.generation:
            raise NotEstablishedError("its output is too large to identify")
        steps = np.array([b.shift_in(time) for b, time in zip(others, times, strict=True)])
        steps -= [apex.shift_in(time) for time in times]
        centre = np.sum([knot.shift_in(self._net.generation // 3) for knot in triangle], axis=0)
        box = centre + np.minimum(steps, 0).sum(axis=0), centre + np.maximum(steps, 0).sum(axis=0)
        cells = self._history.cells_within(self._net.generation, *box) - centre
        unit = cells[(folded(cells, steps) == cells).all(axis=1)]
        paces = [pace for knot in triangle if (pace := velocity_of(*knot)) != AT_REST]
        things, joined = contents(self._history, unit, steps, min(times), paces)
        for thing in things:
            self.made[kind_of(thing)] += Fraction(1, 2 * times[0] * times[1])
        velocities = {thing.velocity for thing in things} | ({AT_REST} if joined else set())
        for knot in triangle:
            if velocities - {velocity_of(*knot)}:
                self._producers[knot].append(triangle)

    def period(self) -> int:
        """That of all the knots that produce. Some may be only crossings, or keep pace with other
        things; so no less must do for the output of those that are plainly heads."""
        period = lcm(*(knot.period for knot in self._producers))
        knots = {knot for triangle in self._triangles for knot in triangle}
        heads = [knot for knot in self._producers if not _lies_among(knot, list(knots - {knot}))]
        for prime in prime_factors(period):
            if all(self._output_repeats(head, period // prime) for head in sorted(heads)):
                raise NotEstablishedError("its heads were not told from what moves with them")
        return period

    def _output_repeats(self, head: Knot, time: int) -> bool:
        if time % head.period == 0:
            return True
        if time % velocity_of(*head)[2]:
            return False
        time = gcd(time, head.period)
        changes = self._history.changes(self._net.generation, *head.shift_in(time), time)
        return not any(self._net.has_any(changes, one, one) for one in self._producers[head])


def _lies_among(knot: Knot, others: Sequence[Knot]) -> bool:
    """Whether it is in or on a triangle of them."""
    for a, b, c in combinations(others, 3):
        turns = [volume((knot, *side)) for side in ((a, b), (b, c), (c, a))]
        if any(turns) and (min(turns) >= 0 or max(turns) <= 0):
            return True
    return False
