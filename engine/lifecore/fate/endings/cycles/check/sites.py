"""Sites: the places in a large, sparse pattern where there is something other than a stream.

A site is a square of cells, with streams that leave it and are taken to go on for ever. A *head*
comes back after its period. An *event*, where heads meet, only lasts that long.

Both are checked on the real pattern, by a look every `width` generations. Between two looks, light
carries nothing further than that, and the centre moves no further. So a site always keeps within
its `outer` sizes, which are two widths greater.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lifecore.fate.checking.knot import Knot
from lifecore.kernels.lists.keys import Keys
from lifecore.objects.cell_sets import KEY, REACH, to_cells
from lifecore.shapes.cells import Cells, in_order

Vector = tuple[int, int]
Step = Vector  # from a cell of a stream to its next copy
Point = tuple[int, ...]  # x, y and a generation
Look = Callable[[int, Cells, Cells], Cells]  # a generation's cells in the box with two corners


class SiteView(NamedTuple):
    """A site in one generation, from its centre."""

    core: Cells
    starts: dict[Step, Cells]  # the first copy of each stream outside the core

    @classmethod
    def of(cls, cells: Cells, steps: Iterable[Step], radius: int, width: int) -> "SiteView":
        lanes = _lanes(cells, steps, radius, width)
        starts = {step: lane[distances(lane - step) <= radius] for step, lane in lanes.items()}
        return cls(cells[distances(cells) <= radius], starts)

    def boundary(self, steps: Iterable[Step]) -> Cells:
        """What is left when, for each of some forward steps in turn, its own among them, the cells
        and their moved copy cancel out. Only a stream that goes on both ways leaves nothing."""
        pieces = [((0, 0), self.core)]
        for step, starts in self.starts.items():
            pieces.append((forwards(step), starts if step == forwards(step) else starts - step))
        copies, steps = [], set(steps)
        for own, cells in pieces:
            keys = cells @ KEY
            for step in steps - {own}:
                keys = _odd(np.concatenate([keys, keys + dot(step, KEY)]))
            copies.append(keys)
        return to_cells(_odd(np.concatenate(copies)))


@dataclass(frozen=True)
class SiteModel:
    """What the real pattern has around `source`, and from there on along a knot."""

    source: Point
    knot: Knot
    steps: tuple[Step, ...]
    radius: int
    width: int  # the furthest that a stream's cells lie from the line through the centre
    is_event: bool = False

    @property
    def outer_radius(self) -> int:
        return self.radius + 2 * self.width

    @property
    def outer_width(self) -> int:
        return 3 * self.width

    @property
    def reach(self) -> int:
        """Of a look, in which the real pattern must have nothing else."""
        return self.outer_radius + 2 * self.width + max(map(length, self.steps), default=0) + 2

    def holds(self, look: Look) -> bool:
        if not least_radius(self.steps, self.width) <= self.radius <= self.reach < REACH:
            return False
        for time in (*range(0, self.knot.period, self.width), self.knot.period):
            cells = self._around(look, time, self.reach)
            view = SiteView.of(cells, self.steps, self.radius, self.width)
            lanes = _lanes(cells, self.steps, self.radius, self.width)
            copies = [lane + step for step, lane in lanes.items()]
            pure = np.concatenate([view.core, *view.starts.values(), *copies])
            if not np.array_equal(in_order(pure[distances(pure) <= self.reach]), cells):
                return False
            if not all(map(len, view.starts.values())):
                return False
        return self.is_event or np.array_equal(cells, self._around(look, 0, self.reach))

    def view(self, look: Look, time: int) -> SiteView:
        """That long after the source, up to a period."""
        cells = self._around(look, time, self.reach - 2 * self.width)
        return SiteView.of(cells, self.steps, self.outer_radius, self.outer_width)

    def _around(self, look: Look, time: int, radius: int) -> Cells:
        centre = np.add(self.source[:2], self.knot.shift_in(time))
        return in_order(look(self.source[2] + time, centre - radius, centre + radius) - centre)


Views = Callable[[SiteModel, int], SiteView]


class Moment(NamedTuple):
    """A generation, and how much later it comes for each unit of two stretches."""

    generation: int
    delays: tuple[int, ...] = (0, 0)


class Site(NamedTuple):
    """A copy of a kind, with its source `at` a point, which each unit of a stretch moves on."""

    kind: SiteModel
    at: Point
    stretches: tuple[Point, ...] = ((0, 0, 0), (0, 0, 0))

    def centre(self, generation: int) -> Vector:
        dx, dy = self.kind.knot.shift_in(generation - self.at[2])
        return self.at[0] + dx, self.at[1] + dy

    def phase(self, generation: int) -> int:
        time = generation - self.at[2]
        return time if self.kind.is_event else time % self.kind.knot.period

    def view(self, views: Views, generation: int) -> SiteView:
        return views(self.kind, self.phase(generation))

    def far(self, moment: Moment, scale: int) -> tuple[Vector, ...]:
        """How far each stretch moves its centre at a moment, times a multiple of its period."""
        found = []
        for (x, y, time), delay in zip(self.stretches, moment.delays, strict=True):
            dx, dy = self.kind.knot.shift_in((delay - time) * scale)
            found.append((x * scale + dx, y * scale + dy))
        return tuple(found)

    def phase_changes(self, moment: Moment) -> tuple[int, ...]:
        """By how much each stretch changes its phase at a moment."""
        pairs = zip(self.stretches, moment.delays, strict=True)
        return tuple((delay - time) % self.kind.knot.period for (_, _, time), delay in pairs)


def least_radius(steps: Iterable[Step], width: int) -> int:
    """At which the square holds a whole step of each stream, and the streams have parted."""
    least = max((width + length(step) for step in steps), default=0)
    for one, other in combinations(steps, 2):
        if area := abs(dot(one, across(other))):
            sides = breadth(one) * length(other) + breadth(other) * length(one)
            least = max(least, -(-(3 * width + 1) * sides // area) - 2 * width)
        elif dot(one, other) > 0:
            return REACH
    return least


def residues(cells: Cells, step: Step) -> tuple[Cells, Cells]:
    """Each cell moved back to beside the origin, in reading order, and by how many steps."""
    counts: Cells = cells @ step // dot(step, step)
    moved = cells - counts[:, None] * np.array(step)
    order = np.lexsort(moved.T)
    return moved[order], counts[order]


def dot(one: Step, other: Step) -> int:
    return one[0] * other[0] + one[1] * other[1]


def forwards(step: Step) -> Step:
    return max(step, backwards(step))


def backwards(step: Step) -> Step:
    return -step[0], -step[1]


def across(step: Step) -> Step:
    return -step[1], step[0]


def length(step: Step) -> int:
    return max(abs(step[0]), abs(step[1]))


def breadth(step: Step) -> int:
    """How far across it a square of radius 1 reaches."""
    return abs(step[0]) + abs(step[1])


def distances(cells: Cells) -> Cells:
    return np.asarray(np.maximum(np.abs(cells[:, 0]), np.abs(cells[:, 1])))


def _lanes(cells: Cells, steps: Iterable[Step], radius: int, width: int) -> dict[Step, Cells]:
    """The cells outside a square that lie along each step from its centre."""
    outer = cells[distances(cells) > radius]
    return {
        step: outer[(np.abs(outer @ across(step)) <= width * breadth(step)) & (outer @ step > 0)]
        for step in steps
    }


def _odd(keys: Keys) -> Keys:
    """Those that come an odd number of times."""
    keys, counts = np.unique(keys, return_counts=True)
    return keys.compress(counts & 1 == 1)
