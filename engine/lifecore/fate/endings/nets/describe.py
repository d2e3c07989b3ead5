"""The row of a pattern whose growth was proved by a net.

It has too many cells to list. So only one *unit* of each stream or area is: the cells that it
repeats.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from math import gcd, lcm, prod
from typing import NamedTuple

import numpy as np

from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.ending import Columns
from lifecore.fate.checking.growing import mean_rate
from lifecore.fate.checking.knot import Knot
from lifecore.fate.checking.polynomials import difference
from lifecore.fate.describing import barrels
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.describing.contents import is_in_unit
from lifecore.fate.describing.lifespan import start_of_growth
from lifecore.fate.describing.output import Output, first_kind
from lifecore.fate.describing.population import Law, Polynomials
from lifecore.fate.endings.nets.check import Net, volume
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.history import History
from lifecore.kernels.lists.geometry import TIME
from lifecore.objects.cell_sets import REACH
from lifecore.objects.periods import prime_factors
from lifecore.results.census import census
from lifecore.shapes.cells import Cells

_WORK_PER_NODE = 50  # to find its start, for each node and each binary digit of the cycle
_UNIT_SHARE = 16  # of the generation; a unit that takes longer may reach out of its stream or area
_MARGINS = 1 << 10, 1 << 14, 1 << 18  # cells from a stream's line


def stabilizes_at(net: Net, history: History, candidate: Candidate) -> int:
    nodes = len(history.changes(net.generation, None).nodes)
    history.meter.foresee(_WORK_PER_NODE * nodes * net.cycle.bit_length())
    return start_of_growth(net, history, candidate)


def population_law(net: Net, history: History, start: int) -> Law:
    """Returns a law that is measured from `start`, since the net's own generation is far off."""
    return Law(start, [(start, Polynomials(history.pattern(start), net.cycle, net.degree))])


def columns(net: Net, history: History, start: int, attempt: Attempts) -> Columns:
    # At a multiple of the cycle, objects are in the phase that generation 0 would have.
    net = replace(net, generation=-(-net.generation // net.cycle) * net.cycle)
    found: Columns = {"fate": net.fate}
    made = attempt("growth_kind, period or census", _Made, net, history, start)
    if made is None:
        found["growth_rate"] = attempt("growth_rate", mean_rate, net, history, start)
        return found
    found |= {"growth_kind": made.kind, "growth_rate": made.rate}
    found |= attempt("period or census", made.columns) or {}
    period = found.get("period")
    if period and made.kind in ("gun", "rake"):
        emissions = made.output.emissions()
        found |= attempt("barrels or output_period", barrels.columns, emissions, period) or {}
        attempt.reasons.append("No box, heat or rule range: only its streams were listed.")
    if period and net.degree == 1:
        attempt.reasons.append("No count in the census: only its streams were listed.")
    return found


class _Unit(NamedTuple):
    """The cells that a stream or area repeats.

    It gains another copy along each of its `steps` in the matching one of its `times`.
    """

    knots: list[Knot]  # the one that the steps start from, and those at their ends
    cells: Cells
    steps: Cells
    times: list[int]

    @property
    def rate(self) -> Fraction:
        return Fraction(len(self.cells), len(self.times) * prod(self.times))


def _units(net: Net, history: History) -> list[_Unit]:
    """Returns a unit of each area, or if there are none, of each stream.

    A stream's width is not known, so wider margins are tried until the units add up to the growth.
    """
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
    """Returns the unit midway between some knots, as far to the sides of a stream as `margin`."""
    apex, *others = sorted(knots, key=lambda a: sum(lcm(a.period, b.period) for b in knots))
    times = [lcm(apex.period, knot.period) for knot in others]
    if sum(times) > min(net.generation, REACH) // _UNIT_SHARE:
        raise NotEstablishedError("its output is too large to identify")
    steps = np.array([knot.shift_in(time) for knot, time in zip(others, times, strict=True)])
    steps -= [apex.shift_in(time) for time in times]
    centre = np.sum([knot.shift_in(net.generation // len(knots)) for knot in knots], axis=0)
    low = centre + np.minimum(steps, 0).sum(axis=0) - margin
    high = centre + np.maximum(steps, 0).sum(axis=0) + margin
    cells = history.cells_within(net.generation, low, high) - centre
    if margin:
        across = steps[0, ::-1] * (1, -1)
        cells = cells[np.abs(cells @ across) <= margin * np.abs(steps).max()]
    return _Unit([apex, *others], cells[is_in_unit(cells, steps)], steps, times)


class _Made:
    """What a net's streams or areas hold, and which of its knots make that."""

    def __init__(self, net: Net, history: History, start: int) -> None:
        self._net = net
        self._history = history
        self.output = Output(history)
        self._units = _units(net, history)
        # For each knot, the corners of every stream or area that is all leaving it.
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
        self.rate = mean_rate(net, history, start)
        self.output.check_against(self.rate)

    def _passes(self, stream: _Unit, knot: Knot) -> bool:
        """Tells whether another stream ends at a knot in line with this one, as if it went on."""
        a, b, *is_area = stream.knots
        others = (unit.knots for unit in self._units if unit is not stream and knot in unit.knots)
        return not is_area and any(not any(volume((a, b, c)) for c in ends) for ends in others)

    def columns(self) -> Columns:
        """Returns the period, the shift and the census.

        A knot's period may be more than its machinery's, and its output's may be less. So the
        machinery's is known only if those two agree.
        """
        heads = self._producers
        period = lcm(*(knot.period for knot in heads))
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
        """Tells whether all that leaves a head is the same again after that time."""
        if time % head.velocity[TIME] or not self._history.rule.is_in_step(time):
            return False
        time = gcd(time, head.period)
        if time == head.period or not self._emissions[head]:
            return True
        net = self._net
        changes = self._history.changes(net.generation, (*head.shift_in(time), time))
        return net.carriers(changes, net.degree + 1).isdisjoint(self._emissions[head])


def _lies_among(knot: Knot, others: Sequence[Knot]) -> bool:
    """Tells whether a knot is inside, or on a side of, some triangle of the others."""
    for a, b, c in combinations(others, 3):
        turns = [volume((knot, *side)) for side in ((a, b), (b, c), (c, a))]
        if any(turns) and (min(turns) >= 0 or max(turns) <= 0):
            return True
    return False
