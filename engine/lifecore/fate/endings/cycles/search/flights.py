"""The search for cycles follows a large, sparse pattern from one event to the next.

A *flight* is the time between two events, in which every site is a head. Heads move steadily, so
arithmetic tells when two will next *meet*, which ends the flight. The search then waits for the
event to pass, and looks at the real pattern again wherever light from it can have reached.

A look first gives *sketches*: models of sites whose motion is not yet known. The tracker then finds
which head each sketch shows. The *grain* is the side of the squares in which sketches are made.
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
_WAIT_DIVISOR = 8  # each wait is longer than the last by that part of it
_WIDE_GAP = 3  # grains
_TIME_TO_LEAVE = 4096  # generations, after which a ship has left its sketch
_SKETCHING_WORK = 50 * ROUND_TRIP
_EDGE = 6  # grains, which hold the false site where a window cuts a stream

Window = Cells  # the least and greatest corners of a box


@dataclass(frozen=True)
class Flight:
    """A flight is some heads that keep their courses from generation `start` until two meet."""

    sites: Sequence[Site]
    start: int
    met: frozenset[Site] = frozenset()  # those of the flight before that took part in the event

    @cached_property
    def meetings(self) -> list[tuple[int, tuple[Site, ...]]]:
        """Returns the generation and the sites of each meeting ahead, the soonest first."""
        return meetings(self.sites, self.start)

    @property
    def end(self) -> int:
        """Returns the generation of the first meeting. There must be one."""
        return self.meetings[0][0]

    @cached_property
    def event(self) -> Hashable:
        """Returns a key that is equal for flights that end alike, wherever and whenever they do."""
        end, sites = self.meetings[0]
        origin = min(site.centre(end) for site in sites)
        return frozenset(
            (site.kind, site.phase(end), minus(site.centre(end), origin)) for site in sites
        )

    @property
    def work(self) -> int:
        """Returns the work that it takes to find the flight's meetings."""
        return ROUND_TRIP * len(self.sites) ** 2

    def is_clear(self) -> bool:
        """Tells whether every stream has two ends, and nothing is meeting already at the start."""
        streams = list(streams_between(self.sites, self.start))
        is_joined = 2 * len(streams) == sum(len(site.kind.steps) for site in self.sites)
        return is_joined and not (self.meetings and self.end == self.start)


def sketches_at(tracker: Tracker, cells: Cells, generation: int) -> list[SiteModel] | None:
    """Returns the sketches of a whole pattern at the finest grain that gives any, or else None.

    Old ash may lie close together, so only wide gaps part one site from another.
    """
    if not _sketches(tracker, cells, generation, _GRAINS[-1], _WIDE_GAP):
        return None
    for grain in _GRAINS:
        sketches = _sketches(tracker, cells, generation, grain, _WIDE_GAP)
        if sketches:
            break
    return sketches


def flights(tracker: Tracker, heads: list[Site], sketches: list[SiteModel]) -> Iterator[Flight]:
    """Yields the flight of these heads and sketches, then later ones while their events pass.

    The caller must stop at a flight that has no meetings.
    """
    if len(sketches) < 2:
        return
    flight = _flight(tracker, heads, sketches, sketches[0].source[2], is_thorough=True)
    waits: dict[Hashable, int] = {}  # how long it took when the same models first met
    while flight is not None:
        yield flight
        _, meeting = flight.meetings[0]
        models = frozenset(site.kind for site in meeting)
        following = _next_flight(tracker, flight, waits.get(models))
        if following is not None:
            waits.setdefault(models, following.start - flight.end)
        flight = following


def _next_flight(tracker: Tracker, flight: Flight, usual_wait: int | None) -> Flight | None:
    """Returns the flight after the event that ends this one, or None if the event does not pass.

    `usual_wait` is how long such an event took before, if one has been seen. Events may not
    lengthen from cycle to cycle, so this one gets at most twice as long.
    """
    wait = usual_wait or _FIRST_WAIT
    longest_wait = 2 * usual_wait if usual_wait else _LAST_WAIT
    thorough_wait = wait  # long periods are dear to seek, so only when the wait has doubled
    while wait <= longest_wait:
        now = flight.end + wait
        seen = _at_finest_grain(tracker, flight, now)
        if seen is None:
            return None
        kept, sketches = seen
        is_thorough = wait >= thorough_wait
        following = _flight(tracker, kept, sketches, now, is_thorough)
        if following is not None:
            met = {site for time, sites in flight.meetings if time <= now for site in sites}
            gone = set(flight.sites) - set(following.sites)
            return replace(following, met=frozenset(met | gone))
        if is_thorough:
            thorough_wait = 2 * wait
        wait += wait // _WAIT_DIVISOR
    return None


def _at_finest_grain(
    tracker: Tracker, flight: Flight, generation: int
) -> tuple[list[Site], list[SiteModel]] | None:
    """Returns what `_looked_at_again` finds at the finest grain that will do, or else None."""
    steps = (step for site in flight.sites for step in site.kind.steps)
    longest_step = max(map(length, steps), default=0)
    for grain in _GRAINS:
        if grain >= longest_step:
            seen = _looked_at_again(tracker, flight, generation, grain)
            if seen is not None:
                return seen
    return None


