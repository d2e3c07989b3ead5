"""The check that a pattern goes through one cycle of stages again and again, longer each time.

Read `sites` and `stages` first. A *site* is a small machine, ship or collision, seen as a square
with straight streams that leave it. A *stage* is a time in which the pattern is the same sites,
joined by the same streams. A *moment* is where one stage gives way to the next.

From one cycle to the next, each site is moved and each moment comes later. How far is given by two
amounts, its *stretches*. It moves on by the first; the first grows by the second; and the second is
multiplied by the `factor`. So every cycle is the first one, with some whole number of each stretch
added.

For any such numbers, each stage is real sites that are joined by streams, and no nearer than in the
first cycle. So it obeys the rule. Where one stage gives way to the next, the sites that are
stretched alike have the same cells on both sides, and so the two stages do in every cycle. The last
gives way to the first of the next cycle, and to some output that nothing ever comes near again.
"""

from collections.abc import Hashable, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, pairwise, product
from math import lcm
from operator import le
from typing import NamedTuple

from lifecore.engines.work import ROUND_TRIP, Meter
from lifecore.fate.checking.ending import Columns, Ending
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

_WORK_TO_LOOK = 4 * ROUND_TRIP  # at the cells in one window
_WORK_TO_COMPARE = ROUND_TRIP // 2  # two shapes


