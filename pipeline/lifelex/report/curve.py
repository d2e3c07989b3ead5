"""A pattern's population over time, as the geometry of a chart."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import log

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


@dataclass(frozen=True)
class Axis:
    """From its first tick to `end`."""

    ticks: Sequence[int]
    end: int
    is_logarithmic: bool = False

    @classmethod
    def linear(cls, end: int) -> "Axis":
        return cls(range(0, end + 1, _interval(end)), end)

    @classmethod
    def logarithmic(cls, least: int, most: int) -> "Axis":
        first, last = len(str(least)) - 1, len(str(most - 1))
        step = -(-(last - first) // _MOST_TICKS)
        ticks = [10**power for power in range(first, last + step, step)]
        return cls(ticks, ticks[-1], True)

    def place(self, value: int) -> float:
        """From 0 to 100."""
        scale = log if self.is_logarithmic else float
        low, high = scale(self.ticks[0]), scale(self.end)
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
        return Axis.linear(last) if self.step else Axis.logarithmic(first, last)

    @property
    def up(self) -> Axis:
        """To a round number that no population passes."""
        least, most = min(self.populations), max(*self.populations, 1)
        if self.step:
            return Axis(ticks := range(0, most + _interval(most), _interval(most)), ticks[-1])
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


def population_curve(pattern: Pattern, row: Row) -> Curve | None:
    """Far enough to show the pattern settle and what it does next, or as far as the analysis ran.

    Steps are powers of two, HashLife's cheapest. They start short and double, so that a curve that
    is cut short still has its detail.
    """
    if (factor := row["expansion_factor"] or 1) > 1:
        return _over_cycles(pattern, factor)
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


def _over_cycles(pattern: Pattern, factor: int) -> Curve | None:
    """Samples at even steps of the logarithm, and at the foot of each tooth."""
    last = min(_FIRST_CYCLE * factor**_CYCLES, _LAST_CYCLE).bit_length()
    generations = [eighths << log2 for log2 in range(4, last - 3) for eighths in range(8, 16)]
    try:
        population = History.of(pattern, Meter(_WORK_TO_SETTLE)).sample
        for before, at, after in zip(
            generations[:], generations[1:], generations[2:], strict=False
        ):
            if population(before) > population(at) < population(after) and at > _FIRST_CYCLE // 4:
                generations.append(_foot(population, before, after))
        generations = sorted(set(generations))
        return Curve(generations, list(map(population, generations)))
    except TOO_COSTLY:
        return None


def _foot(population: Callable[[int], int], low: int, high: int) -> int:
    """Where a curve that falls and then rises is about at its least."""
    while high - low > _SAMPLES:
        third = (high - low) // 3
        is_earlier = population(low + third) < population(high - third)
        low, high = (low, high - third) if is_earlier else (low + third, high)
    return low


def _horizon(row: Row) -> int:
    settles, period = row["stabilizes_at"], row["period"] or 1
    if settles is None:
        return int(
            row["generations_run"] or (_FIRST_CYCLE if row["expansion_factor"] else _LONGEST_TAIL)
        )
    if row["fate"].endswith("growth"):
        return int(settles + max(settles // 5, min(4 * period, _LONGEST_TAIL), _SAMPLES))
    return int(settles + max(settles // 5, min(2 * period, _LONGEST_TAIL), 4))


def _interval(span: int) -> int:
    """The least round number that cuts a span into few enough parts."""
    unit: int = 10 ** (len(str(span // _MOST_TICKS)) - 1)
    return next(unit * n for n in (1, 2, 5, 10) if span <= unit * n * _MOST_TICKS)
