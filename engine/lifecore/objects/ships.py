"""Taking the ships out of a pattern as they stand, though they may be about to collide."""

import numpy as np

from lifecore.engines.work import Meter
from lifecore.kernels.lists.geometry import link, within
from lifecore.objects.census import things_in
from lifecore.objects.clusters import Clusters
from lifecore.objects.orbit import Orbit
from lifecore.rule import Rule
from lifecore.shapes.cells import Cells

_LONGEST_PERIOD = 32


def ships_and_rest(
    cells: Cells, distance: int, rule: Rule, meter: Meter
) -> tuple[list[Orbit], Cells]:
    """The ships, in place, that have no other cell within that distance."""
    pieces = Clusters(cells, link(cells, within(distance)), rule, _LONGEST_PERIOD, meter)
    ships, is_rest = [], np.ones(len(pieces), np.bool_)
    for piece, corner in enumerate(pieces.corners):
        if (orbit := pieces.orbit(piece)) and orbit.moves:
            ships += [ship.moved(corner) for ship in things_in(orbit)]
            is_rest[piece] = False
    return ships, cells[is_rest[pieces.labels]]
