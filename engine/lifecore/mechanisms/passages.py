"""One signal's way through some parts."""

from collections.abc import Iterator, Sequence
from math import lcm
from typing import NamedTuple

import numpy as np

from lifecore.cells import NEAR, Cells
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.mechanisms.actives import GHOST, HERSCHEL, Active, sightings
from lifecore.mechanisms.bench import Bench, Change, are_same, joined, without
from lifecore.objects.census import things_in
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.objects.ships import ships_and_rest

_AROUND_A_MARK = 4  # cells from its centre, which hold an active object and its neighbours
_FIRST_GLIDER = 21  # generations in which a Herschel makes one


class Signal(NamedTuple):
    """Inputs that arrive together. Its active objects are put in at time 0."""

    ships: Sequence[Orbit]
    actives: Sequence[Active] = ()

    def cells(self) -> Cells:
        return joined([*(ship.phase(0) for ship in self.ships), *(a.cells for a in self.actives)])


class Passage(NamedTuple):
    """From the time `end` on there are only the parts `after`, and `ships` that never meet."""

    signal: Signal
    before: Orbit
    taken: list[Active]  # away, each as it appeared
    after: Orbit
    ships: list[Orbit]
    end: int

    def changes(self, delay: int = 0) -> list[Change]:
        added = [Change(delay, one.cells, True) for one in self.signal.actives]
        return added + [Change(delay + one.time, one.cells, False) for one in self.taken]

    def restores(self, parts: Orbit) -> bool:
        return are_same(self.after.phase(0), parts.phase(0))

    def touches(self, bench: Bench) -> bool:
        """Whether the signal would have ended otherwise without the parts."""
        alone = bench.played(Signal(self.signal.ships).cells(), 0, self.changes(), self.end)
        ending = joined(ship.at(self.end) for ship in self.ships)
        return alone is None or not are_same(alone, ending)


def stages(
    signal: Signal, parts: Orbit, taken: Sequence[Active], bench: Bench
) -> list[tuple[int, Cells]]:
    """The time and the cells at the start, and after each output has been taken away."""
    found = [(0, joined([signal.cells(), parts.phase(0)]))]
    for output in taken:
        time, cells = found[-1]
        found.append((output.time, without(bench.after(cells, output.time - time), output.cells)))
    return found


def first_meeting(orbits: Sequence[Orbit], bench: Bench) -> int | None:
    """The first time from 0 on at which the boxes of two that move apart or together are NEAR."""
    meetings = Constellation.in_place(*orbits).meetings(NEAR, bench.meter)
    return min(
        (max(first, 0) for first, last, _, _ in meetings if 0 <= last < FOR_EVER), default=None
    )


def about_to_arrive(ships: Sequence[Orbit], parts: Orbit, bench: Bench) -> Signal:
    """They may be drawn very far off. Whole periods of the parts are skipped."""
    time = (first_meeting([*ships, parts], bench) or 0) // parts.period * parts.period
    return Signal([ship.after(time) for ship in ships])


def passage(
    signal: Signal, parts: Orbit, bench: Bench, taken: Sequence[Active] = ()
) -> Passage | None:
    """None unless it soon ends, and leaves parts whose period divides that of the first."""
    *_, (now, cells) = stages(signal, parts, taken, bench)
    if not (found := bench.ash(cells)):
        return None
    (whole, zero), end = (found[0].constellation, now + found[0].generation), now + found[1]
    placed = list(zip(whole.orbits, whole.corners, strict=True))
    still = Constellation.of([one for one in placed if not one[0].moves])
    if not still.orbits:
        return None
    after = Orbit(
        parts.rule, *still.phases(np.arange(lcm(still.period, parts.period)) - zero), 0, 0
    )
    ships = [
        ship.after(-zero).moved(at) for one, at in placed if one.moves for ship in things_in(one)
    ]
    return Passage(signal, parts, list(taken), after, ships, end)


def marked_passage(
    signal: Signal, parts: Orbit, marks: Sequence[Active], last: int, bench: Bench
) -> Passage | None:
    """One that restores the parts when the outputs at some of the marks are taken away in turn."""
    taken: list[Active] = []
    while marks and (seen := _seen(signal, parts, taken, marks, last, bench)):
        now, cells = stages(signal, parts, taken, bench)[-1]
        for output in _ways_to_take(seen[0], bench):
            if len(without(output.cells, bench.after(cells, output.time - now))):
                continue
            if (found := passage(signal, parts, bench, [*taken, output])) and found.restores(parts):
                return found
        taken.append(seen[0])
        marks = [mark for mark in marks if not seen[0].is_marked_by(mark)]
    return None


def unmarked_passage(signal: Signal, parts: Orbit, last: int, bench: Bench) -> Passage | None:
    """The output is the last object that will do, since a conduit may be several in a row."""
    seen = _seen(signal, parts, [], [], last, bench)
    tries = (passage(signal, parts, bench, [one]) for one in reversed(seen))
    return next((one for one in tries if one and one.restores(parts)), None)


def _ways_to_take(output: Active, bench: Bench) -> Iterator[Active]:
    """Some conduits need the first glider of their output Herschel, to clear what they leave."""
    yield output
    if output.name == HERSCHEL:
        later = bench.after(output.cells, _FIRST_GLIDER)
        _, rest = ships_and_rest(later, 1, bench.rule, bench.memory, bench.meter)
        yield output._replace(cells=rest, time=output.time + _FIRST_GLIDER, lead=-_FIRST_GLIDER)


def _seen(
    signal: Signal,
    parts: Orbit,
    taken: Sequence[Active],
    marks: Sequence[Active],
    last: int,
    bench: Bench,
) -> list[Active]:
    """The active objects after the last that was taken. With marks, only theirs."""
    *_, (now, cells) = stages(signal, parts, taken, bench)
    cells, starts = bench.phases(cells, last - now + 1)
    times = np.repeat(np.arange(now, last + 1), np.diff(starts))
    if marks:
        x, y = cells.T
        is_near = np.zeros(len(cells), np.bool_)
        for centre in (mark.centre for mark in marks):
            is_near |= np.maximum(abs(x - centre[0]), abs(y - centre[1])) <= _AROUND_A_MARK
        cells, times = cells[is_near], times[is_near]
    bench.meter.charge(len(cells))
    seen = (one for one in sightings(cells, times) if one.time and not one.lead)
    return [
        one
        for one in seen
        if one.name != GHOST and (not marks or any(map(one.is_marked_by, marks)))
    ]
