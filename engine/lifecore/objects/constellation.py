"""A *constellation* is a set of orbits, each at its own place, which are called its *parts*.

Unlike the constellations of Life's lexicon, it may hold spaceships. Each part is taken to run as if
it were alone, so the whole can be drawn at any time without stepping it. `keeps_apart` checks that
the parts really never touch.
"""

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

_USUAL_MEETINGS = 64  # for which room is made at first
# Up to so many pairs, plus so many for each part, trying them all is quicker than finding lanes.
_FEW_PAIRS = 200_000
_PAIRS_PER_PART = 100


class Constellation:
    """A constellation holds some orbits, and the place of each.

    Part i is `orbits[i]`, in its first phase at time 0, with its origin at `corners[i]`. It stays
    in a box that moves at `velocities[i]`, and has the corners `lows[i]` and `highs[i]` at time 0.
    `copies` counts the parts that have each orbit, and `most_cells` bounds the population.
    """

    def __init__(self, orbits: Sequence[Orbit], corners: Cells, model: Cells | None = None) -> None:
        """Places each orbit at its corner.

        The `model` is the form that kernels take: a row for each part, of its orbit's address and
        its corner. It is built here unless the caller already has it.
        """
        self.orbits = orbits
        self.corners = corners
        if model is None:
            model = np.empty((len(orbits), 3), np.int64)
            model[:, 0] = [orbit.address for orbit in orbits]
            model[:, 1:] = corners
        self.model = model
        copies: dict[Orbit, int] = {}
        most_cells = ship_count = 0
        for orbit in orbits:
            copies[orbit] = copies.get(orbit, 0) + 1
            most_cells += orbit.most_cells
            ship_count += orbit.moves
        self.copies = copies
        self.most_cells = most_cells
        self._ship_count = ship_count
        self._meetings: dict[int, list[list[int]]] = {}

    @classmethod
    def of(cls, placed: Sequence[tuple[Orbit, Cells | Sequence[int]]]) -> "Constellation":
        """Returns a constellation made from pairs of an orbit and its corner."""
        corners = np.array([corner for _, corner in placed], np.int64).reshape(-1, 2)
        return cls([orbit for orbit, _ in placed], corners)

    @classmethod
    def in_place(cls, *orbits: Orbit) -> "Constellation":
        """Returns a constellation of orbits whose cells are already where they belong."""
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
        total = 0
        for orbit, copies in self.copies.items():
            total += copies * orbit.populations.item(time % orbit.period)
        return total

    def draw(self, time: int) -> Cells:
        """Returns the cells of all the parts at some time, one part after another."""
        out = np.empty((self.most_cells, 2), np.int64)
        return out[: parts.draw(self.model, time, out)]

    def phases(self, times: NDArray[np.int64]) -> tuple[Cells, NDArray[np.int64]]:
        """Returns the cells at each of some times in one array, and where each time's begin."""
        cells = np.empty((len(times) * self.most_cells, 2), np.int64)
        starts = np.empty(len(times) + 1, np.int64)
        wholes.draw_phases(self.model, times, cells, starts)
        return cells[: starts[-1]], starts

    def meetings(self, near: int, meter: Meter) -> list[list[int]]:
        """Returns the intervals in which a ship's box is within `near` of another part's.

        Each is a list of the first time, the last time and the numbers of the two parts.
        """
        if not self._ship_count:
            return []
        if near not in self._meetings:
            self._meetings[near] = self._find_meetings(near, meter)
        return self._meetings[near]

    def _find_meetings(self, near: int, meter: Meter) -> list[list[int]]:
        if not parts.is_in_range(self.model, near):
            raise TooLargeError("its ships are too slow and far apart to follow")
        find = partial(parts.meetings, self.model)
        pairs = self._ship_count * len(self.orbits)
        if pairs > _PAIRS_PER_PART * len(self.orbits) + _FEW_PAIRS:
            ranges, order = lanes(self.velocities, self.lows, self.highs, near, meter)
            find = partial(parts.meetings_in_lanes, self.model, ranges, order)
            pairs = int((ranges[:, 2] - ranges[:, 1]).sum())
        count = _USUAL_MEETINGS
        while True:  # the kernel counts what does not fit, so a second try has room
            meter.charge(pairs // CELLS_MERGED + 4 * count)
            rows = np.empty((count, 4), np.int64)
            count = find(near, rows)
            if count <= len(rows):
                found: list[list[int]] = rows[:count].tolist()
                return found

    def keeps_apart(self, near: int, meter: Meter) -> bool:
        """Tells whether the cells of different parts always stay more than `near` apart."""
        meetings = np.array(self.meetings(near, meter), np.int64).reshape(-1, 4)
        room = 2 << self.most_cells.bit_length()
        while True:
            table = np.empty((room, 3), np.int64), np.empty(2 * room, np.int64)
            verdict = parts.keep_apart(self.model, meetings, within(near), *table)
            if verdict != parts.NO_ROOM:
                return bool(verdict)
            room *= 2


def merged(intervals: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Returns the fewest intervals that cover the same times as some others.

    Each interval is given by its first time and its last.
    """
    found: list[tuple[int, int]] = []
    for first, last in sorted(intervals):
        if found and first <= found[-1][1] + 1:
            found[-1] = found[-1][0], max(last, found[-1][1])
        else:
            found.append((first, last))
    return found
