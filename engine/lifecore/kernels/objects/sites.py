"""Dead cells that lie between islands, and that some of those alone would bring to life."""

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
    """List the island of each neighbour, or DEAD, for the crowded cells that have two or more.

    `around` has the x, y and bit of each neighbour. The cells are those beside the points from
    `span[0]` to `span[1]`, and the first is moved on until `out` is full. Returns the count.
    """
    count = 0
    while span[0] < span[1] and count + len(around) <= len(out):
        point = span[0]
        for own in range(len(around)):
            x, y = points[point, 0] - around[own, 0], points[point, 1] - around[own, 1]
            if slots[slot_of(points, slots, x, y)]:
                continue
            neighbourhood, is_shared = 0, False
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
