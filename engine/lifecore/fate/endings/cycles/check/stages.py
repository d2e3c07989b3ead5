"""A stage is an interval in which a pattern is the same sites, joined by the same streams.

Claim: a stage obeys the rule if it is *joined* and *clear*.

It is joined if each stream runs from one site to another, and the two agree on its cells. It is
clear if no two of its sites and streams are ever near, unless they share a site. Each cell then has
the neighbours that it has in one site alone, and every site obeys the rule.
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
    """A stream joins two sites, given by their indices in a stage. Its step points to the last."""

    first: int
    last: int
    step: Step


@dataclass(frozen=True)
class Stage:
    """A stage has the same sites and streams from the moment `start` to the moment `end`."""

    sites: Sequence[Site]
    start: Moment
    end: Moment
    streams: Sequence[Stream] = ()

    @classmethod
    def of(cls, sites: Sequence[Site], start: Moment, end: Moment) -> "Stage":
        """Returns the stage with these sites, and with the streams that join them at its start."""
        return cls(sites, start, end, list(streams_between(sites, start.generation)))

    @property
    def lengthens(self) -> bool:
        """Tells whether the stage lasts longer in later cycles."""
        return self.end.delays != self.start.delays

    @cached_property
    def period(self) -> int:
        """Returns the least common multiple of the sites' periods."""
        return lcm(*(site.kind.knot.period for site in self.sites))

    @cached_property
    def shapes(self) -> list[Shape]:
        """Returns a convex shape that covers each site's core, then one that covers each stream."""
        shapes: list[Shape] = [[(site, site.kind.outer_radius)] for site in self.sites]
        for stream in self.streams:
            ends = self.sites[stream.first], self.sites[stream.last]
            shapes.append([(site, site.kind.outer_width) for site in ends])
        return shapes

    def is_clear(self) -> bool:
        """Tells whether shapes that share no site keep apart, however far they are stretched."""
        return all(
            is_apart(*self.offsets(one, other))
            for one, other in combinations(self.shapes, 2)
            if not _share_a_site(one, other)
        )

    def offsets(self, one: Shape, other: Shape) -> tuple[list[Vector], list[Vector]]:
        """Returns the extreme offsets from one shape to another, and how stretches change them.

        The offsets are widened by GAP. Sites move steadily, so those at the start and the end of
        the stage enclose all the others.
        """
        scale = lcm(*(site.kind.knot.period for site, _ in (*one, *other)))
        corners: list[Vector] = []
        changes: list[Vector] = []
        for (a, a_radius), (b, b_radius), moment in product(one, other, {self.start, self.end}):
            x, y = minus(b.centre(moment.generation), a.centre(moment.generation))
            size = a_radius + b_radius + GAP
            corners += product((x - size, x + size), (y - size, y + size))
            changes += map(minus, b.far(moment, scale), a.far(moment, scale))
        return corners, changes

    def is_joined(self, views: Views) -> bool:
        """Tells whether every stream that leaves a site ends at another, which agrees on it."""
        ends = set()
        for first, last, step in self.streams:
            ends.add((first, step))
            ends.add((last, backwards(step)))
        leaving = sum(len(site.kind.steps) for site in self.sites)
        if not len(ends) == 2 * len(self.streams) == leaving:
            return False
        return all(self._copies(stream, views, self.start.generation) for stream in self.streams)

    def population(self, views: Views, generation: int) -> int:
        in_cores = sum(len(site.view(views, generation).core) for site in self.sites)
        in_streams = sum(sum(self._copies(stream, views, generation)) for stream in self.streams)
        return in_cores + in_streams

    def pieces(self, views: Views, generation: int) -> Iterator[Cells]:
        """Yields the cells of each group of sites that streams join, relative to its first site."""
        pairs = np.array([stream[:2] for stream in self.streams], np.int64).reshape(-1, 2)
        groups = components(len(self.sites), pairs).tolist()
        # A stream's cells are kept with its first site, relative to that site's centre.
        cells = [[site.view(views, generation).core] for site in self.sites]
        for stream in self.streams:
            cells[stream.first] += self._cells_of(stream, views, generation)
        for group in set(groups):
            members = [index for index, label in enumerate(groups) if label == group]
            origin = self.sites[members[0]].centre(generation)
            placed = []
            for index in members:
                offset = minus(self.sites[index].centre(generation), origin)
                placed.append(np.concatenate(cells[index]) + offset)
            yield np.concatenate(placed)

    def _cells_of(self, stream: Stream, views: Views, generation: int) -> list[Cells]:
        """Returns a stream as lines of cells a step apart, relative to its first site's centre."""
        view = self.sites[stream.first].view(views, generation)
        cells, firsts = residues(view.starts[stream.step], stream.step)
        counts = self._copies(stream, views, generation)
        return [
            cell + np.arange(first, first + count)[:, None] * stream.step
            for cell, first, count in zip(cells, firsts, counts, strict=True)
        ]

    def _copies(self, stream: Stream, views: Views, generation: int) -> list[int]:
        """Returns how many copies a stream has of each of its first cells, between the two cores.

        The list is empty if the sites at its two ends disagree on its cells.
        """
        first = self.sites[stream.first]
        last = self.sites[stream.last]
        step = stream.step
        # The sites may be any distance apart, so whole steps are taken out before NumPy is used.
        offset = minus(last.centre(generation), first.centre(generation))
        whole_steps = dot(offset, step) // dot(step, step)
        rest = minus(offset, (whole_steps * step[0], whole_steps * step[1]))
        if length(rest) > first.kind.reach + last.kind.reach:
            return []
        starts, before = residues(first.view(views, generation).starts[step], step)
        ends, after = residues(last.view(views, generation).starts[backwards(step)] + rest, step)
        if not np.array_equal(starts, ends):
            return []
        return [whole_steps + more + 1 for more in (after - before).tolist()]


