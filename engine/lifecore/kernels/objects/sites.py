"""These kernels find dead cells between islands, to which some of those alone might give birth.

`points` are the live cells, `slots` is their hash table (see `geometry`), and `islands` has the
island of each. A neighbourhood `is_crowded` if a smaller part of it would give birth.
"""

import numpy as np
from numpy.typing import NDArray

from lifecore.compiler.jit import entry, helper
from lifecore.compiler.signatures import Bytes, Numbers, OutNumbers, OutRows, Rows
from lifecore.kernels.lists.geometry import slot_of

DEAD = -1
_MIXED = -1


@helper
def _square(owners: OutNumbers, x: int, y: int) -> int:
    return int((x >> 2) + (y >> 2) * 1021 & len(owners) - 1)


@entry
def _list_close(points: Rows, islands: Numbers, owners: OutNumbers, out: OutNumbers) -> int:
    """Notes the one island in each square of 4 x 4, plus one, or else _MIXED, and then lists the
    points beside a square of another's. Squares that are far apart may share an owner."""
    for i in range(len(points)):
        square = _square(owners, points[i, 0], points[i, 1])
        is_shared = owners[square] != 0 and owners[square] != islands[i] + 1
        owners[square] = _MIXED if is_shared else islands[i] + 1
    count = 0
    for i in range(len(points)):
        is_close = False
        for y in (points[i, 1] - 2, points[i, 1] + 2):
            for x in (points[i, 0] - 2, points[i, 0] + 2):
                owner = owners[_square(owners, x, y)]
                is_close |= (owner != 0) & (owner != islands[i] + 1)
        out[count] = i
        count += is_close
    return count


def close_to_others(points: NDArray[np.int64], islands: NDArray[np.int64]) -> NDArray[np.int64]:
    """Returns the indexes of all the points within 2 cells of another island, and of some others.

    No other point can be beside a site.
    """
    out = np.empty(len(points), np.int64)
    owners = np.zeros(2 << len(points).bit_length(), np.int64)
    return out[: _list_close(points, islands, owners, out)]


@entry
def shared_sites(
    points: Rows,
    islands: Numbers,
    slots: Numbers,
    around: Rows,
    is_crowded: Bytes,
    span: OutNumbers,
    out: OutRows,
) -> int:
    """Lists the crowded dead cells that touch two or more islands, and returns their number.

    A row of `out` has the island of each neighbour, or DEAD. `around` has the x, y and bit of each
    neighbour. The cells are those beside the points from `span[0]` to `span[1]`, and `span[0]` is
    moved on until `out` is full.
    """
    count = 0
    while span[0] < span[1] and count + len(around) <= len(out):
        point = span[0]
        for own in range(len(around)):
            x, y = points[point, 0] - around[own, 0], points[point, 1] - around[own, 1]
            if slots[slot_of(points, slots, x, y)]:
                continue
            neighbourhood = 0
            is_shared = False
            for k in range(len(around)):
                other = slots[slot_of(points, slots, x + around[k, 0], y + around[k, 1])]
                if other and k < own:  # which lists this cell itself
                    is_shared = False
                    break
                out[count, k] = islands[other - 1] if other else DEAD
                if other:
                    neighbourhood |= around[k, 2]
                    is_shared |= islands[other - 1] != islands[point]
            count += is_shared and is_crowded[neighbourhood] != 0
        span[0] += 1
    return count
