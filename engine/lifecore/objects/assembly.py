"""Many orbits, each at its place and running on its own."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from math import lcm

import numpy as np
from numpy.typing import NDArray

from lifecore.cells import Cells
from lifecore.errors import TooLargeError
from lifecore.kernels import geometry, probes
from lifecore.meter import Meter
from lifecore.objects.orbit import Orbit


class Assembly:
    """Part i is `orbits[i]`, in its first phase at time 0, with its origin at `corners[i]`."""

    def __init__(self, orbits: Sequence[Orbit], corners: NDArray[np.int64]) -> None:
        self.orbits, self.corners = orbits, corners
        self.copies = Counter(orbits)
        self.most_cells = sum(orbit.most_cells * n for orbit, n in self.copies.items())

    @property
    def period(self) -> int:
        return lcm(*(orbit.period for orbit in self.copies))

    def population(self, time: int) -> int:
        return sum(int(o.populations[time % o.period]) * n for o, n in self.copies.items())

    def draw(self, time: int) -> Cells:
        """Every part's cells, one part after another."""
        out = np.empty((self.most_cells, 2), np.int64)
        return out[: probes.draw(*self.model, time, out, 0)]

    @cached_property
    def model(self) -> tuple[NDArray[np.int64], NDArray[np.int64], Cells]:
        """The parts, starts and cells that the kernels in `probes` take."""
        sizes, kinds, first = [np.zeros(1, np.int64)], [], 0
        for orbit in self.copies:
            sizes.append(orbit.populations)
            kinds.append((0, 0, orbit.period, orbit.dx, orbit.dy, first))
            first += orbit.period
        parts = self._for_each_part(kinds, 6)
        parts[:, :2] = self.corners
        cells = np.concatenate([self.corners[:0], *(orbit.cells for orbit in self.copies)])
        return parts, np.concatenate(sizes).cumsum(), cells

    @cached_property
    def boxes(self) -> NDArray[np.int64]:
        """Left, top, right and bottom at time 0, then the velocity as dx, dy and a time."""
        boxes = self._for_each_part([(*o.box, *o.velocity) for o in self.copies], 7)
        boxes[:, :2] += self.corners
        boxes[:, 2:4] += self.corners
        return boxes

    def meetings(self, meter: Meter) -> list[list[int]]:
        """(first time, last time, a, b) whenever a ship's box is within 2 of another part's."""
        slowest = max((o.velocity[2] for o in self.copies if o.dx or o.dy), default=0)
        if not slowest:
            return []
        if (int(np.abs(self.boxes).max()) + 2) * slowest**2 >= geometry.FOR_EVER // 4:
            raise TooLargeError("its ships are too slow and far apart to follow")
        movers, count = np.flatnonzero(self.boxes[:, 4] | self.boxes[:, 5]), 64
        while True:
            meter.charge(len(movers) * len(self.boxes) // 16 + 4 * count)
            found = np.empty((count, 4), np.int64)
            if (count := geometry.meetings(self.boxes, movers, found)) <= len(found):
                rows: list[list[int]] = found[:count].tolist()
                return rows

    def _for_each_part(self, rows: Sequence[tuple[int, ...]], width: int) -> NDArray[np.int64]:
        return np.array(rows, np.int64).reshape(-1, width).take(self._kinds, axis=0)

    @cached_property
    def _kinds(self) -> NDArray[np.intp]:
        numbers = {orbit: number for number, orbit in enumerate(self.copies)}
        return np.array([numbers[orbit] for orbit in self.orbits], np.intp)
