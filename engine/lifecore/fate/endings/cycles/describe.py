"""The columns of cycles that lengthen, and their population at any generation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

from lifecore.engines.work import Meter
from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.motion import Columns
from lifecore.fate.checking.run import Run
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.endings.cycles.check import Cycles, looking_at, views_of
from lifecore.fate.endings.cycles.check.sites import Site, Views
from lifecore.fate.endings.cycles.check.teeth import fate_of, figures_of
from lifecore.pattern import Pattern


def stabilizes_at(*_: object) -> int:
    raise NotEstablishedError("cycles that lengthen have no final objects")


def columns(cycles: Cycles, run: Run, attempt: Attempts) -> Columns:
    figures = {name: attempt(name, find, cycles, run) for name, find in figures_of(cycles).items()}
    return {"fate": fate_of(cycles), **figures}


@dataclass(frozen=True)
class CyclesTerm:
    """The population from the first cycle on. Its sites are seen by running `earliest`."""

    cycles: Cycles
    earliest: Pattern
    zero: int  # the generation that that is

    @classmethod
    def of(cls, cycles: Cycles, run: Run) -> "CyclesTerm":
        zero = min(kind.source[2] for kind in cycles.kinds)
        return cls(cycles, run.pattern(zero), zero)

    def population(self, generation: int) -> int:
        cycles, run = self.cycles, Run(self.earliest.tree, self.earliest.rule, Meter())
        views, cycle = views_of(looking_at(run, self.zero)), self._cycle_of(generation)
        stages = (cycles.stage_in(cycle, stage) for stage in cycles.stages)
        stage = next(stage for stage in stages if generation < stage.end.generation)
        present = replace(stage, sites=[*stage.sites, *cycles.ash]).population(views, generation)
        left = (self._output(site, cycle, generation, views) for site in cycles.output)
        return present + sum(map(sum, left))

    def _cycle_of(self, generation: int) -> int:
        def is_later(cycle: int) -> bool:
            return self.cycles.moment_in(cycle, self.cycles.stages[0].start).generation > generation

        cycle = 0
        for log2 in reversed(range(next(log2 for log2 in count() if is_later(1 << log2)))):
            cycle += 0 if is_later(cycle + (1 << log2)) else 1 << log2
        return cycle

    def _output(self, site: Site, cycles: int, generation: int, views: Views) -> Iterator[int]:
        """The cells in the copies that so many cycles have left, by their phase."""
        among = self.cycles.repeating(site.kind.knot.period, Meter())
        for cycle in range(min(cycles, among.stop)):
            copies = (cycles - 1 - cycle) // len(among) + 1 if cycle in among else 1
            yield copies * len(self.cycles.site_in(cycle, site).view(views, generation).core)
