"""Finding the sites in some cells, and the streams that leave each.

The cells are cut into squares, whose side is the *grain*. A square is *plain* if all the cells in
and around it have a copy on both sides, by one step no longer than that. The rest are the sites.
"""

from collections.abc import Mapping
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
from lifecore.kernels.lists.geometry import link, within
from lifecore.kernels.lists.keys import absent, present
from lifecore.objects.cell_sets import KEY, to_cells, to_keys, vector
from lifecore.shapes.cells import NO_CELLS, Cells, in_order, inside

_MOST_SITES, _LARGEST_SITE = 24, 16  # and its side, in squares
_PROBES = 8  # places in one site at which a stream is looked for
_AROUND = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
_ZONE = np.array([(x, y) for x in range(-7, 8) for y in range(-7, 8)])  # as wide as a site may be
_AT_REST = Knot(0, 0, 1)

Lanes = Mapping[Step, Cells]  # some cells of each stream


def sketches_in(
    cells: Cells, grain: int, gap: int, bystanders: Cells = NO_CELLS
) -> list[SiteModel] | None:
    """Returns the sites, each at generation 0 and as if at rest, or None if they are too many or
    too large.

    Squares within `gap` belong to one site. So do all those around each of the `bystanders`, which
    are places too near a stream or another site to be sites of their own.
    """
    cells = in_order(cells)
    keys, squares = to_keys(cells), to_keys(in_order(cells // grain))
    odd, steps = squares, set[int]()
    zones = (bystanders[:, None] // grain + _ZONE).reshape(-1, 2)
    while True:
        places = in_order(np.concatenate([to_cells(odd), zones]))
        labels = link(places, within(gap))
        has_cells = np.isin(places @ KEY, squares)
        places, labels = places[has_cells], labels[has_cells]
        sizes = np.bincount(labels)
        largest = np.argsort(-sizes, kind="stable")[: _MOST_SITES + 1]
        clusters = [places[labels == label] for label in largest]
        long = (cluster for cluster in clusters if len(cluster) > len(_AROUND) // 2)
        probes = (one[n * len(one) // _PROBES] for one in long for n in range(1, _PROBES))
        found = (_step_at(cells, square, grain) for square in probes)
        if not (step := next((one for one in found if one and one not in steps), 0)):
            break
        steps.add(step)
        loose = to_cells(np.append(absent(keys, step, keys), absent(keys, -step, keys)))
        odd = present(odd, 0, _with_neighbours(in_order(loose // grain)))
    if len(clusters) > _MOST_SITES or any(
        np.ptp(one, axis=0).max() > _LARGEST_SITE for one in clusters
    ):
        return None
    if _are_evenly_spaced([_around(cells, one[0], grain, 0)[:1] for one in clusters]):
        return None
    plain = absent(squares, 0, to_keys(places))
    return [_sketch(cells, cluster, plain, grain) for cluster in clusters]


def _are_evenly_spaced(cells: list[Cells]) -> bool:
    """Whether four of them are, as in a stream with a longer step."""
    keys = {int(to_keys(cell)[0]) for cell in cells}
    return any({2 * b - a, 3 * b - 2 * a} <= keys for a, b in combinations(sorted(keys), 2))


def _with_neighbours(squares: Cells) -> Cells:
    return to_keys(in_order((squares[:, None] + _AROUND).reshape(-1, 2)))


def _around(cells: Cells, square: Cells, grain: int, rings: int) -> Cells:
    return inside(cells, (square - rings) * grain, (square + rings + 1) * grain - 1)


def _step_at(cells: Cells, square: Cells, grain: int) -> int:
    """The shortest that makes a square plain, as a key; or 0."""
    keys, own = (to_keys(_around(cells, square, grain, rings)) for rings in (2, 1))
    steps = keys[keys > own[0]] - own[0]
    for key in own[:: max(len(own) // _PROBES, 1)].tolist():
        steps = present(steps, key, keys)
    for step in sorted(steps.tolist(), key=lambda step: length(vector(step))):
        is_short = length(vector(step)) <= grain
        if is_short and not len(absent(own, step, keys)) + len(absent(own, -step, keys)):
            return int(step)
    return 0


def _sketch(cells: Cells, cluster: Cells, plain: Cells, grain: int) -> SiteModel:
    corners = np.array([cluster.min(axis=0) * grain, (cluster.max(axis=0) + 1) * grain])
    cells, lanes = (
        inside(cells, corners[0] - 3 * grain, corners[1] + 3 * grain),
        dict[Step, Cells](),
    )
    for square in to_cells(present(_with_neighbours(cluster), 0, plain)):
        if key := _step_at(cells, square, grain):
            beside = cluster[distances(cluster - square) == 1].sum(axis=0)
            away = square * (distances(cluster - square) == 1).sum() - beside
            step = vector(key) if away @ vector(key) > 0 else backwards(vector(key))
            lane = _around(cells, square, grain, 1)
            lanes[step] = np.concatenate([lanes.get(step, lane), lane])
    return fitted(inside(cells, *corners), lanes, 0, grain // 2)


def fitted(cells: Cells, lanes: Lanes, generation: int, room: int) -> SiteModel:
    """A site at rest that holds these cells and streams, with some room to spare."""
    centre = centre_of(cells, lanes)
    sides = (
        np.abs((lane - centre) @ across(step)).max() // breadth(step)
        for step, lane in lanes.items()
    )
    width = int(max(sides, default=0)) + room
    radius = max(int(distances(cells - centre).max(initial=0)) + room, least_radius(lanes, width))
    return SiteModel((*centre, generation), _AT_REST, tuple(sorted(lanes)), radius, width)


def centre_of(cells: Cells, lanes: Lanes) -> Step:
    """Where two streams' lines meet, or else the middle of the cells, brought onto the line of one.

    It moves just as they do.
    """
    lines = [(across(step), _middle(lane, across(step))) for step, lane in sorted(lanes.items())]
    if len(cells):
        along = forwards(min(lanes, default=(1, 0)))
        lines += [(axis, _middle(cells, axis)) for axis in (along, across(along))]
    for ((a, b), one), ((c, d), other) in combinations(lines, 2):
        if area := 2 * (a * d - b * c):
            return (one * d - other * b) // area, (a * other - c * one) // area
    return 0, 0


def _middle(cells: Cells, direction: Step) -> int:
    """Twice how far it is that way."""
    offsets = (cells - cells[0]) @ direction
    return 2 * dot(tuple(cells[0].tolist()), direction) + int(offsets.min() + offsets.max())
