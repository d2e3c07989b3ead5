"""This module takes the ships out of a pattern, even if they are about to collide."""

import numpy as np

from lifecore.engines.tiles import Grid
from lifecore.engines.work import Meter
from lifecore.kernels.grids import movers
from lifecore.kernels.lists.geometry import within
from lifecore.kernels.lists.linking import link
from lifecore.objects.census import things_in
from lifecore.objects.clusters import Clusters
from lifecore.objects.orbit import Orbit
from lifecore.rule import Rule
from lifecore.shapes.cells import NEAR, NO_CELLS, Cells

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


def may_have_ships(cells: Cells, wait: int, rule: Rule, meter: Meter) -> bool:
    """Returns False only if no island, and no group of islands that are NEAR each other, is a ship
    when it has run alone for a `wait` of 1 to 4 generations.

    That is far quicker than to take the ships out. The rule's background must not blink.
    """
    grid = Grid.of(NO_CELLS, rule, meter.memory)
    first, later = np.empty((2, 2 * len(cells), 2), np.int64)
    scratch = movers.Scratch(
        np.empty((len(cells), 3), np.int64), first, later, np.empty(2, np.int64)
    )
    for distance in (1, NEAR):
        labels = link(cells, within(distance))
        groups = cells[labels.argsort(kind="stable")], np.bincount(labels).cumsum()
        if movers.any_may_move(grid.state, *groups, wait, _LONGEST_PERIOD, scratch):
            return True
    return False
