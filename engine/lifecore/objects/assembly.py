"""Many orbits, each at its place and running on its own."""

from collections import Counter
from collections.abc import Sequence
from math import lcm

import numpy as np
from numpy.typing import NDArray

from lifecore.cells import NO_CELLS, Cells
from lifecore.errors import TooLargeError
from lifecore.kernels import geometry, probes
from lifecore.meter import Meter
from lifecore.objects.orbit import Orbit

_ZERO = np.zeros(1, np.int64)


class Assembly:
    """Part i is `orbits[i]`, in its first phase at time 0, with its origin at `corners[i]`."""

    def __init__(self, orbits: Sequence[Orbit], corners: NDArray[np.int64]) -> None:
        self.orbits, self.corners = orbits, corners
        self.copies = Counter(orbits)
        self.most_cells = first = 0
        numbers: dict[Orbit, int] = {}
        rows: list[tuple[int, ...]] = []
        for orbit, copies in self.copies.items():
            numbers[orbit] = len(rows)
            rows.append(
                (0, 0, orbit.period, orbit.dx, orbit.dy, first, *orbit.box, *orbit.velocity)
            )
            first += orbit.period
            self.most_cells += copies * orbit.most_cells
        table = (
            np.array(rows, np.int64)
            .reshape(-1, 13)
            .take(np.fromiter(map(numbers.get, orbits), np.intp, len(orbits)), axis=0)
        )
        for place in (0, 6, 8):
            table[:, place : place + 2] += corners
        # Left, top, right and bottom at time 0, then the velocity as dx, dy and a time.
        self.boxes = table[:, 6:].copy()
        starts = np.concatenate([_ZERO, *(orbit.populations for orbit in self.copies)]).cumsum()
        cells = np.concatenate([NO_CELLS, *(orbit.cells for orbit in self.copies)])
        self.model = table[:, :6].copy(), starts, cells  # as the kernels in `probes` take it

    @property
    def period(self) -> int:
        return lcm(*(orbit.period for orbit in self.copies))

    def population(self, time: int) -> int:
        return sum(int(o.populations[time % o.period]) * n for o, n in self.copies.items())

    def draw(self, time: int) -> Cells:
        """Every part's cells, one part after another."""
        out = np.empty((self.most_cells, 2), np.int64)
        return out[: probes.draw(*self.model, time, out, 0)]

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