def _share_a_site(one: Shape, other: Shape) -> bool:
    return any(a is b for (a, _), (b, _) in product(one, other))


def streams_between(sites: Sequence[Site], generation: int) -> Iterator[Stream]:
    """Yields the streams that join some sites, each with a step that points forwards.

    A stream goes to the nearest site in its lane that has a stream coming back.
    """
    for first, site in enumerate(sites):
        for step in site.kind.steps:
            if step == forwards(step):
                last = _nearest_facing(site, step, sites, generation)
                if last is not None:
                    yield Stream(first, last, step)


def _nearest_facing(site: Site, step: Step, sites: Sequence[Site], generation: int) -> int | None:
    """Returns the index of the nearest site along a step that has the opposite step, or None."""
    by_distance = {}
    for index, other in enumerate(sites):
        if backwards(step) in other.kind.steps:
            offset = minus(other.centre(generation), site.centre(generation))
            lane = (site.kind.outer_width + other.kind.outer_width) * breadth(step)
            if dot(offset, step) > 0 and abs(dot(offset, across(step))) <= lane:
                by_distance[dot(offset, step)] = index
    return by_distance[min(by_distance)] if by_distance else None


def is_apart(corners: Sequence[Vector], changes: Iterable[Vector]) -> bool:
    """Tells whether two shapes have a gap that never narrows, given their `Stage.offsets`.

    They do if all the offsets and changes lie on one side of a line through the origin. Such a
    line can be turned until it runs along one of them, so only those lines and the axes are tried.
    """
    vectors = [*corners, *changes]
    for x, y in ((1, 0), (0, 1), *vectors):
        sides = [x * v - y * u for u, v in vectors]
        if (x or y) and (min(sides) >= 0 or max(sides) <= 0):
            return True
    return False


def minus(one: Vector, other: Vector) -> Vector:
    return one[0] - other[0], one[1] - other[1]
