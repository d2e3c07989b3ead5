"""Cutting a pattern into clusters that keep apart for a while, and finding which are periodic."""

from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from lifecore.cells import Cells, in_order
from lifecore.errors import TooManyCellsError
from lifecore.grid import Grid
from lifecore.kernels import probes
from lifecore.kernels.geometry import link, sketch
from lifecore.meter import Meter
from lifecore.objects.orbit import Orbit, find_orbit
from lifecore.rule import Rule

# Cells further apart than this have no neighbour in common. Half the offsets find every pair.
_WITHIN_TWO = np.array([(x, y) for y in range(3) for x in range(-2, 3) if (y, x) > (0, 0)])
_TOO_LARGE = b"\xff" * 32
_MOST_KNOWN = 5000
_SHORT_PERIOD = 30


@cache
def _known_orbits(rule: Rule) -> dict[bytes, Orbit]:
    """Small orbits by their sketches. Finding one is never charged, so this changes no budget."""
    return {}


class Survey:
    """Clusters of `cells` such that no cell of one comes within 2 of where another has been.

    That holds for `span` generations, in which each cluster therefore acts as it does alone.
    """

    def __init__(self, cells: Cells, rule: Rule, span: int, memory: int, meter: Meter) -> None:
        self.cells, self.rule, self.span = cells, rule, span
        self._memory, self._meter = memory, meter
        points = self._with_history()
        meter.charge(len(points))
        labels = link(points, _WITHIN_TWO)
        self.labels = labels[: len(cells)]
        self.history, self.history_labels = points[len(cells) :], labels[len(cells) :]
        count = int(self.labels.max(initial=-1)) + 1
        self.corners = np.empty((count, 2), np.int64)
        sketches = np.zeros((count, 4), np.int64)
        sketch(cells, self.labels, self.corners, sketches)
        self._sketches: list[bytes] = sketches.view("V32").ravel().tolist()
        self._known = _known_orbits(rule)

    def orbit(self, cluster: int) -> Orbit | None:
        """The cluster's orbit, from its corner; None if it does not recur within the span."""
        key = self._sketches[cluster]
        orbit = self._known.get(key)
        if orbit is None:
            cells = in_order(self.cells[self.members(cluster)] - self.corners[cluster])
            orbit = find_orbit(cells, self.rule, self.span, self._memory, self._meter.free())
            if orbit and key != _TOO_LARGE and orbit.period <= _SHORT_PERIOD:
                if len(self._known) > _MOST_KNOWN:
                    self._known.clear()
                self._known[key] = orbit
        return orbit if orbit and orbit.period <= self.span else None

    def members(self, cluster: int) -> NDArray[np.intp]:
        """Where the cluster's cells are in `cells`."""
        order, starts = self._by_cluster
        return order[starts[cluster] : starts[cluster + 1]]

    @cached_property
    def _by_cluster(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        return np.argsort(self.labels), np.append(0, np.bincount(self.labels).cumsum())

    def _with_history(self) -> Cells:
        """The cells, followed by every cell that is alive at some time in the span."""
        grid = Grid.of(self.cells, self.rule, self._memory)
        marks, done = grid.marks(), 0
        while done < self.span:
            if grid.state.is_full:  # growing would renumber the marked tiles
                grid.enlarge(self.cells)
                marks, done = grid.marks(), 0
            done += probes.sweep(grid.head, self.span - done, marks)
            grid.state.work *= 2  # finding the orbits goes over the same ground
            grid.charge(self._meter)
        marked = int(np.bitwise_count(marks[: grid.state.count]).sum())
        if marked * 80 > self._memory:
            raise TooManyCellsError("the pattern covers too many cells to list")
        points = np.empty((len(self.cells) + marked, 2), np.int64)
        points[: len(self.cells)] = self.cells
        probes.list_marks(grid.head, marks, points, len(self.cells))
        return points
