"""The box, heat and rule range of a gun or rake are those of its machinery.

Its *machinery* is its cells less its output. A ship is output from the generation in which it
appears: from then on it is always there, with no neighbour. So the head is run for a period, each
ship is erased from that generation on, and what is left must come back like an oscillator or ship.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.ending import Columns
from lifecore.fate.describing import figures
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.describing.barrels import Emission
from lifecore.fate.searching.history import History
from lifecore.objects.cell_sets import without
from lifecore.objects.constellation import Constellation
from lifecore.objects.measuring import measured
from lifecore.objects.orbit import Orbit
from lifecore.objects.presence import appearances
from lifecore.shapes.cells import (
    Cells,
    in_order,
    inside,
)

_CELLS_MEASURED = 2  # in one generation, for a unit of work, if they are as sparse as ships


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
    history.meter.foresee(period * len(cells) / _CELLS_MEASURED)
    appeared = appearances(cells, output, range(period + 1), history.meter).tolist()
    since = np.array(_output_times(appeared, output, period, shift), np.int64)
    found = measured(cells, history.rule, period, history.meter, leaving_out=(output, since))
    first = _without_ships(cells, 0, output, since)
    last = _without_ships(found.last, period, output, since)
    if not (len(first) and np.array_equal(first + shift, last)):
        raise NotEstablishedError("its machinery was not told from its output")
    lows, highs = found.edges[:, :2], found.edges[:, 2:]
    if shift == (0, 0):
        width, height = (highs.max(axis=0) - lows.min(axis=0)).tolist()
    else:
        width, height = (highs - lows).max(axis=0).tolist()
    box_and_heat = {"envelope_width": width, "envelope_height": height, "heat": found.heat}
    # The ships must work in a rule too, so their transitions count.
    return box_and_heat | figures.rule_range(found.transitions, history.rule, attempt)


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


def _without_ships(
    cells: Cells, time: int, output: Constellation, since: NDArray[np.int64]
) -> Cells:
    """Returns the cells of some time in reading order, less the ships that are output by then."""
    gone = np.flatnonzero(since <= time).tolist()
    ships = Constellation([output.orbits[index] for index in gone], output.corners[gone])
    return without(cells, ships.draw(time))
