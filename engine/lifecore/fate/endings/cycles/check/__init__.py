"""Endings that go through one cycle of stages again and again, longer each time.

Each site and moment has two stretches. From one cycle to the next it moves on by the first; the
first grows by the second; and the second is multiplied by the `factor`. So every cycle is the first
one, with some whole number of each stretch added.

For any such numbers, each stage is true sites that are joined by streams, and no nearer than in the
first cycle. So it obeys the rule. Where one stage gives way to the next, the sites that are
stretched alike have the same cells on both sides, and so the two stages do in every cycle. The last
gives way to the first of the next cycle, and to some output that nothing ever comes near again.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations, pairwise, product
from math import lcm
from operator import le
from typing import NamedTuple

from lifecore.engines.work import ROUND_TRIP, Meter
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.cycles.check.sites import (
    Look,
    Moment,
    Site,
    SiteModel,
    SiteView,
    Step,
    Vector,
    Views,
    forwards,
)
from lifecore.fate.endings.cycles.check.stages import Shape, Stage, is_apart, minus
from lifecore.objects.orbit import Velocity
from lifecore.shapes.cells import Cells

_LOOK, _PAIR = 4 * ROUND_TRIP, ROUND_TRIP // 2  # work, for a window and for a pair of shapes


@dataclass(frozen=True)
class Cycles:
    """At its first moment the pattern is the first stage and the `ash`."""

    stages: Sequence[Stage]
    factor: int
    ash: Sequence[Site]
    output: Sequence[Site]

    @property
    def generation(self) -> int:
        return self.stages[0].start.generation

    @property
    def kinds(self) -> list[SiteModel]:
        staged = (site for stage in self.stages for site in stage.sites)
        return list(dict.fromkeys(site.kind for site in (*staged, *self.ash, *self.output)))

    def repeating(self, modulus: int, meter: Meter) -> range:
        """Some cycles whose numbers of each stretch, modulo that, come round in turn for ever."""
        seen: dict[tuple[int, ...], int] = {}
        state: tuple[int, ...] = 0, 0, 0
        while state not in seen:
            meter.charge(2)
            seen[state] = len(seen)
            first, second, gain = state
            state = tuple(n % modulus for n in (first + 1, second + gain, self.factor * gain + 1))
        return range(seen[state], len(seen))

    def site_in(self, cycle: int, site: Site) -> Site:
        at, *stretches = zip(
            *map(partial(self._later, cycle), site.at, *site.stretches), strict=True
        )
        return Site(site.kind, at, tuple(stretches))

    def moment_in(self, cycle: int, moment: Moment) -> Moment:
        generation, *delays = self._later(cycle, moment.generation, *moment.delays)
        return Moment(generation, tuple(delays))

    def stage_in(self, cycle: int, stage: Stage) -> Stage:
        start, end = (self.moment_in(cycle, moment) for moment in (stage.start, stage.end))
        return Stage([self.site_in(cycle, site) for site in stage.sites], start, end, stage.streams)

    def _later(self, cycle: int, value: int, first: int, second: int) -> tuple[int, int, int]:
        """A number and its two stretches, in a cycle."""
        power = self.factor**cycle
        gain, seconds = cycle, cycle * (cycle - 1) // 2
        if self.factor > 1:
            gain = (power - 1) // (self.factor - 1)
            seconds = (gain - cycle) // (self.factor - 1)
        return value + cycle * first + seconds * second, first + gain * second, power * second

    def holds(self, run: Run) -> bool:
        look, first, last = looking_at(run), self.stages[0], self.stages[-1]
        sizes, left = [len(stage.shapes) for stage in self.stages], len(self.ash) + len(self.output)
        run.meter.charge(_PAIR * sum((size + left) ** 2 for size in sizes))
        views = views_of(look)
        second, third = ([self.stage_in(n, stage) for stage in self.stages] for n in (1, 2))
        return (
            self._is_well_formed()
            and not run.rule.blinks
            and all(stage.is_clear() for stage in self.stages)
            and self._leaves_its_output(second)
            and all(kind.holds(look) for kind in self.kinds)
            and all(len(views(site.kind, 0).core) for site in self.output)
            and all(stage.is_joined(views) for stage in (*self.stages, *second, *third))
            and all(_are_same(a.sites, b.sites, a.end, views) for a, b in pairwise(self.stages))
            and _are_same(last.sites, [*second[0].sites, *self.output], last.end, views)
            and _is_real([*first.sites, *self.ash], self.generation, views, run)
            and _is_irregular([*self.stages, *second], views)
        )

    def _is_well_formed(self) -> bool:
        starts = [*(stage.start for stage in self.stages), self.moment_in(1, self.stages[0].start)]
        return (
            self.factor >= 1
            and [stage.end for stage in self.stages] == starts[1:]
            and all(map(_is_in_time, self.stages))
            and not any(site.kind.steps or site.kind.is_event for site in (*self.ash, *self.output))
            and all(site == Site(site.kind, site.at) for site in self.ash)
        )

    def _leaves_its_output(self, second: Sequence[Stage]) -> bool:
        """The ash keeps apart from all that the first cycle has, the output from all that the
        second has, and neither is gained on from one cycle to the next."""
        start, end = self.stages[0].start, self.stages[-1].end
        ash, output = Stage(self.ash, start, start), Stage(self.output, end, end)
        for left, stages in (
            (ash, [*self.stages, output]),
            (output, [*second, self.stage_in(1, output)]),
        ):
            if not all(is_apart(*_for_ever(left, *pair)) for pair in combinations(left.shapes, 2)):
                return False
            for one, stage in product(left.shapes, stages):
                offsets = _for_ever if stage is stages[-1] else Stage.offsets
                unstretched = [(Site(site.kind, site.at), size) for site, size in one]
                for other in stage.shapes:
                    corners, changes = offsets(stage, one, other)
                    if not is_apart(corners, changes + stage.offsets(unstretched, other)[1]):
                        return False
        return True


def looking_at(run: Run, zero: int = 0) -> Look:
    """`zero` is the generation at which the run begins."""

    def look(generation: int, low: Cells, high: Cells) -> Cells:
        run.meter.charge(_LOOK)
        return run.cells_within(generation - zero, low, high)

    return look


def views_of(look: Look) -> Views:
    @cache
    def views(kind: SiteModel, time: int) -> SiteView:
        return kind.view(look, time)

    return views


def _is_in_time(stage: Stage) -> bool:
    """It goes forwards, and an event is seen only while it lasts."""
    start, end = stage.start, stage.end
    return (
        start.generation < end.generation
        and all(map(le, start.delays, end.delays))
        and len(set(stage.sites)) == len(stage.sites)
        and all(
            (site.at[2], site.kind.knot.period) == (start.generation, end.generation - site.at[2])
            and start.delays == tuple(time for _, _, time in site.stretches) == end.delays
            for site in stage.sites
            if site.kind.is_event
        )
    )


def _for_ever(stage: Stage, one: Shape, other: Shape) -> tuple[list[Vector], list[Vector]]:
    """The offsets of two heads, which go on after the stage."""
    corners, changes = stage.offsets(one, other)
    a, b = one[0][0].kind.knot, other[0][0].kind.knot
    time = a.period * b.period
    return corners, [*changes, minus(b.shift_in(time), a.shift_in(time))]


def _are_same(before: Sequence[Site], after: Sequence[Site], moment: Moment, views: Views) -> bool:
    """In every cycle. A site whose phase then differs from cycle to cycle must be on both sides."""
    sites = set(before) ^ set(after)
    steps, odd = _steps(sites), set[Hashable]()
    scale, now = lcm(*(site.kind.knot.period for site in sites)), moment.generation
    for site in sites:
        centre, far, phase_changes = (
            site.centre(now),
            site.far(moment, scale),
            site.phase_changes(moment),
        )
        if any(phase_changes):
            odd ^= {(far, phase_changes, site.kind, site.phase(now), centre)}
        else:
            odd ^= {(far, cell) for cell in _boundary(site.view(views, now), centre, steps)}
    return not odd


def _is_real(sites: Sequence[Site], generation: int, views: Views, run: Run) -> bool:
    steps, odd = _steps(sites), set[Vector]()
    for site in sites:
        odd ^= _boundary(site.view(views, generation), site.centre(generation), steps)
    real = run.boundary(generation, steps, len(odd))
    return real is not None and odd == set(map(tuple, real.tolist()))


def _steps(sites: Iterable[Site]) -> list[Step]:
    return sorted({forwards(step) for site in sites for step in site.kind.steps})


def _boundary(view: SiteView, centre: Vector, steps: list[Step]) -> set[Vector]:
    return {(centre[0] + x, centre[1] + y) for x, y in view.boundary(steps).tolist()}


class FarLine(NamedTuple):
    """The line that a site follows, as seen from far."""

    velocity: Velocity
    offsets: tuple[Vector, ...]  # by which each stretch moves the line


def course(site: Site) -> FarLine:
    velocity = site.kind.knot.velocity
    return FarLine(velocity, site.far(Moment(0), velocity[2]))


def is_essential(site: Site, views: Views) -> bool:
    """Whether it is more than streams that pass."""
    return len(views(site.kind, 0).boundary(_steps([site]))) > 0


def _is_irregular(stages: Sequence[Stage], views: Views) -> bool:
    """In every other ending, a head that has kept its course for long enough keeps it for ever."""
    long = [stage.sites for stage in stages if stage.lengthens]
    heads = {course(site) for sites in long for site in sites if is_essential(site, views)}
    return any(heads - set(map(course, sites)) for sites in long)
