"""Taking escaped ships off the tiles, where each would keep two or three awake for ever.

A ship may be left out while it touches nothing. Among the ships that is a question about straight
lines. For the rest of the pattern, each ship lies beyond one side of a fence and flies away from
it, and the tiles stop if they come near the fence.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lifecore.grid import NO_FENCE, PASS, Grid
from lifecore.kernels.blocks import to_blocks, to_cells
from lifecore.kernels.tiles import SIDE
from lifecore.meter import Meter
from lifecore.objects.assembly import Assembly
from lifecore.objects.survey import Survey

_SPAN = 4  # the longest period of a ship that is taken out
_BEYOND_ASH, _CLEARANCE = 2 * SIDE, 5 * SIDE  # cells
_FEE = 3000  # work that Python takes to form a fleet
_OUTWARDS = np.array([-1, -1, 1, 1])  # past the left, top, right and bottom


@dataclass(frozen=True)
class Fleet:
    """`sides` has, for each side with ships, the nearest one's distance and the least speed."""

    ships: Assembly
    sides: dict[int, tuple[int, float]]

    def fence(self, time: int) -> tuple[int, ...]:
        """In tiles, leaving room for those that a pass may add."""
        fence = list(NO_FENCE)
        for side, (nearest, speed) in self.sides.items():
            fence[side] = int(_OUTWARDS[side]) * ((nearest + int(speed * time)) // SIDE - 3)
        return tuple(fence)

    def blocks(self, time: int) -> NDArray[np.int64]:
        return to_blocks(self.ships.draw(time))


def take_out_ships(
    grid: Grid, blocks: NDArray[np.int64], ash: NDArray[np.int64], generations: int, meter: Meter
) -> Fleet | None:
    """Load `grid` with `blocks`, less ships that fly away and meet no other for so long.

    Ships are looked for beyond the `ash` tiles. Their periods divide 4, so the fleet has one
    population at every pass. With no fleet, the grid is left as it is.
    """
    ash = ash * SIDE
    meter.charge(500 + grid.tile_count)
    corners = blocks[:, :2] * 8
    outside = (corners < ash.min(axis=0) - _BEYOND_ASH) | (corners > ash.max(axis=0) + _BEYOND_ASH)
    outside = outside[:, 0] | outside[:, 1]
    # A ship takes about as much work in a pass as it has blocks.
    count = int(np.count_nonzero(outside))
    saving = count * generations // PASS - _FEE - 4 * grid.tile_count - 50 * count
    if saving < 0 or count == len(blocks):
        return None
    survey = Survey(to_cells(blocks[outside]), grid.rule, _SPAN, grid.memory, meter)
    meter.charge(_FEE + 2 * grid.tile_count)
    orbits = {cluster: survey.orbit(cluster) for cluster in range(len(survey.corners))}
    ships = {n: o for n, o in orbits.items() if o and (o.dx or o.dy) and _SPAN % o.period == 0}
    if not ships:
        return None
    clusters = np.array(list(ships))
    everyone = Assembly(list(ships.values()), survey.corners[clusters])
    # For each ship and side: how far out its nearest edge is, and how fast it moves out.
    edges = everyone.boxes[:, [2, 3, 0, 1]] * _OUTWARDS
    speeds = everyone.boxes[:, [4, 5, 4, 5]] / everyone.boxes[:, 6:] * _OUTWARDS
    free = np.ones(len(ships), np.bool_)
    for first, last, a, b in everyone.meetings(meter):
        if first <= generations and last >= 0:
            free[[a, b]] = False
    inner = corners[~outside]
    inner = np.stack([inner.min(axis=0), inner.max(axis=0) + 7])
    while free.any():
        stays = np.ones(len(survey.corners), np.bool_)
        stays[clusters[free]] = False
        left_behind = survey.cells[stays[survey.labels]]
        rest = np.concatenate([inner, left_behind])
        gaps = edges - np.concatenate([-rest.min(axis=0), rest.max(axis=0)])
        gaps[speeds <= 0] = 0
        clear = free & (gaps.max(axis=1) >= _CLEARANCE)
        if np.array_equal(clear, free):
            grid.load(np.concatenate([blocks[~outside], to_blocks(left_behind)]))
            sides = {
                side: (int(edges[on_side, side].min()), float(speeds[on_side, side].min()))
                for side in range(4)
                if (on_side := free & (gaps.argmax(axis=1) == side)).any()
            }
            chosen = [orbit for orbit, taken in zip(everyone.orbits, free, strict=True) if taken]
            return Fleet(Assembly(chosen, everyone.corners[free]), sides)
        free = clear
    return None
