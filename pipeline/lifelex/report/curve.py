"""A pattern's population over time, as the geometry of a chart."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import lcm, log
from typing import NamedTuple

from lifecore import Pattern
from lifecore.engines.work import Meter
from lifecore.fate.searching.history import History
from lifelex.report.running import TOO_COSTLY, course_of
from lifelex.tables.parquet import Row

_SAMPLES, _AT_A_TIME = 128, 32  # a batch that runs out of work is lost
_LONGEST_TAIL = 4096  # generations of an ending, whose period may be vast
_LONGEST_FIRST_STEP = 16
_WORK, _WORK_TO_SETTLE = 1_000_000, 20_000_000
_MOST_TICKS = 5
_FIRST_CYCLE, _CYCLES, _LAST_CYCLE = 1 << 14, 4, 1 << 34  # so many are shown, between those times
_LONGEST_PHASE = 1 << 16  # generations; a longer common period would leave too few samples


@dataclass(frozen=True)
class Axis:
    ticks: Sequence[int]
    start: int
    end: int
    is_logarithmic: bool = False

    @classmethod
    def linear(cls, start: int, end: int) -> "Axis":
        interval = _interval(end - start)
        return cls(range(start + -start % interval, end + 1, interval), start, end)

    @classmethod
    def logarithmic(cls, least: int, most: int) -> "Axis":
        first, last = len(str(least)) - 1, len(str(most - 1))
        step = -(-(last - first) // _MOST_TICKS)
        ticks = [10**power for power in range(first, last + step, step)]
        return cls(ticks, ticks[0], ticks[-1], True)

    def place(self, value: int) -> float:
        """From 0 to 100."""
        scale = log if self.is_logarithmic else float
        low, high = scale(self.start), scale(self.end)
        return round(100 * (scale(value) - low) / (high - low), 2)


@dataclass(frozen=True)
class Curve:
    """Without a `step` between its generations, both its axes are logarithmic."""

    generations: Sequence[int]
    populations: list[int]
    step: int | None = None
    is_cut_short: bool = False

    @property
    def across(self) -> Axis:
        first, last = self.generations[0], self.generations[-1]
        return Axis.linear(first, last) if self.step else Axis.logarithmic(first, last)

    @property
    def up(self) -> Axis:
        """To a round number that no population passes."""
        least, most = min(self.populations), max(*self.populations, 1)
        if self.step:
            ticks = range(0, most + _interval(most), _interval(most))
            return Axis(ticks, 0, ticks[-1])
        return Axis.logarithmic(least, most + 1)

    @property
    def points(self) -> str:
        """For an SVG polyline in a box 100 a side."""
        across, up, pairs = (
            self.across,
            self.up,
            zip(self.generations, self.populations, strict=True),
        )
        return " ".join(f"{across.place(x):g},{100 - up.place(y):.1f}" for x, y in pairs)


def population_curve(pattern: Pattern, row: Row, certificate: str | None = None) -> Curve | None:
    """Far enough to show the pattern settle and what it does next, or as far as the analysis ran.

    Steps are powers of two, HashLife's cheapest. They start short and double, so that a curve that
    is cut short still has its detail.
    """
    if row["expansion_factor"]:
        try:
            return _over_cycles(pattern, row["expansion_factor"], _Cycle.of(certificate))
        except TOO_COSTLY:
            return None
    end = _horizon(row)
    step = min(1 << ((end - 1) // _SAMPLES).bit_length(), _LONGEST_FIRST_STEP)
    populations = [pattern.population]
    with suppress(*TOO_COSTLY):
        run = course_of(pattern, _WORK_TO_SETTLE if row["stabilizes_at"] else _WORK)
        while (ahead := end - step * (len(populations) - 1)) > 0:
            if len(populations) > _SAMPLES:
                populations, step = populations[::2], 2 * step
            count = min(-(-ahead // step), _AT_A_TIME, max(len(populations) - 1, 1))
            populations += run.populations(step, count, max(ahead - step * count, 0))
    generations = range(0, step * len(populations), step)
    return Curve(generations, populations, step, generations[-1] < end) if generations[1:] else None


class _Cycle(NamedTuple):
    """One of a pattern's cycles that lengthen, and the common period of its machines."""

    start: int = _FIRST_CYCLE
    length: int = _FIRST_CYCLE
    period: int = 1

    @classmethod
    def of(cls, certificate: str | None) -> "_Cycle":
        if not certificate:
            return cls()
        proof = json.loads(certificate)["proof"]
        period = lcm(*(kind["knot"][2] for kind in proof["kinds"] if not kind["is_event"]))
        length = sum(stage["duration"] for stage in proof["stages"])
        return cls(proof["generation"], length, period if period <= _LONGEST_PHASE else 1)


def _over_cycles(pattern: Pattern, factor: int, cycle: _Cycle) -> Curve:
    """Samples are all in one phase of the machines, whose own ups and downs would look like teeth.

    If the cycles multiply, they are at even steps of the logarithm, and at the foot of each tooth.
    If not, the teeth are too many to draw, so the curve has a few from where they were proved.
    """
    history = History.of(pattern, Meter(_WORK_TO_SETTLE))
    period = cycle.period

    def population(periods: int) -> int:
        return history.sample(periods * period)

    if factor == 1:
        first, step = cycle.start // period, -(-cycle.length // (_SAMPLES * period))
        times = [first + number * step for number in range(2 * _SAMPLES + 1)]
        return Curve([time * period for time in times], list(map(population, times)), step * period)
    last = (min(_FIRST_CYCLE * factor**_CYCLES, _LAST_CYCLE) // period).bit_length()
    steps = {eighths << log2 >> 3 for log2 in range(last) for eighths in range(8, 16)}
    times = sorted(time for time in steps if time * period >= _SAMPLES)
    for before, at, after in zip(times[:], times[1:], times[2:], strict=False):
        is_low = population(before) > population(at) < population(after)
        if is_low and at * period > _FIRST_CYCLE // 4:
            times.append(_foot(population, before, after, _SAMPLES // period))
    times = sorted(set(times))
    return Curve([time * period for time in times], list(map(population, times)))


def _foot(population: Callable[[int], int], low: int, high: int, near: int) -> int:
    """Where a curve that falls and then rises is `near` its least."""
    while high - low > max(near, 2):
        third = (high - low) // 3
        is_earlier = population(low + third) < population(high - third)
        low, high = (low, high - third) if is_earlier else (low + third, high)
    return low


def _horizon(row: Row) -> int:
    settles, period = row["stabilizes_at"], row["period"] or 1
    if settles is None:
        return int(row["generations_run"] or _LONGEST_TAIL)
    if row["fate"].endswith("growth"):
        return int(settles + max(settles // 5, min(4 * period, _LONGEST_TAIL), _SAMPLES))
    return int(settles + max(settles // 5, min(2 * period, _LONGEST_TAIL), 4))


def _interval(span: int) -> int:
    """The least round number that cuts a span into few enough parts."""
    unit: int = 10 ** (len(str(span // _MOST_TICKS)) - 1)
    return next(unit * n for n in (1, 2, 5, 10) if span <= unit * n * _MOST_TICKS)
