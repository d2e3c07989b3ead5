"""How each site of some flights is stretched, if they are one cycle."""

from collections.abc import Sequence
from itertools import pairwise
from operator import add, sub

from lifecore.fate.endings.cycles.check.sites import Moment, Point, Site, length
from lifecore.fate.endings.cycles.check.stages import Stage, minus
from lifecore.fate.endings.cycles.search.flights import Flight

Stretched = tuple[int, list[Stage]]  # the factor, and each flight


def stretched(seen: Sequence[Flight], successors: dict[Site, Site]) -> Stretched | None:
    """The stretches follow from how far the second and third cycles have each site, and those from
    where the sites at the start have got to."""
    once = {site: tuple(map(sub, successor.at, site.at)) for site, successor in successors.items()}
    cycle = seen[-1].end - seen[0].end
    if not (second := _moved(seen, once, cycle)):
        return None
    twice = {
        site: tuple(map(add, once[site], second[-1][0][successors[site]])) for site in successors
    }
    if not (third := _moved(seen, twice, cycle + second[-1][1])):
        return None
    gain, next_gain = second[-1][1] - cycle, third[-1][1] - 2 * second[-1][1]
    if gain <= 0 or next_gain % gain:
        return None
    stages, delays = [], (0, 0)
    for flight, (moves, delay), (more, later) in zip(seen, second, third, strict=True):
        seconds = {
            site: tuple(b - 2 * a for a, b in zip(moves[site], more[site], strict=True))
            for site in moves
        }
        sites = [Site(site.kind, site.at, (moves[site], seconds[site])) for site in flight.sites]
        start, delays = Moment(flight.start, delays), (delay, later - 2 * delay)
        stages.append(Stage.of(sites, start, Moment(flight.end, delays)))
    return next_gain // gain, stages


def _moved(
    seen: Sequence[Flight], moves: dict[Site, Point], delay: int
) -> list[tuple[dict[Site, Point], int]] | None:
    """For each flight, how far its sites are moved and its end put off, given the first's."""
    found = [(moves, delay)]
    for flight, following in pairwise(seen):
        events = {}
        for site in (site for site in flight.sites if site in following.met):
            moved, then = site._replace(stretches=(moves[site],)), Moment(0, (delay,))
            if any(moved.phase_changes(then)):
                return None
            ((x, y),), period = moved.far(then, site.kind.knot.period), site.kind.knot.period
            events[site.centre(flight.end)] = x // period, y // period, delay
        moves = {
            site: moves[site] for site in set(flight.sites) & set(following.sites) - following.met
        }
        for site in (site for site in following.sites if site not in moves):
            here = site.centre(following.start)
            moves[site] = events[min(events, key=lambda place: length(minus(place, here)))]
        sites = [Site(site.kind, tuple(map(add, site.at, moves[site]))) for site in following.sites]
        later = Flight(sites, following.start + delay)
        if not later.meetings or later.end < following.end + delay:
            return None
        found.append((moves, delay := later.end - following.end))
    return found
