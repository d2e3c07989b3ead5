"""The last step of the search for cycles puts events between the flights, to make a witness.

A flight is a stage in which every site is a head. Between one flight and the next, some heads meet
and others only pass. Each group that meets is replaced by an *event*: one site that is large enough
to hold the group from the end of the old flight to the start of the new one.

A *place* here is a value of `Site.far`. The sites in one place stay together in every cycle.
"""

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

_MARGIN_DIVISORS = 6, 3, 2  # an event's margin is its radius over each of these, until one will do
_CORNERS = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)])

Place = tuple[Vector, ...]


class Events:
    """Makes the events between flights. Those that are alike share a model, checked only once."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._models: dict[Hashable, SiteModel | None] = {}  # None for one that failed its check

    def cycles(
        self, seen: Sequence[Flight], found: Stretched, successors: Collection[Site]
    ) -> Cycles | None:
        """Returns a witness for the cycle from the end of the first flight to the end of the last.

        `found` has the flights with their stretches. `successors` are the sites of the last flight
        that begin the next cycle, and its other sites are output. Returns None if an event cannot
        be made.
        """
        stages = []
        for flight, (old, new) in zip(seen[1:], pairwise(found.flights), strict=True):
            between = self._between(old, new, flight.met)
            if between is None:
                return None
            stages += [between, new]
        lasting = set(stages[0].sites).intersection(*(stage.sites for stage in stages))
        ash = [site for site in stages[0].sites if site in lasting and not site.kind.steps]
        stages = [_without(ash, stage) for stage in stages]
        output = [site for site in stages[-1].sites if _unstretched(site) not in successors]
        return Cycles(stages, found.factor, ash, output)

    def _between(self, old: Stage, new: Stage, met: frozenset[Site]) -> Stage | None:
        """Returns the stage between two flights, or None if its events are crowded or do not hold.

        An event replaces all the sites in each place that has one of those that `met`.
        """
        scale = lcm(old.period, new.period)
        start, end = old.end, new.start
        places = [site.far(start, scale) for site in old.sites if _unstretched(site) in met]
        passing = [site for site in old.sites if site.far(start, scale) not in places]
        for divisor in _MARGIN_DIVISORS:
            events = [_event(old, new, place, scale, divisor) for place in dict.fromkeys(places)]
            if not Stage.of(passing + events, start, end).is_clear():
                return None
            checked = [self._checked(event) for event in events]
            holding = [event for event in checked if event is not None]
            if len(holding) == len(events):
                return Stage(passing + holding, start, end)
        return None

    def _checked(self, event: Site) -> Site | None:
        """Returns an event with the model of the first one like it, or None if that is false."""
        model = event.kind
        sighting = self._tracker.sighting(model)
        offset = tuple(map(sub, sighting.place, model.source))
        key = replace(model, source=()), sighting.identity, offset
        if key not in self._models:
            self._models[key] = model if model.holds(self._tracker.look) else None
        shared = self._models[key]
        return None if shared is None else event._replace(kind=shared)


def _unstretched(site: Site) -> Site:
    """Returns a site without its stretches, as a `Flight` has it."""
    return Site(site.kind, site.at)


def _without(ash: Sequence[Site], stage: Stage) -> Stage:
    return Stage.of([site for site in stage.sites if site not in ash], stage.start, stage.end)


def _event(old: Stage, new: Stage, place: Place, scale: int, margin_divisor: int) -> Site:
    """Returns an unchecked event that turns the old flight's sites in a place into the new's."""
    before = _outline(old, old.end, place, scale)
    after = _outline(new, new.start, place, scale)
    radius = max(before.radius, after.radius)
    margin = radius // margin_divisor
    width = max(before.width, after.width) + margin
    radius = max(radius + margin, least_radius(before.steps, width))
    knot = Knot(*map(sub, after.source, before.source))
    model = SiteModel(before.source, knot, before.steps, radius, width, is_event=True)
    stretches = tuple(
        (x // scale, y // scale, delay) for (x, y), delay in zip(place, old.end.delays, strict=True)
    )
    return Site(model, model.source, stretches)


def _outline(stage: Stage, moment: Moment, place: Place, scale: int) -> SiteModel:
    """Returns one model that holds a place's sites, and the streams that leave it or pass it."""
    now = moment.generation
    offsets = [list(map(minus, site.far(moment, scale), place)) for site in stage.sites]
    lanes: dict[Step, Cells] = {}
    for first, last, step in stage.streams:
        for near, far, direction in ((first, last, step), (last, first, backwards(step))):
            if _runs_out(offsets[near], offsets[far], direction):
                site = stage.sites[near]
                lanes[direction] = _CORNERS * site.kind.width + site.centre(now)
    members = (site for site in stage.sites if site.far(moment, scale) == place)
    corners = [_CORNERS * site.kind.radius + site.centre(now) for site in members]
    return fitted(np.concatenate([NO_CELLS, *corners]), lanes, now, 0)


def _runs_out(near: Sequence[Vector], far: Sequence[Vector], direction: Step) -> bool:
    """Tells whether a stream runs out of a place in a direction, given its ends' offsets from it.

    The near end must be at the place or behind it, and the far end straight ahead.
    """
    return (
        all(dot(offset, direction) <= 0 for offset in near)
        and any(dot(offset, direction) > 0 for offset in far)
        and all(dot(offset, across(direction)) == 0 for offset in far)
    )
