"""Endings that grow regularly: when they began, and their rate of growth."""

from abc import abstractmethod
from collections.abc import Sequence, Set
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from lifecore.compiler.intrinsics import PRIME
from lifecore.errors import TooLargeError
from lifecore.fate.checking.checksums import Regular, has_none_by_checksum, has_none_lap_by_lap
from lifecore.fate.checking.draws import random_draws
from lifecore.fate.checking.ending import Columns, Ending
from lifecore.fate.checking.polynomials import difference
from lifecore.fate.checking.run import Run
from lifecore.results.analysis import Fate

_HEADROOM = 1024  # the modulus of the sums must exceed so many times the gain in one phase
_SMALL = 1 << 28  # two fractions with smaller terms cannot be equal modulo the prime
# Outside these limits, the output costs more in each lap than the head saves.
_SHORTEST_LAP = 256  # generations
_LAPS_PER_SHIFT = 2  # at the least; a cycle for each shift is summed anyway, for the growth rate
_MOST_GROWTH = 4  # of the population, in all the laps
_MOST_LISTED = 2_000_000  # cells, in all the laps
_OVERHEAD_CELLS = 10_000  # what a lap costs, however few cells it has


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
        draws = random_draws(run, [self.regular_run(run)], self.generation)
        return self.holds_in_draws(draws, start, run)

    def holds_in_draws(self, draws: range, start: int, run: Run) -> bool:
        """Tells whether some draws of the checksum all find that it holds from `start` on."""
        has_none = partial(has_none_by_checksum, self.regular_run(run))
        shift = self.lap_shift(start, run.population(self.generation), run)
        if shift:
            has_none = partial(has_none_lap_by_lap, self.regular_run(run), shift)
        return all(has_none(draw, start, self.generation) for draw in draws)

    def busiest_shift(self) -> tuple[int, int] | None:
        """Returns how far its main machine moves in a cycle, if that is known."""
        return None

    def lap_shift(self, start: int, last_population: int, run: Run) -> tuple[int, int] | None:
        """Returns the shift for laps from `start` to its generation, or None if they would not pay.

        They pay if it is mostly its machine, and has a few long cycles to go through.
        """
        laps = (self.generation - start) // self.cycle
        pays = (
            self.cycle >= _SHORTEST_LAP
            and laps >= _LAPS_PER_SHIFT * len(self.shifts_in_a_cycle())
            and laps <= _MOST_LISTED / (last_population + _OVERHEAD_CELLS)
            and last_population <= _MOST_GROWTH * run.population(start)
        )
        return self.busiest_shift() if pays and run.rule.is_in_step(start) else None

    def claims(self, run: Run, wanted: Set[str]) -> Columns:
        return claims_of_growing([(self, run)], wanted)


def claims_of_growing(endings: Sequence[tuple[GrowingEnding, Run]], wanted: Set[str]) -> Columns:
    """Returns the fate of some endings of one degree together, and their rate if it is wanted."""
    found: Columns = {"fate": endings[0][0].fate}
    if "growth_rate" in wanted:
        found["growth_rate"] = str(sum(mean_rate(one, run, one.generation) for one, run in endings))
    return found


def mean_rate(ending: GrowingEnding, run: Run, start: int) -> Fraction:
    """Returns the population over the generation, or over its square, in the long run.

    It is the mean over every phase of the cycle. HashLife adds up the populations of a whole cycle,
    modulo a prime, without visiting each generation. The ending must hold from generation `start`.
    """
    cycle, degree = ending.cycle, ending.degree
    ends = range(start, start + (degree + 1) * cycle + 1, cycle)
    # These are the ranges that tell when an ending began, so their sums are often known already.
    gain = difference([run.sum_of_populations(start, end) for end in ends]) % PRIME
    scale = degree * cycle ** (degree + 1)
    gain_in_one_phase = difference([run.exact_population(end) for end in ends[:-1]])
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
