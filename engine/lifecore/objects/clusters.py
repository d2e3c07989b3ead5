"""This module cuts a pattern into clusters, and finds which of them are periodic.

A pattern's *envelope* is every cell that is alive at some time in a span of generations. A
*cluster* is a group of cells whose share of the envelope is not near any other's, so that it acts
for that span as it would alone. A cluster's *sketch* is its 16 x 16 bitmap, by which the orbits of
common objects are looked up without running them.
"""

from functools import cached_property, lru_cache
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.generations import first_return, phases_of
from lifecore.engines.tiles import Grid
from lifecore.engines.work import Meter
from lifecore.errors import TooManyCellsError
from lifecore.kernels.grids import sweeping
from lifecore.kernels.lists.blocks import cell_count, to_cells
from lifecore.kernels.lists.geometry import SKETCH_SIDE, sketch, within
from lifecore.kernels.lists.linking import link
from lifecore.objects.orbit import AT_REST, Orbit, Velocity
from lifecore.rule import Rule
from lifecore.shapes.cells import NEAR, NO_CELLS, Cells, in_order

_BYTES_PER_POINT = 80  # while points are linked
SKETCH = np.dtype("V32")
_TOO_LARGE = b"\xff" * 32  # the sketch of a cluster that does not fit in one
_SKETCH_CELLS = np.array([(x, y) for y in range(SKETCH_SIDE) for x in range(SKETCH_SIDE)])
_LONGEST_SHORT_SWEEP = 5000  # generations times tiles; a longer one is worth giving up the GIL for
_TRIAL_DIVISOR = 8  # a long sweep is given up after an eighth, if the rest would take too long
_ESTIMATE_MARGIN = 1.25  # by which the rest of a sweep may be cheaper than its beginning
MOST_KNOWN = 12_000  # orbits that are remembered for one rule
_SHORT_PERIOD = 30  # longer orbits are too rare, and too large, to be worth remembering

_run_alone: WeakSet[Orbit] = WeakSet()


@lru_cache(maxsize=64)
def _known_orbits(rule: Rule) -> dict[bytes, Orbit]:
    """Returns the cache of a rule's small orbits, keyed by their sketches.

    Finding such an orbit is never charged to a meter, so the cache changes no budget.
    """
    return {}


def has_been_run(orbit: Orbit) -> bool:
    """Tells whether an orbit was found here, by running its first phase alone until it came
    back."""
    return orbit in _run_alone


def is_remembered(sketch: bytes, period: int) -> bool:
    """Tells whether an orbit with this sketch and period is small enough to be cached."""
    return sketch != _TOO_LARGE and period <= _SHORT_PERIOD


def envelope(
    cells: Cells,
    rule: Rule,
    span: int,
    meter: Meter,
    velocity: Velocity = AT_REST,
    head_start: tuple[int, int] = (0, 0),
) -> Cells:
    """Returns every cell that is alive in the first `span` generations.

    The cells are seen from a frame that moves at `velocity`. The frame's position must be rounded
    to whole cells, and `head_start` says how: that over the velocity's time is added before it is
    rounded down. A caller tries them all if its answer must not depend on the pattern's phase.
    """
    grid = Grid.of(cells, rule, meter.memory)
    marks = Grid.of(NO_CELLS, rule, meter.memory)
    is_long = span * grid.tile_count > _LONGEST_SHORT_SWEEP
    sweep = sweeping.long_sweep if is_long else sweeping.sweep
    stop = span // _TRIAL_DIVISOR if is_long else span
    spent_before = meter.spent
    while grid.generation < span:
        grid.probe(meter, sweep, marks.ready(), stop, *velocity, *head_start)
        stop = span
        work_left = (meter.spent - spent_before) * (span / max(grid.generation, 1) - 1)
        meter.foresee(work_left / _ESTIMATE_MARGIN)
    blocks = marks.blocks()
    if cell_count(blocks) * _BYTES_PER_POINT > meter.memory:
        raise TooManyCellsError("the pattern covers too many cells to list")
    return to_cells(blocks)


def linked(cells: Cells, used: Cells, meter: Meter, near: int = NEAR) -> NDArray[np.int64]:
    """Returns a group's label for each of the `cells`, and then for each of the `used` cells.

    The used cells are the envelope. Cells within `near` of each other are in one group, and the
    groups are numbered from 0 in the order in which they first come.
    """
    meter.charge(len(cells) + len(used))
    return link(np.concatenate([cells, used]), within(near))