def _looked_at_again(
    tracker: Tracker, flight: Flight, generation: int, grain: int
) -> tuple[list[Site], list[SiteModel]] | None:
    """Returns the sites that no light from a meeting has reached, and sketches of all the rest.

    Returns None if the rest cannot be sketched at this grain.
    """
    edge = _EDGE * grain
    kept, windows = _split_by_light(flight, generation, edge)
    sketches = []
    for low, high in windows:
        cells = tracker.look(generation, low, high)
        found = _sketches(tracker, cells, generation, grain, 1)
        if found is None:
            return None
        inner = np.array([low + edge // 2, high - edge // 2])
        for sketch in found:
            centre = sketch.source[:2]
            if _overlap(np.array([centre, centre]), inner):
                sketches.append(sketch)
    return kept, sketches


def _split_by_light(flight: Flight, generation: int, edge: int) -> tuple[list[Site], list[Window]]:
    """Returns the sites that a flight's meetings cannot have changed, and windows on all they can.

    A window that touches a site is widened to hold all of it, with `edge` cells to spare.
    """
    lit = []
    for time, sites in flight.meetings:
        if time <= generation:
            lit += [_window(site, time, generation - time + edge) for site in sites]
    windows = _merged(lit)
    kept = list(flight.sites)
    while True:
        touched = [site for site in kept if _touches(site, generation, windows)]
        if not touched:
            return kept, windows
        windows = _merged(windows + [_window(site, generation, edge) for site in touched])
        kept = [site for site in kept if site not in touched]


def _sketches(
    tracker: Tracker, cells: Cells, generation: int, grain: int, gap: int
) -> list[SiteModel] | None:
    """Returns the sketches in some cells of a generation, or None if they cannot be sketched.

    If there are bystanders, a second try makes each part of the site around it.
    """
    tracker.meter.charge(_SKETCHING_WORK + len(cells))
    corner = np.array(bounds(cells)[:2])  # taken as the origin, so that the cells fit in keys

    def moved_back(sketch: SiteModel) -> SiteModel:
        x, y = (corner + sketch.source[:2]).tolist()
        return replace(sketch, source=(x, y, generation))

    def sketched(bystanders: Cells) -> list[SiteModel] | None:
        found = sketches_in(cells - corner, grain, gap, bystanders - corner)
        return None if found is None else [moved_back(sketch) for sketch in found]

    sketches = sketched(NO_CELLS)
    bystanders = _bystanders(tracker, sketches or [], generation)
    if len(bystanders):
        return sketched(bystanders) or sketches
    return sketches


def _bystanders(tracker: Tracker, sketches: list[SiteModel], generation: int) -> Cells:
    """Returns the centres of the sketches that are too near something, and would stay so.

    No wait would part these *bystanders* from it, since they have no stream and do not move away.
    """
    sites = [Site(sketch, sketch.source) for sketch in sketches]
    crowded = {site for _, met in meetings(sites, generation) for site in met}
    centres = []
    for site in crowded:
        if not site.kind.steps:
            low, high = _window(site, generation, -2 * site.kind.width)  # just the core
            if len(tracker.look(generation + _TIME_TO_LEAVE, low, high)):
                centres.append(site.centre(generation))
    return np.array(centres, np.int64).reshape(-1, 2)


def _flight(
    tracker: Tracker,
    kept: list[Site],
    sketches: list[SiteModel],
    generation: int,
    is_thorough: bool,
) -> Flight | None:
    """Returns the flight of the kept sites and of the heads that the sketches show.

    Returns None if a sketch shows no head, or if the sites are not clear of each other.
    """
    # Heads are dear to find, so first see that the sketches are clear as they stand.
    at_rest = Flight(kept + [Site(sketch, sketch.source) for sketch in sketches], generation)
    tracker.meter.charge(at_rest.work)
    if not at_rest.is_clear():
        return None
    sites = list(kept)
    for sketch in sketches:
        head = tracker.head(sketch, is_thorough)
        if head is None:
            return None
        sites.append(head)
    flight = Flight(sites, generation)
    return flight if flight.is_clear() else None


def _window(site: Site, generation: int, margin: int) -> Window:
    """Returns the square that reaches `margin` cells beyond a site's outer radius."""
    size = site.kind.outer_radius + margin
    return np.add(site.centre(generation), [[-size], [size]])


def _touches(site: Site, generation: int, windows: Iterable[Window]) -> bool:
    own = _window(site, generation, 0)
    return any(_overlap(own, window) for window in windows)


def _overlap(one: Window, other: Window) -> bool:
    return bool((one[0] <= other[1]).all() and (other[0] <= one[1]).all())


def _merged(windows: Iterable[Window]) -> list[Window]:
    """Replaces windows that overlap by their bounding box, until none do."""
    merged: list[Window] = []
    for window in windows:
        while True:
            overlapping = [other for other in merged if _overlap(other, window)]
            if not overlapping:
                break
            merged = [other for other in merged if not _overlap(other, window)]
            corners = np.concatenate([window, *overlapping])
            window = np.array([corners.min(axis=0), corners.max(axis=0)])
        merged.append(window)
    return merged
