"""An endless stream or area consists of separate objects, or of cells that are all joined.

It is given as a *unit*: some cells that are repeated along one step for a stream, or two for an
area. Of all the copies, the *middle unit* is the one within a step of the origin. A cell is
*folded* by moving it whole steps until it lies there.

To see what the unit holds, a *sample* of many copies is run for a *span* of generations. The sample
is so large that its cut ends cannot affect the middle unit in that time.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import gcd, lcm

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.generations import phases_of
from lifecore.errors import NotEstablishedError
from lifecore.fate.searching.history import History
from lifecore.objects.cell_sets import KEY
from lifecore.objects.census import things_in
from lifecore.objects.clusters import Clusters
from lifecore.objects.orbit import AT_REST, Orbit, Velocity
from lifecore.objects.periods import least_period
from lifecore.objects.splitting import finest_groups
from lifecore.shapes.cells import NO_CELLS, Cells, in_order

_SPANS = 4, 32, 192, 384, 2048  # generations; each finds slower objects than the last, at more cost
_MANY = 300  # cells, which are dear to split, so that a longer look at them as ships comes first
_SPAN_ON_BOARD = 192  # generations, for that look
_ROOM = 8  # cells beyond the middle unit, at the least, for objects that reach out of it


@dataclass(frozen=True)
class StreamContents:
    """This is what the least unit of a stream or area holds. That unit repeats along `steps`.

    The `things` are its objects, in their places at the time that the unit shows. `joined` counts
    its cells that belong to no object but are joined to their own copies, as in a wick or an agar.
    The unit that was asked about is so many `copies` of this one.
    """

    things: list[Orbit]
    joined: int
    steps: Cells
    copies: int

    def has(self, cells: Cells) -> bool:
        """Tells whether some cells are one of the objects, or any copy of one."""
        return np.array_equal(self.thing_at(cells[0]), in_order(cells))

    def has_each(self, objects: Sequence[Cells]) -> NDArray[np.bool_]:
        """Tells which of some lists of cells it `has`. Most are ruled out by their first cell."""
        keys, _, _ = self._index
        firsts = np.array([cells[0] for cells in objects], np.int64).reshape(-1, 2)
        answers = np.isin(_folded(firsts, self.steps) @ KEY, keys)
        for number in np.flatnonzero(answers).tolist():
            answers[number] = self.has(objects[number])
        return answers

    def thing_at(self, cell: Cells) -> Cells:
        """Returns the cells of the object or copy that has a cell, in reading order, or none."""
        _, owners, shifts = self._find(cell[None])
        return in_order(self.things[owners[0]].phase(0) + shifts[0]) if len(owners) else NO_CELLS

    def clear_of(self, cells: Cells, low: Cells, high: Cells, velocity: Velocity) -> Cells:
        """Returns the cells that are in objects which have that velocity and lie outside a box."""
        found, owners, shifts = self._find(cells)
        corners = [(thing.min(axis=0), thing.max(axis=0)) for thing in self._cells]
        boxes = np.array(corners, np.int64).reshape(-1, 2, 2)[owners] + shifts[:, None]
        is_outside = np.any((boxes[:, 1] < low) | (boxes[:, 0] > high), axis=1)
        has_velocity = np.array([orbit.velocity == velocity for orbit in self.things], np.bool_)
        return np.asarray(found[is_outside & has_velocity[owners]])

    def _find(self, cells: Cells) -> tuple[Cells, NDArray[np.int64], Cells]:
        """Returns the cells that are in copies of objects, their objects, and the copies' shifts.

        An object is given by its index in `things`.
        """
        keys, owners, originals = self._index
        wanted = _folded(cells, self.steps) @ KEY
        places = keys.searchsorted(wanted)
        is_found = places < keys.searchsorted(wanted, "right")
        cells, places = cells[is_found], places[is_found]
        return cells, owners[places], cells - originals[places]

    @property
    def _cells(self) -> list[Cells]:
        return [thing.phase(0) for thing in self.things]

    @cached_property
    def _index(self) -> tuple[NDArray[np.int64], NDArray[np.int64], Cells]:
        """Returns the sorted keys of the objects' folded cells, with each one's object and cell."""
        cells = np.concatenate([NO_CELLS, *self._cells])
        owners = np.repeat(np.arange(len(self.things)), [len(thing) for thing in self._cells])
        keys = _folded(cells, self.steps) @ KEY
        order = keys.argsort()
        return keys[order], owners[order], cells[order]


def contents(
    history: History, unit: Cells, steps: Cells, period: int, velocities: Sequence[Velocity]
) -> StreamContents:
    """Returns what `unit` holds when it is repeated along `steps` without end.

    `velocities` are those that its objects are likely to have.
    """
    origin = unit[0]
    least_unit = unit - origin
    for axis in range(len(steps)):
        least_unit, steps = _shortened(least_unit, steps, axis)
    things, joined = _recognised(history, least_unit, steps, period, velocities)
    things = [thing.moved(origin) for thing in things]
    return StreamContents(things, joined, steps, len(unit) // len(least_unit))


def _recognised(
    history: History, unit: Cells, steps: Cells, period: int, velocities: Sequence[Velocity]
) -> tuple[list[Orbit], int]:
    """Returns a unit's objects and its number of joined cells, from the first span that tells."""
    spans = (*_SPANS, period) if period > _SPANS[-1] else _SPANS
    for span in spans:
        lattice = Lattice(steps, span, history)
        things, rest = lattice.far_apart(unit)
        if len(rest) > _MANY and span == _SPANS[1]:
            for velocity in velocities:
                ships = Lattice(steps, _SPAN_ON_BOARD, history).in_file(unit, velocity)
                if ships:
                    return ships, 0
        joined = 0
        if len(rest):
            close = lattice.close_together(rest)
            if close is None:
                continue
            close_things, joined = close
            things = things + close_things
        own_period = lattice.period(unit) if joined else lcm(*(thing.period for thing in things))
        # In a phase not yet seen, a wick may take in what looks like an object.
        has_seen_every_phase = span >= min(period, own_period or period)
        if has_seen_every_phase or not things:
            return things, joined
    raise NotEstablishedError("its output was not recognised")


