"""Proved cycles fix a pattern's fate, how fast its cycles lengthen, and its least population.

A moment of the cycle is *low* if the streams are then no longer in one cycle than in another, so
that the population there stays bounded. A stage *rises* if it starts at a low moment and does not
end at one. A *tooth* lasts from one rise to the next: it is one tooth of a sawtooth's population.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import count, pairwise
from math import gcd, lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.cycles.check import (
    Cycles,
    FarLine,
    course,
    is_essential,
    looking_at,
    views_of,
)
from lifecore.fate.endings.cycles.check.sites import Moment, Step, Vector
from lifecore.fate.endings.cycles.check.stages import Stage, Stream
from lifecore.results.analysis import Fate

Route = tuple[FarLine, FarLine]  # the courses of a stream's two ends


def fate_of(cycles: Cycles) -> Fate:
    """Returns "sawtooth" if the cycles have a tooth and leave no output, or else "aperiodic"."""
    has_a_tooth = any(_rises(stage) for stage in cycles.stages)
    return "sawtooth" if has_a_tooth and not cycles.output else "aperiodic"


def figures_of(cycles: Cycles) -> dict[str, Callable[[Cycles, Run], int]]:
    """Returns the columns that the cycles' fate has, each with the function that finds it."""
    figures: dict[str, Callable[[Cycles, Run], int]] = {"expansion_factor": expansion_factor}
    if fate_of(cycles) == "sawtooth":
        figures["min_population"] = min_population
    return figures


def _is_low(stage: Stage, moment: Moment, ignored: Collection[Route] = ()) -> bool:
    """Tells whether a stage's streams are, at that moment, no longer in one cycle than in another.

    Streams on one of the `ignored` routes do not count.
    """
    far = [site.far(moment, stage.period) for site in stage.sites]
    streams = (stream for stream in stage.streams if _route_of(stage, stream) not in ignored)
    return all(far[stream.first] == far[stream.last] for stream in streams)


def _rises(stage: Stage, ignored: Collection[Route] = ()) -> bool:
    """Tells whether a stage starts at a low moment and does not end at one."""
    return _is_low(stage, stage.start, ignored) and not _is_low(stage, stage.end, ignored)


def _route_of(stage: Stage, stream: Stream) -> Route:
    return course(stage.sites[stream.first]), course(stage.sites[stream.last])


def expansion_factor(cycles: Cycles, run: Run) -> int:
    """Returns how many times as long as the last each tooth is, or with no teeth each cycle.

    The proof's cycle may be several teeth, or several of the pattern's shortest cycles. A stream
    that keeps one route all the time, as from a gun that takes no part, hides no tooth.
    """
    routes = []
    for stage in cycles.stages:
        if stage.lengthens:
            routes.append({_route_of(stage, stream) for stream in stage.streams})
    lasting = set.intersection(*routes)
    teeth = [stage.start for stage in cycles.stages if _rises(stage, lasting)]
    if teeth:
        return _ratio(cycles, teeth, shifts=[1])
    # The shortest cycle is a number of changes after which the same ones come round again.
    moments, changes = zip(*_changes_of_heads(cycles, run), strict=True)
    repeats = [n for n in range(1, len(changes) + 1) if changes == changes[n:] + changes[:n]]
    return _ratio(cycles, moments, repeats)


def _ratio(cycles: Cycles, moments: Sequence[Moment], shifts: Sequence[int]) -> int:
    """Returns the ratio in which the intervals between some moments lengthen, in the long run.

    Each interval is compared with the one that comes a fixed number of intervals before it. That
    number is the first of the `shifts` for which all the ratios agree.
    """
    dominant = 1 if cycles.factor > 1 else 0  # the stretch that sets the ratio in the long run
    next_first = cycles.moment_in(1, moments[0])
    delays = [moment.delays[dominant] for moment in (*moments, next_first)]
    lengths = [later - delay for delay, later in pairwise(delays)]
    two_cycles = lengths + [cycles.factor * length for length in lengths]
    for shift in shifts:
        shifted = two_cycles[shift : shift + len(lengths)]
        ratio = Fraction(sum(shifted), sum(lengths))
        if all(later == ratio * length for length, later in zip(lengths, shifted, strict=True)):
            return int(ratio)
    raise NotEstablishedError("its teeth do not all lengthen alike")


