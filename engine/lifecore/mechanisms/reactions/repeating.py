"""How soon one signal may follow another.

The *disturbance* of a passage is the cells in which it differs from the parts running alone. If two
disturbances are never NEAR each other, no cell sees both, and each goes on as it does alone. That
settles every delay past some bound. The others are run, from the longest down, until one fails.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import ceil

import numpy as np

from lifecore.engines.work import CELLS_LISTED
from lifecore.errors import NotEstablishedError
from lifecore.kernels.lists.conflicts import Visits, last_conflict
from lifecore.kernels.lists.geometry import slots_for
from lifecore.kernels.lists.keys import absent, sort
from lifecore.mechanisms.reactions.accounts import Account
from lifecore.mechanisms.reactions.diagram import drawn
from lifecore.mechanisms.reactions.rewinding import first_fault
from lifecore.mechanisms.runner import Phases, Runner
from lifecore.objects.cell_sets import are_same, joined
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.shapes.cells import NEAR, Cells, bounds, in_space_and_time, of_space_and_time

_Timed = tuple[Cells, Cells]  # cells, and a time for each


def repeat_time(cycle: Sequence[Account], runner: Runner) -> int:
    """Returns the least multiple of the parts' period from which on every delay works.

    Each passage leaves the parts that the next one finds, and the last those of the first.
    """
    if any(first_fault(one.diagram.ships, one.diagram.parts, runner) for one in cycle):
        raise NotEstablishedError("its input cannot come from infinity")
    period, pairs = cycle[0].diagram.period, zip(cycle, [*cycle[1:], cycle[0]], strict=True)
    return max(_least_delay(first, second, period, runner) for first, second in pairs)


def _least_delay(first: Account, second: Account, period: int, runner: Runner) -> int:
    between = second.diagram.parts
    late = _reaction(first, between, runner)
    early = late if second is first else _reaction(second, between, runner)
    margin = _flight([first, second], joined([late[0], early[0]]))
    late = _both(late, _flying(first.leaving, first.end, first.end + margin))
    early = _both(early, _flying(second.diagram.ships, second.start - margin, second.start))
    runner.meter.charge((len(late[0]) + len(early[0])) // CELLS_LISTED)
    for delay in range(_last_conflict(late, early) // period * period, 0, -period):
        if not _works(first, second, delay, margin, runner):
            return delay + period
    return period


def _works(first: Account, second: Account, delay: int, margin: int, runner: Runner) -> bool:
    """Runs two passages together, from `margin` generations before them until as long after."""

    def arriving(time: int) -> Cells:
        return np.concatenate(
            [first.diagram.cells(time), drawn(second.diagram.ships, time - delay)]
        )

    start = min(first.start, second.start)
    stop = max(first.end, second.end) + delay + margin
    # Ships that destroy each other on the way would pass for two that were eaten.
    if not are_same(runner.after(arriving(start - margin), margin), arriving(start)):
        return False
    later = [change._replace(time=change.time + delay) for change in second.changes()]
    real = runner.played(arriving(start), start, first.changes() + later, stop)
    wanted = [drawn(first.leaving, stop), drawn(second.ending or (), stop - delay)]
    return real is not None and are_same(real, np.concatenate(wanted))


def _reaction(passage: Account, parts: Sequence[Orbit], runner: Runner) -> _Timed:
    """Returns where a passage differs from some idle parts, from its start to its end.

    What is taken away still counts in the generation in which it is taken.
    """
    stages, found = passage.stages(runner), []
    stops = [*(time for time, _ in stages[1:]), passage.end]
    for (time, cells), stop in zip(stages, stops, strict=True):
        times = np.arange(time, stop + 1)
        real, idle = runner.phases(cells, len(times)), Constellation.in_place(*parts).phases(times)
        runner.meter.charge((len(real[0]) + len(idle[0])) // CELLS_LISTED)
        found.append(_differences(real, idle, time))
    return _both(*found)


def _both(*pieces: _Timed) -> _Timed:
    cells, times = zip(*pieces, strict=True)
    return np.concatenate(cells), np.concatenate(times)


def _differences(real: Phases, idle: Phases, first: int) -> _Timed:
    box = bounds(np.concatenate([real[0], idle[0]]))
    ours, theirs = (sort(in_space_and_time(*one, box)) for one in (real, idle))
    cells, times = of_space_and_time(
        np.append(absent(ours, 0, theirs), absent(theirs, 0, ours)), box
    )
    return cells, times + first


def _flying(ships: Sequence[Orbit], first: int, stop: int) -> _Timed:
    times = np.arange(first, stop)
    cells, starts = Constellation.in_place(*ships).phases(times)
    return cells, np.repeat(times, np.diff(starts))


def _flight(passages: Sequence[Account], reaction: Cells) -> int:
    """Returns a time in which every ship gets clear of the reaction's box, and past any place where
    it crosses another's path. Going backwards, the same holds for the inputs."""
    rays = [(ship, 1) for one in passages for ship in one.leaving]
    rays += [(ship, -1) for one in passages for ship in one.diagram.ships]
    slowness = Fraction(0)
    for (a, a_sign), (b, b_sign) in product(rays, repeat=2):
        slowness = max(slowness, Fraction(a.period, max(abs(a.dx), abs(a.dy))))
        cross = abs(a.dx * b.dy - a.dy * b.dx)
        if cross:
            slowness = max(slowness, Fraction((abs(b.dx) + abs(b.dy)) * a.period, cross))
        elif (a.dx * b.dx + a.dy * b.dy) * a_sign * b_sign > 0 and a.velocity != b.velocity:
            ours, theirs = (one.cells @ (a.dy, -a.dx) for one in (a, b))
            gap = max(ours.min() - theirs.max(), theirs.min() - ours.max())
            if gap <= NEAR * (abs(a.dx) + abs(a.dy)):
                raise NotEstablishedError("the ships of two signals would meet on one lane")
    longest = max((ship.period for ship, _ in rays), default=0)
    return ceil((2 * max(bounds(reaction)[2:]) + NEAR) * slowness) + longest


def _last_conflict(late: _Timed, early: _Timed) -> int:
    """Returns the most by which a late cell comes after an early one that is NEAR it."""
    ours, theirs = (Visits(*one, slots_for(len(one[0]) // 2 + 1)) for one in (late, early))
    return last_conflict(ours, theirs, NEAR)
