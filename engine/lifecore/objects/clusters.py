"""Cutting a pattern into clusters that keep apart for a while, and finding which are periodic."""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.generations import first_return, phases_of
from lifecore.engines.tiles import Grid
from lifecore.engines.work import Meter
from lifecore.errors import TooManyCellsError
from lifecore.kernels.grids import probes
from lifecore.kernels.lists.blocks import cell_count, to_cells
from lifecore.kernels.lists.geometry import SKETCH_SIDE, link, sketch, within
from lifecore.objects.orbit import AT_REST, Orbit, Velocity
from lifecore.rule import Rule
from lifecore.shapes.cells import NEAR, NO_CELLS, Cells, in_order

_BYTES_PER_POINT = 80  # while points are linked
SKETCH = np.dtype("V32")
_TOO_LARGE = b"\xff" * 32
_OF_A_SKETCH = np.array([(x, y) for y in range(SKETCH_SIDE) for x in range(SKETCH_SIDE)])
_BRIEF = 5000  # generations of a tile; a longer sweep is worth giving up the GIL for
_FIRST_PART = 8  # of a long sweep, after which one that would take too long is given up
_DOUBT = 1.25  # by which the rest of a sweep may be cheaper than its beginning
MOST_KNOWN = 12_000
_SHORT_PERIOD = 30  # longer orbits are too rare, and too large, to be worth remembering


@lru_cache(maxsize=64)
def _known_orbits(rule: Rule) -> dict[bytes, Orbit]:
    """Small orbits by their sketches. Finding one is never charged, so this changes no budget."""
    return {}


def is_remembered(sketch: bytes, period: int) -> bool:
    return sketch != _TOO_LARGE and period <= _SHORT_PERIOD


def envelope(
    cells: Cells,
    rule: Rule,
    span: int,
    meter: Meter,
    velocity: Velocity = AT_REST,
    head_start: tuple[int, int] = (0, 0),
) -> Cells:
    """Every cell that is alive in the first `span` generations, as seen moving at `velocity`.

    That motion is rounded down, after `head_start` over the velocity's time is added to it.
    """
    grid, marks = Grid.of(cells, rule, meter.memory), Grid.of(NO_CELLS, rule, meter.memory)
    sweep = probes.long_sweep if span * grid.tile_count > _BRIEF else probes.sweep
    start, stop = meter.spent, span // _FIRST_PART if sweep is probes.long_sweep else span
    while grid.generation < span:
        grid.probe(meter, sweep, marks.ready(), stop, *velocity, *head_start)
        stop = span
        meter.foresee((meter.spent - start) * (span / max(grid.generation, 1) - 1) / _DOUBT)
    blocks = marks.blocks()
    if cell_count(blocks) * _BYTES_PER_POINT > meter.memory:
        raise TooManyCellsError("the pattern covers too many cells to list")
    return to_cells(blocks)


def linked(cells: Cells, used: Cells, meter: Meter, near: int = NEAR) -> NDArray[np.int64]:
    """A label for each of the cells, then for each of their envelope's, from 0 as they come."""
    meter.charge(len(cells) + len(used))
    return link(np.concatenate([cells, used]), within(near))


class Clusters:
    """`cells`, in groups that each act as they do alone for `span` generations."""

    def __init__(
        self,
        cells: Cells,
        labels: NDArray[np.int64],
        rule: Rule,
        span: int,
        meter: Meter,
    ) -> None:
        """`labels` number the groups from 0, and leave no number out."""
        most = len(cells)
        self.cells, self.labels, self.rule, self.span = cells, labels, rule, span
        self._meter = meter
        self.envelope, self.envelope_labels = cells, labels
        corners, sketches = np.empty((most, 2), np.int64), np.empty((most, 4), np.int64)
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
        """The finest groups whose envelopes over the span are not NEAR each other."""
        used = envelope(cells, rule, span, meter, velocity)
        labels = linked(cells, used, meter)
        clusters = cls(cells, labels[: len(cells)], rule, span, meter)
        clusters.envelope, clusters.envelope_labels = used, labels[len(cells) :]
        return clusters

    def __len__(self) -> int:
        return len(self.corners)

    def orbit(self, cluster: int) -> Orbit | None:
        """The cluster's orbit, from its corner; None if it is unlisted or outlasts the span."""
        key = self._sketches[cluster]
        if orbit := self._known.get(key):
            return orbit if orbit.period <= self.span else None
        if cluster not in self._orbits:
            self._orbits[cluster] = self._find(cluster, key)
        return self._orbits[cluster]

    def orbits(self) -> list[Orbit] | None:
        """Those of all the clusters, if each has one."""
        orbits = []
        for cluster, known in enumerate(map(self._known.get, self._sketches)):
            if not (orbit := known or self.orbit(cluster)) or orbit.period > self.span:
                return None
            orbits.append(orbit)
        return orbits

    def _find(self, cluster: int, key: bytes) -> Orbit | None:
        cells, trial, orbit = self._cells_of(cluster, key), self._meter.free(), None
        if found := first_return(cells, self.rule, self.span, trial):
            period, dx, dy = found
            try:
                orbit = Orbit(self.rule, *phases_of(cells, self.rule, period, trial), dx, dy)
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
        """From its corner, and in reading order."""
        if key == _TOO_LARGE:
            return in_order(self.cells[self.members(cluster)] - self.corners[cluster])
        bits = np.unpackbits(np.frombuffer(key, np.uint8), bitorder="little")
        return _OF_A_SKETCH.compress(bits, axis=0)

    def members(self, cluster: int) -> NDArray[np.intp]:
        """Where the cluster's cells are in `cells`."""
        order, starts = self._by_cluster
        return order[starts[cluster] : starts[cluster + 1]]

    @cached_property
    def _by_cluster(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        return np.argsort(self.labels), np.append(0, np.bincount(self.labels).cumsum())
