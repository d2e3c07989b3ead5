"""Endings that grow: proving them, and finding when they began."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from lifecore.analysis import Analysis
from lifecore.errors import TooLargeError
from lifecore.fate.ending import NotYet, first_true
from lifecore.fate.families import REACH, Family, is_union, to_keys
from lifecore.fate.fitting import fit, guess
from lifecore.fate.hunches import Hunch
from lifecore.fate.law import PopulationLaw, extrapolate, weighted_sum
from lifecore.fate.output import describe
from lifecore.fate.run import Run
from lifecore.fate.separation import separation
from lifecore.kernels.hashlife import WEIGHT
from lifecore.kernels.keys import Keys
from lifecore.pattern import Pattern


@dataclass(frozen=True)
class Growth:
    """At `generation` and every `period` after it, the pattern is `families`.

    Between those generations it repeats every `cycle`, which is longer where streams cross.
    """

    families: list[Family]
    generation: int
    period: int
    cycle: int

    @property
    def degree(self) -> int:
        return max(family.dimension for family in self.families)

    def analysis(self, pattern: Pattern, run: Run, hunch: Hunch) -> Analysis:
        start = self._cells_settle(run, self._population_settles(run, hunch))
        output = describe(run, self.families, self.generation, self.period)
        corners = sum(len(f.corners) for f in self.families if f.dimension == self.degree)
        settled = Pattern.from_tree(run.at(self.generation).to_store().tree(0, 0), run.rule)
        return Analysis(
            pattern,
            "linear_growth" if self.degree == 1 else "quadratic_growth",
            evidence="proved",
            stabilizes_at=start,
            period=output.period,
            dx=output.dx,
            dy=output.dy,
            final_population=run.population(start),
            growth_rate=Fraction(corners, self.degree * self.period**self.degree),
            growth_kind=output.kind,
            census=output.census,
            population_law=PopulationLaw(settled, self.generation, self.cycle, self.degree),
        )

    def _in_phase(self, generation: int) -> tuple[int, list[int]]:
        """The cycles since the first proved generation in the same phase, which may be negative,
        and enough generations from there to fix a polynomial."""
        cycles, phase = divmod(generation - self.generation, self.cycle)
        first = self.generation + phase
        return cycles, [first + k * self.cycle for k in range(self.degree + 1)]

    def _population_agrees(self, run: Run, generation: int) -> bool:
        cycles, later = self._in_phase(generation)
        return run.population(generation) == extrapolate([*map(run.population, later)], cycles)

    def _totals_agree(self, run: Run, start: int) -> bool:
        """Whether a weighted sum of all populations from `start` to the proof is the law's."""
        cycles, later = self._in_phase(start)
        each_cycle = [run.tally(first, first + self.cycle) for first in later]
        expected = weighted_sum(each_cycle, cycles, pow(WEIGHT, self.cycle, 2**64))
        return run.tally(start, later[0]) == expected % 2**63

    def _population_settles(self, run: Run, hunch: Hunch) -> int:
        """One past the last generation whose population is not the law's.

        Single generations cannot show a passing spark, but a sum over all later ones does.
        """
        agrees = partial(self._population_agrees, run)
        if hunch.lapse < 0 or agrees(hunch.lapse):
            start = first_true(agrees, -1, self.generation)
        elif agrees(hunch.lapse + hunch.stride):
            start = first_true(agrees, hunch.lapse, hunch.lapse + hunch.stride, hunch.stride)
        else:
            start = first_true(agrees, hunch.lapse + hunch.stride, self.generation, hunch.stride)
        while not self._totals_agree(run, start):
            start = first_true(lambda t: self._totals_agree(run, t), start, self.generation)
        return start

    def _cells_settle(self, run: Run, earliest: int) -> int:
        return first_true(lambda t: self._cells_agree(run, t), earliest - 1, self.generation)

    def _cells_agree(self, run: Run, generation: int) -> bool:
        families, periods = self.model_of(run, generation)
        return is_union(to_keys(run.cells(generation)), families, periods)

    def model_of(self, run: Run, generation: int) -> tuple[list[Family], int]:
        """The families in the phase of `generation`, and the periods from them to it."""
        periods, phase = divmod(generation - self.generation, self.period)
        if not phase:
            return self.families, periods
        cycles, (first, *_) = self._in_phase(generation)
        scale = self.cycle // self.period
        velocities = sorted({v * scale for family in self.families for v in family.velocities})
        for wait in (0, 1, 4):  # a chance alignment can spoil a fit
            snapshots = _snapshots(run, first + wait * self.cycle, self.cycle)
            if families := fit(snapshots, velocities, self.degree, run.meter):
                return families, cycles - wait
        raise TooLargeError(
            "it grows regularly, but its streams could not be traced to their start"
        )


def _snapshots(run: Run, generation: int, period: int) -> list[Keys]:
    return [to_keys(run.cells(generation + k * period)) for k in range(3)]


def prove_growth(run: Run, generation: int, period: int, degree: int) -> Growth | NotYet | None:
    """Prove that the pattern is, for ever, heads that part, with streams and areas between them.

    The families are guessed from three generations. `separation` says when each of their windows
    is bound to be a copy of one at most m periods older; from there, the real cells are compared
    with the families for m periods, which is the base case of that induction.
    """
    families = guess(_snapshots(run, generation, period), period, degree, run.meter)
    apart = families and separation(families, period, run.meter)
    if not (families and apart):
        return None
    last = apart.periods + 4 * apart.cycle
    too_many = sum(family.population(last) for family in families) > run.most_cells
    if too_many or last * period > REACH:
        return NotYet(min(generation + last * period, 8 * generation))
    families = [family.after(apart.periods) for family in families]
    generation += apart.periods * period
    for k in range(apart.repeats + 1):
        if not is_union(to_keys(run.cells(generation + k * period)), families, k):
            return NotYet(generation)
    return Growth(families, generation, period, period * apart.cycle)
