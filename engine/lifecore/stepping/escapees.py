"""Taking escaped ships off the tiles, where each would keep two or three awake for ever.

A ship may be left out while it touches nothing. Among the ships that is a question about straight
lines. For the rest of the pattern, each ship lies beyond one side of a fence and flies away from
it, and the tiles stop if they come near the fence.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.tiles import NO_FENCE, PASS, Grid
from lifecore.engines.work import Meter
from lifecore.kernels.blocks import to_blocks, to_cells
from lifecore.kernels.geometry import TIME
from lifecore.kernels.tiles import SIDE
from lifecore.objects.clusters import NEAR, Clusters
from lifecore.objects.constellation import Constellation

_SPAN = 4  # the longest period of a ship that is taken out
_BEYOND_ASH = 2 * SIDE  # cells; a nearer look would take in more debris that is still active
_FENCE_GAP = 3  # tiles between a ship and its fence: its own, and those that a pass may add
_CLEARANCE = (_FENCE_GAP + 2) * SIDE  # cells from the rest; with less, the fence is met at once
# Work: to look for ships; to take them out, at all and for each tile; and to identify a block.
_LOOK, _FEE, _PER_TILE, _PER_BLOCK = 500, 3000, 2, 50
_OUTWARDS = np.array([-1, -1, 1, 1])  # past the left, top, right and bottom


@dataclass(frozen=True)
class Escapees:
    """`sides` has, for each side with ships, the nearest one's distance and the least speed."""

    ships: Constellation
    sides: dict[int, tuple[int, float]]

    def fence(self, time: int) -> tuple[int, ...]:
        """In tiles, leaving room for those that a pass may add."""
        fence = list(NO_FENCE)
        for side, (nearest, speed) in self.sides.items():
            fence[side] = int(_OUTWARDS[side]) * (
                (nearest + int(speed * time)) // SIDE - _FENCE_GAP
            )
        return tuple(fence)

    def blocks(self, time: int) -> NDArray[np.int64]:
        return to_blocks(self.ships.draw(time))


def take_out_ships(
    grid: Grid, blocks: NDArray[np.int64], ash: NDArray[np.int64], generations: int, meter: Meter
) -> Escapees | None:
    """Load `grid` with `blocks`, less ships that fly away and meet no other for so long.

    Ships are looked for beyond the `ash` tiles. Their periods divide 4, so they have one
    population at every pass. With none to take out, the grid is left as it is.
    """
    ash = ash * SIDE
    meter.charge(_LOOK + grid.tile_count)
    corners = blocks[:, :2] * 8
    outside = (corners < ash.min(axis=0) - _BEYOND_ASH) | (corners > ash.max(axis=0) + _BEYOND_ASH)
    outside = outside[:, 0] | outside[:, 1]
    # A ship takes about as much work in a pass as it has blocks.
    count = int(np.count_nonzero(outside))
    there_and_back = _FEE + 2 * _PER_TILE * grid.tile_count + _PER_BLOCK * count
    saving = count * generations // PASS - there_and_back
    if saving < 0 or count == len(blocks):
        return None
    found = Clusters.over(to_cells(blocks[outside]), grid.rule, _SPAN, grid.memory, meter)
    meter.charge(_FEE + _PER_TILE * grid.tile_count)
    orbits = {cluster: found.orbit(cluster) for cluster in range(len(found.corners))}
    ships = {n: o for n, o in orbits.items() if o and (o.dx or o.dy) and _SPAN % o.period == 0}
    if not ships:
        return None
    clusters = np.array(list(ships))
    everyone = Constellation(list(ships.values()), found.corners[clusters])
    # For each ship and side: how far out its nearest edge is, and how fast it moves out.
    edges = np.hstack([-everyone.highs, everyone.lows])
    speeds = np.tile(everyone.velocities[:, :TIME] / everyone.velocities[:, TIME:], 2) * _OUTWARDS
    free = np.ones(len(ships), np.bool_)
    for first, last, a, b in everyone.meetings(NEAR, meter):
        if first <= generations and last >= 0:
            free[[a, b]] = False
    inner = corners[~outside]
    inner = np.stack([inner.min(axis=0), inner.max(axis=0) + 7])
    while free.any():
        stays = np.ones(len(found.corners), np.bool_)
        stays[clusters[free]] = False
        left_behind = found.cells[stays[found.labels]]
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
            return Escapees(Constellation(chosen, everyone.corners[free]), sides)
        free = clear
    return None
