"""This kernel finds dead cells between islands, to which some of those alone might give birth.

`points` are the live cells, `slots` is their hash table (see `geometry`), and `islands` has the
island of each. A neighbourhood `is_crowded` if a smaller part of it would give birth.
"""

from lifecore.compiler.jit import entry
from lifecore.compiler.signatures import Bytes, Numbers, OutNumbers, OutRows, Rows
from lifecore.kernels.lists.geometry import slot_of

DEAD = -1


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
