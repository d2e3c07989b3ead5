"""Many orbits, each at its place and running on its own."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from math import lcm

import numpy as np
from numpy.typing import NDArray

from lifecore.cells import NO_CELLS, Cells
from lifecore.engines.work import CELLS_MERGED, Meter
from lifecore.errors import TooLargeError
from lifecore.kernels import geometry, probes
from lifecore.objects.orbit import Orbit

_ZERO = np.zeros(1, np.int64)
_USUAL_MEETINGS = 64
_SMALL = 2000  # cells over all phases


class Constellation:
    """Part i is `orbits[i]`, in its first phase at time 0, with its origin at `corners[i]`.

    It stays in a box moving at `velocities[i]`, with corners `lows[i]` and `highs[i]` at time 0.
    """

    def __init__(self, orbits: Sequence[Orbit], corners: NDArray[np.int64]) -> None:
        self.orbits, self.corners = orbits, corners
        self.copies = copies = Counter(orbits)
        self.most_cells = sum(orbit.most_cells * count for orbit, count in copies.items())
        distinct = tuple(sorted(copies, key=id))  # in one order, since ash has the same few kinds
        tabulate = _remembered_tables if self.most_cells * self.period < _SMALL else _tables
        boxes, velocities, motions, starts, cells = tabulate(distinct)
        numbers = {orbit: number for number, orbit in enumerate(distinct)}
        kinds = np.fromiter(map(numbers.get, orbits), np.int64, len(orbits))
        boxes, self.velocities = boxes.take(kinds, axis=0), velocities.take(kinds, axis=0)
        self.lows, self.highs = corners + boxes[:, :2], corners + boxes[:, 2:]
        self.model = kinds, corners, motions, starts, cells  # as `probes` takes it
        self._meetings: dict[int, list[list[int]]] = {}

    @property
    def period(self) -> int:
        return lcm(*(orbit.period for orbit in self.copies))

    def population(self, time: int) -> int:
        return sum(int(o.populations[time % o.period]) * n for o, n in self.copies.items())

    def draw(self, time: int) -> Cells:
        """Every part's cells, one part after another."""
        out = np.empty((self.most_cells, 2), np.int64)
        return out[: probes.draw(*self.model, time, out)]

    def meetings(self, near: int, meter: Meter) -> list[list[int]]:
        """(first time, last time, a, b) whenever a ship's box is that near to another part's."""
        if near not in self._meetings:
            self._meetings[near] = self._find_meetings(near, meter)
        return self._meetings[near]

    def _find_meetings(self, near: int, meter: Meter) -> list[list[int]]:
        slowest = max((o.velocity[geometry.TIME] for o in self.copies if o.dx or o.dy), default=0)
        if not slowest:
            return []
        reach = max(-int(self.lows.min()), int(self.highs.max()))
        if (reach + near) * slowest**2 >= geometry.FOR_EVER // 4:
            raise TooLargeError("its ships are too slow and far apart to follow")
        boxes, count = (self.lows, self.highs, self.velocities), _USUAL_MEETINGS
        movers = (self.velocities[:, 0] | self.velocities[:, 1]).nonzero()[0]
        while True:
            meter.charge(len(movers) * len(self.orbits) // CELLS_MERGED + 4 * count)
            found = np.empty((count, 4), np.int64)
            if (count := geometry.meetings(*boxes, movers, near, found)) <= len(found):
                rows: list[list[int]] = found[:count].tolist()
                return rows


def _tables(orbits: tuple[Orbit, ...]) -> tuple[NDArray[np.int64], ...]:
    """Their boxes, velocities and motions, where each of their phases starts, and all the cells."""
    firsts = accumulate((orbit.period for orbit in orbits), initial=0)
    return (
        _table([orbit.box for orbit in orbits], 4),
        _table([orbit.velocity for orbit in orbits], 3),
        _table([(o.period, o.dx, o.dy, n) for o, n in zip(orbits, firsts, strict=False)], 4),
        np.concatenate([_ZERO, *(orbit.populations for orbit in orbits)]).cumsum(),
        np.concatenate([NO_CELLS, *(orbit.cells for orbit in orbits)]),
    )


_remembered_tables = lru_cache(maxsize=4096)(_tables)


def _table(rows: Sequence[Sequence[int]], width: int) -> NDArray[np.int64]:
    return np.array(rows, np.int64).reshape(-1, width)
