"""The box, heat and rule range of a gun or rake are those of its machinery.

Its *machinery* is its cells less its output. A ship is output from the generation in which it
appears: from then on it is always there, with no neighbour. So the head is run for a period, each
ship is erased from that generation on, and what is left must come back like an oscillator or ship.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lifecore.engines.work import CELLS_LISTED
from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.ending import Columns
from lifecore.fate.describing import figures
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.describing.barrels import Emission
from lifecore.fate.searching.history import History
from lifecore.kernels.lists.keys import absent, sort
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.objects.presence import appearances
from lifecore.objects.statistics import activity
from lifecore.shapes.cells import (
    Cells,
    bounds,
    in_order,
    in_space_and_time,
    inside,
    of_space_and_time,
)


class _Phases(NamedTuple):
    """These are the cells of successive generations in one list, and where each one starts."""

    cells: Cells
    starts: Cells  # with the end of the list as the last

    def phase(self, time: int) -> Cells:
        """Returns the cells of one generation, in reading order."""
        return in_order(self.cells[self.starts[time] : self.starts[time + 1]])

    def as_one_object(self, history: History, shift: tuple[int, int]) -> Constellation:
        """Returns all the generations but the last, as an object that comes back so shifted."""
        orbit = Orbit(history.rule, self.cells[: self.starts[-2]], self.starts[:-1], *shift)
        return Constellation.in_place(orbit)


def columns(
    cells: Cells,
    window: tuple[Cells, Cells],
    period: int,
    emissions: Sequence[Emission],
    history: History,
    attempt: Attempts,
) -> Columns:
    """Returns the box, heat and rule range of a head, given its cells in a window around it.

    The window's edge may cut the head's streams.
    """
    dx, dy, time = emissions[0].head
    shift = dx * period // time, dy * period // time
    cells, output = _with_whole_ships(cells, window, emissions)
    everything = _Phases(*history.phases(cells, period + 1))
    history.meter.charge(len(everything.cells) // CELLS_LISTED)
    appeared = appearances(cells, output, range(period + 1), history.meter).tolist()
    kept = _without_ships(everything, output, _output_times(appeared, output, period, shift))
    first = kept.phase(0)
    if not (len(first) and np.array_equal(first + shift, kept.phase(period))):
        raise NotEstablishedError("its machinery was not told from its output")
    machinery = kept.as_one_object(history, shift)
    with_output = everything.as_one_object(history, shift)  # which must work in a rule too
    found = {"heat": activity(machinery).heat}
    return found | figures.envelope(machinery, attempt) | figures.rule_range(with_output, attempt)


def _with_whole_ships(
    cells: Cells, window: tuple[Cells, Cells], emissions: Sequence[Emission]
) -> tuple[Cells, Constellation]:
    """Returns a window's cells with its departing ships made whole, and all possible ships."""
    ships = []
    pieces = [cells]
    for emission in emissions:
        for ship, corner, is_onward in _copies(emission, window):
            ships.append((ship, corner))
            if is_onward:
                whole = ship.phase(0) + corner
                if len(inside(whole, *window)) < len(whole):
                    pieces.append(whole)
    return in_order(np.concatenate(pieces)), Constellation.of(ships)


def _copies(emission: Emission, window: tuple[Cells, Cells]) -> Iterator[tuple[Orbit, Cells, bool]]:
    """Yields each ship that a stream would have in and around a window, if the stream had no end.

    A ship comes with its corner, and with whether it has passed the middle of the window.
    """
    (step,) = emission.stream.steps
    low, high = window
    dx, dy, time = emission.head
    reach = int((high - low) @ np.abs(step) // (2 * step @ step)) + 2  # in steps from the middle
    for ship in emission.ships:
        # This is the way that the ship goes, as seen from the head.
        onward = np.array([ship.dx * time - dx * ship.period, ship.dy * time - dy * ship.period])
        middle = int(((low + high) // 2 - ship.cells[0]) @ step // (step @ step))
        for steps in range(-reach, reach + 1):
            yield ship, (middle + steps) * step, (steps - 0.5) * (step @ onward) > 0


def _output_times(
    appeared: list[int], output: Constellation, period: int, shift: tuple[int, int]
) -> list[int]:
    """Returns the time from which each ship is output for good, or period + 1 if it is not yet.

    `appeared` tells only from when each ship is alone to the end of this period. A period later it
    is where its successor is now, and goes through all that its successor does. So it is output
    only if every one of its successors is alone from the start.
    """
    ships = list(zip(output.orbits, output.corners, strict=True))
    by_cells = {}
    for index, (ship, corner) in enumerate(ships):
        by_cells[in_order(ship.at(0) + corner).tobytes()] = index
    successors = [
        by_cells.get(in_order(ship.at(period) + corner - shift).tobytes()) for ship, corner in ships
    ]
    times = list(appeared)
    for index, successor in enumerate(successors):
        while successor is not None and appeared[successor] == 0:
            successor = successors[successor]
        if successor is not None:
            times[index] = period + 1
    return times


def _without_ships(phases: _Phases, output: Constellation, since: list[int]) -> _Phases:
    """Returns some phases with each ship erased from its time in `since` on."""
    # Each cell of each phase becomes one number, so that one pass can take out all the ships.
    box = bounds(phases.cells)
    area = box[2] * box[3]
    times = np.arange(len(phases.starts) - 1)
    erased = [np.empty(0, np.int64)]
    for time in sorted(set(since) - {len(times)}):
        chosen = [index for index, own_time in enumerate(since) if own_time == time]
        ships = Constellation([output.orbits[index] for index in chosen], output.corners[chosen])
        erased.append(in_space_and_time(*ships.phases(times[time:]), box) + time * area)
    everything = sort(in_space_and_time(phases.cells, phases.starts, box))
    kept = absent(everything, 0, sort(np.concatenate(erased)))
    cells, _ = of_space_and_time(kept, box)
    return _Phases(cells, kept.searchsorted(np.arange(len(phases.starts)) * area))
