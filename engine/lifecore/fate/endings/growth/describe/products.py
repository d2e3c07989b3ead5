"""A growing pattern's families show what it makes, and which of its heads make it.

This module cuts the families into endless streams or areas, and hands those to `Output`. A head is
known here by the key of its shift in a period of the proof, and there by its `Velocity`.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import gcd, lcm
from typing import NamedTuple

import numpy as np

from lifecore.fate.describing.contents import StreamContents
from lifecore.fate.describing.output import Output, first_kind
from lifecore.fate.endings.growth.check import Growth
from lifecore.fate.endings.growth.check.families import Family, merged
from lifecore.fate.searching.history import History
from lifecore.kernels.lists.keys import Keys
from lifecore.objects.cell_sets import to_cells, vector
from lifecore.objects.census import Species
from lifecore.objects.orbit import Velocity, velocity_of
from lifecore.results.analysis import GrowthKind

_CellsByHead = defaultdict[int, list[Keys]]
_SidesByHead = defaultdict[int, list[tuple[StreamContents, StreamContents]]]


@dataclass(frozen=True)
class Products:
    """This is what a growing ending makes, and where.

    `producers` are the heads that make output, and `meetings` those where streams destroy each
    other. `made` is how many objects are added in a period of the proof, or in a period squared.

    `fresh_output` has, for a head, some cells next to it of output that is all leaving it. `sides`
    has the contents of the streams on both sides of a head, for each line that runs through it.
    """

    kind: GrowthKind
    rate: Fraction
    producers: set[int]
    meetings: set[int]
    made: dict[Species, Fraction]
    output: Output
    fresh_output: _CellsByHead
    sides: _SidesByHead


class _Section(NamedTuple):
    """A section of a line runs from one head to the next. Its streams may share objects."""

    first: int
    last: int
    streams: list[Family]


def products(ending: Growth, rate: Fraction, history: History) -> Products:
    """Returns what an ending's areas make, or its streams if it has no areas.

    That must add up to the growth `rate` of its real cells.
    """
    output = Output(history)
    period = ending.period
    families = [family for family in ending.families if family.dimension == ending.degree]
    sides: _SidesByHead = defaultdict(list)
    if ending.degree == 2:
        areas = sorted(merged(families), key=lambda area: area.velocities)
        fresh_output = _add_areas(output, areas, period)
    else:
        sections = list(_sections(families))
        fresh_output = _add_sections(output, sections, period)
        for index, (section, following) in enumerate(pairwise(sections)):
            if section.last == following.first:
                sides[section.last].append((output.contents[index], output.contents[index + 1]))
    keys = {_velocity(key, period): key for family in families for key in family.velocities}
    producers = output.producers()
    output.check_against(rate)
    return Products(
        kind=first_kind(kind for _, kind in producers),
        rate=rate,
        producers={keys[head] for head, _ in producers},
        meetings={keys[head] for head in output.meetings()},
        made={species: count * period**ending.degree for species, count in output.made.items()},
        output=output,
        fresh_output=fresh_output,
        sides=sides,
    )


def _velocity(key: int, period: int) -> Velocity:
    return velocity_of(*vector(key), period)


def _add_areas(output: Output, areas: Sequence[Family], period: int) -> _CellsByHead:
    """Adds some areas to the output, and returns the fresh output at their corners."""
    fresh_output: _CellsByHead = defaultdict(list)
    for area in areas:
        is_alone = not any(_overlap(area, other) for other in areas if other is not area)
        corners = [_velocity(key, period) for key in area.velocities]
        unit = to_cells(area.corners)
        for head in output.add_area(corners, unit, to_cells(area.steps), period, is_alone):
            corner = area.velocities[corners.index(head)]
            fresh_output[corner].append(_next_to(corner, area))
    return fresh_output


def _add_sections(output: Output, sections: Sequence[_Section], period: int) -> _CellsByHead:
    """Adds each section to the output as one stream, and returns the fresh output at their ends."""
    fresh_output: _CellsByHead = defaultdict(list)
    for first, last, streams in sections:
        # The steps are parallel, so as keys they are all multiples of one number.
        step = lcm(*(stream.steps[0] for stream in streams))
        copies = []
        for stream in streams:
            copies += [stream.corners + shift for shift in range(0, step, stream.steps[0])]
        unit = to_cells(np.concatenate(copies))
        ends = [_velocity(first, period), _velocity(last, period)]
        for head in output.add_stream(ends, unit, to_cells([step]), period):
            end = first if head == ends[0] else last
            ending_here = [stream for stream in streams if end in stream.velocities]
            fresh_output[end] += [_next_to(end, stream) for stream in ending_here]
    return fresh_output


def _overlap(one: Family, other: Family) -> bool:
    """Tells whether two areas' triangles of velocities share more than a line.

    They do unless a line parallel to one of their six sides parts them.
    """
    triangles = [to_cells(area.velocities) for area in (one, other)]
    sides = np.concatenate([corners - np.roll(corners, 1, axis=0) for corners in triangles])
    normals = sides[:, ::-1] * (1, -1)
    a, b = (corners @ normals.T for corners in triangles)
    is_parted = (a.max(axis=0) <= b.min(axis=0)) | (b.max(axis=0) <= a.min(axis=0))
    return not is_parted.any()


def _sections(streams: Sequence[Family]) -> Iterator[_Section]:
    """Yields the sections of each line of streams, in their order along it."""
    lines: defaultdict[tuple[int, int, int], list[Family]] = defaultdict(list)
    for stream in streams:
        lines[_line_of(stream)].append(stream)
    for line in lines.values():
        ends = sorted({end for stream in line for end in stream.velocities})
        for first, last in pairwise(ends):
            covering = [
                stream
                for stream in line
                if stream.velocities[0] <= first and last <= stream.velocities[1]
            ]
            if covering:
                yield _Section(first, last, covering)


def _line_of(stream: Family) -> tuple[int, int, int]:
    """Returns the line that a stream's velocities lie on, as a direction and an offset."""
    x, y = vector(stream.velocities[0])
    step_x, step_y = vector(stream.steps[0])
    common = gcd(step_x, step_y)
    along_x, along_y = step_x // common, step_y // common
    return along_x, along_y, x * along_y - y * along_x


def _next_to(velocity: int, family: Family) -> Keys:
    """Returns a family's cells a step inside the end or corner that has that velocity."""
    inwards = sum(other - velocity for other in family.velocities)
    return family.tips_at(velocity)[family.sizes >= 3] + inwards
