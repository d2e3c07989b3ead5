"""The row of a pattern whose cycles lengthen, and its population at any generation."""

from dataclasses import dataclass, replace

from lifecore.engines.work import Meter
from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.ending import Columns
from lifecore.fate.checking.run import Run
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.describing.lifespan import first_true
from lifecore.fate.describing.population import Law
from lifecore.fate.endings.cycles.check import Cycles, looking_at, views_of
from lifecore.fate.endings.cycles.check.sites import Site, Views
from lifecore.fate.endings.cycles.check.teeth import fate_of, figures_of
from lifecore.fate.searching.candidates import Candidate
from lifecore.pattern import Pattern


def stabilizes_at(cycles: Cycles, run: Run, candidate: Candidate) -> int:
    raise NotEstablishedError("cycles that lengthen have no final objects")


def population_law(cycles: Cycles, run: Run, start: int) -> Law:
    zero = min(model.source[2] for model in cycles.models)
    return Law(start, [(0, CyclesTerm(cycles, run.pattern(zero), zero))])


def columns(cycles: Cycles, run: Run, start: int, attempt: Attempts) -> Columns:
    found: Columns = {"fate": fate_of(cycles)}
    for name, find in figures_of(cycles).items():
        found[name] = attempt(name, find, cycles, run)
    return found


@dataclass(frozen=True)
class CyclesTerm:
    """The population from the first cycle on.

    The sites' cells are seen by running `earliest`, which is the pattern at generation `zero`.
    """

    cycles: Cycles
    earliest: Pattern
    zero: int

    def population(self, generation: int) -> int:
        cycles = self.cycles
        run = Run(self.earliest.tree, self.earliest.rule, Meter())
        views = views_of(looking_at(run, self.zero))
        cycle = self._cycle_at(generation)
        stages = (cycles.stage_in(cycle, stage) for stage in cycles.stages)
        stage = next(stage for stage in stages if generation < stage.end.generation)
        total = replace(stage, sites=[*stage.sites, *cycles.ash]).population(views, generation)
        return total + sum(self._left_by(cycle, site, generation, views) for site in cycles.output)

    def _cycle_at(self, generation: int) -> int:
        """Returns the number of the cycle that a generation is in."""

        def begins_later(cycle: int) -> bool:
            return self.cycles.moment_in(cycle, self.cycles.stages[0].start).generation > generation

        beyond = 1
        while not begins_later(beyond):
            beyond *= 2
        return first_true(begins_later, 0, beyond, leap=beyond) - 1

    def _left_by(self, cycles: int, output: Site, generation: int, views: Views) -> int:
        """Returns the cells in all the copies of some output that so many cycles have left.

        The copies' phases soon repeat, so only the first few are looked at.
        """
        repeating = self.cycles.repeating(output.kind.knot.period, Meter())
        total = 0
        for cycle in range(min(cycles, repeating.stop)):
            copies = (cycles - 1 - cycle) // len(repeating) + 1 if cycle in repeating else 1
            total += copies * len(self.cycles.site_in(cycle, output).view(views, generation).core)
        return total
