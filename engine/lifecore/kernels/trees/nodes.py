"""The node store holds every distinct square of cells just once.

A node is an integer, and 0 is the empty square of any size. A node of level n is 2**n cells a side
and owns one 32-byte record, so that a look-up and its result share a cache line:

    level 4, a leaf   16 rows of 16 bits; bit i of a row is column i
    higher levels     nw ne sw se | full result | ~population | partial result | its log2 step

Results are UNKNOWN until HashLife fills them in. The population, likewise, is filled in when
asked for, or kept in `populations` if it needs more than 31 bits. Level 0 marks an unused id.
`slots` is an open-addressing table of ids. The bits of a slot that an id does not need hold more
of its hash, and the sign tells leaves from nodes, so a probe seldom reads the wrong record.

Threads share all that. Each has its own header, with its own range of ids to hand out, and
publishes a finished record by claiming a slot. Every id that passes between threads, in a slot or
as a result, is stored with release and loaded with acquire, so its record is there to be read.

Cells come and go as *blocks*: rows of (x // 8, y // 8, 64 bits), a byte to a row of cells.
"""

from typing import Annotated, Any

from lifecore.compiler.intrinsics import (
    SPREAD_A,
    SPREAD_B,
    atomic_load32,
    claim,
    count_bits,
    int8s,
    int16s,
    int32s,
    int64s,
    prefetch,
)
from lifecore.compiler.jit import brief, entry, helper
from lifecore.compiler.signatures import Layout, Numbers, OutNumbers, OutRows, Rows

HEADER = Layout(
    *("records", "slots", "levels", "marks", "populations"),  # addresses
    *("sums", "prints", "frames", "square"),  # likewise
    *("count", "room", "slot_mask", "rule", "work", "work_limit"),
    *("root", "level", "thread", "threads", "end", "halt"),
)
Header = Annotated[Any, HEADER]

LEAF_LEVEL = 4
FULL, POPULATION, PARTIAL = 4, 5, 6
UNKNOWN = -1  # also what a kernel returns when it runs out of room or work
MOST_COUNTED = 1 << 60
_PREFETCHED_SLOTS = 64


@helper
def record(store: Header, node: int) -> int:
    """Returns the address of a node's record."""
    address: int = store.records + 32 * node
    return address


@helper
def quadrants(store: Header, node: int) -> tuple[int, int, int, int]:
    """Returns a node's four children: nw, ne, sw and se."""
    words = int32s(record(store, node))
    return words[0] + 0, words[1] + 0, words[2] + 0, words[3] + 0


@helper
def _node_hash(north: int, south: int) -> int:
    mixed = north * SPREAD_A + south * SPREAD_B
    return ((mixed ^ (mixed >> 32)) * SPREAD_A >> 32) & 0x7FFFFFFF


@helper
def _leaf_hash(words: Any) -> int:
    upper = words[0] * SPREAD_A + words[1] * SPREAD_B
    lower = words[2] * SPREAD_A + words[3] * SPREAD_B
    return ~_node_hash(upper ^ (upper >> 29), lower ^ (lower >> 23))


@helper
def expect(store: Header, nw: int, ne: int, sw: int, se: int) -> None:
    """Starts fetching the slot that `join` will want for these quadrants."""
    prefetch(store.slots + 4 * (_node_hash(nw | ne << 32, sw | se << 32) & store.slot_mask))


@helper
def _publish(store: Header, slot: int, tag: int, level: int) -> bool:
    """Enters the first free record in an empty slot. Returns False if another thread took it."""
    if store.threads == 1:
        int32s(store.slots)[slot] = tag | store.count
    elif not claim(store.slots + 4 * slot, tag | store.count):
        return False
    int16s(store.levels)[store.count] = level
    store.count += 1
    return True


@helper
def join(store: Header, level: int, nw: int, ne: int, sw: int, se: int) -> int:
    """Returns the node of `level` with these quadrants, making it if it is new."""
    north, south = nw | ne << 32, sw | se << 32
    if north | south == 0:
        return 0
    mask = store.slot_mask
    hashed = _node_hash(north, south)
    slot, tag = hashed & mask, hashed & ~mask
    while True:
        entered: int = atomic_load32(store.slots + 4 * slot)
        if not entered:
            words = int64s(record(store, store.count))
            words[0], words[1], words[2], words[3] = north, south, UNKNOWN, UNKNOWN
            if _publish(store, slot, tag, level):
                return int(store.count - 1)
            continue
        if entered & ~mask == tag:
            words = int64s(record(store, entered ^ tag))
            if words[0] == north and words[1] == south:
                return int(entered ^ tag)
        slot = (slot + 1) & mask


