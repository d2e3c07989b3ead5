"""Sites are the places in a large, sparse pattern where there is something other than a stream.

A site is a square of cells, its *core*, with streams that leave it and are taken to go on for ever.
A stream is some cells that are copied again and again by one *step*. It keeps to a *lane*, the
strip along that step from the site's centre. A site that comes back after its period is a *head*.
An *event*, where heads meet, happens once, and its period is only how long it lasts.

A `SiteModel` says where the real pattern has an example of a site, and is checked there. A `Site`
is a copy of a model at any place and time. It has two *stretches*, which are shifts in space and
time. The first takes it to its place in the next cycle. That cycle is longer, so the way to the one
after it is longer too, and the second stretch is the difference. In any later cycle, the site has
been moved by a whole number of each: so many *units* of that stretch.

A model is checked by a look at the real pattern every `width` generations. Between two looks, light
carries nothing further than that, and the centre moves no further. So a site always keeps within
its `outer` sizes, which are two widths greater.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lifecore.fate.checking.knot import Knot
from lifecore.kernels.lists.keys import modulo_two
from lifecore.objects.cell_sets import KEY, REACH, ordered, to_cells
from lifecore.shapes.cells import Cells

Vector = tuple[int, int]
Step = Vector  # from a cell of a stream to its next copy
Point = tuple[int, ...]  # x, y and a generation
Look = Callable[[int, Cells, Cells], Cells]  # a generation's cells in the box with two corners


class SiteView(NamedTuple):
    """A view holds a site's cells in one generation, with the site's centre as the origin."""

    core: Cells
    starts: dict[Step, Cells]  # the first copy of each stream outside the core

    @classmethod
    def of(cls, cells: Cells, steps: Iterable[Step], radius: int, width: int) -> "SiteView":
        """Splits the cells around the origin into a core and the first copy of each stream."""
        lanes = _lanes(cells, steps, radius, width)
        starts = {step: lane[distances(lane - step) <= radius] for step, lane in lanes.items()}
        return cls(cells[distances(cells) <= radius], starts)

    def has_every_stream(self) -> bool:
        """Tells whether each of the site's streams has at least one cell."""
        return all(len(cells) for cells in self.starts.values())

    def boundary(self, steps: Iterable[Step]) -> Cells:
        """Returns the site's *boundary*, a finite set of cells that stands for the endless site.

        For each step in turn, the cells are added modulo 2 to a copy of them moved by that step. A
        stream cancels itself out along its own step, except at its end. So only streams that go
        on both ways leave nothing. The steps must point forwards, and include the site's own.
        """
        # Each piece comes with the step along which it has been cancelled already.
        pieces = [((0, 0), self.core)]
        for step, starts in self.starts.items():
            end = starts if step == forwards(step) else starts - step
            pieces.append((forwards(step), end))
        all_steps = set(steps)
        cancelled = []
        for own_step, cells in pieces:
            keys = cells @ KEY
            for step in all_steps - {own_step}:
                keys = modulo_two(np.concatenate([keys, keys + dot(step, KEY)]))
            cancelled.append(keys)
        return to_cells(modulo_two(np.concatenate(cancelled)))


@dataclass(frozen=True)
class SiteModel:
    """A model claims that the real pattern has a site whose centre starts at `source`.

    The centre moves as `knot` does. The core is the square of that `radius` around it, and one
    stream leaves along each of the `steps`.
    """

    source: Point
    knot: Knot
    steps: tuple[Step, ...]
    radius: int
    width: int  # the furthest that a stream's cells lie from the line through the centre
    is_event: bool = False

    @property
    def outer_radius(self) -> int:
        """Returns a radius that holds the core even between two looks."""
        return self.radius + 2 * self.width

    @property
    def outer_width(self) -> int:
        """Returns a width that holds the streams even between two looks."""
        return 3 * self.width

    @property
    def reach(self) -> int:
        """Returns the radius of a look, in which the real pattern must have only this site.

        It has the outer core, the two widths by which light and the centre may close in before the
        next look, one whole step of each stream, and room for a neighbour.
        """
        longest_step = max(map(length, self.steps), default=0)
        return self.outer_radius + 2 * self.width + longest_step + 2

    def holds(self, look: Look) -> bool:
        """Tells whether the real pattern has this site for one whole period.

        Every look must show only a core and regular streams, none of them empty. A head must also
        end its period as it began it, so that alone it would go on in the same way for ever.
        """
        if not least_radius(self.steps, self.width) <= self.radius <= self.reach < REACH:
            return False
        for time in (*range(0, self.knot.period, self.width), self.knot.period):
            cells = self._around(look, time, self.reach)
            if not self._is_core_and_streams(cells):
                return False
        return self.is_event or np.array_equal(cells, self._around(look, 0, self.reach))

    def _is_core_and_streams(self, cells: Cells) -> bool:
        """Tells whether a look shows a core, every stream unbroken, and nothing else."""
        view = SiteView.of(cells, self.steps, self.radius, self.width)
        lanes = _lanes(cells, self.steps, self.radius, self.width)
        # An unbroken stream is its first copy, together with itself moved on by a step.
        moved_on = [lane + step for step, lane in lanes.items()]
        expected = np.concatenate([view.core, *view.starts.values(), *moved_on])
        expected = ordered(expected[distances(expected) <= self.reach])
        return np.array_equal(expected, cells) and view.has_every_stream()

    def view(self, look: Look, time: int) -> SiteView:
        """Returns the site as it is `time` generations after its source, a period at the most."""
        cells = self._around(look, time, self.reach - 2 * self.width)
        return SiteView.of(cells, self.steps, self.outer_radius, self.outer_width)

    def _around(self, look: Look, time: int, radius: int) -> Cells:
        """Returns the real cells within `radius` of the centre at a time, relative to it."""
        centre = np.add(self.source[:2], self.knot.shift_in(time))
        return ordered(look(self.source[2] + time, centre - radius, centre + radius) - centre)


