"""What an endless stream or area consists of: separate objects, or cells that are all joined."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import gcd, lcm

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.generations import phases_of
from lifecore.errors import NotEstablishedError
from lifecore.fate.searching.history import History
from lifecore.objects.census import things_in
from lifecore.objects.clusters import Clusters
from lifecore.objects.orbit import AT_REST, Orbit, Velocity
from lifecore.objects.periods import least_period
from lifecore.objects.splitting import finest_groups
from lifecore.shapes.cells import NO_CELLS, Cells, in_order

_SPANS = 4, 32, 192, 384, 2048  # generations; each finds slower objects than the last, at more cost
_MANY = 300  # cells, which are dear to split, so that a longer look at them as ships comes first
_SPAN_ON_BOARD = 192
_AS_KEY = 1, 1 << 32
_ROOM = 8  # cells beyond the middle unit, at the least, for objects that reach out of it


@dataclass(frozen=True)
class StreamContents:
    """Of the least unit, which repeats along `steps`, and of which a given unit has `copies`.

    Its `things` are in place, at the time that the unit shows. Its `joined` cells belong to no
    object, but to their own copies, as in a wick or an agar.
    """

    things: list[Orbit]
    joined: int
    steps: Cells
    copies: int

    def has(self, cells: Cells) -> bool:
        """Whether these are one of the objects, or any copy of one."""
        return np.array_equal(self.thing_at(cells[0]), in_order(cells))

    def thing_at(self, cell: Cells) -> Cells:
        """The cells of the object or copy that has this one, in reading order; or none."""
        _, owners, shifts = self._find(cell[None])
        return in_order(self.things[owners[0]].phase(0) + shifts[0]) if len(owners) else NO_CELLS

    def clear_of(self, cells: Cells, low: Cells, high: Cells, velocity: Velocity) -> Cells:
        """Those of the cells that are in objects of that velocity which lie outside a box."""
        found, owners, shifts = self._find(cells)
        corners = [(one.min(axis=0), one.max(axis=0)) for one in self._cells]
        boxes = np.array(corners, np.int64).reshape(-1, 2, 2)[owners] + shifts[:, None]
        is_outside = np.any((boxes[:, 1] < low) | (boxes[:, 0] > high), axis=1)
        keeps_pace = np.array([orbit.velocity == velocity for orbit in self.things], np.bool_)
        return np.asarray(found[is_outside & keeps_pace[owners]])

    def _find(self, cells: Cells) -> tuple[Cells, NDArray[np.int64], Cells]:
        """Those of the cells that are in copies of objects; which object, and how it is moved."""
        keys, owners, originals = self._index
        wanted = _folded(cells, self.steps) @ _AS_KEY
        places = keys.searchsorted(wanted)
        is_found = places < keys.searchsorted(wanted, "right")
        cells, places = cells[is_found], places[is_found]
        return cells, owners[places], cells - originals[places]

    @property
    def _cells(self) -> list[Cells]:
        return [thing.phase(0) for thing in self.things]

    @cached_property
    def _index(self) -> tuple[NDArray[np.int64], NDArray[np.int64], Cells]:
        cells = np.concatenate([NO_CELLS, *self._cells])
        owners = np.repeat(np.arange(len(self.things)), list(map(len, self._cells)))
        keys = _folded(cells, self.steps) @ _AS_KEY
        order = keys.argsort()
        return keys[order], owners[order], cells[order]


def contents(
    history: History, unit: Cells, steps: Cells, period: int, paces: Sequence[Velocity]
) -> StreamContents:
    """Those of `unit` when it is repeated along `steps` without end.

    `paces` are velocities that the objects are likely to have.
    """
    size, origin, unit = len(unit), unit[0], unit - unit[0]
    for axis in range(len(steps)):
        unit, steps = _shortened(unit, steps, axis)
    things, joined = _recognised(history, unit, steps, period, paces)
    things = [thing.moved(origin) for thing in things]
    return StreamContents(things, joined, steps, size // len(unit))


def _recognised(
    history: History, unit: Cells, steps: Cells, period: int, paces: Sequence[Velocity]
) -> tuple[list[Orbit], int]:
    for span in (*_SPANS, period) if period > _SPANS[-1] else _SPANS:
        lattice = Lattice(steps, span, history)
        things, rest = lattice.far_apart(unit)
        if len(rest) > _MANY and span == _SPANS[1]:
            for pace in paces:
                if ships := Lattice(steps, _SPAN_ON_BOARD, history).in_file(unit, pace):
                    return ships, 0
        if close := lattice.close_together(rest) if len(rest) else ([], 0):
            things, joined = things + close[0], close[1]
            seen = lattice.period(unit) if joined else lcm(*(one.period for one in things))
            # In a phase not yet seen, a wick may take in what looks like an object.
            if span >= min(period, seen or period) or not things:
                return things, joined
    raise NotEstablishedError("its output was not recognised")


def _shortened(unit: Cells, steps: Cells, axis: int) -> tuple[Cells, Cells]:
    """The same cells from a smaller unit, if one of the steps is a multiple of a shorter one."""
    whole = gcd(*steps[axis].tolist())

    def with_length(length: int) -> tuple[Cells, Cells]:
        shorter = steps.copy()
        shorter[axis] = steps[axis] // whole * length
        return in_order(_folded(unit, shorter)), shorter

    return with_length(
        least_period(whole, lambda n: len(with_length(n)[0]) * whole == len(unit) * n)
    )


def is_in_unit(cells: Cells, steps: Cells) -> NDArray[np.bool_]:
    """Which of the cells are in the middle unit."""
    return np.asarray(np.all(_folded(cells, steps) == cells, axis=1))


def _folded(cells: Cells, steps: Cells) -> Cells:
    """Each cell's copy in the middle unit."""
    duals = steps if len(steps) == 1 else steps[::-1, ::-1] * (1, -1)
    return np.asarray(cells - cells @ duals.T // (steps * duals).sum(axis=1) @ steps)


class Lattice:
    """Runs enough copies of a unit that, for `span` generations, the middle one sees no end."""

    def __init__(self, steps: Cells, span: int, history: History) -> None:
        self._steps, self._span, self._history = steps, span, history
        self._to_units = np.linalg.pinv(steps.astype(float))
        self._per_cell = np.abs(self._to_units).sum(axis=0)
        self._reach = 1 + ((span + max(span // 4, _ROOM)) * self._per_cell).astype(np.int64)

    def in_file(self, unit: Cells, pace: Velocity) -> list[Orbit] | None:
        """The objects, if all keep that pace, and keep off each other's ground as seen on board."""
        things, rest = self.far_apart(unit, pace)
        return None if len(rest) or any(one.velocity != pace for one in things) else things

    def far_apart(self, unit: Cells, pace: Velocity = AT_REST) -> tuple[list[Orbit], Cells]:
        """The objects that keep off each other's ground, which is quick to see, and the rest."""
        clusters = self._history.clusters(self._sample(unit, 1), self._span, pace)
        things: list[Orbit] = []
        rest = [unit[:0]]
        for cluster, cells, is_endless in self._in_middle(clusters):
            if not is_endless and (orbit := clusters.orbit(cluster)):
                corner = clusters.corners[cluster]
                things += [one.moved(corner) for one in things_in(orbit)]
            else:
                rest.append(cells)
        left = np.concatenate(rest)
        is_whole = len(left) + sum(len(thing.phase(0)) for thing in things) == len(unit)
        return (things, left) if is_whole else ([], unit)

    def close_together(self, unit: Cells) -> tuple[list[Orbit], int] | None:
        """The objects and joined cells as a census would split them; None if some are neither."""
        history, span = self._history, self._span
        sample = self._sample(unit, span + 1)
        cells, starts = phases_of(sample, history.rule, span + 1, history.meter)
        # The sample's cut ends decay, but that cannot reach in further than light does.
        sound = self._reach + 0.5 - (span + 1) * self._per_cell
        is_sound = np.all(np.abs(cells @ self._to_units - 0.5) <= sound, axis=1)
        cells, phases = cells[is_sound], np.repeat(np.arange(span + 1), np.diff(starts))[is_sound]
        history.meter.charge(4 * len(cells))
        # Only in the last phase is every spark linked to the object that it came from.
        last = phases == span
        labels = np.unique(finest_groups(cells, phases, history.rule)[last], return_inverse=True)[1]
        clusters = Clusters(cells[last], labels, history.rule, span, history.meter)
        things, joined = [], 0
        for cluster, members, is_endless in self._in_middle(clusters):
            if is_endless:
                joined += len(members)
            elif orbit := clusters.orbit(cluster):
                things.append(orbit.after(-span).moved(clusters.corners[cluster]))
            else:
                return None
        found = joined + sum(len(orbit.at(span)) for orbit in things)
        return (things, joined) if found == is_in_unit(cells[last], self._steps).sum() > 0 else None

    def middles(self, unit: Cells) -> list[Cells]:
        """Returns the middle unit's cells in generation 0, and in each generation of the span."""
        count = self._span + 1
        cells, starts = self._history.phases(self._sample(unit, count), count)
        is_middle = is_in_unit(cells, self._steps)
        return np.split(cells[is_middle], np.flatnonzero(is_middle).searchsorted(starts[1:-1]))

    def period(self, unit: Cells) -> int | None:
        """Returns when all its cells are back in their places, if that is within the span."""
        first, *later = self.middles(unit)
        times = (time for time, one in enumerate(later, 1) if np.array_equal(first, one))
        return next(filter(self._history.rule.is_in_step, times), None)

    def _sample(self, unit: Cells, generations: int) -> Cells:
        if len(unit) * np.prod(2.0 * self._reach + 1) * generations > self._history.most_cells:
            raise NotEstablishedError("its output is too large to identify")
        sample = _folded(unit, self._steps)
        for step, copies in zip(self._steps, self._reach.tolist(), strict=True):
            sample = (sample + np.arange(-copies, copies + 1)[:, None, None] * step).reshape(-1, 2)
        return sample

    def _in_middle(self, clusters: Clusters) -> Iterator[tuple[int, Cells, bool]]:
        """The middle unit's clusters, each with its cells and whether it holds copies of those.

        One that reaches into other units belongs where its least cell lies. Of an endless one, only
        the cells in the middle unit are given.
        """
        originals = _folded(clusters.cells, self._steps) @ _AS_KEY
        is_middle = is_in_unit(clusters.cells, self._steps)
        for cluster in np.unique(clusters.labels[is_middle]).tolist():
            members = clusters.members(cluster)
            keys = originals[members].tolist()
            if len(set(keys)) < len(keys):
                yield cluster, clusters.cells[members[is_middle[members]]], True
            elif is_middle[members[keys.index(min(keys))]]:
                yield cluster, clusters.cells[members], False
