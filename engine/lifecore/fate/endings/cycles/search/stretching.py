"""If some flights make one cycle, arithmetic tells how each of their sites is stretched.

The flights run from one that begins the cycle to a like one that ends it. Each site of the first
has a *successor* in the last: the site that plays its part in the next cycle. Starting from the
successors, the second and third cycles can be predicted without running them, if the same events
happen in the same order. A site's first stretch is how far the second cycle has it moved. Its
second stretch is how much more than twice that far the third cycle has it moved.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from lifecore.fate.endings.cycles.check.sites import Moment, Point, Site, length
from lifecore.fate.endings.cycles.check.stages import Stage, minus
from lifecore.fate.endings.cycles.search.flights import Flight


class Stretched(NamedTuple):
    """This is a cycle's factor, and each of its flights as a stage whose sites have stretches."""

    factor: int
    flights: list[Stage]


class _LaterFlight(NamedTuple):
    """This tells how a flight in a later cycle differs from the same flight in the first."""

    moves: dict[Site, Point]  # of each site, in space and time
    delay: int  # of its end


def stretched(seen: Sequence[Flight], successors: dict[Site, Site]) -> Stretched | None:
    """Returns the flights with their stretches, or None if they make no cycle that lengthens."""
    first_length = seen[-1].end - seen[0].end
    once = {site: _difference(successor.at, site.at) for site, successor in successors.items()}
    second = _later_cycle(seen, _LaterFlight(once, first_length))
    if second is None:
        return None
    second_length = second[-1].delay
    twice = {site: _sum(once[site], second[-1].moves[successors[site]]) for site in successors}
    third = _later_cycle(seen, _LaterFlight(twice, first_length + second_length))
    if third is None:
        return None
    third_length = third[-1].delay - second_length
    gain = second_length - first_length
    next_gain = third_length - second_length
    if gain <= 0 or next_gain % gain:
        return None
    stages = []
    start_delays = 0, 0
    for flight, in_second, in_third in zip(seen, second, third, strict=True):
        sites = []
        for site in flight.sites:
            move = in_second.moves[site]
            excess = _difference(in_third.moves[site], _sum(move, move))
            sites.append(Site(site.kind, site.at, (move, excess)))
        end_delays = in_second.delay, in_third.delay - 2 * in_second.delay
        start, end = Moment(flight.start, start_delays), Moment(flight.end, end_delays)
        stages.append(Stage.of(sites, start, end))
        start_delays = end_delays
    return Stretched(next_gain // gain, stages)


def _later_cycle(seen: Sequence[Flight], first: _LaterFlight) -> list[_LaterFlight] | None:
    """Predicts every flight of a later cycle from its first.

    Returns None if an event would not be the same, or if a flight would be shorter or never end.
    """
    cycle = [first]
    for flight, following in pairwise(seen):
        moves = _moves_after_events(flight, following, cycle[-1])
        if moves is None:
            return None
        delay = cycle[-1].delay
        sites = [Site(site.kind, _sum(site.at, moves[site])) for site in following.sites]
        later = Flight(sites, following.start + delay)
        if not later.meetings or later.end < following.end + delay:
            return None
        cycle.append(_LaterFlight(moves, later.end - following.end))
    return cycle


def _moves_after_events(
    flight: Flight, following: Flight, later: _LaterFlight
) -> dict[Site, Point] | None:
    """Returns how far a later cycle moves each site of the flight that follows this one.

    A site that takes no part in an event keeps its move. Any other is moved as the nearest event
    is. Returns None if a site would come to its event in another phase.
    """
    end = Moment(0, (later.delay,))
    events = {}  # the move of the event at each centre
    for site in flight.sites:
        if site in following.met:
            moved = site._replace(stretches=(later.moves[site],))
            if any(moved.phase_changes(end)):
                return None
            period = site.kind.knot.period
            x, y = moved.far(end, period)[0]
            events[site.centre(flight.end)] = x // period, y // period, later.delay
    passing = set(flight.sites) - following.met
    moves = {}
    for site in following.sites:
        if site in passing:
            moves[site] = later.moves[site]
        else:
            here = site.centre(following.start)
            nearest = min(events, key=lambda centre: length(minus(centre, here)))
            moves[site] = events[nearest]
    return moves


def _sum(one: Point, other: Point) -> Point:
    return tuple(a + b for a, b in zip(one, other, strict=True))


def _difference(one: Point, other: Point) -> Point:
    return tuple(a - b for a, b in zip(one, other, strict=True))
