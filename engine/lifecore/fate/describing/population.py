"""The population at any generation of an ending."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from lifecore.fate.checking.polynomials import extrapolate
from lifecore.objects.constellation import Constellation
from lifecore.pattern import Pattern


class Term(Protocol):
    """Some of a pattern's cells, which can be counted at any time."""

    def population(self, time: int, /) -> int: ...


@dataclass(frozen=True)
class Polynomials:
    """A population that is a polynomial of some `degree` in each phase of a `period`.

    Each polynomial is found when it is asked for, by running `settled`, the pattern at time 0.
    """

    settled: Pattern
    period: int
    degree: int

    def population(self, time: int) -> int:
        periods, phase = divmod(time, self.period)
        if 0 <= periods <= self.degree:
            return self.settled.advance(time).population
        samples = [self.settled.advance(phase)]
        for _ in range(self.degree):
            samples.append(samples[-1].advance(self.period))
        return extrapolate([sample.population for sample in samples], periods)


@dataclass(frozen=True)
class Law:
    """A pattern's population from generation `start` on, as a sum of terms.

    Each term comes with the generation that is its time 0.
    """

    start: int
    terms: Sequence[tuple[int, Term]]

    @property
    def is_free(self) -> bool:
        """This is true if it gives a population without running anything."""
        return all(isinstance(term, Constellation) for _, term in self.terms)

    def __call__(self, generation: int) -> int | None:
        """Returns the population at a generation, or None if that is before `start`."""
        if generation < self.start:
            return None
        return sum(term.population(generation - zero) for zero, term in self.terms)
