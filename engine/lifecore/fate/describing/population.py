"""The population at any generation of an ending."""

from collections.abc import Sequence
from dataclasses import dataclass

from lifecore.fate.checking.endings import Single, members_of
from lifecore.fate.checking.polynomials import extrapolate
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.collections.check import Collection, Member
from lifecore.fate.endings.cycles.check import Cycles
from lifecore.fate.endings.cycles.describe import CyclesTerm
from lifecore.fate.endings.growth.check import Growth
from lifecore.fate.endings.nets.check import Net
from lifecore.fate.endings.parts.check import Parts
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
        if 0 <= periods <= self.degree:
            return self.settled.advance(time).population
        samples = [self.settled.advance(residue)]
        for _ in range(self.degree):
            samples.append(samples[-1].advance(self.period))
        return extrapolate([sample.population for sample in samples], periods)


@dataclass(frozen=True)
class Law:
    """A sum of terms, each with the generation that is its time 0. It gives None before `start`."""

    start: int
    terms: Sequence[tuple[int, Constellation | Polynomials | CyclesTerm]]

    @property
    def is_free(self) -> bool:
        """Whether it has nothing to run."""
        return all(isinstance(term, Constellation) for _, term in self.terms)

    def __call__(self, generation: int) -> int | None:
        if generation < self.start:
            return None
        return sum(term.population(generation - zero) for zero, term in self.terms)


def law_of_net(net: Net, run: Run, start: int) -> Law:
    """From the start, since its own generation is far off."""
    return Law(start, [(start, Polynomials(run.pattern(start), net.cycle, net.degree))])


def law_of_cycles(cycles: Cycles, run: Run, start: int) -> Law:
    return Law(start, [(0, CyclesTerm.of(cycles, run))])


def law_of_members(ending: Single | Collection[Run], history: Run, start: int) -> Law:
    members, origin = members_of(ending, history)
    return Law(start, [(origin + member.ending.generation, _term(member)) for member in members])


def _term(member: Member[Run]) -> Constellation | Polynomials:
    ending = member.ending
    if isinstance(ending, Parts):
        return ending.constellation
    settled = member.run.pattern(ending.generation)
    if isinstance(ending, Growth):
        return Polynomials(settled, ending.cycle, ending.degree)
    return Polynomials(settled, ending.period, 0)
