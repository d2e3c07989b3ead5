"""Where each object of an ending is, and when it appeared. Few ask, so it is found on demand."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from lifecore.engines.work import Meter, OutOfWorkError
from lifecore.errors import TooLargeError
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.searching.history import History
from lifecore.objects.census import things_in
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.objects.presence import appearances
from lifecore.pattern import Pattern
from lifecore.results.analysis import PlacedObject
from lifecore.shapes.cells import in_order

_FIRST_STRETCH = 256  # generations before the ending; each earlier one is twice as long
_WORK = 5  # times that for a group of columns


@dataclass(slots=True)
class Whereabouts:
    """The generations of the `ash` count from `origin`. The ending began at `start`."""

    pattern: Pattern
    ash: Sequence[Parts]
    origin: int
    start: int
    allowance: float

    def orbits(self, generation: int) -> list[Orbit]:
        """Each object, with that generation as its first phase, in a `History`'s coordinates."""
        return [
            thing.after(generation - self.origin - parts.generation).moved(corner)
            for parts in self.ash
            for orbit, corner in zip(
                parts.constellation.orbits, parts.constellation.corners, strict=True
            )
            for thing in things_in(orbit)
        ]

    def __call__(self) -> tuple[PlacedObject, ...]:
        history, orbits = History.of(self.pattern, Meter()), self.orbits(self.start)
        (left, top, _, _), (x, y, _, _) = self.pattern.bounds, history.pattern(0).bounds
        history.meter.budget = _WORK * self.allowance
        found = []
        for orbit, since in zip(orbits, self._appearances(orbits, history), strict=True):
            cells = Pattern(in_order(orbit.phase(0)), orbit.rule).moved(left - x, top - y)
            motion = orbit.dx, orbit.dy, orbit.period
            found.append(PlacedObject(orbit.apgcode, *cells.bounds[:2], *motion, since, cells))
        return tuple(sorted(found, key=lambda one: (one.appears_at or 0, one.y, one.x)))

    def _appearances(self, orbits: list[Orbit], history: History) -> list[int | None]:
        """Going back from the ending, for as long as any object is still there."""
        found: list[int | None] = [None] * len(orbits)
        there, last, length = np.arange(len(orbits)), self.start, _FIRST_STRETCH
        with suppress(OutOfWorkError, TooLargeError):
            while len(there):
                first, whole = (
                    max(last - length, 0),
                    Constellation.in_place(*(orbits[n] for n in there)),
                )
                times = range(first - self.start, last - self.start + 1)
                since = appearances(history.cells(first), whole, times, history.meter)
                is_found = (since > times[0]) | (first == 0)
                for number, time in zip(there[is_found], since[is_found].tolist(), strict=True):
                    found[number] = self.start + time
                there, last, length = there[~is_found], first, 2 * length
        return found
