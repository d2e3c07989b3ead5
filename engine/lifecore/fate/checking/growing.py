"""Endings that grow regularly: when they began, and their rate of growth."""

from abc import abstractmethod
from collections.abc import Sequence, Set
from fractions import Fraction
from typing import TYPE_CHECKING

from lifecore.compiler.intrinsics import PRIME
from lifecore.errors import TooLargeError
from lifecore.fate.checking.checksums import Regular, has_none_by_checksum
from lifecore.fate.checking.draws import random_draws
from lifecore.fate.checking.ending import Columns, Ending
from lifecore.fate.checking.polynomials import difference
from lifecore.fate.checking.run import Run
from lifecore.kernels.trees.checksum import COUNTING
from lifecore.results.analysis import Fate

_HEADROOM = 1024  # the modulus of the sums must exceed so many times the gain in one phase
_SMALL = 1 << 28  # two fractions with smaller terms cannot be equal modulo the prime


class GrowingEnding(Ending):
    """An ending whose population, taken once in each `cycle`, is a polynomial of some `degree`."""

    if TYPE_CHECKING:  # each subclass has these, as fields or properties

        @property
        def cycle(self) -> int: ...

        @property
        def degree(self) -> int: ...

    @abstractmethod
    def shifts_in_a_cycle(self) -> list[tuple[int, int]]:
        """Returns how far each of its parts moves in a cycle."""

    @property
    def fate(self) -> Fate:
        return "linear_growth" if self.degree == 1 else "quadratic_growth"

    def regular_run(self, run: Run, origin: int = 0) -> Regular:
        """Returns it as a run whose checksums can be foretold."""
        return Regular(run, origin, self.cycle, self.shifts_in_a_cycle())

    def holds_from(self, start: int, run: Run) -> bool:
        regular = self.regular_run(run)
        draws = random_draws(run, [regular], self.generation)
        return all(has_none_by_checksum(regular, draw, start, self.generation) for draw in draws)

    def claims(self, run: Run, wanted: Set[str]) -> Columns:
        return claims_of_growing([(self, run)], wanted)


def claims_of_growing(endings: Sequence[tuple[GrowingEnding, Run]], wanted: Set[str]) -> Columns:
    """Returns the fate of some endings of one degree together, and their rate if it is wanted."""
    found: Columns = {"fate": endings[0][0].fate}
    if "growth_rate" in wanted:
        found["growth_rate"] = str(sum(mean_rate(ending, run) for ending, run in endings))
    return found


def mean_rate(ending: GrowingEnding, run: Run) -> Fraction:
    """Returns the population over the generation, or over its square, in the long run.

    It is the mean over every phase of the cycle. HashLife adds up the populations of a whole cycle,
    modulo a prime, without visiting each generation.
    """
    cycle, degree = ending.cycle, ending.degree
    starts = range(ending.generation, ending.generation + degree * cycle + 1, cycle)
    gain = difference([run.checksum(start, start + cycle, COUNTING) for start in starts]) % PRIME
    scale = degree * cycle ** (degree + 1)
    gain_in_one_phase = difference([run.exact_population(start) for start in starts])
    if _HEADROOM * cycle * gain_in_one_phase < PRIME:
        return Fraction(gain, scale)
    return simple_fraction(gain * pow(scale, -1, PRIME) % PRIME)


def simple_fraction(residue: int) -> Fraction:
    """Returns the only fraction with small terms that has this value modulo the prime.

    It is found by Euclid's algorithm, which is stopped when the remainder is small.
    """
    last_top, top = PRIME, residue
    last_bottom, bottom = 0, 1
    while top >= _SMALL:
        times = last_top // top
        last_top, top = top, last_top - times * top
        last_bottom, bottom = bottom, last_bottom - times * bottom
    if not 0 < bottom < _SMALL:
        raise TooLargeError("its cycle is too long to add up")
    return Fraction(top, bottom)