def _shortened(unit: Cells, steps: Cells, axis: int) -> tuple[Cells, Cells]:
    """Returns a unit and steps that give the same cells, with one step as short as it can be."""
    full_length = gcd(*steps[axis].tolist())

    def with_length(length: int) -> tuple[Cells, Cells]:
        shorter = steps.copy()
        shorter[axis] = steps[axis] // full_length * length
        return in_order(_folded(unit, shorter)), shorter

    def repeats(length: int) -> bool:
        # Folding loses cells in proportion only if every copy falls on the same ones.
        smaller_unit, _ = with_length(length)
        return len(smaller_unit) * full_length == len(unit) * length

    return with_length(least_period(full_length, repeats))


def is_in_unit(cells: Cells, steps: Cells) -> NDArray[np.bool_]:
    """Tells which of the cells are in the middle unit."""
    return np.asarray(np.all(_folded(cells, steps) == cells, axis=1))


def _folded(cells: Cells, steps: Cells) -> Cells:
    """Returns each cell's copy in the middle unit."""
    # Progress along one of two steps is measured square to the other.
    measures = steps if len(steps) == 1 else steps[::-1, ::-1] * (1, -1)
    whole_steps = cells @ measures.T // (steps * measures).sum(axis=1)
    return np.asarray(cells - whole_steps @ steps)


