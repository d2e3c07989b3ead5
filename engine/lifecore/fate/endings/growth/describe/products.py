"""What a pattern's families make, and which of its heads make it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import gcd, lcm

import numpy as np

from lifecore.fate.describing.contents import StreamContents
from lifecore.fate.describing.output import Output, first_kind
from lifecore.fate.endings.growth.check import Growth
from lifecore.fate.endings.growth.check.families import Family
from lifecore.fate.searching.history import History
from lifecore.kernels.lists.keys import Keys
from lifecore.objects.cell_sets import to_cells, vector
from lifecore.objects.census import Species
from lifecore.objects.orbit import velocity_of
from lifecore.results.analysis import GrowthKind


@dataclass(frozen=True)
class Products:
    """`made` is how many objects are added in a period of the proof, or in a period squared.

    `fresh_output` has, for a head, some cells of output that is all leaving it. `sides` has the
    contents of the streams on both sides of a head, for each line that runs through it.
    """

    kind: GrowthKind
    rate: Fraction
    producers: set[int]
    meetings: set[int]
    made: dict[Species, Fraction]
    output: Output
    fresh_output: defaultdict[int, list[Keys]]
    sides: defaultdict[int, list[tuple[StreamContents, StreamContents]]]


def products(ending: Growth, history: History) -> Products:
    """Those of the streams, or of the areas if there are any."""
    output, period, fresh_output = Output(history), ending.period, defaultdict(list)
    families = [family for family in ending.families if family.dimension == ending.degree]
    heads = {key: velocity_of(*vector(key), period) for one in families for key in one.velocities}
    keys = {head: key for key, head in heads.items()}
    sides = defaultdict(list)
    if ending.degree == 2:
        areas = list(_areas(families))
        for area in areas:
            is_alone = not any(_overlap(area, other) for other in areas if other is not area)
            corners, unit = [heads[key] for key in area.velocities], to_cells(area.corners)
            for head in output.add_area(corners, unit, to_cells(area.steps), period, is_alone):
                fresh_output[keys[head]].append(_next_to(keys[head], area))
    else:
        stretches = list(_stretches(families))
        for ends, here in stretches:
            step = lcm(*(stream.steps[0] for stream in here))  # as keys, all are multiples of one
            copies = [s.corners + copy for s in here for copy in range(0, step, s.steps[0])]
            unit = to_cells(np.concatenate(copies))
            for head in output.add_stream([heads[e] for e in ends], unit, to_cells([step]), period):
                end = keys[head]
                fresh_output[end] += [_next_to(end, s) for s in here if end in s.velocities]
        for n, (((_, end), _), ((start, _), _)) in enumerate(pairwise(stretches)):
            if end == start:
                sides[end].append((output.contents[n], output.contents[n + 1]))
    producers = output.producers()
    made = {kind: count * period**ending.degree for kind, count in output.made.items()}
    kind = first_kind(kind for _, kind in producers)
    rate = output.rate(ending)
    makers, meetings = {keys[head] for head, _ in producers}, {keys[h] for h in output.meetings()}
    return Products(kind, rate, makers, meetings, made, output, fresh_output, sides)


def _areas(families: Sequence[Family]) -> Iterator[Family]:
    """One family for each triangle of velocities."""
    for velocities in sorted({family.velocities for family in families}):
        same = [family for family in families if family.velocities == velocities]
        corners, sizes = zip(*((family.corners, family.sizes) for family in same), strict=True)
        yield Family(velocities, np.concatenate(corners), np.concatenate(sizes))


def _overlap(one: Family, other: Family) -> bool:
    """Whether two triangles of velocities share more than a line."""
    corners = [to_cells(area.velocities) for area in (one, other)]
    sides = np.concatenate([triangle - np.roll(triangle, 1, axis=0) for triangle in corners])
    a, b = (triangle @ (sides[:, ::-1] * (1, -1)).T for triangle in corners)
    return not ((a.max(axis=0) <= b.min(axis=0)) | (b.max(axis=0) <= a.min(axis=0))).any()


def _stretches(streams: Sequence[Family]) -> Iterator[tuple[tuple[int, int], list[Family]]]:
    """From each end to the next on its line, with the streams there, which may share objects."""
    lines: defaultdict[tuple[int, int, int], list[Family]] = defaultdict(list)
    for stream in streams:
        (x, y), (along_x, along_y) = vector(stream.velocities[0]), vector(stream.steps[0])
        along_x, along_y = (n // gcd(along_x, along_y) for n in (along_x, along_y))
        lines[along_x, along_y, x * along_y - y * along_x].append(stream)
    for line in lines.values():
        for low, high in pairwise(sorted({end for stream in line for end in stream.velocities})):
            if here := [s for s in line if s.velocities[0] <= low and high <= s.velocities[1]]:
                yield (low, high), here


def _next_to(velocity: int, family: Family) -> Keys:
    """Its cells a step inside the end or corner that has that velocity."""
    inwards = sum(other - velocity for other in family.velocities)
    return family.tips_at(velocity)[family.sizes >= 3] + inwards
