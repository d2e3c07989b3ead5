"""This module splits a pattern into its objects, without knowing how it ends.

Clusters that repeat are split as a census splits them. A ship may prove to be a part of a loop, so
the clusters come from the longest span of generations in which all repeat. From what never repeats,
the ships are taken out as they stand, and the rest is split by what it does in a short while.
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

_SHORT_SPAN = 32
_SPANS = 4, _SHORT_SPAN, 256, 4096  # generations
_BUDGET = 20_000_000  # work, for the spans that are not short
_OUT_OF_REACH = 2 * (_SPANS[-1] + NEAR)  # cells this far apart cannot meet in any span


def components(shape: Shape, rule: Rule) -> list[Shape]:
    """Returns a pattern's separate objects, in the reading order of their first cells."""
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
    """Returns coordinates along one axis from 0, with every very wide gap narrowed.

    The gaps stay wide enough to keep cells from meeting, and the result fits in int64.
    """
    distinct, numbers = np.unique(places, return_inverse=True)
    gaps = np.minimum(np.diff(distinct), _OUT_OF_REACH).astype(np.int64)
    return np.append(0, gaps.cumsum())[numbers]


def groups_of(labels: NDArray[np.int64]) -> list[NDArray[np.intp]]:
    """Returns, for each distinct label in rising order, the indices at which it occurs."""
    order = labels.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def _shape(points: Cells) -> Shape:
    if points.dtype != object and np.abs(points).max() <= MAX_COORDINATE:
        return points
    return shapes.moved((points - points[0]).astype(np.int64), *points[0].tolist())


def _objects(cells: Cells, rule: Rule, spans: Sequence[int], meter: Meter) -> Iterator[Cells]:
    """Yields the cells of each object, trying clusters over each of the `spans` in turn."""
    clusters, orbits = _clusters_and_orbits(cells, rule, spans[0], meter.free())
    for span in spans[1:]:
        if all(orbits) and len({orbit and orbit.velocity for orbit in orbits}) == 1:
            break
        try:
            span_meter = meter if span > _SHORT_SPAN else meter.free()
            longer_clusters, longer_orbits = _clusters_and_orbits(cells, rule, span, span_meter)
        except (OutOfWorkError, TooLargeError):
            break
        if all(longer_orbits) or not all(orbits):
            clusters, orbits = longer_clusters, longer_orbits
    shorter = [span for span in spans if span < clusters.span or span <= _SHORT_SPAN]
    for cluster, orbit in enumerate(orbits):
        own = cells[clusters.members(cluster)]
        if not orbit and (len(orbits) > 1 or clusters.span > _SHORT_SPAN):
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
                    yield from _short_term_pieces(own, rule)
                elif len(rest):
                    yield from _objects(rest, rule, _SPANS, meter)
        except (NotEstablishedError, TooLargeError):  # too many ways to split it
            yield own


def _clusters_and_orbits(
    cells: Cells, rule: Rule, span: int, meter: Meter
) -> tuple[Clusters, list[Orbit | None]]:
    """Returns the clusters over a span, and the orbit of each or None.

    A ship never comes near the sparks at its tail, so the clusters that have no orbit are also
    tried together as one.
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


def _short_term_pieces(cells: Cells, rule: Rule) -> list[Cells]:
    """Returns the finest pieces that each run for a short span alone as they do in company."""
    listed, starts = phases_of(in_order(cells), rule, _SHORT_SPAN + 1, Meter(memory=DEFAULT_MEMORY))
    phases = np.repeat(np.arange(_SHORT_SPAN + 1), np.diff(starts))
    if phases[-1] < _SHORT_SPAN:  # it dies; a stray cell later on has its last phase looked at too
        listed = np.vstack([listed, listed[:1]])
        phases = np.append(phases, _SHORT_SPAN + 1)
    labels = finest_groups(listed, phases, rule)[: len(cells)]
    return [listed[group] for group in groups_of(labels)]
