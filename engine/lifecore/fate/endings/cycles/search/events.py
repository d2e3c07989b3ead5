"""Putting events between the flights of one cycle, which makes it a witness."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from itertools import pairwise
from math import lcm
from operator import sub

import numpy as np

from lifecore.fate.checking.knot import Knot
from lifecore.fate.endings.cycles.check import Cycles
from lifecore.fate.endings.cycles.check.sites import (
    Moment,
    Site,
    SiteModel,
    Step,
    Vector,
    across,
    backwards,
    dot,
    least_radius,
)
from lifecore.fate.endings.cycles.check.stages import Stage, minus
from lifecore.fate.endings.cycles.search.flights import Flight
from lifecore.fate.endings.cycles.search.sketches import fitted
from lifecore.fate.endings.cycles.search.stretching import Stretched
from lifecore.fate.endings.cycles.search.tracks import Tracker
from lifecore.shapes.cells import NO_CELLS, Cells

_SPARE = 6, 3, 2  # an event's radius over the room that it is given, in turn
_CORNERS = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)])


class Events:
    """Those that are alike share a kind, which is checked once."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._kinds: dict[Hashable, SiteModel | None] = {}

    def cycles(
        self, seen: Sequence[Flight], found: Stretched, successors: Collection[Site]
    ) -> Cycles | None:
        """From the end of the first flight to the end of the last, which is like it."""
        (factor, flights), stages = found, []
        for flight, (old, new) in zip(seen[1:], pairwise(flights), strict=True):
            if not (stage := self._between(old, new, flight.met)):
                return None
            stages += [stage, new]
        lasting = set(stages[0].sites).intersection(*(stage.sites for stage in stages))
        ash = [site for site in stages[0].sites if site in lasting and not site.kind.steps]
        stages = [
            Stage.of([site for site in stage.sites if site not in ash], stage.start, stage.end)
            for stage in stages
        ]
        output = [site for site in stages[-1].sites if Site(site.kind, site.at) not in successors]
        return Cycles(stages, factor, ash, output)

    def _between(self, old: Stage, new: Stage, met: frozenset[Site]) -> Stage | None:
        """An event takes the place of all the sites that are stretched as one that met is."""
        scale, start, end = lcm(old.period, new.period), old.end, new.start
        places = [site.far(start, scale) for site in old.sites if Site(site.kind, site.at) in met]
        passing = [site for site in old.sites if site.far(start, scale) not in places]
        for spare in _SPARE:
            events = [_event(old, new, place, scale, spare) for place in dict.fromkeys(places)]
            if not Stage.of(passing + events, start, end).is_clear():
                return None
            if all(checked := list(map(self._checked, events))):
                return Stage([*passing, *filter(None, checked)], start, end)
        return None

    def _checked(self, event: Site) -> Site | None:
        kind, seen = event.kind, self._tracker.sighting(event.kind)
        key = replace(kind, source=()), seen.identity, *map(sub, seen.place, kind.source)
        if key not in self._kinds:
            self._kinds[key] = kind if kind.holds(self._tracker.look) else None
        return event._replace(kind=known) if (known := self._kinds[key]) else None


def _event(old: Stage, new: Stage, place: tuple[Vector, ...], scale: int, spare: int) -> Site:
    before, after = _outline(old, old.end, place, scale), _outline(new, new.start, place, scale)
    radius = max(before.radius, after.radius)
    width = max(before.width, after.width) + radius // spare
    radius = max(radius + radius // spare, least_radius(before.steps, width))
    knot = Knot(*map(sub, after.source, before.source))
    kind = SiteModel(before.source, knot, before.steps, radius, width, is_event=True)
    pairs = zip(place, old.end.delays, strict=True)
    return Site(kind, kind.source, tuple((x // scale, y // scale, time) for (x, y), time in pairs))


def _outline(stage: Stage, moment: Moment, place: tuple[Vector, ...], scale: int) -> SiteModel:
    """What holds the sites of an event at one end of it, and the streams that leave or pass it."""
    now, lanes = moment.generation, dict[Step, Cells]()
    ways = [list(map(minus, site.far(moment, scale), place)) for site in stage.sites]
    for first, last, step in stage.streams:
        for near, far, way in ((first, last, step), (last, first, backwards(step))):
            behind, ahead = ([dot(one, way) for one in ways[n]] for n in (near, far))
            if max(behind) <= 0 < max(ahead) and not any(
                dot(one, across(way)) for one in ways[far]
            ):
                lanes[way] = _CORNERS * stage.sites[near].kind.width + stage.sites[near].centre(now)
    members = (site for site in stage.sites if site.far(moment, scale) == place)
    corners = [_CORNERS * site.kind.radius + site.centre(now) for site in members]
    return fitted(np.concatenate([NO_CELLS, *corners]), lanes, now, 0)