class Clusters:
    """This holds some cells in groups, and finds each group's orbit when it is asked for.

    Each group is run alone, for at most `span` generations.
    """

    def __init__(
        self,
        cells: Cells,
        labels: NDArray[np.int64],
        rule: Rule,
        span: int,
        meter: Meter,
    ) -> None:
        """Groups the cells by their `labels`, which count from 0 and leave no number out."""
        self.cells = cells
        self.labels = labels
        self.rule = rule
        self.span = span
        self._meter = meter
        self.envelope = cells
        self.envelope_labels = labels
        corners = np.empty((len(cells), 2), np.int64)
        sketches = np.empty((len(cells), 4), np.int64)
        count = sketch(cells, labels, corners, sketches)
        self.corners = corners[:count]
        self._sketches: list[bytes] = np.ndarray(count, SKETCH, sketches).tolist()
        self._known = _known_orbits(rule)
        # The period and shift of each cluster that recurs, but has too many phases to list.
        self.unlisted: dict[int, tuple[int, int, int]] = {}
        self._orbits: dict[int, Orbit | None] = {}

    @classmethod
    def over(
        cls,
        cells: Cells,
        rule: Rule,
        span: int,
        meter: Meter,
        velocity: Velocity = AT_REST,
    ) -> "Clusters":
        """Returns the finest clusters whose envelopes over the span are not NEAR each other."""
        used = envelope(cells, rule, span, meter, velocity)
        labels = linked(cells, used, meter)
        clusters = cls(cells, labels[: len(cells)], rule, span, meter)
        clusters.envelope = used
        clusters.envelope_labels = labels[len(cells) :]
        return clusters

    def __len__(self) -> int:
        return len(self.corners)

    def orbit(self, cluster: int) -> Orbit | None:
        """Returns a cluster's orbit, with its cells counted from the cluster's corner.

        Returns None if the cluster does not recur within the span, or has too many phases to list.
        """
        key = self._sketches[cluster]
        orbit = self._known.get(key)
        if orbit is not None:
            return orbit if orbit.period <= self.span else None
        if cluster not in self._orbits:
            self._orbits[cluster] = self._find(cluster, key)
        return self._orbits[cluster]

    def orbits(self) -> list[Orbit] | None:
        """Returns the orbit of every cluster, or None if any cluster lacks one."""
        orbits = []
        for cluster, known in enumerate(map(self._known.get, self._sketches)):
            orbit = known or self.orbit(cluster)
            if orbit is None or orbit.period > self.span:
                return None
            orbits.append(orbit)
        return orbits

    def _find(self, cluster: int, key: bytes) -> Orbit | None:
        """Runs a cluster alone to find its orbit. The work is charged unless it is a small one."""
        cells = self._cells_of(cluster, key)
        trial = self._meter.free()
        orbit = None
        found = first_return(cells, self.rule, self.span, trial)
        if found:
            period, dx, dy = found
            try:
                orbit = Orbit(self.rule, *phases_of(cells, self.rule, period, trial), dx, dy)
                _run_alone.add(orbit)
            except TooManyCellsError:
                self.unlisted[cluster] = found
        if not is_remembered(key, orbit.period if orbit else self.span):
            self._meter.charge(trial.spent)
        elif orbit:
            if len(self._known) > MOST_KNOWN:
                self._known.clear()
            self._known[key] = orbit
        return orbit

    def _cells_of(self, cluster: int, key: bytes) -> Cells:
        """Returns a cluster's cells in reading order, counted from its corner."""
        if key == _TOO_LARGE:
            return in_order(self.cells[self.members(cluster)] - self.corners[cluster])
        bits = np.unpackbits(np.frombuffer(key, np.uint8), bitorder="little")
        return _SKETCH_CELLS.compress(bits, axis=0)

    def members(self, cluster: int) -> NDArray[np.intp]:
        """Returns the indices in `cells` of one cluster's cells."""
        order, starts = self._by_cluster
        return order[starts[cluster] : starts[cluster + 1]]

    @cached_property
    def _by_cluster(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        return np.argsort(self.labels), np.append(0, np.bincount(self.labels).cumsum())
