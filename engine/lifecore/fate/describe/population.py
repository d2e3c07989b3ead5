"""The population at any generation of an ending."""

from collections.abc import Sequence
from dataclasses import dataclass

from lifecore.fate.history import History
from lifecore.fate.polynomials import extrapolate
from lifecore.fate.proofs.collection import Collection
from lifecore.fate.proofs.nets import Net
from lifecore.fate.proofs.parts import Parts
from lifecore.fate.proofs.recurrence import Recurrence
from lifecore.fate.search.endings import Ending, Single
from lifecore.objects.constellation import Constellation
from lifecore.pattern import Pattern


@dataclass(frozen=True)
class Polynomials:
    """One for each residue of the period, measured on demand from the pattern at time 0."""

    settled: Pattern
    period: int
    degree: int

    def population(self, time: int) -> int:
        periods, residue = divmod(time, self.period)
        samples = [self.settled.advance(residue)]
        for _ in range(self.degree):
            samples.append(samples[-1].advance(self.period))
        return extrapolate([sample.population for sample in samples], periods)


@dataclass(frozen=True)
class Law:
    """A sum of terms, each with the generation that is its time 0. It gives None before `start`."""

    start: int
    terms: Sequence[tuple[int, Constellation | Polynomials]]

    @property
    def is_free(self) -> bool:
        """Whether it has nothing to run."""
        return all(isinstance(term, Constellation) for _, term in self.terms)

    def __call__(self, generation: int) -> int | None:
        if generation < self.start:
            return None
        return sum(term.population(generation - zero) for zero, term in self.terms)


def law_of(ending: Ending, history: History, start: int) -> Law:
    if not isinstance(ending, Collection):
        return Law(start, [(ending.generation, _term(ending, history))])
    terms = [
        (ending.origin + member.ending.generation, _term(member.ending, member.history))
        for member in ending.members
    ]
    return Law(start, terms)


def _term(ending: Single | Net, history: History) -> Constellation | Polynomials:
    if isinstance(ending, Parts):
        return ending.constellation
    settled = history.pattern(ending.generation)
    if isinstance(ending, Recurrence):
        return Polynomials(settled, ending.period, 0)
    return Polynomials(settled, ending.cycle, ending.degree)
