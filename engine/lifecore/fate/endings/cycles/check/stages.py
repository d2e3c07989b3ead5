"""A stage: a stretch of time in which a pattern is the same sites, joined by the same streams.

If no two of those are near, except where a stream leaves its own site, then each cell has the
neighbours that it has in one site alone. So the stage obeys the rule.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import lcm
from typing import NamedTuple

import numpy as np

from lifecore.fate.endings.cycles.check.sites import (
    Moment,
    Site,
    Step,
    Vector,
    Views,
    across,
    backwards,
    breadth,
    dot,
    forwards,
    length,
    residues,
)
from lifecore.kernels.lists.geometry import components
from lifecore.shapes.cells import NEAR, Cells

Shape = Sequence[tuple[Site, int]]  # the hull of squares around some sites, each with its radius

GAP = NEAR + 3  # which allows for rounding two centres


class Stream(NamedTuple):
    """Between two of a stage's sites."""

    first: int
    last: int
    step: Step


@dataclass(frozen=True)
class Stage:
    sites: Sequence[Site]
    start: Moment
    end: Moment
    streams: Sequence[Stream] = ()

    @classmethod
    def of(cls, sites: Sequence[Site], start: Moment, end: Moment) -> "Stage":
        return cls(sites, start, end, list(streams_between(sites, start.generation)))

    @property
    def lengthens(self) -> bool:
        return self.end.delays != self.start.delays

    @cached_property
    def period(self) -> int:
        return lcm(*(site.kind.knot.period for site in self.sites))

    @cached_property
    def shapes(self) -> list[Shape]:
        ends = ([self.sites[first], self.sites[last]] for first, last, _ in self.streams)
        squares: list[Shape] = [[(site, site.kind.outer_radius)] for site in self.sites]
        return squares + [[(site, site.kind.outer_width) for site in pair] for pair in ends]

    def is_clear(self) -> bool:
        """As it is, and however far it is stretched."""
        return all(
            is_apart(*self.offsets(one, other))
            for one, other in combinations(self.shapes, 2)
            if not any(a is b for (a, _), (b, _) in product(one, other))
        )

    def offsets(self, one: Shape, other: Shape) -> tuple[list[Vector], list[Vector]]:
        """From one to the other at the start and end; and how the stretches change those."""
        scale = lcm(*(site.kind.knot.period for site, _ in (*one, *other)))
        corners, changes = list[Vector](), list[Vector]()
        for (a, own), (b, its), moment in product(one, other, {self.start, self.end}):
            x, y = minus(b.centre(moment.generation), a.centre(moment.generation))
            size = own + its + GAP
            corners += product((x - size, x + size), (y - size, y + size))
            changes += map(minus, b.far(moment, scale), a.far(moment, scale))
        return corners, changes

    def is_joined(self, views: Views) -> bool:
        """Whether every stream has two ends, and both say the same of it."""
        ends = {end for a, b, step in self.streams for end in ((a, step), (b, backwards(step)))}
        return len(ends) == 2 * len(self.streams) == sum(
            len(site.kind.steps) for site in self.sites
        ) and all(self._runs(one, views, self.start.generation) for one in self.streams)

    def population(self, views: Views, generation: int) -> int:
        cores = sum(len(site.view(views, generation).core) for site in self.sites)
        return cores + sum(sum(self._runs(one, views, generation)) for one in self.streams)

    def pieces(self, views: Views, generation: int) -> Iterator[Cells]:
        """The cells of each group of sites that streams join, from the centre of one of them."""
        pairs = np.array([stream[:2] for stream in self.streams], np.int64).reshape(-1, 2)
        groups = components(len(self.sites), pairs).tolist()
        cells = [[site.view(views, generation).core] for site in self.sites]
        for stream in self.streams:
            first, _, step = stream
            starts, before = residues(self.sites[first].view(views, generation).starts[step], step)
            runs = zip(starts, before, self._runs(stream, views, generation), strict=True)
            cells[first] += [at + np.arange(n, n + count)[:, None] * step for at, n, count in runs]
        for group in set(groups):
            members = [n for n, its in enumerate(groups) if its == group]
            origin = self.sites[members[0]].centre(generation)
            places = {n: minus(self.sites[n].centre(generation), origin) for n in members}
            yield np.concatenate([np.concatenate(cells[n]) + at for n, at in places.items()])

    def _runs(self, stream: Stream, views: Views, generation: int) -> list[int]:
        """How many copies there are of each of its first cells. Nothing if its ends disagree."""
        first, last, step = self.sites[stream.first], self.sites[stream.last], stream.step
        way = minus(last.centre(generation), first.centre(generation))
        steps = dot(way, step) // dot(step, step)
        rest = minus(way, (steps * step[0], steps * step[1]))
        if length(rest) > first.kind.reach + last.kind.reach:
            return []
        starts, before = residues(first.view(views, generation).starts[step], step)
        ends, after = residues(last.view(views, generation).starts[backwards(step)] + rest, step)
        is_same = np.array_equal(starts, ends)
        return [steps + more + 1 for more in (after - before).tolist()] if is_same else []


def streams_between(sites: Sequence[Site], generation: int) -> Iterator[Stream]:
    """Each goes to the nearest site that has one coming back along its line."""
    for first, site in enumerate(sites):
        for step in (step for step in site.kind.steps if step == forwards(step)):
            ahead = {}
            for last, other in enumerate(sites):
                if backwards(step) in other.kind.steps:
                    way = minus(other.centre(generation), site.centre(generation))
                    lane = (site.kind.outer_width + other.kind.outer_width) * breadth(step)
                    if dot(way, step) > 0 and abs(dot(way, across(step))) <= lane:
                        ahead[dot(way, step)] = last
            if ahead:
                yield Stream(first, ahead[min(ahead)], step)


def is_apart(corners: Sequence[Vector], changes: Iterable[Vector]) -> bool:
    """Whether there is a direction in which none of these goes back."""
    vectors = [*corners, *changes]
    for x, y in ((1, 0), (0, 1), *vectors):
        sides = [x * v - y * u for u, v in vectors]
        if (x or y) and (min(sides) >= 0 or max(sides) <= 0):
            return True
    return False


def minus(one: Vector, other: Vector) -> Vector:
    return one[0] - other[0], one[1] - other[1]