Views = Callable[[SiteModel, int], SiteView]  # gives a model's view in a phase


class Moment(NamedTuple):
    """A moment is a generation, and how much later it comes for each unit of the two stretches."""

    generation: int
    delays: tuple[int, ...] = (0, 0)


class Site(NamedTuple):
    """A site is a copy of the model `kind`, moved so that the model's source lies `at` a point.

    Each unit of a stretch moves that point on by the matching one of the `stretches`.
    """

    kind: SiteModel
    at: Point
    stretches: tuple[Point, ...] = ((0, 0, 0), (0, 0, 0))

    def centre(self, generation: int) -> Vector:
        dx, dy = self.kind.knot.shift_in(generation - self.at[2])
        return self.at[0] + dx, self.at[1] + dy

    def phase(self, generation: int) -> int:
        """Returns how long after its source the model looks as the site does in a generation."""
        time = generation - self.at[2]
        return time if self.kind.is_event else time % self.kind.knot.period

    def view(self, views: Views, generation: int) -> SiteView:
        return views(self.kind, self.phase(generation))

    def far(self, moment: Moment, scale: int) -> tuple[Vector, ...]:
        """Returns how far a unit of each stretch moves the site's centre at a moment.

        This is the site's place as seen from far away: sites that agree in it stay together in
        every cycle. It is multiplied by `scale`, a multiple of the period, to keep it whole.
        """
        shifts = []
        for (x, y, time), delay in zip(self.stretches, moment.delays, strict=True):
            dx, dy = self.kind.knot.shift_in((delay - time) * scale)
            shifts.append((x * scale + dx, y * scale + dy))
        return tuple(shifts)

    def phase_changes(self, moment: Moment) -> tuple[int, ...]:
        """Returns by how much a unit of each stretch changes the site's phase at a moment."""
        pairs = zip(self.stretches, moment.delays, strict=True)
        return tuple((delay - time) % self.kind.knot.period for (_, _, time), delay in pairs)


def least_radius(steps: Iterable[Step], width: int) -> int:
    """Returns the least radius of a core that holds a step of each stream, and where they part.

    Two streams that point the same way never part. They give REACH, which no model may have.
    """
    least = max((width + length(step) for step in steps), default=0)
    for one, other in combinations(steps, 2):
        area = abs(dot(one, across(other)))
        if area:
            # The two outer lanes overlap in a parallelogram, which the outer core must hold.
            sides = breadth(one) * length(other) + breadth(other) * length(one)
            outer_radius = -(-(3 * width + 1) * sides // area)  # rounded up
            least = max(least, outer_radius - 2 * width)
        elif dot(one, other) > 0:
            return REACH
    return least


def residues(cells: Cells, step: Step) -> tuple[Cells, Cells]:
    """Returns the cells moved back by whole steps to beside the origin, and how many each took.

    Both are in the reading order of the moved cells, so any copy of a stream gives the same cells.
    """
    counts: Cells = cells @ step // dot(step, step)
    moved = cells - counts[:, None] * np.array(step)
    order = np.lexsort(moved.T)
    return moved[order], counts[order]


def dot(one: Step, other: Step) -> int:
    return one[0] * other[0] + one[1] * other[1]


def forwards(step: Step) -> Step:
    """Returns whichever of a step and its opposite points right, or else down."""
    return max(step, backwards(step))


def backwards(step: Step) -> Step:
    """Returns the opposite of a step."""
    return -step[0], -step[1]


def across(step: Step) -> Step:
    """Returns a step turned through a right angle."""
    return -step[1], step[0]


def length(step: Step) -> int:
    """Returns the length of a step in king's moves."""
    return max(abs(step[0]), abs(step[1]))


def breadth(step: Step) -> int:
    """Returns how far a square of radius 1 reaches along or across a step, as a dot product."""
    return abs(step[0]) + abs(step[1])


def distances(cells: Cells) -> Cells:
    """Returns each cell's distance from the origin in king's moves."""
    return np.asarray(np.maximum(np.abs(cells[:, 0]), np.abs(cells[:, 1])))


def _lanes(cells: Cells, steps: Iterable[Step], radius: int, width: int) -> dict[Step, Cells]:
    """Returns, for each step, the cells outside the core that lie in that step's lane."""
    outer = cells[distances(cells) > radius]
    lanes = {}
    for step in steps:
        is_in_strip = np.abs(outer @ across(step)) <= width * breadth(step)
        is_ahead = outer @ step > 0
        lanes[step] = outer[is_in_strip & is_ahead]
    return lanes
