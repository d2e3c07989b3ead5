"""The tracker tells which head a sketch shows and in which phase, and when heads will meet.

A *sighting* is a site as it looks in one generation. A head's period is the time between two equal
sightings, and is found by baby steps and giant steps. The first _STRIDE generations are all kept,
and after that only every _STRIDE-th is looked at. One of those must fall on a phase that was kept.
In the same way, giant steps alone recognise a head that has been seen before, in any phase.
"""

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
_SIDES_OF_A_SQUARE = (1, 0), (0, 1), (-1, 0), (0, -1)


class Sighting(NamedTuple):
    """A sighting is a site in one generation, relative to a centre that its own cells fix."""

    place: Point  # that centre, and the generation
    boundary: Cells
    starts: dict[Step, Cells]  # the first copy of each stream

    @property
    def identity(self) -> Hashable:
        """Returns a key that is equal for two sightings just if their cells and steps are."""
        lanes = (residues(cells, step)[0].tobytes() for step, cells in self.starts.items())
        return self.boundary.tobytes(), *self.starts, *lanes

    @property
    def extent(self) -> int:
        """Returns how far the boundary reaches from the centre."""
        return int(distances(self.boundary).max(initial=0))


class Tracker:
    """Finds the heads in a run, which begins at generation `zero`, and remembers their models."""

    def __init__(self, run: Run, zero: int = 0) -> None:
        self.look = looking_at(run, zero)
        self.meter = run.meter
        # The model and the place of each baby step, by its identity.
        self._seen: dict[Hashable, tuple[SiteModel, Point]] = {}

    def head(self, sketch: SiteModel, is_thorough: bool) -> Site | None:
        """Returns the head that a sketch shows, or None if it shows none.

        One head gives the same site whenever it is sketched. Unless the search `is_thorough`, a
        new head is found only if its period is very short.
        """
        strides = self._strides_for(sketch)
        giant_steps = self._sightings(sketch, _STRIDE)
        passed = []
        for sighting in islice(giant_steps, strides):
            passed.append(sighting)
            site = self._recognised(sighting)
            if site is not None:
                # It may have become that head only since it was sketched.
                return site if self._was_there(site, passed[0]) else None
        if len(passed) < strides:  # it outgrew its sketch, or lost a stream
            return None
        baby_steps = self._sightings(sketch, 1)
        sightings: Iterable[Sighting]
        if is_thorough:
            sightings = chain(islice(baby_steps, _STRIDE), passed[1:], islice(giant_steps, _STRIDE))
        else:
            sightings = islice(baby_steps, _FEWEST_STRIDES)
        model = self._new_model(passed[0], sightings)
        return None if model is None else _in_first_period(model, model.source)

    def sighting(self, model: SiteModel, time: int = 0) -> Sighting:
        """Returns what a model's site looks like `time` generations after its source."""
        view = model.view(self.look, time)
        boundary = view.boundary(map(forwards, model.steps))
        x, y = centre_of(boundary, view.starts) if view.has_every_stream() else (0, 0)
        starts = {step: cells - (x, y) for step, cells in view.starts.items()}
        dx, dy = model.knot.shift_in(time)
        place = tuple(map(add, model.source, (x + dx, y + dy, time)))
        return Sighting(place, boundary - (x, y), starts)

    def _strides_for(self, sketch: SiteModel) -> int:
        """Returns enough giant steps to recognise any known head that has the sketch's streams."""
        periods = (
            model.knot.period for model, _ in self._seen.values() if model.steps == sketch.steps
        )
        return max(max(periods, default=0) // _STRIDE + 1, _FEWEST_STRIDES)

    def _recognised(self, sighting: Sighting) -> Site | None:
        """Returns the site that a sighting shows if it is a known baby step, or else None."""
        known = self._seen.get(sighting.identity)
        if known is None:
            return None
        model, known_place = known
        shift = map(sub, sighting.place, known_place)
        return _in_first_period(model, list(map(add, model.source, shift)))

    def _was_there(self, site: Site, sighting: Sighting) -> bool:
        """Tells whether a site looks like a sighting in the generation of that sighting."""
        expected = self.sighting(site.kind, site.phase(sighting.place[2]))
        return expected.identity == sighting.identity

    def _new_model(self, first: Sighting, sightings: Iterable[Sighting]) -> SiteModel | None:
        """Returns a checked model of the head in some sightings, and remembers it.

        Returns None if no sighting repeats, or if the model fails its check at every size.
        """
        baby_steps: dict[Hashable, Point] = {}
        for sighting in sightings:
            identity = sighting.identity
            if identity in baby_steps:
                break
            if len(baby_steps) < _STRIDE:
                baby_steps[identity] = sighting.place
        else:
            return None
        knot = Knot(*map(sub, sighting.place, baby_steps[identity]))
        for room in _ROOMS:
            at_rest = fitted(first.boundary, first.starts, 0, room)
            model = replace(at_rest, source=first.place, knot=knot)
            if model.holds(self.look):
                self._seen |= {identity: (model, place) for identity, place in baby_steps.items()}
                return model
        return None

    def _sightings(self, sketch: SiteModel, stride: int) -> Iterator[Sighting]:
        """Yields a sighting every `stride` generations, moving the sketch along with the site.

        It stops when the site outgrows the sketch or loses a stream.
        """
        sighting = self.sighting(sketch)
        # A lopsided head reaches further from its own centre than from that of its sketch.
        offset = list(map(sub, sighting.place[:2], sketch.source))
        if distances(sighting.boundary + offset).max(initial=0) <= sketch.radius:
            sketch = replace(sketch, radius=max(sketch.radius, sighting.extent))
        while True:
            has_every_stream = all(len(cells) for cells in sighting.starts.values())
            if not has_every_stream or sighting.extent > sketch.radius + _STRIDE:
                return
            yield sighting
            x, y, generation = sighting.place
            sketch = replace(sketch, source=(x, y, generation + stride))
            sighting = self.sighting(sketch)


def _in_first_period(model: SiteModel, at: Sequence[int]) -> Site:
    """Returns the copy of a head at a point, with that point taken back to the first period."""
    periods = at[2] // model.knot.period
    x, y, time = (int(value - periods * shift) for value, shift in zip(at, model.knot, strict=True))
    return Site(model, (x, y, time))


def meetings(sites: Sequence[Site], now: int) -> list[tuple[int, tuple[Site, ...]]]:
    """Returns when sites will first be near each other or near a stream, the soonest first.

    Each generation comes with the two sites that meet, or with the one that meets a stream.
    """
    # Places and velocities are multiplied by a common period, which keeps them whole.
    scale = lcm(*(site.kind.knot.period for site in sites))
    velocities = [site.kind.knot.shift_in(scale) for site in sites]
    places = []
    for site, (dx, dy) in zip(sites, velocities, strict=True):
        x, y, time = site.at
        places.append((x * scale + dx * (now - time), y * scale + dy * (now - time)))

    def short_of(one: int, other: int, direction: Step, size: int) -> tuple[int, int]:
        """Returns how far one site is short of `size` past another, and how fast that changes."""
        gap = dot(minus(places[one], places[other]), direction)
        parting = dot(minus(velocities[one], velocities[other]), direction)
        return size * scale * breadth(direction) - gap, -parting

    waits: list[tuple[int | None, tuple[Site, ...]]] = []
    sizes = [site.kind.outer_radius + GAP for site in sites]
    for a, b in combinations(range(len(sites)), 2):
        overlaps = [short_of(a, b, side, sizes[a] + sizes[b]) for side in _SIDES_OF_A_SQUARE]
        waits.append((_until_all_positive(overlaps), (sites[a], sites[b])))
    for first, last, step in streams_between(sites, now):
        width = sites[first].kind.outer_width + sites[last].kind.outer_width
        side = across(step)
        for other, site in enumerate(sites):
            if other not in (first, last):
                size = sizes[other] + width + GAP
                beside = short_of(other, first, side, size), short_of(first, other, side, size)
                between = short_of(first, other, step, 0), short_of(other, last, step, 0)
                waits.append((_until_all_positive([*beside, *between]), (site,)))
    found = [(now + wait, met) for wait, met in waits if wait is not None]
    return sorted(found, key=lambda meeting: meeting[0])


def _until_all_positive(numbers: Sequence[tuple[int, int]]) -> int | None:
    """Returns the last whole time, from 0 on, before some changing numbers are all positive.

    Each is given as its value now and its change in a generation. Returns None if they never are.
    """
    first, last = 0, inf
    for value, change in numbers:
        if change > 0:
            first = max(first, -value // change)
        elif change < 0:
            last = min(last, value // -change + 1)
        elif value < 0:
            return None
    return first if first < last else None