class Lattice:
    """Runs enough copies of a unit that, for `span` generations, the middle one sees no end."""

    def __init__(self, steps: Cells, span: int, history: History) -> None:
        self._steps = steps
        self._span = span
        self._history = history
        self._to_units = np.linalg.pinv(steps.astype(float))  # from x and y to numbers of steps
        self._units_per_cell = np.abs(self._to_units).sum(axis=0)  # at the most, along each step
        cells = span + max(span // 4, _ROOM)
        self._copies_each_way = 1 + (cells * self._units_per_cell).astype(np.int64)

    def in_file(self, unit: Cells, velocity: Velocity) -> list[Orbit] | None:
        """Returns a unit's objects if all have that velocity and keep well apart, or else None."""
        things, rest = self.far_apart(unit, velocity)
        if len(rest) or any(thing.velocity != velocity for thing in things):
            return None
        return things

    def far_apart(self, unit: Cells, velocity: Velocity = AT_REST) -> tuple[list[Orbit], Cells]:
        """Returns a unit's objects that keep off each other's ground, and its other cells.

        That is quick to see. The ground is taken to move at `velocity`.
        """
        clusters = self._history.clusters(self._sample(unit, 1), self._span, velocity)
        things: list[Orbit] = []
        others = [unit[:0]]
        for cluster, cells, is_endless in self._in_middle(clusters):
            orbit = None if is_endless else clusters.orbit(cluster)
            if orbit:
                corner = clusters.corners[cluster]
                things += [thing.moved(corner) for thing in things_in(orbit)]
            else:
                others.append(cells)
        rest = np.concatenate(others)
        is_whole = len(rest) + sum(len(thing.phase(0)) for thing in things) == len(unit)
        return (things, rest) if is_whole else ([], unit)

    def close_together(self, unit: Cells) -> tuple[list[Orbit], int] | None:
        """Returns a unit's objects, split as a census would, and its number of joined cells.

        Returns None if some of its cells are neither.
        """
        history, span = self._history, self._span
        cells, phases = self._unspoilt_phases(unit)
        history.meter.charge(4 * len(cells))
        # Only in the last phase is every spark linked to the object that it came from.
        is_last = phases == span
        groups = finest_groups(cells, phases, history.rule)[is_last]
        _, labels = np.unique(groups, return_inverse=True)
        clusters = Clusters(cells[is_last], labels, history.rule, span, history.meter)
        things = []
        joined = 0
        for cluster, members, is_endless in self._in_middle(clusters):
            if is_endless:
                joined += len(members)
                continue
            orbit = clusters.orbit(cluster)
            if not orbit:
                return None
            things.append(orbit.after(-span).moved(clusters.corners[cluster]))
        explained = joined + sum(len(thing.at(span)) for thing in things)
        if explained == 0 or explained != is_in_unit(cells[is_last], self._steps).sum():
            return None
        return things, joined

    def _unspoilt_phases(self, unit: Cells) -> tuple[Cells, NDArray[np.int64]]:
        """Returns a sample's cells throughout the span, away from its ends, and their phases."""
        count = self._span + 1
        sample = self._sample(unit, count)
        cells, starts = phases_of(sample, self._history.rule, count, self._history.meter)
        phases = np.repeat(np.arange(count), np.diff(starts))
        # The sample's cut ends decay, but that cannot reach in further than light does.
        safe_distance = self._copies_each_way + 0.5 - count * self._units_per_cell
        is_safe = np.all(np.abs(cells @ self._to_units - 0.5) <= safe_distance, axis=1)
        return cells[is_safe], phases[is_safe]

    def middles(self, unit: Cells) -> list[Cells]:
        """Returns the middle unit's cells in generation 0, and in each generation of the span."""
        count = self._span + 1
        cells, starts = self._history.phases(self._sample(unit, count), count)
        is_middle = is_in_unit(cells, self._steps)
        return np.split(cells[is_middle], np.flatnonzero(is_middle).searchsorted(starts[1:-1]))

    def period(self, unit: Cells) -> int | None:
        """Returns when all a unit's cells are back in their places, if that is within the span."""
        first, *later = self.middles(unit)
        for time, cells in enumerate(later, 1):
            if np.array_equal(first, cells) and self._history.rule.is_in_step(time):
                return time
        return None

    def _sample(self, unit: Cells, generations: int) -> Cells:
        """Returns the copies of a unit that are run, if so many generations of them can be kept."""
        copies = np.prod(2.0 * self._copies_each_way + 1)
        if len(unit) * copies * generations > self._history.most_cells:
            raise NotEstablishedError("its output is too large to identify")
        sample = _folded(unit, self._steps)
        for step, each_way in zip(self._steps, self._copies_each_way.tolist(), strict=True):
            shifts = np.arange(-each_way, each_way + 1)[:, None, None] * step
            sample = (sample + shifts).reshape(-1, 2)
        return sample

    def _in_middle(self, clusters: Clusters) -> Iterator[tuple[int, Cells, bool]]:
        """Yields each cluster of the middle unit, with its cells and whether it is endless.

        A cluster is endless if it holds two copies of one cell, and then only its cells in the
        middle unit are given. Any other that reaches into several units belongs to the one that
        has its least cell, when they are all folded.
        """
        folded = _folded(clusters.cells, self._steps) @ KEY
        is_middle = is_in_unit(clusters.cells, self._steps)
        for cluster in np.unique(clusters.labels[is_middle]).tolist():
            members = clusters.members(cluster)
            keys = folded[members].tolist()
            if len(set(keys)) < len(keys):
                yield cluster, clusters.cells[members[is_middle[members]]], True
            elif is_middle[members[keys.index(min(keys))]]:
                yield cluster, clusters.cells[members], False
