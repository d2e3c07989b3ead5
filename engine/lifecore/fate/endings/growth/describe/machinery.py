"""The box, heat and rule range of a gun or rake.

Its *machinery* is its cells less its output. A ship is output from the generation in which it
appears: from then on it is always there, with no neighbour.
"""

from collections.abc import Iterator, Sequence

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


def columns(
    cells: Cells,
    window: tuple[Cells, Cells],
    period: int,
    emissions: Sequence[Emission],
    history: History,
    attempt: Attempts,
) -> Columns:
    """From the cells in a window round the head, whose edge may cut its streams."""
    dx, dy, time = emissions[0].head
    shift = dx * period // time, dy * period // time
    ships, whole_ships = [], [cells]
    for ship, corner, is_onward in (copy for one in emissions for copy in _copies(one, window)):
        ships.append((ship, corner))
        if is_onward and len(inside(own := ship.phase(0) + corner, *window)) < len(own):
            whole_ships.append(own)
    cells, output = in_order(np.concatenate(whole_ships)), Constellation.of(ships)
    listed, starts = history.phases(cells, period + 1)
    history.meter.charge(len(listed) // CELLS_LISTED)
    since = appearances(cells, output, range(period + 1), history.meter)
    kept = _without(listed, starts, output, _for_good(since.tolist(), output, period, shift))
    first, again = (in_order(kept[0][kept[1][n] : kept[1][n + 1]]) for n in (0, period))
    if not (len(first) and np.array_equal(first + shift, again)):
        raise NotEstablishedError("its machinery was not told from its output")
    machinery, running = (
        Constellation.in_place(Orbit(history.rule, one[: ends[-2]], ends[:-1], *shift))
        for one, ends in (kept, (listed, starts))
    )
    found = {"heat": activity(machinery).heat}
    return found | figures.envelope(machinery, attempt) | figures.rule_range(running, attempt)


def _copies(emission: Emission, window: tuple[Cells, Cells]) -> Iterator[tuple[Orbit, Cells, bool]]:
    """Each ship that the stream would have in and around the window if it had no end, with its
    corner, and whether it is past the middle."""
    (step,), (low, high), (dx, dy, time) = emission.stream.steps, window, emission.head
    reach = int((high - low) @ np.abs(step) // (2 * step @ step)) + 2
    for ship in emission.ships:
        onward = np.array([ship.dx * time - dx * ship.period, ship.dy * time - dy * ship.period])
        middle = int(((low + high) // 2 - ship.cells[0]) @ step // (step @ step))
        for n in range(-reach, reach + 1):
            yield ship, (middle + n) * step, (n - 0.5) * (step @ onward) > 0


def _for_good(
    since: list[int], output: Constellation, period: int, shift: tuple[int, int]
) -> list[int]:
    """A period later each ship is where another was, and goes through all that that one does."""
    ships = list(zip(output.orbits, output.corners, strict=True))
    numbers = {in_order(ship.at(0) + corner).tobytes(): n for n, (ship, corner) in enumerate(ships)}
    nexts = [numbers.get(in_order(ship.at(period) + at - shift).tobytes()) for ship, at in ships]
    found = list(since)
    for number, later in enumerate(nexts):
        while later is not None and not since[later]:
            later = nexts[later]
        if later is not None:
            found[number] = period + 1
    return found


def _without(
    listed: Cells, starts: Cells, output: Constellation, since: list[int]
) -> tuple[Cells, Cells]:
    """Some phases, less each ship from its time on."""
    box, times, gone = bounds(listed), np.arange(len(starts) - 1), []
    for time in sorted(set(since) - {len(times)}):
        numbers = [number for number, own in enumerate(since) if own == time]
        ships = Constellation([output.orbits[n] for n in numbers], output.corners[numbers])
        gone.append(in_space_and_time(*ships.phases(times[time:]), box) + time * box[2] * box[3])
    keys = absent(
        sort(in_space_and_time(listed, starts, box)), 0, sort(np.concatenate([times[:0], *gone]))
    )
    return of_space_and_time(keys, box)[0], keys.searchsorted(
        np.arange(len(starts)) * box[2] * box[3]
    )