@helper
def join_leaf(store: Header) -> int:
    """Returns the leaf whose rows have just been written to the first free record."""
    new = int64s(record(store, store.count))
    if new[0] | new[1] | new[2] | new[3] == 0:
        return 0
    mask = store.slot_mask
    hashed = _leaf_hash(new)
    slot, tag = hashed & mask, hashed & ~mask
    while True:
        entered: int = atomic_load32(store.slots + 4 * slot)
        if not entered:
            if _publish(store, slot, tag, LEAF_LEVEL):
                return int(store.count - 1)
            continue
        if entered & ~mask == tag:
            old = int64s(record(store, entered ^ tag))
            if (old[0] ^ new[0]) | (old[1] ^ new[1]) | (old[2] ^ new[2]) | (old[3] ^ new[3]) == 0:
                return int(entered ^ tag)
        slot = (slot + 1) & mask


@entry
def fill_slots(store: Header) -> None:
    """Enters every node in the table of slots, which must be empty."""
    slots, mask = int32s(store.slots), store.slot_mask
    hashes = int32s(store.marks)  # worked out ahead, so that many slots are fetched at once
    for first in range(1, store.count, _PREFETCHED_SLOTS):
        for i in range(min(_PREFETCHED_SLOTS, store.count - first)):
            words = int64s(record(store, first + i))
            is_leaf = int16s(store.levels)[first + i] == LEAF_LEVEL
            hashes[i] = _leaf_hash(words) if is_leaf else _node_hash(words[0], words[1])
            prefetch(store.slots + 4 * (hashes[i] & mask))
        for i in range(min(_PREFETCHED_SLOTS, store.count - first)):
            slot = hashes[i] & mask
            while slots[slot]:
                slot = (slot + 1) & mask
            if int16s(store.levels)[first + i]:
                slots[slot] = hashes[i] & ~mask | first + i
            hashes[i] = 0


@entry
def adopt(store: Header, leaves: Rows, nodes: Rows, ids: OutNumbers) -> None:
    """Enters a quadtree's leaves and nodes in the store, and writes the id of each to `ids`."""
    for i in range(len(leaves)):
        for word in range(4):
            int64s(record(store, store.count))[word] = leaves[i, word]
        ids[1 + i] = join_leaf(store)
    for i in range(len(nodes)):
        nw, ne, sw, se = ids[nodes[i, 1]], ids[nodes[i, 2]], ids[nodes[i, 3]], ids[nodes[i, 4]]
        ids[1 + len(leaves) + i] = join(store, nodes[i, 0], nw, ne, sw, se)


@entry
def reach(store: Header, roots: Numbers, with_results: bool, found: OutNumbers) -> int:
    """Lists in `found` the nodes that can be reached from `roots`, and returns their number."""
    marks = int32s(store.marks)
    count = visited = 0
    marks[0] = 1
    for i in range(len(roots)):
        if not marks[roots[i]]:
            marks[roots[i]] = 1
            found[count] = roots[i]
            count += 1
    while visited < count:
        if int16s(store.levels)[found[visited]] > LEAF_LEVEL:
            for word in range(PARTIAL + 1 if with_results else 4):
                linked = int32s(record(store, found[visited]))[word]
                if linked > 0 and not marks[linked]:
                    marks[linked] = 1
                    found[count] = linked
                    count += 1
        visited += 1
    marks[0] = 0
    for i in range(count):
        marks[found[i]] = 0
    return count


@helper
def leaf_population(address: int) -> int:
    words = int64s(address)
    upper = count_bits(words[0]) + count_bits(words[1])
    return int(upper + count_bits(words[2]) + count_bits(words[3]))


