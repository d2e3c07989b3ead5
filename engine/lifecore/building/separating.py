"""Splitting a pattern into its objects, without knowing how it ends.

Clusters that repeat are split as a census splits them. A ship may prove to be a part of a loop, so
the longest look in which all repeat is used. Of what never repeats, the ships are taken out as they
stand, and the rest is split by what it does in a short while.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from lifecore.building import shapes
from lifecore.building.shapes import Shape
from lifecore.engines.generations import phases_of
from lifecore.engines.work import Meter, OutOfWorkError
from lifecore.errors import NotEstablishedError, TooLargeError
from lifecore.objects.clusters import Clusters
from lifecore.objects.orbit import Orbit
from lifecore.objects.ships import ships_and_rest
from lifecore.objects.splitting import finest_groups, split
from lifecore.objects.unfolding import rejoined
from lifecore.rule import Rule
from lifecore.shapes.cells import MAX_COORDINATE, NEAR, Cells, in_order
from lifecore.stepping.advance import DEFAULT_MEMORY

_SHORT = 32
_SPANS = 4, _SHORT, 256, 4096  # generations
_BUDGET = 20_000_000  # work, for the spans that are not short
_OUT_OF_REACH = 2 * (_SPANS[-1] + NEAR)


def components(shape: Shape, rule: Rule) -> list[Shape]:
    """In the reading order of their first cells."""
    points = shapes.points(shape)
    if not len(points):
        return []
    points = cells = points[np.lexsort(points.T)]
    if rule.grid and rule.grid.topology == "T":
        with suppress(NotEstablishedError):
            cells = rejoined(points.astype(np.int64), rule.grid)
    cells = np.stack([closed_up(axis) for axis in cells.T], axis=1)
    pieces = list(_objects(cells, rule.unbounded(), _SPANS, Meter(_BUDGET, memory=DEFAULT_MEMORY)))
    numbers = np.repeat(np.arange(len(pieces)), list(map(len, pieces)))
    labels = np.empty_like(numbers)
    labels[np.lexsort(cells.T)] = numbers[np.lexsort(np.concatenate(pieces).T)]
    return [
        _shape(points[group]) for group in sorted(groups_of(labels), key=lambda group: group[0])
    ]


def closed_up(places: NDArray[np.int64]) -> NDArray[np.int64]:
    """Places along an axis, with no gap wider than it takes to keep cells apart."""
    distinct, numbers = np.unique(places, return_inverse=True)
    gaps = np.minimum(np.diff(distinct), _OUT_OF_REACH).astype(np.int64)
    return np.append(0, gaps.cumsum())[numbers]


def groups_of(labels: NDArray[np.int64]) -> list[NDArray[np.intp]]:
    order = labels.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def _shape(points: Cells) -> Shape:
    if points.dtype != object and np.abs(points).max() <= MAX_COORDINATE:
        return points
    return shapes.moved((points - points[0]).astype(np.int64), *points[0].tolist())


def _objects(cells: Cells, rule: Rule, spans: Sequence[int], meter: Meter) -> Iterator[Cells]:
    clusters, found = _look(cells, rule, spans[0], meter.free())
    for span in spans[1:]:
        if all(found) and len({orbit and orbit.velocity for orbit in found}) == 1:
            break
        try:
            longer = _look(cells, rule, span, meter if span > _SHORT else meter.free())
        except (OutOfWorkError, TooLargeError):
            break
        if all(longer[1]) or not all(found):
            clusters, found = longer
    shorter = [span for span in spans if span < clusters.span or span <= _SHORT]
    for cluster, orbit in enumerate(found):
        own = cells[clusters.members(cluster)]
        if not orbit and (len(found) > 1 or clusters.span > _SHORT):
            yield from _objects(own, rule, shorter, meter)
            continue
        try:
            if orbit:
                yield from [thing.phase(0) + clusters.corners[cluster] for thing in split(orbit)]
            else:
                ships, rest = ships_and_rest(own, NEAR, rule, meter.free())
                closer, rest = ships_and_rest(rest, 1, rule, meter.free())
                yield from [ship.phase(0) for ship in ships + closer]
                if not (ships or closer):
                    yield from _for_a_while(own, rule)
                elif len(rest):
                    yield from _objects(rest, rule, _SPANS, meter)
        except (NotEstablishedError, TooLargeError):  # too many ways to split it
            yield own


def _look(cells: Cells, rule: Rule, span: int, meter: Meter) -> tuple[Clusters, list[Orbit | None]]:
    """The clusters over a span, and their orbits.

    A ship never comes near the sparks at its tail, so those that have none are also tried as one.
    """
    apart = Clusters.over(cells, rule, span, meter)
    orbits = [apart.orbit(cluster) for cluster in range(len(apart))]
    if orbits.count(None) > 1:
        repeats = np.array([orbit is not None for orbit in orbits])
        numbers = repeats.cumsum() * repeats
        merged = Clusters(cells, numbers[apart.labels], rule, span, meter)
        if merged.orbit(0):
            return merged, [merged.orbit(0), *filter(None, orbits)]
    return apart, orbits


def _for_a_while(cells: Cells, rule: Rule) -> list[Cells]:
    """The finest pieces that each go through the same generations alone as in company."""
    listed, starts = phases_of(in_order(cells), rule, _SHORT + 1, Meter(memory=DEFAULT_MEMORY))
    phases = np.repeat(np.arange(_SHORT + 1), np.diff(starts))
    if phases[-1] < _SHORT:  # it dies; a stray cell later on has its last phase looked at too
        listed, phases = np.vstack([listed, listed[:1]]), np.append(phases, _SHORT + 1)
    labels = finest_groups(listed, phases, rule)[: len(cells)]
    return [listed[group] for group in groups_of(labels)]
