"""Telling which head a sketch shows, in which phase, and when heads will meet."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, islice
from math import inf, lcm
from operator import add, sub
from typing import NamedTuple

from lifecore.fate.checking.knot import Knot
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.cycles.check import looking_at
from lifecore.fate.endings.cycles.check.sites import (
    Point,
    Site,
    SiteModel,
    Step,
    across,
    breadth,
    distances,
    dot,
    forwards,
    residues,
)
from lifecore.fate.endings.cycles.check.stages import GAP, minus, streams_between
from lifecore.fate.endings.cycles.search.sketches import centre_of, fitted
from lifecore.shapes.cells import Cells

_STRIDE = 64  # generations in a giant step, and so the number of baby steps
_FEWEST_STRIDES = 8  # in which most of what is not a head outgrows its sketch
_ROOMS = 24, 48, 96, 192  # cells, by which a head may be larger in other phases


class Sighting(NamedTuple):
    """Of a site, from its own centre."""

    place: Point
    ends: Cells  # its boundary
    starts: dict[Step, Cells]

    @property
    def identity(self) -> Hashable:
        """Equal just if the cells and steps are."""
        lanes = (residues(cells, step)[0].tobytes() for step, cells in self.starts.items())
        return self.ends.tobytes(), *self.starts, *lanes


class Tracker:
    """Periods are found in baby steps and giant steps, which also recognise a head seen before."""

    def __init__(self, run: Run, zero: int = 0) -> None:
        self.look, self.meter = looking_at(run, zero), run.meter
        self._seen: dict[Hashable, tuple[SiteModel, Point]] = {}  # with where each was

    def head(self, sketch: SiteModel, is_thorough: bool) -> Site | None:
        """With its `at` in its first period, so that it is equal to any other sighting."""
        periods = (
            kind.knot.period for kind, _ in self._seen.values() if kind.steps == sketch.steps
        )
        strides = max(max(periods, default=0) // _STRIDE + 1, _FEWEST_STRIDES)
        giants, passed = self._sightings(sketch, _STRIDE), []
        for sighting in islice(giants, strides):
            passed.append(sighting)
            if known := self._seen.get(sighting.identity):
                kind, then = known
                site = _in_first_period(
                    kind, [*map(add, kind.source, map(sub, sighting.place, then))]
                )
                return site if self._was_there(site, passed[0]) else None
        if len(passed) < strides:
            return None
        babies = islice(self._sightings(sketch, 1), _STRIDE if is_thorough else _FEWEST_STRIDES)
        later = chain(passed[1:], islice(giants, _STRIDE)) if is_thorough else ()
        new = self._new_kind(passed[0], chain(babies, later))
        return _in_first_period(new, new.source) if new else None

    def sighting(self, kind: SiteModel, time: int = 0) -> Sighting:
        view, (dx, dy) = kind.view(self.look, time), kind.knot.shift_in(time)
        ends = view.boundary(map(forwards, kind.steps))
        x, y = centre_of(ends, view.starts) if all(map(len, view.starts.values())) else (0, 0)
        starts = {step: cells - (x, y) for step, cells in view.starts.items()}
        return Sighting(tuple(map(add, kind.source, (x + dx, y + dy, time))), ends - (x, y), starts)

    def _was_there(self, site: Site, sighting: Sighting) -> bool:
        return self.sighting(site.kind, site.phase(sighting.place[2])).identity == sighting.identity

    def _new_kind(self, first: Sighting, sightings: Iterable[Sighting]) -> SiteModel | None:
        babies: dict[Hashable, Point] = {}
        for sighting in sightings:
            if earlier := babies.get(identity := sighting.identity):
                break
            if len(babies) < _STRIDE:
                babies[identity] = sighting.place
        else:
            return None
        knot = Knot(*map(sub, sighting.place, earlier))
        for room in _ROOMS:
            kind = replace(fitted(first.ends, first.starts, 0, room), source=first.place, knot=knot)
            if kind.holds(self.look):
                self._seen |= {identity: (kind, place) for identity, place in babies.items()}
                return kind
        return None

    def _sightings(self, sketch: SiteModel, stride: int) -> Iterator[Sighting]:
        """For as long as it fits the sketch, which follows it."""
        sighting = self.sighting(sketch)
        # A lopsided head reaches further from its own centre than from that of its sketch.
        drift = [*map(sub, sighting.place[:2], sketch.source)]
        if distances(sighting.ends + drift).max(initial=0) <= sketch.radius:
            extent = int(distances(sighting.ends).max(initial=0))
            sketch = replace(sketch, radius=max(sketch.radius, extent))
        while True:
            is_whole = all(map(len, sighting.starts.values()))
            if not is_whole or distances(sighting.ends).max(initial=0) > sketch.radius + _STRIDE:
                return
            yield sighting
            x, y, generation = sighting.place
            sketch = replace(sketch, source=(x, y, generation + stride))
            sighting = self.sighting(sketch)


def _in_first_period(kind: SiteModel, at: Sequence[int]) -> Site:
    turns = at[2] // kind.knot.period
    x, y, time = (int(a - turns * b) for a, b in zip(at, kind.knot, strict=True))
    return Site(kind, (x, y, time))


def meetings(sites: Sequence[Site], now: int) -> list[tuple[int, tuple[Site, ...]]]:
    """When each site will first be near another, or near a stream of others; the soonest first."""
    scale = lcm(*(site.kind.knot.period for site in sites))
    speeds = [site.kind.knot.shift_in(scale) for site in sites]
    places = [
        (x * scale + dx * (now - time), y * scale + dy * (now - time))
        for (_, (x, y, time), _), (dx, dy) in zip(sites, speeds, strict=True)
    ]

    def short_of(one: int, other: int, direction: tuple[int, int], size: int) -> tuple[int, int]:
        """By how much one is less than that far past the other, and its change in a generation."""
        gap, speed = (dot(minus(its[one], its[other]), direction) for its in (places, speeds))
        return size * scale * breadth(direction) - gap, -speed

    found: list[tuple[int | None, tuple[Site, ...]]] = []
    sizes = [site.kind.outer_radius + GAP for site in sites]
    for a, b in combinations(range(len(sites)), 2):
        ways = (1, 0), (0, 1), (-1, 0), (0, -1)
        time = _first_of_all([short_of(a, b, way, sizes[a] + sizes[b]) for way in ways])
        found.append((time, (sites[a], sites[b])))
    for first, last, step in streams_between(sites, now):
        width = sites[first].kind.outer_width + sites[last].kind.outer_width
        for a in (a for a in range(len(sites)) if a not in (first, last)):
            size, side = sizes[a] + width + GAP, across(step)
            beside = short_of(a, first, side, size), short_of(first, a, side, size)
            between = short_of(first, a, step, 0), short_of(a, last, step, 0)
            found.append((_first_of_all([*beside, *between]), (sites[a],)))
    return sorted(
        ((now + time, met) for time, met in found if time is not None), key=lambda one: one[0]
    )


def _first_of_all(lines: Sequence[tuple[int, int]]) -> int | None:
    """The last whole time, from 0 on, before some steadily changing numbers are all positive."""
    first, last = 0, inf
    for value, change in lines:
        if change > 0:
            first = max(first, -value // change)
        elif change or value < 0:
            last = min(last, value // -change + 1 if change else -1)
    return first if first < last else None
