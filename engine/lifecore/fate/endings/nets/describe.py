"""The columns of growth that was proved by a net. Only a unit of each stream or area is listed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from math import gcd, lcm, prod
from typing import NamedTuple

import numpy as np

from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.knot import Knot
from lifecore.fate.checking.motion import Columns
from lifecore.fate.checking.polynomials import difference
from lifecore.fate.checking.rates import mean_rate
from lifecore.fate.describing import barrels
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.describing.contents import is_in_unit
from lifecore.fate.describing.output import Output, first_kind
from lifecore.fate.endings.nets.check import Net, volume
from lifecore.fate.searching.history import History
from lifecore.kernels.lists.geometry import TIME
from lifecore.objects.cell_sets import REACH
from lifecore.objects.periods import prime_factors
from lifecore.results.census import census
from lifecore.shapes.cells import Cells

_UNIT_SHARE = 16  # of the generation; a unit that takes longer may reach out of its stream or area
_MARGINS = 1 << 10, 1 << 14, 1 << 18  # cells from a stream's line


def columns(net: Net, history: History, attempt: Attempts) -> Columns:
    """At a multiple of the cycle, so that objects are in the phase that generation 0 would have."""
    net = replace(net, generation=-(-net.generation // net.cycle) * net.cycle)
    found: Columns = {"fate": "linear_growth" if net.degree == 1 else "quadratic_growth"}
    if made := attempt("growth_kind, period or census", _Made, net, history):
        found |= {"growth_kind": made.kind, "growth_rate": made.rate}
        found |= attempt("period or census", made.columns) or {}
        if found.get("period") and made.kind in ("gun", "rake"):
            emissions = made.output.emissions(), found["period"]
            found |= attempt("barrels or output_period", barrels.columns, *emissions) or {}
            attempt.reasons.append("No box, heat or rule range: only its streams were listed.")
    else:
        found["growth_rate"] = attempt("growth_rate", mean_rate, net, history)
    if "census" in found and net.degree == 1:
        attempt.reasons.append("No count in the census: only its streams were listed.")
    return found


class _Unit(NamedTuple):
    """Of a stream or area. It has another along each of `steps` after that one of `times`."""

    knots: list[Knot]  # the one that the steps start from, and those that they lead to
    cells: Cells
    steps: Cells
    times: list[int]

    @property
    def rate(self) -> Fraction:
        return Fraction(len(self.cells), len(self.times) * prod(self.times))


def _units(net: Net, history: History) -> list[_Unit]:
    """Those of the areas, or with none, of the streams. They are whole if they give the rate
    of growth in their phase."""
    counts = [
        history.exact_population(net.generation + n * net.cycle) for n in range(net.degree + 1)
    ]
    rate = Fraction(difference(counts), net.degree * net.cycle**net.degree)
    filled = sorted(net.carriers(history.changes(net.generation, None), net.degree + 1))
    for margin in _MARGINS if net.degree == 1 else [0]:
        units = [_unit(net, history, knots, min(margin, net.tolerance)) for knots in filled]
        if sum(unit.rate for unit in units) == rate:
            return units
    raise NotEstablishedError("its output is too wide to identify")


def _unit(net: Net, history: History, knots: Sequence[Knot], margin: int) -> _Unit:
    """From the middle, and as far to the sides of a stream as `margin`."""
    apex, *others = sorted(knots, key=lambda a: sum(lcm(a.period, b.period) for b in knots))
    times = [lcm(apex.period, knot.period) for knot in others]
    if sum(times) > min(net.generation, REACH) // _UNIT_SHARE:
        raise NotEstablishedError("its output is too large to identify")
    steps = np.array([knot.shift_in(time) for knot, time in zip(others, times, strict=True)])
    steps -= [apex.shift_in(time) for time in times]
    centre = np.sum([knot.shift_in(net.generation // len(knots)) for knot in knots], axis=0)
    low, high = np.minimum(steps, 0).sum(axis=0), np.maximum(steps, 0).sum(axis=0)
    box = centre + low - margin, centre + high + margin
    cells = history.cells_within(net.generation, *box) - centre
    if margin:
        cells = cells[np.abs(cells @ (steps[0, ::-1] * (1, -1))) <= margin * np.abs(steps).max()]
    return _Unit([apex, *others], cells[is_in_unit(cells, steps)], steps, times)


class _Made:
    def __init__(self, net: Net, history: History) -> None:
        self._net, self._history, self.output = net, history, Output(history)
        self._units = _units(net, history)
        self._emissions: defaultdict[Knot, set[tuple[Knot, ...]]] = defaultdict(set)
        add = self.output.add_stream if net.degree == 1 else self.output.add_area
        for unit in self._units:
            heads = {knot.velocity: knot for knot in unit.knots}
            for head in add(list(heads), unit.cells, unit.steps, min(unit.times)):
                if not self._passes(unit, heads[head]):
                    self._emissions[heads[head]].add(tuple(sorted(unit.knots)))
        producers = self.output.producers()
        self.kind = first_kind(kind for _, kind in producers)
        self._producers = sorted(knot for knot in net.knots if knot.velocity in dict(producers))
        self.rate = self.output.rate(net)

    def _passes(self, stream: _Unit, knot: Knot) -> bool:
        """Whether another stream ends at that knot in line with this one, and may be part of it."""
        a, b, *is_area = stream.knots
        others = (unit.knots for unit in self._units if unit is not stream and knot in unit.knots)
        return not is_area and any(not any(volume((a, b, c)) for c in ends) for ends in others)

    def columns(self) -> Columns:
        """A knot's period may be more than its machinery's, and its output's may be less. So the
        period is known only if those agree."""
        heads, period = self._producers, lcm(*(knot.period for knot in self._producers))
        dx, dy = heads[0].shift_in(period) if len(heads) == 1 else (None, None)
        if self._net.degree == 2:  # any but the outermost may be only where something crosses
            corners = {knot for unit in self._units for knot in unit.knots}
            heads = [knot for knot in heads if not _lies_among(knot, list(corners - {knot}))]
        meetings = self.output.meetings()
        if any(period % knot.period for knot in self._net.knots if knot.velocity in meetings):
            raise NotEstablishedError("the period of a place where its streams meet is not known")
        for prime in prime_factors(period):
            if all(self._output_repeats(head, period // prime) for head in heads):
                raise NotEstablishedError("its heads were not told from what moves with them")
        output = {kind: n * period**self._net.degree for kind, n in self.output.made.items()}
        return {"period": period, "dx": dx, "dy": dy, "census": census(None, output)}

    def _output_repeats(self, head: Knot, time: int) -> bool:
        if time % head.velocity[TIME] or not self._history.rule.is_in_step(time):
            return False
        if (time := gcd(time, head.period)) == head.period or not self._emissions[head]:
            return True
        net = self._net
        changes = self._history.changes(net.generation, (*head.shift_in(time), time))
        return net.carriers(changes, net.degree + 1).isdisjoint(self._emissions[head])


def _lies_among(knot: Knot, others: Sequence[Knot]) -> bool:
    """Whether it is in or on a triangle of them."""
    for a, b, c in combinations(others, 3):
        turns = [volume((knot, *side)) for side in ((a, b), (b, c), (c, a))]
        if any(turns) and (min(turns) >= 0 or max(turns) <= 0):
            return True
    return False