class _FarHead(NamedTuple):
    """This is a head as seen from far. A stream's front and its tail differ in `directions`."""

    course: FarLine
    directions: frozenset[Vector]  # of its streams


def _changes_of_heads(cycles: Cycles, run: Run) -> Iterator[tuple[Moment, object]]:
    """Yields each moment at which the heads change, with the sorts of head that end and begin."""
    views = views_of(looking_at(run))
    output = {course(cycles.site_in(cycle, site)) for site in cycles.output for cycle in (0, 1)}

    def heads_of(stage: Stage) -> set[_FarHead]:
        heads = set()
        for site in stage.sites:
            if course(site) not in output and is_essential(site, views):
                directions = frozenset(_direction(step) for step in site.kind.steps)
                heads.add(_FarHead(course(site), directions))
        return heads

    lengthening = [stage for stage in cycles.stages if stage.lengthens]
    before = heads_of(lengthening[0])
    for stage in [*lengthening[1:], cycles.stage_in(1, lengthening[0])]:
        after = heads_of(stage)
        if before != after:
            yield stage.start, (_sorts(before - after), _sorts(after - before))
        before = after


def _sorts(heads: set[_FarHead]) -> Counter[object]:
    """Counts heads by their velocity and the directions of their streams, wherever they are."""
    return Counter((head.course.velocity, head.directions) for head in heads)


def _direction(step: Step) -> Vector:
    """Returns a step in its lowest terms."""
    common = gcd(*step)
    return step[0] // common, step[1] // common


def min_population(cycles: Cycles, run: Run) -> int:
    """Returns the least population that a sawtooth keeps coming back to.

    Away from its low moments, a sawtooth has more cells with each period. So it is enough to run
    one period beside each low moment, or the whole of a stage that does not lengthen.
    """
    views = views_of(looking_at(run))

    @cache
    def populations(cells: bytes, generations: int) -> NDArray[np.int64]:
        return run.populations(np.frombuffer(cells, np.int64).reshape(-1, 2).copy(), generations)

    def least(stage: Stage, first: int, generations: int) -> int:
        pieces = stage.pieces(views, first)
        return int(np.min(sum(populations(cells.tobytes(), generations) for cells in pieces)))

    minima = []
    for stage, moment in _low_moments(cycles):
        for later in _in_every_phase(cycles, stage, moment, run):
            start, end = later.start.generation, later.end.generation
            span = stage.period if stage.lengthens else end - start
            first = start if moment == stage.start else end - span
            minima.append(least(later, first, span))
    return min(minima)


def _low_moments(cycles: Cycles) -> Iterator[tuple[Stage, Moment]]:
    """Yields each low start or end of a stage, with that stage, to which the ash has been added.

    A stage that does not lengthen is run whole from its start, so its end is left out.
    """
    for without_ash in cycles.stages:
        stage = replace(without_ash, sites=[*without_ash.sites, *cycles.ash])
        for moment in (stage.start, stage.end):
            if _is_low(stage, moment) and (stage.lengthens or moment == stage.start):
                yield stage, moment


def _in_every_phase(cycles: Cycles, stage: Stage, moment: Moment, run: Run) -> Iterator[Stage]:
    """Yields a stage in enough later cycles to show all the phases that recur at a moment.

    If the stage lengthens, each cycle is late enough for it to last a whole period.
    """
    modulus = 1  # so many units of either stretch leave every site in the same phase
    for site in stage.sites:
        period = site.kind.knot.period
        modulus = lcm(modulus, period // gcd(period, *site.phase_changes(moment)))
    repeating = cycles.repeating(modulus, run.meter)
    for first in repeating:
        for doublings in count():
            later = cycles.stage_in(first + len(repeating) * 2**doublings, stage)
            duration = later.end.generation - later.start.generation
            if not stage.lengthens or duration >= stage.period:
                yield later
                break
