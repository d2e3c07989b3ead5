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

_FIRST_SPAN = 256  # generations before the ending; each earlier span is twice as long
_ALLOWANCES = 5  # it may take the work of so many groups of columns


@dataclass(slots=True)
class Whereabouts:
    """Finds the objects in the `ash` of a pattern whose ending began at generation `start`."""

    pattern: Pattern
    ash: Sequence[Parts]
    start: int
    allowance: float  # the work for one group of columns

    def orbits(self, generation: int) -> list[Orbit]:
        """Returns each object with that generation as its first phase, where a `History` has it."""
        found = []
        for parts in self.ash:
            whole = parts.constellation
            time = generation - parts.generation
            for orbit, corner in zip(whole.orbits, whole.corners, strict=True):
                found += [thing.after(time).moved(corner) for thing in things_in(orbit)]
        return found

    def __call__(self) -> tuple[PlacedObject, ...]:
        """Returns the objects in the pattern's own coordinates, in the order that they appeared."""
        history = History.of(self.pattern, Meter())
        orbits = self.orbits(self.start)
        left, top = self.pattern.bounds[:2]
        run_left, run_top = history.pattern(0).bounds[:2]
        history.meter.budget = _ALLOWANCES * self.allowance
        found = []
        for orbit, since in zip(orbits, self._appearances(orbits, history), strict=True):
            cells = Pattern(in_order(orbit.phase(0)), orbit.rule)
            cells = cells.moved(left - run_left, top - run_top)
            x, y = cells.bounds[:2]
            found.append(
                PlacedObject(orbit.apgcode, x, y, orbit.dx, orbit.dy, orbit.period, since, cells)
            )
        return tuple(sorted(found, key=lambda one: (one.appears_at or 0, one.y, one.x)))

    def _appearances(self, orbits: list[Orbit], history: History) -> list[int | None]:
        """Returns the generation at which each object appeared, or None if the work ran out.

        It goes back from the ending, a span at a time, for as long as any object is still there.
        """
        found: list[int | None] = [None] * len(orbits)
        still_there = np.arange(len(orbits))
        last = self.start
        span = _FIRST_SPAN
        with suppress(OutOfWorkError, TooLargeError):
            while len(still_there):
                first = max(last - span, 0)
                whole = Constellation.in_place(*(orbits[number] for number in still_there))
                times = range(first - self.start, last - self.start + 1)
                since = appearances(history.cells(first), whole, times, history.meter)
                is_found = (since > times[0]) | (first == 0)
                for place in np.flatnonzero(is_found):
                    found[still_there[place]] = self.start + int(since[place])
                still_there = still_there[~is_found]
                last = first
                span *= 2
        return found