@brief
def population(store: Header, node: int, level: int) -> int:
    """Returns the number of live cells in a node, or MOST_COUNTED if there are more."""
    if level == LEAF_LEVEL or node == 0:
        return leaf_population(record(store, node))
    words = int32s(record(store, node))
    total: int = ~(words[POPULATION] + 0) or int64s(store.populations)[node]
    if total == 0:
        for quadrant in range(4):
            total += population(store, words[quadrant] + 0, level - 1)
        if total >> 31:
            total = int64s(store.populations)[node] = min(total, MOST_COUNTED)
        else:
            words[POPULATION] = ~total
    return total


@helper
def _partition(blocks: OutRows, start: int, stop: int, axis: int, middle: int) -> int:
    """Moves the blocks before `middle` on `axis` to the front, and returns where the rest begin."""
    for i in range(start, stop):
        if blocks[i, axis] < middle:
            for column in range(3):
                blocks[i, column], blocks[start, column] = blocks[start, column], blocks[i, column]
            start += 1
    return start


@entry
def build(store: Header, blocks: OutRows, start: int, stop: int, level: int, x: int, y: int) -> int:
    """Returns the node with its corner at block (x, y) that holds `blocks[start:stop]`.

    It reorders those blocks, and returns UNKNOWN if the store runs out of room.
    """
    if start == stop:
        return 0
    if store.count > store.room:
        return UNKNOWN
    if level == LEAF_LEVEL:
        for word in range(4):
            int64s(record(store, store.count))[word] = 0
        for i in range(start, stop):
            rows = int8s(record(store, store.count) + 16 * (blocks[i, 1] - y) + blocks[i, 0] - x)
            for row in range(8):
                rows[2 * row] |= blocks[i, 2] >> 8 * row
        return join_leaf(store)
    half = 1 << level - LEAF_LEVEL
    south = _partition(blocks, start, stop, 1, y + half)
    north_east = _partition(blocks, start, south, 0, x + half)
    south_east = _partition(blocks, south, stop, 0, x + half)
    nw = build(store, blocks, start, north_east, level - 1, x, y)
    ne = build(store, blocks, north_east, south, level - 1, x + half, y)
    sw = build(store, blocks, south, south_east, level - 1, x, y + half)
    se = build(store, blocks, south_east, stop, level - 1, x + half, y + half)
    return UNKNOWN if nw | ne | sw | se < 0 else join(store, level, nw, ne, sw, se)


@entry
def unbuild(
    store: Header, node: int, level: int, x: int, y: int, window: Rows, out: OutRows, count: int
) -> int:
    """Appends a node's blocks to the `count` in `out` until that is full. Returns the new count.

    Leaves that lie wholly outside the `window`, a low and a high corner, are left out.
    """
    half = 1 << level - LEAF_LEVEL
    if node == 0 or x > window[1, 0] or y > window[1, 1]:
        return count
    if x + 2 * half <= window[0, 0] or y + 2 * half <= window[0, 1]:
        return count
    for quadrant in range(4):
        left, top = x + half * (quadrant & 1), y + half * (quadrant >> 1)
        if count == len(out):
            break
        if level > LEAF_LEVEL:
            child = int32s(record(store, node))[quadrant] + 0
            count = unbuild(store, child, level - 1, left, top, window, out, count)
            continue
        rows = int8s(record(store, node) + 16 * (quadrant >> 1) + (quadrant & 1))
        bits = 0
        for row in range(8):
            bits |= (rows[2 * row] & 255) << 8 * row
        out[count, 0], out[count, 1], out[count, 2] = left, top, bits
        count += bits != 0
    return count


@brief
def square_at(store: Header, x: int, y: int, level: int, grain: int) -> int:
    """Returns the node of `level` that has its corner at (x, y) in the root.

    The coordinates count squares of the level `grain` from the root's corner.
    """
    if level > grain:
        half = 1 << level - 1 - grain
        nw = square_at(store, x, y, level - 1, grain)
        ne = square_at(store, x + half, y, level - 1, grain)
        sw = square_at(store, x, y + half, level - 1, grain)
        se = square_at(store, x + half, y + half, level - 1, grain)
        return join(store, level, nw, ne, sw, se)
    node: int = store.root if (x | y) >> store.level - grain == 0 else 0
    for bit in range(store.level - grain - 1, -1, -1):
        node = int32s(record(store, node))[(x >> bit & 1) + 2 * (y >> bit & 1)] + 0
    return node
