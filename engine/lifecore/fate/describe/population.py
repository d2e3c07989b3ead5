"""The population at any generation of an ending. Each law gives None before its `start`."""

from dataclasses import dataclass

from lifecore.fate.polynomials import extrapolate
from lifecore.objects.constellation import Constellation
from lifecore.pattern import Pattern


@dataclass(frozen=True)
class SumOfParts:
    """The constellation's time 0 is `generation`."""

    start: int
    generation: int
    constellation: Constellation

    def __call__(self, generation: int) -> int | None:
        if generation < self.start:
            return None
        return self.constellation.population(generation - self.generation)


@dataclass(frozen=True)
class Polynomials:
    """One for each residue of the period, measured on demand from `settled` at `generation`."""

    start: int
    generation: int
    settled: Pattern
    period: int
    degree: int

    def __call__(self, generation: int) -> int | None:
        if generation < self.start:
            return None
        periods, residue = divmod(generation - self.generation, self.period)
        samples = [self.settled.advance(residue)]
        for _ in range(self.degree):
            samples.append(samples[-1].advance(self.period))
        return extrapolate([sample.population for sample in samples], periods)
