"""A pattern's population over time, as the geometry of a chart."""

from contextlib import suppress
from dataclasses import dataclass

from lifecore import Pattern
from lifelex.report.running import TOO_COSTLY, course_of
from lifelex.tables.parquet import Row

_SAMPLES, _AT_A_TIME = 128, 32  # a batch that runs out of work is lost
_LONGEST_TAIL = 4096  # generations of an ending, whose period may be vast
_LONGEST_FIRST_STEP = 16
_WORK, _WORK_TO_SETTLE = 1_000_000, 20_000_000
_MOST_TICKS = 5


@dataclass(frozen=True)
class Curve:
    """Populations at generations 0, `step`, 2 * `step` and so on."""

    step: int
    populations: list[int]
    is_cut_short: bool

    @property
    def last_generation(self) -> int:
        return self.step * (len(self.populations) - 1)

    @property
    def generation_ticks(self) -> range:
        return range(0, self.last_generation + 1, _interval(self.last_generation))

    @property
    def population_ticks(self) -> range:
        """From 0 to a round number that no population passes."""
        most = max(*self.populations, 1)
        return range(0, most + _interval(most), _interval(most))

    @property
    def points(self) -> str:
        """For an SVG polyline in a box 100 a side."""
        across, up = 100 / (len(self.populations) - 1), 100 / self.population_ticks[-1]
        return " ".join(
            f"{n * across:.2f},{100 - p * up:.1f}" for n, p in enumerate(self.populations)
        )


def population_curve(pattern: Pattern, row: Row) -> Curve | None:
    """Far enough to show the pattern settle and what it does next, or as far as the analysis ran.

    Steps are powers of two, HashLife's cheapest. They start short and double, so that a curve that
    is cut short still has its detail.
    """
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
    is_cut_short = step * (len(populations) - 1) < end
    return Curve(step, populations, is_cut_short) if len(populations) > 1 else None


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
