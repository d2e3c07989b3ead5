"""A pattern's population over time, as the geometry of a chart."""

from dataclasses import dataclass
from time import monotonic

from lifecore import Pattern
from lifelex.tables.parquet import Row

_SAMPLES = 128
_LONGEST_TAIL = 4096  # generations of an ending, whose period may be vast, or of no ending
_LONGEST_FIRST_STEP = 1024
_SECONDS = 2.0  # after this a costly pattern's curve stops where it has got to


@dataclass(frozen=True)
class Curve:
    """Populations at generations 0, `step`, 2 * `step` and so on."""

    step: int
    populations: list[int]

    @property
    def last_generation(self) -> int:
        return self.step * (len(self.populations) - 1)

    @property
    def ceiling(self) -> int:
        """A round, even number that no population passes."""
        most = max(*self.populations, 1)
        unit: int = 2 * 10 ** (len(str(most // 4)) - 1)
        return -(-most // unit) * unit

    @property
    def points(self) -> str:
        """For an SVG polyline in a box 100 a side."""
        across, up = 100 / (len(self.populations) - 1), 100 / self.ceiling
        return " ".join(
            f"{n * across:.2f},{100 - p * up:.1f}" for n, p in enumerate(self.populations)
        )


def population_curve(pattern: Pattern, row: Row) -> Curve:
    """Far enough to show the pattern settle, and what it does next.

    Steps are powers of two, HashLife's cheapest. They start short and double, so that no one
    step can run far past the deadline.
    """
    end = _horizon(row)
    step = min(1 << ((end - 1) // _SAMPLES).bit_length(), _LONGEST_FIRST_STEP)
    populations, deadline = [pattern.population], None
    while step * (len(populations) - 1) < end:
        if len(populations) > _SAMPLES:
            populations, step = populations[::2], 2 * step
        pattern = pattern.advance(step)
        populations.append(pattern.population)
        deadline = deadline or monotonic() + _SECONDS  # the first step may have had to compile
        if monotonic() > deadline:
            break
    return Curve(step, populations)


def _horizon(row: Row) -> int:
    settles, period = row["stabilizes_at"], row["period"] or 1
    if settles is None:
        return int(min(row["generations_run"] or _SAMPLES, _LONGEST_TAIL))
    if row["growth_kind"]:
        return int(settles + max(settles // 2, min(4 * period, _LONGEST_TAIL), _SAMPLES))
    return int(settles + max(settles // 5, min(2 * period, _LONGEST_TAIL), 4))
