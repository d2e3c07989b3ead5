"""A growing pattern's population: one polynomial for each residue of its period."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lifecore.pattern import Pattern


def extrapolate(values: Sequence[int], place: int) -> int:
    """The value at any whole `place` of the polynomial that has `values` at 0, 1, ..."""
    total, binomial, differences = 0, 1, list(values)
    for order in range(len(values)):
        total += binomial * differences[0]
        binomial = binomial * (place - order) // (order + 1)
        differences = [b - a for a, b in pairwise(differences)]
    return total


def weighted_sum(values: Sequence[int], first: int, weight: int) -> int:
    """The polynomial at `first`, and on up to -1, times 1, weight, weight**2 ..., modulo 2**64."""
    at_first, at_second, at_third = (extrapolate(values, first + k) for k in range(3))
    start, slope, bend = (
        np.uint64(n % 2**64)
        for n in (at_first, at_second - at_first, at_third - 2 * at_second + at_first)
    )
    k = np.arange(-first, dtype=np.uint64)
    return int(((start + k * slope + k * (k - 1) // 2 * bend) * np.uint64(weight) ** k).sum())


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
