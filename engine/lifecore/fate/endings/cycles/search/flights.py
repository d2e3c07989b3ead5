"""Following a large, sparse pattern from one event to the next.

A *flight* is the time between two events, in which every site is a head.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lifecore.engines.work import ROUND_TRIP
from lifecore.fate.endings.cycles.check.sites import Site, SiteModel, length
from lifecore.fate.endings.cycles.check.stages import minus, streams_between
from lifecore.fate.endings.cycles.search.sketches import sketches_in
from lifecore.fate.endings.cycles.search.tracks import Tracker, meetings
from lifecore.shapes.cells import NO_CELLS, Cells, bounds

_GRAINS = 64, 128, 256, 512, 1024  # the finest that will do is used
_FIRST_WAIT, _LAST_WAIT = 1 << 10, 1 << 19  # generations, for an event to pass
_WAITS = 8  # each is longer by that part of it; only where it has doubled are long periods sought
_WIDE = 3  # grains
_STAY = 4096  # generations, after which a ship has left its sketch
_SKETCHING = 50 * ROUND_TRIP
_EDGE = 6  # grains, which hold the false site where a window cuts a stream


@dataclass(frozen=True)
class Flight:
    sites: Sequence[Site]
    start: int
    met: frozenset[Site] = frozenset()  # those of the flight before that took part in the event

    @cached_property
    def meetings(self) -> list[tuple[int, tuple[Site, ...]]]:
        return meetings(self.sites, self.start)

    @property
    def end(self) -> int:
        return self.meetings[0][0]

    @cached_property
    def event(self) -> Hashable:
        """The first meeting, wherever and whenever it is."""
        end, sites = self.meetings[0]
        origin = min(site.centre(end) for site in sites)
        return frozenset((s.kind, s.phase(end), minus(s.centre(end), origin)) for s in sites)

    @property
    def work(self) -> int:
        """To find its meetings."""
        return ROUND_TRIP * len(self.sites) ** 2

    def is_clear(self) -> bool:
        streams = list(streams_between(self.sites, self.start))
        is_joined = 2 * len(streams) == sum(len(site.kind.steps) for site in self.sites)
        return is_joined and not (self.meetings and self.end == self.start)


def sketches_at(tracker: Tracker, cells: Cells, generation: int) -> list[SiteModel] | None:
    """Those of a whole pattern. Its old ash may lie close, so only wide gaps part them."""
    if not _sketches(tracker, cells, generation, _GRAINS[-1], _WIDE):
        return None
    found = (_sketches(tracker, cells, generation, grain, _WIDE) for grain in _GRAINS)
    return next(filter(None, found))


def flights(tracker: Tracker, heads: list[Site], sketches: list[SiteModel]) -> Iterator[Flight]:
    """From these sites on, while each ends in an event that passes."""
    if len(sketches) < 2:
        return
    flight = _flight(tracker, heads, sketches, sketches[0].source[2], is_thorough=True)
    waits: dict[Hashable, int] = {}
    while flight:
        yield flight
        before, meeting = flight, frozenset(site.kind for site in flight.meetings[0][1])
        if flight := _next(tracker, before, waits.get(meeting)):
            waits.setdefault(meeting, flight.start - before.end)


def _next(tracker: Tracker, flight: Flight, usual: int | None) -> Flight | None:
    """Given how long such an event took before, since none may lengthen."""
    wait = thorough = usual or _FIRST_WAIT
    while wait <= (2 * usual if usual else _LAST_WAIT):
        now = flight.end + wait
        views = (_looked_at_again(tracker, flight, now, grain) for grain in _grains_for(flight))
        if not (found := next(filter(None, views), None)):
            break
        if after := _flight(tracker, *found, now, is_thorough=wait >= thorough):
            met = {site for time, sites in flight.meetings if time <= now for site in sites}
            return replace(after, met=frozenset(met | set(flight.sites) - set(after.sites)))
        thorough = 2 * wait if wait >= thorough else thorough
        wait += wait // _WAITS
    return None


def _grains_for(flight: Flight) -> list[int]:
    longest = max((length(step) for site in flight.sites for step in site.kind.steps), default=0)
    return [grain for grain in _GRAINS if grain >= longest]


def _looked_at_again(
    tracker: Tracker, flight: Flight, generation: int, grain: int
) -> tuple[list[Site], list[SiteModel]] | None:
    """The sites that no light from a meeting has reached, and sketches of all the rest."""
    edge, kept = _EDGE * grain, list(flight.sites)
    windows = _merged(
        _window(site, time, generation - time + edge)
        for time, sites in flight.meetings
        for site in sites
        if time <= generation
    )
    while near := [
        site for site in kept if any(_overlap(_window(site, generation, 0), one) for one in windows)
    ]:
        windows = _merged(windows + [_window(site, generation, edge) for site in near])
        kept = [site for site in kept if site not in near]
    sketches = []
    for low, high in windows:
        cells = tracker.look(generation, low, high)
        if (found := _sketches(tracker, cells, generation, grain, 1)) is None:
            return None
        inner = np.array([low + edge // 2, high - edge // 2])
        sketches += [one for one in found if _overlap(np.array([one.source[:2]] * 2), inner)]
    return kept, sketches


def _sketches(
    tracker: Tracker, cells: Cells, generation: int, grain: int, gap: int
) -> list[SiteModel] | None:
    tracker.meter.charge(_SKETCHING + len(cells))
    corner = np.array(bounds(cells)[:2])

    def sketched(bystanders: Cells) -> list[SiteModel] | None:
        found = sketches_in(cells - corner, grain, gap, bystanders - corner)
        return found and [
            replace(one, source=(*(corner + one.source[:2]).tolist(), generation)) for one in found
        ]

    sketches = sketched(NO_CELLS)
    bystanders = _bystanders(tracker, sketches or [], generation)
    if len(bystanders):
        return sketched(bystanders) or sketches
    return sketches


def _bystanders(tracker: Tracker, sketches: list[SiteModel], generation: int) -> Cells:
    """Returns the centres of the sketches that are too near something, and that no wait would part
    from it, since they have no stream and stay where they are."""
    sites = [Site(one, one.source) for one in sketches]
    crowded = {site for _, met in meetings(sites, generation) for site in met}
    centres = [
        site.centre(generation)
        for site in crowded
        if not site.kind.steps
        and len(tracker.look(generation + _STAY, *_window(site, generation, -2 * site.kind.width)))
    ]
    return np.array(centres, np.int64).reshape(-1, 2)


def _flight(
    tracker: Tracker,
    kept: list[Site],
    sketches: list[SiteModel],
    generation: int,
    is_thorough: bool,
) -> Flight | None:
    at_rest = Flight(kept + [Site(one, one.source) for one in sketches], generation)
    tracker.meter.charge(at_rest.work)
    if not at_rest.is_clear():
        return None
    sites = list(kept)
    for sketch in sketches:
        if not (head := tracker.head(sketch, is_thorough)):
            return None
        sites.append(head)
    return flight if (flight := Flight(sites, generation)).is_clear() else None


def _window(site: Site, generation: int, margin: int) -> Cells:
    size = site.kind.outer_radius + margin
    return np.add(site.centre(generation), [[-size], [size]])


def _overlap(one: Cells, other: Cells) -> bool:
    return bool((one[0] <= other[1]).all() and (other[0] <= one[1]).all())


def _merged(windows: Iterable[Cells]) -> list[Cells]:
    merged: list[Cells] = []
    for window in windows:
        while near := [one for one in merged if _overlap(one, window)]:
            merged = [one for one in merged if not _overlap(one, window)]
            corners = np.concatenate([window, *near])
            window = np.array([corners.min(axis=0), corners.max(axis=0)])
        merged.append(window)
    return merged
