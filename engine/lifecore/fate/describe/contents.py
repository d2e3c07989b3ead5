"""What an endless stream or area consists of: separate objects, or cells that are all joined."""

from collections.abc import Iterator, Sequence
from math import gcd, lcm

import numpy as np
from numpy.typing import NDArray

from lifecore.cells import Cells, in_order
from lifecore.engines.generations import phases_of
from lifecore.errors import NotEstablishedError
from lifecore.fate.history import History
from lifecore.objects.clusters import Clusters
from lifecore.objects.orbit import AT_REST, Orbit, Velocity
from lifecore.objects.periods import least_period
from lifecore.objects.splitting import finest_groups, split

_SPANS = 4, 32, 192, 384, 2048  # generations; each finds slower objects than the last, at more cost
_MANY = 300  # cells, which are dear to split, so that a longer look at them as ships comes first
_SPAN_ON_BOARD = 192
_ROOM = 8  # cells beyond the middle unit, at the least, for objects that reach out of it


def contents(
    history: History, unit: Cells, steps: Cells, period: int, paces: Sequence[Velocity]
) -> tuple[list[Orbit], int]:
    """The objects in `unit` when it is repeated along `steps` without end, and how many of its
    cells are instead joined to their own copies, as in a wick or an agar.

    `paces` are velocities that the objects are likely to have.
    """
    size, unit = len(unit), unit - unit[0]
    for axis in range(len(steps)):
        unit, steps = _shortened(unit, steps, axis)
    copies = size // len(unit)
    for span in (*_SPANS, *[period] * (period > _SPANS[-1])):
        lattice = _Lattice(steps, span, history)
        things, rest = lattice.far_apart(unit)
        if len(rest) > _MANY and span == _SPANS[1]:
            for pace in paces:
                if ships := _Lattice(steps, _SPAN_ON_BOARD, history).in_file(unit, pace):
                    return ships * copies, 0
        if close := lattice.close_together(rest) if len(rest) else ([], 0):
            things += close[0]
            if span >= period or lcm(*(thing.period for thing in things)) <= span:
                return things * copies, close[1] * copies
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


class _Lattice:
    """Runs enough copies of a unit that, for `span` generations, the middle one sees no end."""

    def __init__(self, steps: Cells, span: int, history: History) -> None:
        self._steps, self._span, self._history = steps, span, history
        self._to_units = np.linalg.pinv(steps.astype(float))
        self._per_cell = np.abs(self._to_units).sum(axis=0)
        self._reach = 1 + ((span + max(span // 4, _ROOM)) * self._per_cell).astype(np.int64)

    def in_file(self, unit: Cells, pace: Velocity) -> list[Orbit] | None:
        """The objects, if all keep that pace, and keep off each other's ground as seen on board."""
        things, rest = self.far_apart(unit, pace)
        return None if len(rest) or any(thing.velocity != pace for thing in things) else things

    def far_apart(self, unit: Cells, pace: Velocity = AT_REST) -> tuple[list[Orbit], Cells]:
        """The objects that keep off each other's ground, which is quick to see, and the rest."""
        clusters = self._history.clusters(self._sample(unit, 1), self._span, pace)
        things: list[Orbit] = []
        rest = [unit[:0]]
        for cluster, cells, is_endless in self._in_middle(clusters):
            if not is_endless and (orbit := clusters.orbit(cluster)):
                things += split(orbit)
            else:
                rest.append(cells)
        left = np.concatenate(rest)
        is_whole = len(left) + sum(len(thing.phase(0)) for thing in things) == len(unit)
        return (things, left) if is_whole else ([], unit)

    def close_together(self, unit: Cells) -> tuple[list[Orbit], int] | None:
        """The objects and joined cells as a census would split them; None if some are neither."""
        history, span = self._history, self._span
        sample, machine = self._sample(unit, span + 1), (history.memory, history.meter)
        cells, starts = phases_of(sample, history.rule, span + 1, *machine)
        # The sample's cut ends decay, but that cannot reach in further than light does.
        sound = self._reach + 0.5 - (span + 1) * self._per_cell
        is_sound = np.all(np.abs(cells @ self._to_units - 0.5) <= sound, axis=1)
        cells, phases = cells[is_sound], np.repeat(np.arange(span + 1), np.diff(starts))[is_sound]
        history.meter.charge(4 * len(cells))
        # Only in the last phase is every spark linked to the object that it came from.
        last = phases == span
        labels = np.unique(finest_groups(cells, phases, history.rule)[last], return_inverse=True)[1]
        clusters = Clusters(cells[last], labels, history.rule, span, *machine)
        things, joined = [], 0
        for cluster, members, is_endless in self._in_middle(clusters):
            if is_endless:
                joined += len(members)
            elif orbit := clusters.orbit(cluster):
                things.append(orbit)
            else:
                return None
        found = joined + sum(len(thing.phase(0)) for thing in things)
        return (things, joined) if found == is_in_unit(cells[last], self._steps).sum() > 0 else None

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
        originals = _folded(clusters.cells, self._steps) @ (1, 1 << 32)
        is_middle = is_in_unit(clusters.cells, self._steps)
        for cluster in np.unique(clusters.labels[is_middle]).tolist():
            members = clusters.members(cluster)
            keys = originals[members].tolist()
            if len(set(keys)) < len(keys):
                yield cluster, clusters.cells[members[is_middle[members]]], True
            elif is_middle[members[keys.index(min(keys))]]:
                yield cluster, clusters.cells[members], False
