"""A *sketch* is a first guess at a site from one generation: its core and streams, but no motion.

The cells are cut into squares, whose side is the *grain*. A square is *plain* if all the cells in
and around it have a copy on both sides, by one step no longer than the grain. Such a square is in
the middle of a stream. The other squares fall into clusters, and each cluster is a site.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Mapping
from itertools import combinations

import numpy as np

from lifecore.fate.checking.knot import Knot
from lifecore.fate.endings.cycles.check.sites import (
    SiteModel,
    Step,
    across,
    backwards,
    breadth,
    distances,
    dot,
    forwards,
    least_radius,
    length,
)
from lifecore.kernels.lists.geometry import within
from lifecore.kernels.lists.keys import absent, distinct, present
from lifecore.kernels.lists.linking import link
from lifecore.objects.cell_sets import KEY, ordered, to_cells, to_keys, vector
from lifecore.shapes.cells import NO_CELLS, Cells, inside

_MOST_SITES = 24
_LARGEST_SITE = 16  # squares, from one side to the other
_PROBES = 8  # places in one site at which a stream is looked for
_NEIGHBOURHOOD = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
_ZONE = np.array([(x, y) for x in range(-7, 8) for y in range(-7, 8)])  # as wide as a site may be
_AT_REST = Knot(0, 0, 1)

Lanes = Mapping[Step, Cells]  # some cells of each stream


def sketches_in(
    cells: Cells, grain: int, gap: int, bystanders: Cells = NO_CELLS
) -> list[SiteModel] | None:
    """Returns a sketch of each site, at generation 0, or None if they are too many or too large.

    Squares within `gap` belong to one site. So do all those around each of the `bystanders`, which
    are places too near a stream or another site to be sites of their own.
    """
    cells = ordered(cells)
    keys = to_keys(cells)
    occupied = distinct(to_keys(cells // grain))
    zones = (bystanders[:, None] // grain + _ZONE).reshape(-1, 2)
    # No square is plain at first. Each step that is found makes more of them so.
    irregular = occupied
    steps: set[int] = set()
    while True:
        in_sites, clusters = _clusters(irregular, zones, occupied, gap)
        step = _new_step(cells, clusters, grain, steps)
        if not step:
            break
        steps.add(step)
        uncopied = to_cells(np.append(absent(keys, step, keys), absent(keys, -step, keys)))
        irregular = present(irregular, 0, _with_neighbours(ordered(uncopied // grain)))
    if len(clusters) > _MOST_SITES:
        return None
    if any(np.ptp(cluster, axis=0).max() > _LARGEST_SITE for cluster in clusters):
        return None
    first_cells = [_around(cells, cluster[0], grain, 0)[:1] for cluster in clusters]
    if _are_evenly_spaced(first_cells):
        return None
    plain = absent(occupied, 0, to_keys(in_sites))
    return [_sketch(cells, cluster, plain, grain) for cluster in clusters]


def _clusters(
    irregular: Cells, zones: Cells, occupied: Cells, gap: int
) -> tuple[Cells, list[Cells]]:
    """Returns the occupied squares that are irregular or in a zone, and their largest clusters.

    At most one cluster more than is allowed is returned, which shows that there are too many.
    """
    squares = ordered(np.concatenate([to_cells(irregular), zones]))
    labels = link(squares, within(gap))
    has_cells = np.isin(squares @ KEY, occupied)
    squares, labels = squares[has_cells], labels[has_cells]
    largest = np.argsort(-np.bincount(labels), kind="stable")[: _MOST_SITES + 1]
    return squares, [squares[labels == label] for label in largest]


def _new_step(cells: Cells, clusters: list[Cells], grain: int, known: Collection[int]) -> int:
    """Returns, as a key, the step of a new stream inside one of the larger clusters, or else 0."""
    for cluster in clusters:
        if len(cluster) > len(_NEIGHBOURHOOD) // 2:
            for probe in range(1, _PROBES):
                step = _step_at(cells, cluster[probe * len(cluster) // _PROBES], grain)
                if step and step not in known:
                    return step
    return 0


def _are_evenly_spaced(cells: list[Cells]) -> bool:
    """Tells whether four cells are evenly spaced, as in a stream whose step exceeds the grain."""
    keys = {int(to_keys(cell)[0]) for cell in cells}
    return any({2 * b - a, 3 * b - 2 * a} <= keys for a, b in combinations(sorted(keys), 2))


def _with_neighbours(squares: Cells) -> Cells:
    """Returns the keys of some squares and of all that touch them."""
    return distinct(to_keys((squares[:, None] + _NEIGHBOURHOOD).reshape(-1, 2)))


def _around(cells: Cells, square: Cells, grain: int, rings: int) -> Cells:
    """Returns the cells in a square and in so many rings of squares around it, in reading order.

    The cells must be in that order too.
    """
    low, high = (square - rings) * grain, (square + rings + 1) * grain - 1
    rows = cells[:, 1]
    return inside(cells[bisect_left(rows, low[1]) : bisect_right(rows, high[1])], low, high)


def _step_at(cells: Cells, square: Cells, grain: int) -> int:
    """Returns, as a key, the shortest step that makes a square plain, or 0 if none does."""
    nearby = to_keys(_around(cells, square, grain, 2))
    own = to_keys(_around(cells, square, grain, 1))
    steps = nearby[nearby > own[0]] - own[0]
    # A few cells rule out most steps, which saves trying those on all.
    for key in own[:: max(len(own) // _PROBES, 1)].tolist():
        steps = present(steps, key, nearby)
    for step in sorted(steps.tolist(), key=lambda step: length(vector(step))):
        if length(vector(step)) > grain:
            break
        if not len(absent(own, step, nearby)) and not len(absent(own, -step, nearby)):
            return int(step)
    return 0


def _sketch(cells: Cells, cluster: Cells, plain: Cells, grain: int) -> SiteModel:
    """Returns the sketch of a cluster of squares. The plain squares beside it show its streams."""
    low = cluster.min(axis=0) * grain
    high = (cluster.max(axis=0) + 1) * grain
    cells = inside(cells, low - 3 * grain, high + 3 * grain)
    lanes: dict[Step, Cells] = {}
    for square in to_cells(present(_with_neighbours(cluster), 0, plain)):
        key = _step_at(cells, square, grain)
        if key:
            touching = cluster[distances(cluster - square) == 1]
            outwards = (square - touching).sum(axis=0)
            step = vector(key) if outwards @ vector(key) > 0 else backwards(vector(key))
            lane = _around(cells, square, grain, 1)
            lanes[step] = np.concatenate([lanes.get(step, lane), lane])
    return fitted(inside(cells, low, high), lanes, 0, grain // 2)


def fitted(cells: Cells, lanes: Lanes, generation: int, room: int) -> SiteModel:
    """Returns a model at rest that holds these cells and streams, with `room` cells to spare."""
    centre = centre_of(cells, lanes)
    widths = [
        np.abs((lane - centre) @ across(step)).max() // breadth(step)
        for step, lane in lanes.items()
    ]
    width = int(max(widths, default=0)) + room
    extent = int(distances(cells - centre).max(initial=0))
    radius = max(extent + room, least_radius(lanes, width))
    return SiteModel((*centre, generation), _AT_REST, tuple(sorted(lanes)), radius, width)


def centre_of(cells: Cells, lanes: Lanes) -> Step:
    """Returns a centre for a site, which moves just as its cells and streams do.

    It is where the middle lines of two streams cross. If none do, it is the middle of the cells,
    brought onto the line of a stream if there is one.
    """
    # A line is a direction square to it, and twice its points' dot product with that direction.
    lines = []
    for step, lane in sorted(lanes.items()):
        lines.append((across(step), _twice_the_middle(lane, across(step))))
    if len(cells):
        along = forwards(min(lanes, default=(1, 0)))
        lines += [(axis, _twice_the_middle(cells, axis)) for axis in (along, across(along))]
    for ((a, b), one), ((c, d), other) in combinations(lines, 2):
        determinant = 2 * (a * d - b * c)
        if determinant:
            return (one * d - other * b) // determinant, (a * other - c * one) // determinant
    return 0, 0


def _twice_the_middle(cells: Cells, direction: Step) -> int:
    """Returns the sum of the least and the greatest dot product of the cells with a direction."""
    offsets = (cells - cells[0]) @ direction  # from the first cell, so as not to overflow
    return 2 * dot(tuple(cells[0].tolist()), direction) + int(offsets.min() + offsets.max())
