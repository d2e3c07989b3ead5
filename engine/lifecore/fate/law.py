"""A growing pattern's population: one polynomial for each residue of its period."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from lifecore.pattern import Pattern


def extrapolate(values: Sequence[int], place: int) -> int:
    """The value at any whole `place` of the polynomial that has `values` at 0, 1, ..."""
    total, binomial, differences = 0, 1, list(values)
    for order in range(len(values)):
        total += binomial * differences[0]
        binomial = binomial * (place - order) // (order + 1)
        differences = [b - a for a, b in pairwise(differences)]
    return total


@dataclass(frozen=True)
class PopulationLaw:
    """`settled` is generation `generation`. A residue's polynomial is measured when asked for."""

    settled: Pattern
    generation: int
    period: int
    degree: int

    def __call__(self, generation: int) -> int:
        periods, residue = divmod(generation - self.generation, self.period)
        samples = [self.settled.advance(residue)]
        for _ in range(self.degree):
            samples.append(samples[-1].advance(self.period))
        return extrapolate([sample.population for sample in samples], periods)
