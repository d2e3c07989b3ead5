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

from lifecore.cells import NEAR, Cells, bounds, in_space_and_time, of_space_and_time
from lifecore.engines.work import CELLS_LISTED
from lifecore.errors import NotEstablishedError
from lifecore.kernels.lists.keys import absent, sort
from lifecore.mechanisms.bench import Bench, Phases, are_same, joined
from lifecore.mechanisms.passages import Passage, stages
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit

_Timed = tuple[Cells, Cells]  # cells, and a time for each


def repeat_time(cycle: Sequence[Passage], period: int, bench: Bench) -> int:
    """Each passage leaves the parts that the next one finds, and the last those of the first."""
    if not all(bench.come_from_infinity(one.signal.ships, one.before) for one in cycle):
        raise NotEstablishedError("its input cannot come from infinity")
    pairs = zip(cycle, [*cycle[1:], cycle[0]], strict=True)
    return max(_least_delay(first, second, period, bench) for first, second in pairs)


def _least_delay(first: Passage, second: Passage, period: int, bench: Bench) -> int:
    between = second.before
    changes = [
        _reaction(one, between, bench) for one in ([first] if first is second else [first, second])
    ]
    margin = _flight([first, second], joined(cells for cells, _ in changes))
    flights = (
        _flying(first.ships, first.end, first.end + margin),
        _flying(second.signal.ships, -margin, 0),
    )
    late, early = (
        (np.concatenate([own[0], flight[0]]), np.concatenate([own[1], flight[1]]))
        for own, flight in zip((changes[0], changes[-1]), flights, strict=True)
    )
    bench.meter.charge((len(late[0]) + len(early[0])) // CELLS_LISTED)
    stop = max(first.end, second.end) + margin
    for delay in range(_last_conflict(late, early) // period * period, 0, -period):
        if not _works(first, second, delay, -margin, stop + delay, bench):
            return delay + period
    return period


def _works(
    first: Passage, second: Passage, delay: int, start: int, stop: int, bench: Bench
) -> bool:
    def ships(ours: Sequence[Orbit], theirs: Sequence[Orbit], time: int) -> list[Cells]:
        return [one.at(time) for one in ours] + [one.at(time - delay) for one in theirs]

    def arriving(time: int) -> Cells:
        return np.concatenate(
            [first.before.at(time), *ships(first.signal.ships, second.signal.ships, time)]
        )

    # Ships that destroy each other on the way would pass for two that were eaten.
    if not are_same(bench.after(arriving(start), -start), cells := arriving(0)):
        return False
    real = bench.played(cells, 0, first.changes() + second.changes(delay), stop)
    wanted = [second.after.at(stop - delay), *ships(first.ships, second.ships, stop)]
    return real is not None and are_same(real, np.concatenate(wanted))


def _reaction(passage: Passage, parts: Orbit, bench: Bench) -> _Timed:
    """Where it differs from some parts, from time 0 to its end. What is taken away still counts in
    the generation in which it appears."""
    stretches = stages(passage.signal, passage.before, passage.taken, bench)
    found = []
    for (time, cells), stop in zip(
        stretches, [*(t for t, _ in stretches[1:]), passage.end], strict=True
    ):
        times = np.arange(time, stop + 1)
        real, idle = bench.phases(cells, len(times)), Constellation.in_place(parts).phases(times)
        bench.meter.charge((len(real[0]) + len(idle[0])) // CELLS_LISTED)
        found.append(_differences(real, idle, time))
    return np.concatenate([cells for cells, _ in found]), np.concatenate([t for _, t in found])


def _differences(real: Phases, idle: Phases, first: int) -> _Timed:
    box = bounds(np.concatenate([real[0], idle[0]]))
    ours, theirs = (sort(in_space_and_time(*one, box)) for one in (real, idle))
    cells, times = of_space_and_time(
        np.append(absent(ours, 0, theirs), absent(theirs, 0, ours)), box
    )
    return cells, times + first


def _flying(ships: Sequence[Orbit], first: int, stop: int) -> _Timed:
    cells, starts = Constellation.in_place(*ships).phases(times := np.arange(first, stop))
    return cells, np.repeat(times, np.diff(starts))


def _flight(passages: Sequence[Passage], reaction: Cells) -> int:
    """Generations in which every ship is clear of the reaction's box, and past any place where it
    crosses another's path. Going backwards, the same holds for the inputs."""
    rays = [(ship, 1) for one in passages for ship in one.ships]
    rays += [(ship, -1) for one in passages for ship in one.signal.ships]
    slowness = Fraction(0)
    for (a, a_sign), (b, b_sign) in product(rays, repeat=2):
        slowness = max(slowness, Fraction(a.period, max(abs(a.dx), abs(a.dy))))
        if cross := abs(a.dx * b.dy - a.dy * b.dx):
            slowness = max(slowness, Fraction((abs(b.dx) + abs(b.dy)) * a.period, cross))
        elif (a.dx * b.dx + a.dy * b.dy) * a_sign * b_sign > 0 and a.velocity != b.velocity:
            ours, theirs = (one.cells @ (a.dy, -a.dx) for one in (a, b))
            gap = max(ours.min() - theirs.max(), theirs.min() - ours.max())
            if gap <= NEAR * (abs(a.dx) + abs(a.dy)):
                raise NotEstablishedError("the ships of two signals would meet on one lane")
    longest = max((ship.period for ship, _ in rays), default=0)
    return ceil((2 * max(bounds(reaction)[2:]) + NEAR) * slowness) + longest


def _last_conflict(late: _Timed, early: _Timed) -> int:
    """The most by which a cell of one is later than a cell of the other that is NEAR it."""
    (ours, lasts), (theirs, firsts) = _greatest(*late), _greatest(early[0], -early[1])
    most = 0
    for x, y in product(range(-NEAR, NEAR + 1), repeat=2):
        places = ours.searchsorted(near := theirs + (x + (y << 32)))
        is_there = ours.take(places, mode="clip") == near
        most = max(most, int((lasts[places[is_there]] + firsts[is_there]).max(initial=0)))
    return most


def _greatest(cells: Cells, times: Cells) -> tuple[Cells, Cells]:
    """Each cell once, as a key and in order, with the greatest of its times."""
    keys, places = np.unique(cells @ (1, 1 << 32), return_inverse=True)
    greatest = np.full(len(keys), times.min())
    np.maximum.at(greatest, places, times)
    return keys, greatest
