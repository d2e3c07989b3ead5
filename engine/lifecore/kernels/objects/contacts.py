"""These kernels follow which object each cell descends from, to see which objects come near.

The generations lie one after another in `cells`, and generation g is the rows from `starts[g]` to
`starts[g + 1]`. Each cell has a *label*: the number of an object. A cell that survives keeps its
label, and one that is born takes a parent's. Objects that have met are in one group of `parents`, a
union-find forest. A *contact* is a row of the generation and the two labels that joined two groups.

Most cells have only their own group around them. To show that quickly, each 4 x 4 block has an
*owner*: the generation, and the group of its cells or else `_MIXED`. Blocks that are far apart may
share one, which only makes more of them mixed.
"""

from lifecore.compiler.jit import entry, helper
from lifecore.compiler.signatures import Numbers, OutNumbers, OutRows, Rows
from lifecore.kernels.lists.geometry import slot_of

_NEAR = 2
_MIXED = (1 << 32) - 1


@helper
def _root(parents: OutNumbers, label: int) -> int:
    while parents[label] != label:
        parents[label] = parents[parents[label]]
        label = parents[label]
    return label


@helper
def _cell_at(cells: Rows, table: OutNumbers, x: int, y: int) -> int:
    """Returns the row of the live cell at a place, or -1."""
    return int(table[slot_of(cells, table, x, y)] - 1)


@helper
def _parent_of(cells: Rows, table: OutNumbers, x: int, y: int) -> int:
    """Returns the row of a live cell beside a place, or -1.

    Any parent will do, since all are near each other and so are in one group already.
    """
    for dy in range(-1, 2):
        for dx in range(-1, 2):
            parent = _cell_at(cells, table, x + dx, y + dy)
            if parent >= 0:
                return parent
    return -1


@helper
def _block(owners: OutNumbers, x: int, y: int) -> int:
    return int((x >> 2) + (y >> 2) * 1021 & len(owners) - 1)


@helper
def _is_among_its_own(owners: OutNumbers, x: int, y: int, owner: int) -> bool:
    """Tells whether the blocks around a cell have nothing of this generation but that owner's."""
    for corner_y in (y - _NEAR, y + _NEAR):
        for corner_x in (x - _NEAR, x + _NEAR):
            found = owners[_block(owners, corner_x, corner_y)]
            if found != owner and found >> 32 == owner >> 32:
                return False
    return True


@entry
def follow(
    cells: Rows,
    starts: Numbers,
    labels: OutNumbers,
    parents: OutNumbers,
    table: OutNumbers,
    last_table: OutNumbers,
    owners: OutNumbers,
    newborn: OutNumbers,
    contacts: OutRows,
) -> int:
    """Labels every generation after the first, and returns the number of contacts that it lists.

    The tables and `owners` are empty, and a power of two in length. They and `newborn` are longer
    than any generation has cells.
    """
    count = 0
    for generation in range(len(starts) - 1):
        table, last_table = last_table, table
        for slot in range(len(table)):
            table[slot] = 0
        births = 0
        now = generation + 1 << 32
        for i in range(starts[generation], starts[generation + 1]):
            x, y = cells[i, 0], cells[i, 1]
            table[slot_of(cells, table, x, y)] = i + 1
            earlier = _cell_at(cells, last_table, x, y) if generation else -1
            if earlier < 0:
                newborn[births] = i
                births += 1
            if generation:
                labels[i] = labels[earlier if earlier >= 0 else _parent_of(cells, last_table, x, y)]
            block = _block(owners, x, y)
            owner = now | _root(parents, labels[i])
            is_shared = owners[block] >= now and owners[block] != owner
            owners[block] = now | _MIXED if is_shared else owner
        # Two cells that both survive were just as near a generation earlier.
        for birth in range(births):
            i = newborn[birth]
            if _is_among_its_own(owners, cells[i, 0], cells[i, 1], now | _root(parents, labels[i])):
                continue
            for y in range(cells[i, 1] - _NEAR, cells[i, 1] + _NEAR + 1):
                for x in range(cells[i, 0] - _NEAR, cells[i, 0] + _NEAR + 1):
                    other = _cell_at(cells, table, x, y)
                    if other >= 0 and labels[other] != labels[i]:
                        ours, theirs = _root(parents, labels[i]), _root(parents, labels[other])
                        if ours != theirs:
                            parents[max(ours, theirs)] = min(ours, theirs)
                            contacts[count, 0] = generation
                            contacts[count, 1], contacts[count, 2] = labels[i], labels[other]
                            count += 1
    return count
