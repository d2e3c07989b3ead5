"""What proved cycles come to: their fate, how fast they lengthen, and the least population."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import count, pairwise
from math import gcd, lcm

import numpy as np
from numpy.typing import NDArray

from lifecore.analysis import Fate
from lifecore.errors import NotEstablishedError
from lifecore.fate.verify.cycles import Cycles, course, is_essential, looking_at, views_of
from lifecore.fate.verify.run import Run
from lifecore.fate.verify.sites import Moment
from lifecore.fate.verify.stages import Stage


def fate_of(cycles: Cycles) -> Fate:
    return "sawtooth" if any(map(_rises, cycles.stages)) and not cycles.output else "aperiodic"


def figures_of(cycles: Cycles) -> dict[str, Callable[[Cycles, Run], int]]:
    """What finds each column that its fate has."""
    least = {"min_population": min_population} if fate_of(cycles) == "sawtooth" else {}
    return {"expansion_factor": expansion_factor, **least}


def _is_low(stage: Stage, moment: Moment) -> bool:
    """Whether its streams are then no longer in one cycle than in another."""
    far = [site.far(moment, stage.period) for site in stage.sites]
    return all(far[first] == far[last] for first, last, _ in stage.streams)


def _rises(stage: Stage) -> bool:
    return _is_low(stage, stage.start) and not _is_low(stage, stage.end)


def expansion_factor(cycles: Cycles, run: Run) -> int:
    """The proof's cycle may be several teeth, or several of the pattern's shortest cycles."""
    if fate_of(cycles) == "sawtooth":
        marks: Sequence[tuple[Moment, object]] = [
            (stage.start, None) for stage in cycles.stages if _rises(stage)
        ]
        shifts = [1]
    else:
        marks = list(_turns(cycles, run))
        shifts = [shift for shift in range(1, len(marks) + 1) if len(marks) % shift == 0]
    moments, labels = zip(*marks, strict=True)
    greater = int(cycles.factor > 1)  # of the stretches, in the long run
    delays = [moment.delays[greater] for moment in (*moments, cycles.moment_in(1, moments[0]))]
    lengths = [later - delay for delay, later in pairwise(delays)]
    later = lengths + [cycles.factor * length for length in lengths]
    for shift in shifts:
        ratio = Fraction(sum(later[shift : shift + len(lengths)]), sum(lengths))
        is_regular = all(b == ratio * a for a, b in zip(lengths, later[shift:], strict=False))
        if is_regular and labels == labels[shift:] + labels[:shift]:
            return int(ratio)
    raise NotEstablishedError("its teeth do not all lengthen alike")


def _turns(cycles: Cycles, run: Run) -> Iterator[tuple[Moment, object]]:
    """Each moment at which a head changes its course, with the velocities after it."""
    views, output = views_of(looking_at(run)), set(map(course, cycles.output))
    long = [stage for stage in cycles.stages if stage.lengthens]
    stages = [*long, cycles.stage_in(1, long[0])]
    courses = [
        {course(site) for site in stage.sites if is_essential(site, views)} for stage in stages
    ]
    for stage, (before, after) in zip(stages[1:], pairwise(courses), strict=True):
        if before != after:
            yield stage.start, sorted(velocity for velocity, _ in after - before - output)


def min_population(cycles: Cycles, run: Run) -> int:
    """Away from its low moments, a sawtooth has more cells after each period than before it."""
    views = views_of(looking_at(run))

    @cache
    def populations(cells: bytes, generations: int) -> NDArray[np.int64]:
        return run.populations(np.frombuffer(cells, np.int64).reshape(-1, 2).copy(), generations)

    def least(stage: Stage, first: int, generations: int) -> int:
        pieces = stage.pieces(views, first)
        return int(np.min(sum(populations(cells.tobytes(), generations) for cells in pieces)))

    found = []
    for stage in (replace(one, sites=[*one.sites, *cycles.ash]) for one in cycles.stages):
        for moment in (one for one in (stage.start, stage.end) if _is_low(stage, one)):
            if stage.lengthens or moment == stage.start:
                for later in _in_every_phase(cycles, stage, moment, run):
                    start, end = later.start.generation, later.end.generation
                    span = stage.period if stage.lengthens else end - start
                    found.append(least(later, start if moment == stage.start else end - span, span))
    return min(found)


def _in_every_phase(cycles: Cycles, stage: Stage, moment: Moment, run: Run) -> Iterator[Stage]:
    """The stage, long enough for its period, in a cycle for each way that its sites may then be."""
    periods = ((site.kind.knot.period, site.slips(moment)) for site in stage.sites)
    modulus = lcm(*(period // gcd(period, *slips) for period, slips in periods))
    among = cycles.repeating(modulus, run.meter)
    for first in among:
        for cycle in (first + len(among) * 2**log2 for log2 in count()):
            later = cycles.stage_in(cycle, stage)
            if not stage.lengthens or later.end[0] - later.start[0] >= stage.period:
                yield later
                break