@dataclass(frozen=True)
class Cycles(Ending):
    """At its first moment the pattern is the first of the `stages`, and the `ash`.

    The ash takes no part in what follows. Each cycle leaves one more copy of the `output`.
    """

    stages: Sequence[Stage]  # of the first cycle
    factor: int
    ash: Sequence[Site]
    output: Sequence[Site]

    @cached_property
    def generation(self) -> int:
        return self.stages[0].start.generation

    @property
    def models(self) -> list[SiteModel]:
        """The models of which its sites are copies, each once."""
        in_stages = [site for stage in self.stages for site in stage.sites]
        return list(dict.fromkeys(site.kind for site in (*in_stages, *self.ash, *self.output)))

    def site_in(self, cycle: int, site: Site) -> Site:
        """Returns what a site of the first cycle, cycle 0, has become in a later one."""
        by_axis = [
            self._in_cycle(cycle, *axis) for axis in zip(site.at, *site.stretches, strict=True)
        ]
        at, first, second = zip(*by_axis, strict=True)
        return Site(site.kind, at, (first, second))

    def moment_in(self, cycle: int, moment: Moment) -> Moment:
        """Returns what a moment of the first cycle has become in a later one."""
        generation, first, second = self._in_cycle(cycle, moment.generation, *moment.delays)
        return Moment(generation, (first, second))

    def stage_in(self, cycle: int, stage: Stage) -> Stage:
        """Returns what a stage of the first cycle has become in a later one."""
        sites = [self.site_in(cycle, site) for site in stage.sites]
        start = self.moment_in(cycle, stage.start)
        end = self.moment_in(cycle, stage.end)
        return Stage(sites, start, end, stage.streams)

    def _in_cycle(self, cycle: int, value: int, first: int, second: int) -> tuple[int, int, int]:
        """Returns what a number and its two stretches have become in some cycle."""
        power = self.factor**cycle
        # How many times `second` has been added to the first stretch, and to the value.
        if self.factor > 1:
            in_stretch = (power - 1) // (self.factor - 1)
            in_value = (in_stretch - cycle) // (self.factor - 1)
        else:
            in_stretch = cycle
            in_value = cycle * (cycle - 1) // 2
        return (
            value + cycle * first + in_value * second,
            first + in_stretch * second,
            power * second,
        )

    def repeating(self, modulus: int, meter: Meter) -> range:
        """Returns a run of cycles that later ones repeat for ever, as far as one can tell from how
        many of each stretch they have, modulo some number."""
        seen: dict[tuple[int, int, int], int] = {}
        firsts = seconds = gain = 0  # the gain is the seconds that the next cycle adds
        while (firsts, seconds, gain) not in seen:
            meter.charge(2)
            seen[firsts, seconds, gain] = len(seen)
            firsts = (firsts + 1) % modulus
            seconds = (seconds + gain) % modulus
            gain = (self.factor * gain + 1) % modulus
        return range(seen[firsts, seconds, gain], len(seen))

    def holds(self, run: Run) -> bool:
        """Checks each step of the argument that this module opens with."""
        left_behind = len(self.ash) + len(self.output)
        pairs = sum((len(stage.shapes) + left_behind) ** 2 for stage in self.stages)
        run.meter.charge(_WORK_TO_COMPARE * pairs)
        look = looking_at(run)
        views = views_of(look)
        first_cycle = self.stages
        second_cycle = [self.stage_in(1, stage) for stage in self.stages]
        third_cycle = [self.stage_in(2, stage) for stage in self.stages]
        return (
            self._is_well_formed()
            and not run.rule.blinks
            # Nothing comes near anything else, however far it is stretched.
            and all(stage.is_clear() for stage in first_cycle)
            and self._leaves_its_output(second_cycle)
            # Each site is something that the real pattern does.
            and all(model.holds(look) for model in self.models)
            and all(len(views(site.kind, 0).core) for site in self.output)
            # Streams that fit in three cycles fit with any number of each stretch.
            and all(stage.is_joined(views) for stage in (*first_cycle, *second_cycle, *third_cycle))
            and self._stages_follow_on(second_cycle[0], views)
            and _is_real([*first_cycle[0].sites, *self.ash], self.generation, views, run)
            and _is_irregular([*first_cycle, *second_cycle], views)
        )

    def holds_from(self, start: int, run: Run) -> bool:
        """Says no, since cycles have no final objects that could be run backwards."""
        return False

    def claims(self, run: Run, wanted: Set[str]) -> Columns:
        from lifecore.fate.endings.cycles.check import teeth  # which needs this class

        found: Columns = {"fate": teeth.fate_of(self)}
        for name, find in teeth.figures_of(self).items():
            if name in wanted:
                found[name] = find(self, run)
        return found

    def _is_well_formed(self) -> bool:
        """Tells whether each stage ends as the next begins, and what is left behind is plain."""
        next_cycle = self.moment_in(1, self.stages[0].start)
        later_starts = [*(stage.start for stage in self.stages[1:]), next_cycle]
        return (
            self.factor >= 1
            and [stage.end for stage in self.stages] == later_starts
            and all(map(_is_in_time, self.stages))
            and not any(site.kind.steps or site.kind.is_event for site in (*self.ash, *self.output))
            and all(site == Site(site.kind, site.at) for site in self.ash)  # it has no stretches
        )

    def _stages_follow_on(self, next_stage: Stage, views: Views) -> bool:
        """Tells whether each stage ends with the cells that the next begins with.

        The last must end as `next_stage`, which begins the second cycle, and the output.
        """
        for stage, following in pairwise(self.stages):
            if not _are_same(stage.sites, following.sites, stage.end, views):
                return False
        last = self.stages[-1]
        return _are_same(last.sites, [*next_stage.sites, *self.output], last.end, views)

    def _leaves_its_output(self, second_cycle: Sequence[Stage]) -> bool:
        """Tells whether nothing ever comes near the ash, or near any copy of the output."""
        start, end = self.stages[0].start, self.stages[-1].end
        ash = Stage(self.ash, start, start)
        output = Stage(self.output, end, end)
        return _is_left_alone(ash, self.stages, output) and _is_left_alone(
            output, second_cycle, self.stage_in(1, output)
        )


def _is_left_alone(left: Stage, next_cycle: Sequence[Stage], its_output: Stage) -> bool:
    """Tells whether some sites that were `left` behind never meet anything.

    They must keep apart from each other, from every stage of the next cycle, and for ever from that
    cycle's output. Nor may any of those gain on them from one cycle to the next.
    """
    for one, other in combinations(left.shapes, 2):
        if not is_apart(*_offsets_for_ever(left, one, other)):
            return False
    for one, stage in product(left.shapes, [*next_cycle, its_output]):
        unstretched = [(Site(site.kind, site.at), size) for site, size in one]
        for other in stage.shapes:
            if stage is its_output:
                corners, changes = _offsets_for_ever(stage, one, other)
            else:
                corners, changes = stage.offsets(one, other)
            _, changes_in_later_cycles = stage.offsets(unstretched, other)
            if not is_apart(corners, changes + changes_in_later_cycles):
                return False
    return True


