"""What proved cycles come to: their fate, how fast they lengthen, and the least population."""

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

Way = tuple[FarLine, FarLine]  # of a stream: the courses of its two ends


def fate_of(cycles: Cycles) -> Fate:
    return "sawtooth" if any(map(_rises, cycles.stages)) and not cycles.output else "aperiodic"


def figures_of(cycles: Cycles) -> dict[str, Callable[[Cycles, Run], int]]:
    """What finds each column that its fate has."""
    least = {"min_population": min_population} if fate_of(cycles) == "sawtooth" else {}
    return {"expansion_factor": expansion_factor, **least}


def _is_low(stage: Stage, moment: Moment, ignored: Collection[Way] = ()) -> bool:
    """Tells whether a stage's streams are, at that moment, no longer in one cycle than in another.

    Streams that run one of the `ignored` ways do not count.
    """
    far = [site.far(moment, stage.period) for site in stage.sites]
    streams = (stream for stream in stage.streams if _way_of(stage, stream) not in ignored)
    return all(far[first] == far[last] for first, last, _ in streams)


def _rises(stage: Stage, ignored: Collection[Way] = ()) -> bool:
    return _is_low(stage, stage.start, ignored) and not _is_low(stage, stage.end, ignored)


def _way_of(stage: Stage, stream: Stream) -> Way:
    return course(stage.sites[stream.first]), course(stage.sites[stream.last])


def expansion_factor(cycles: Cycles, run: Run) -> int:
    """Returns how many times as long as the last each tooth is, or with no teeth each cycle.

    The proof's cycle may be several teeth, or several of the pattern's shortest cycles. A stream
    that runs the same way all the time, as from a gun that takes no part, hides no tooth.
    """
    long = [stage for stage in cycles.stages if stage.lengthens]
    ways = ({_way_of(stage, stream) for stream in stage.streams} for stage in long)
    lasting = set.intersection(*ways)
    teeth = [stage.start for stage in cycles.stages if _rises(stage, lasting)]
    if teeth:
        return _ratio(cycles, teeth, shifts=[1])
    moments, turns = zip(*_turns(cycles, run), strict=True)
    repeats = [n for n in range(1, len(turns) + 1) if turns == turns[n:] + turns[:n]]
    return _ratio(cycles, moments, repeats)


def _ratio(cycles: Cycles, moments: Sequence[Moment], shifts: Sequence[int]) -> int:
    """Returns the ratio of the time between two of a cycle's moments to that some moments earlier.

    How many earlier is the first of the `shifts` for which all such ratios agree.
    """
    greater = int(cycles.factor > 1)  # of the stretches, in the long run
    delays = [moment.delays[greater] for moment in (*moments, cycles.moment_in(1, moments[0]))]
    lengths = [later - delay for delay, later in pairwise(delays)]
    later = lengths + [cycles.factor * length for length in lengths]
    for shift in shifts:
        ratio = Fraction(sum(later[shift : shift + len(lengths)]), sum(lengths))
        if all(b == ratio * a for a, b in zip(lengths, later[shift:], strict=False)):
            return int(ratio)
    raise NotEstablishedError("its teeth do not all lengthen alike")


class _Head(NamedTuple):
    """A head as seen from far. A stream's front and its tail differ in their `directions`."""

    course: FarLine
    directions: frozenset[Vector]  # of its streams


def _turns(cycles: Cycles, run: Run) -> Iterator[tuple[Moment, object]]:
    """Yields each moment at which the heads change, with the sorts of head that end and begin."""
    views = views_of(looking_at(run))
    output = {course(cycles.site_in(cycle, site)) for site in cycles.output for cycle in (0, 1)}

    def heads_of(stage: Stage) -> set[_Head]:
        sites = (site for site in stage.sites if course(site) not in output)
        return {
            _Head(course(site), frozenset(map(_direction, site.kind.steps)))
            for site in sites
            if is_essential(site, views)
        }

    long = [stage for stage in cycles.stages if stage.lengthens]
    stages = [*long, cycles.stage_in(1, long[0])]
    for stage, (before, after) in zip(stages[1:], pairwise(map(heads_of, stages)), strict=True):
        if before != after:
            yield stage.start, (_sorts(before - after), _sorts(after - before))


def _sorts(heads: set[_Head]) -> Counter[object]:
    """Counts heads by their velocity and the directions of their streams, wherever they are."""
    return Counter((head.course.velocity, head.directions) for head in heads)


def _direction(step: Step) -> Vector:
    common = gcd(*step)
    return step[0] // common, step[1] // common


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
    periods = ((site.kind.knot.period, site.phase_changes(moment)) for site in stage.sites)
    modulus = lcm(*(period // gcd(period, *phase_changes) for period, phase_changes in periods))
    among = cycles.repeating(modulus, run.meter)
    for first in among:
        for cycle in (first + len(among) * 2**log2 for log2 in count()):
            later = cycles.stage_in(cycle, stage)
            if not stage.lengthens or later.end[0] - later.start[0] >= stage.period:
                yield later
                break
