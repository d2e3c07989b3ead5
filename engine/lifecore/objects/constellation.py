"""Many orbits, each at its place and running on its own."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.work import CELLS_MERGED, Meter
from lifecore.errors import TooLargeError
from lifecore.kernels.lists.geometry import within
from lifecore.kernels.objects import parts, wholes
from lifecore.objects.lanes import lanes
from lifecore.objects.orbit import Orbit
from lifecore.shapes.cells import Cells

_USUAL_MEETINGS = 64
_FEW_PAIRS, _PAIRS_PER_SORT = 200_000, 100  # in all and for each part, that are quicker all tried


class Constellation:
    """Part i is `orbits[i]`, in its first phase at time 0, with its origin at `corners[i]`.

    It stays in a box moving at `velocities[i]`, with corners `lows[i]` and `highs[i]` at time 0.
    """

    def __init__(self, orbits: Sequence[Orbit], corners: Cells, model: Cells | None = None) -> None:
        """The `model` is the same as kernels take it, if the caller has that."""
        copies: dict[Orbit, int] = {}
        self.orbits, self.corners, self.copies = orbits, corners, copies
        if model is None:
            model = np.empty((len(orbits), 3), np.int64)
            model[:, 0], model[:, 1:] = [orbit.address for orbit in orbits], corners
        self.model = model
        most_cells = ships = 0
        for orbit in orbits:
            copies[orbit] = copies.get(orbit, 0) + 1
            most_cells += orbit.most_cells
            ships += orbit.moves
        self.most_cells, self._ships = most_cells, ships
        self._meetings: dict[int, list[list[int]]] = {}

    @classmethod
    def of(cls, placed: Sequence[tuple[Orbit, Cells | Sequence[int]]]) -> "Constellation":
        """From each orbit with its corner."""
        corners = np.array([corner for _, corner in placed], np.int64).reshape(-1, 2)
        return cls([orbit for orbit, _ in placed], corners)

    @classmethod
    def in_place(cls, *orbits: Orbit) -> "Constellation":
        """Of orbits whose cells are already where they belong."""
        return cls.of([(orbit, (0, 0)) for orbit in orbits])

    def __reduce__(self) -> tuple[Any, ...]:
        return Constellation, (self.orbits, self.corners)  # addresses mean nothing elsewhere

    @property
    def period(self) -> int:
        return lcm(*[orbit.period for orbit in self.copies])

    @cached_property
    def velocities(self) -> NDArray[np.int64]:
        return np.array([orbit.velocity for orbit in self.orbits], np.int64).reshape(-1, 3)

    @cached_property
    def _boxes(self) -> NDArray[np.int64]:
        return np.array([orbit.box for orbit in self.orbits], np.int64).reshape(-1, 4)

    @property
    def lows(self) -> Cells:
        return self.corners + self._boxes[:, :2]

    @property
    def highs(self) -> Cells:
        return self.corners + self._boxes[:, 2:]

    def population(self, time: int) -> int:
        return sum([n * o.populations.item(time % o.period) for o, n in self.copies.items()])

    def draw(self, time: int) -> Cells:
        """Every part's cells, one part after another."""
        out = np.empty((self.most_cells, 2), np.int64)
        return out[: parts.draw(self.model, time, out)]

    def phases(self, times: NDArray[np.int64]) -> tuple[Cells, NDArray[np.int64]]:
        """Its cells at each of some times, one after another, and where each starts."""
        cells = np.empty((len(times) * self.most_cells, 2), np.int64)
        starts = np.empty(len(times) + 1, np.int64)
        wholes.draw_phases(self.model, times, cells, starts)
        return cells[: starts[-1]], starts

    def meetings(self, near: int, meter: Meter) -> list[list[int]]:
        """(first time, last time, a, b) whenever a ship's box is that near to another part's."""
        if self._ships and near not in self._meetings:
            if not parts.is_in_range(self.model, near):
                raise TooLargeError("its ships are too slow and far apart to follow")
            find, pairs = partial(parts.meetings, self.model), self._ships * len(self.orbits)
            if pairs > _PAIRS_PER_SORT * len(self.orbits) + _FEW_PAIRS:
                ranges, order = lanes(self.velocities, self.lows, self.highs, near, meter)
                find = partial(parts.meetings_in_lanes, self.model, ranges, order)
                pairs = int((ranges[:, 2] - ranges[:, 1]).sum())
            count = _USUAL_MEETINGS
            while near not in self._meetings:
                meter.charge(pairs // CELLS_MERGED + 4 * count)
                found = np.empty((count, 4), np.int64)
                if (count := find(near, found)) <= len(found):
                    self._meetings[near] = found[:count].tolist()
        return self._meetings.get(near, [])

    def keeps_apart(self, near: int, meter: Meter) -> bool:
        """Whether no two parts ever have cells that are that near."""
        meetings = np.array(self.meetings(near, meter), np.int64).reshape(-1, 4)
        room, found = 2 << self.most_cells.bit_length(), parts.NO_ROOM
        while found == parts.NO_ROOM:
            table = np.empty((room, 3), np.int64), np.empty(2 * room, np.int64)
            found, room = parts.keep_apart(self.model, meetings, within(near), *table), 2 * room
        return bool(found)


def merged(intervals: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Returns the same times in as few intervals as can be, each given by its first and last."""
    found: list[tuple[int, int]] = []
    for first, last in sorted(intervals):
        if found and first <= found[-1][1] + 1:
            found[-1] = found[-1][0], max(last, found[-1][1])
        else:
            found.append((first, last))
    return found