def _offsets_for_ever(stage: Stage, one: Shape, other: Shape) -> tuple[list[Vector], list[Vector]]:
    """Returns `Stage.offsets` for two heads that go on after the stage, with their drift added."""
    corners, changes = stage.offsets(one, other)
    own = one[0][0].kind.knot
    others = other[0][0].kind.knot
    time = own.period * others.period
    return corners, [*changes, minus(others.shift_in(time), own.shift_in(time))]


def looking_at(run: Run, zero: int = 0) -> Look:
    """Returns a function that looks into a run whose first generation is the pattern's `zero`."""

    def look(generation: int, low: Cells, high: Cells) -> Cells:
        run.meter.charge(_WORK_TO_LOOK)
        return run.cells_within(generation - zero, low, high)

    return look


def views_of(look: Look) -> Views:
    """Returns a function that gives the cells of any model at any time, and remembers them."""

    @cache
    def views(model: SiteModel, time: int) -> SiteView:
        return model.view(look, time)

    return views


def _is_in_time(stage: Stage) -> bool:
    """Tells whether a stage goes forwards in every cycle, and lasts just as long as its events."""
    start, end = stage.start, stage.end
    if start.generation >= end.generation or not all(map(le, start.delays, end.delays)):
        return False
    if len(set(stage.sites)) < len(stage.sites):
        return False
    for event in (site for site in stage.sites if site.kind.is_event):
        begins = event.at[2]
        if begins != start.generation or begins + event.kind.knot.period != end.generation:
            return False
        if not start.delays == tuple(time for _, _, time in event.stretches) == end.delays:
            return False
    return True


def _are_same(before: Sequence[Site], after: Sequence[Site], moment: Moment, views: Views) -> bool:
    """Tells whether two lists of sites have the same cells at some moment, in every cycle.

    Each thing on either side is toggled in a set, which must end empty. A thing is a cell of a
    boundary, together with how the stretches move it. If a site's phase at that moment differs from
    cycle to cycle, its cells cannot be listed, so the site itself must be on both sides.
    """
    sites = set(before) ^ set(after)
    steps = _steps_of(sites)
    scale = lcm(*(site.kind.knot.period for site in sites))
    now = moment.generation
    unmatched: set[Hashable] = set()
    for site in sites:
        centre = site.centre(now)
        moves = site.far(moment, scale)
        phase_changes = site.phase_changes(moment)
        if any(phase_changes):
            unmatched ^= {(moves, phase_changes, site.kind, site.phase(now), centre)}
        else:
            unmatched ^= {(moves, cell) for cell in _boundary(site.view(views, now), centre, steps)}
    return not unmatched


def _is_real(sites: Sequence[Site], generation: int, views: Views, run: Run) -> bool:
    """Tells whether some sites and their streams are just the real cells of a generation.

    Only their boundaries are compared, since two patterns with the same boundary are the same.
    """
    steps = _steps_of(sites)
    expected: set[Vector] = set()
    for site in sites:
        expected ^= _boundary(site.view(views, generation), site.centre(generation), steps)
    real = run.boundary(generation, steps, len(expected))
    return real is not None and expected == set(map(tuple, real.tolist()))


def _steps_of(sites: Iterable[Site]) -> list[Step]:
    return sorted({forwards(step) for site in sites for step in site.kind.steps})


def _boundary(view: SiteView, centre: Vector, steps: list[Step]) -> set[Vector]:
    return {(centre[0] + x, centre[1] + y) for x, y in view.boundary(steps).tolist()}


class FarLine(NamedTuple):
    """The line through space and time that a site follows, as seen from far."""

    velocity: Velocity
    offsets: tuple[Vector, ...]  # by which each stretch moves the line


def course(site: Site) -> FarLine:
    """Returns the line that a site follows."""
    velocity = site.kind.knot.velocity
    return FarLine(velocity, site.far(Moment(0), velocity[2]))


def is_essential(site: Site, views: Views) -> bool:
    """Tells whether a site is more than some streams that pass through a square."""
    return len(views(site.kind, 0).boundary(_steps_of([site]))) > 0


def _is_irregular(stages: Sequence[Stage], views: Views) -> bool:
    """Tells whether some head is there in one lengthening stage and gone in another.

    That shows that the pattern has none of the other endings. In those, a head that has kept to its
    line for long enough keeps to it for ever.
    """
    long = [stage.sites for stage in stages if stage.lengthens]
    lines = {course(site) for sites in long for site in sites if is_essential(site, views)}
    return any(lines - set(map(course, sites)) for sites in long)
