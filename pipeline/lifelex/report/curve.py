"""A pattern's population over time, as the geometry of a chart."""

from dataclasses import dataclass
from time import monotonic

from lifecore import Pattern
from lifelex.tables import Row

_SAMPLES = 128
_UNSETTLED_GENERATIONS = 4096
_SECONDS = 1.0  # after this a costly pattern's curve stops where it has got to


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
    """Far enough to show the pattern settle, and what it does next."""
    settles, period = row["stabilizes_at"], row["period"] or 1
    if settles is None:
        end = min(row["generations_run"] or _SAMPLES, _UNSETTLED_GENERATIONS)
    elif row["growth_kind"]:
        end = settles + max(settles // 2, 4 * period, _SAMPLES)
    else:
        end = settles + max(settles // 5, 2 * period, 4)
    step = 1 << ((end - 1) // _SAMPLES).bit_length()  # HashLife's cheapest kind of step
    populations, deadline = [pattern.population], None
    for _ in range(0, end, step):
        pattern = pattern.advance(step)
        populations.append(pattern.population)
        deadline = deadline or monotonic() + _SECONDS  # the first step may have had to compile
        if monotonic() > deadline:
            break
    return Curve(step, populations)
