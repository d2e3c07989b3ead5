"""Endings made of periodic parts that never touch again."""

from dataclasses import dataclass
from functools import partial
from math import lcm

import numpy as np

from lifecore.analysis import Analysis, Fate
from lifecore.fate.ending import NotYet, first_true
from lifecore.fate.hunches import Hunch
from lifecore.fate.run import Run
from lifecore.kernels import probes
from lifecore.kernels.geometry import FOR_EVER
from lifecore.objects import statistics
from lifecore.objects.assembly import Assembly
from lifecore.objects.census import census, count_objects
from lifecore.pattern import Pattern

_SCAN = 64  # generations that are compared one by one before searching


@dataclass(frozen=True)
class Parts:
    """From `generation` on, the pattern is `assembly`, whose time 0 that is.

    `near` lists the earlier stretches, first and last generation, in which parts that are run
    backwards come close enough to affect each other.
    """

    assembly: Assembly
    generation: int
    near: list[tuple[int, int]]

    def analysis(self, pattern: Pattern, run: Run, hunch: Hunch) -> Analysis:
        whole, start = self.assembly, self._stabilizes_at(run, hunch.lapse)
        law = partial(_population, whole, self.generation)
        known = partial(
            Analysis,
            pattern,
            evidence="proved",
            stabilizes_at=start,
            final_population=law(start),
            census=census(count_objects(whole.copies)),
            population_law=law,
        )
        velocities = {orbit.velocity for orbit in whole.copies}
        if not velocities:
            return known("dies")
        if len(velocities) > 1:
            still = [orbit.period for orbit in whole.copies if not (orbit.dx or orbit.dy)]
            return known("disperses", period=lcm(*still) if still else whole.period)
        (dx, dy, time), period = velocities.pop(), whole.period
        fate: Fate = "spaceship" if dx or dy else "oscillator" if period > 1 else "still_life"
        heat, volatility, strict_volatility = statistics.heat_and_volatilities(whole)
        least, greatest = statistics.population_range(whole)
        return known(
            fate,
            period=period,
            dx=dx * period // time,
            dy=dy * period // time,
            apgcode=statistics.whole_apgcode(whole),
            heat=heat,
            volatility=volatility if fate == "oscillator" else None,
            strict_volatility=strict_volatility if fate == "oscillator" else None,
            mod=statistics.mod(whole),
            min_population=least,
            max_population=greatest,
        )

    def _stabilizes_at(self, run: Run, hint: int) -> int:
        """One past the last generation whose cells are not the parts run backwards.

        While no parts are near each other, the assembly evolves as real cells do, so agreement
        once is agreement from then on. Only in the `near` stretches can it be lost again, and
        there every generation is compared.
        """
        hint = max(hint, 0)
        start = self._seek(run, hint, hint + _SCAN, True)
        if start == hint:
            start = self._agreement_after(run, -1, hint)
        elif start is None:
            start = self._agreement_after(run, hint + _SCAN - 1, self.generation)
        for first, last in self.near:
            while start <= last:
                lapse = self._seek(run, max(first, start) + 1, last + 2, False)
                if lapse is None:
                    break
                start = self._agreement_after(run, lapse, self.generation)
        return start

    def _agreement_after(self, run: Run, lapse: int, agreed: int) -> int:
        return first_true(lambda t: self._seek(run, t, t + 1, True) is not None, lapse, agreed)

    def _seek(self, run: Run, start: int, stop: int, agreement: bool) -> int | None:
        """The first generation in a range at which the real cells do, or don't, equal the parts."""
        scratch = np.empty((self.assembly.most_cells, 2), np.int64)
        while start < stop:
            grid = run.grid(start)
            head, time, model = grid.ready(), start - self.generation, self.assembly.model
            done = probes.compare(
                head, *model, time, stop - start, agreement, scratch, grid.marks()
            )
            run.stepped(grid, max(done, ~done))
            if done < 0:
                return start + ~done
            start += done
        return None


def _population(assembly: Assembly, start: int, generation: int) -> int:
    return assembly.population(generation - start)


def prove_parts(run: Run, generation: int, span: int) -> Parts | NotYet | None:
    """Prove that the pattern is, for ever, parts with periods of at most `span`.

    Claim: if each part repeats when alone, and no two ever have cells within 2 of each other, no
    cell ever has neighbours in two parts, and so the whole is the parts, each on its own.

    Stationary parts keep apart because the survey has seen every cell that they ever use. Any
    other pair keeps apart if their boxes do, which is a question about straight lines, or if they
    have one velocity and the survey has seen them through a common period.
    """
    survey = run.survey(run.cells(generation), span)
    orbits = []
    for cluster in range(len(survey.corners)):
        if (orbit := survey.orbit(cluster)) is None:
            return None
        orbits.append(orbit)
    assembly = Assembly(orbits, survey.corners)
    near, soonest = [], FOR_EVER
    for first, last, a, b in assembly.meetings(run.meter):
        if last == FOR_EVER:
            if lcm(orbits[a].period, orbits[b].period) > span:
                return None
        elif last >= 0:
            soonest = min(soonest, max(first, 0))
        elif generation + last >= 0:
            near.append((generation + first, generation + last))
    if soonest < FOR_EVER:
        return NotYet(generation + soonest)
    return Parts(assembly, generation, _merged(near))


def _merged(stretches: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for first, last in sorted(stretches):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(last, merged[-1][1])
        else:
            merged.append((first, last))
    return merged
