"""This module takes the ships out of a pattern, even if they are about to collide."""

import numpy as np

from lifecore.engines.work import Meter
from lifecore.kernels.lists.geometry import within
from lifecore.kernels.lists.linking import link
from lifecore.objects.census import things_in
from lifecore.objects.clusters import Clusters
from lifecore.objects.orbit import Orbit
from lifecore.rule import Rule
from lifecore.shapes.cells import Cells

_LONGEST_PERIOD = 32


def ships_and_rest(
    cells: Cells, distance: int, rule: Rule, meter: Meter
) -> tuple[list[Orbit], Cells]:
    """Returns the ships that have no other cell within `distance`, and the remaining cells.

    Each ship's orbit is at its place in the pattern. Ships with a period over 32 are not found.
    """
    pieces = Clusters(cells, link(cells, within(distance)), rule, _LONGEST_PERIOD, meter)
    ships = []
    is_rest = np.ones(len(pieces), np.bool_)
    for piece, corner in enumerate(pieces.corners):
        orbit = pieces.orbit(piece)
        if orbit is not None and orbit.moves:
            ships += [ship.moved(corner) for ship in things_in(orbit)]
            is_rest[piece] = False
    return ships, cells[is_rest[pieces.labels]]
