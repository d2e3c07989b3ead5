"""HashLife works out the middle of a node some generations on, and remembers it in the node.

A node of level n has 4 x 4 grandchildren, and so nine overlapping nodes of level n - 1:

    a b c d     Stage one takes the middle of each of the nine. Stage two joins those into four
    e f g h     nodes and takes their middles, which together are the middle of the whole.
    i j k l     A *full* step, of 2**(n - 2) generations, advances in both stages.
    m n o p     A shorter, *partial* step advances in the second only.

When the store is out of room or of work, the recursion unwinds with UNKNOWN. Finished results stay,
and `frames` lists what each level was in the middle of, so the same call goes on where it stopped.

Results are those from an even generation, which matters where the background blinks. There an odd
one is left by ODD_STEP, which is one generation long.

Threads all make the same call, but take the nine, and the four, in different orders. Each finds the
others' results in the store; two that meet in one node split up again inside it.
"""

from lifecore.compiler.intrinsics import (
    atomic_load,
    atomic_load32,
    atomic_store,
    atomic_store32,
    int32s,
)
from lifecore.compiler.jit import brief, entry, helper
from lifecore.compiler.signatures import OutNumbers
from lifecore.kernels.rules.square import rule_after, step_leaves
from lifecore.kernels.trees.nodes import (
    FULL,
    LEAF_LEVEL,
    PARTIAL,
    UNKNOWN,
    Header,
    expect,
    join,
    join_leaf,
    population,
    quadrants,
    record,
)

BASE_LEVEL = LEAF_LEVEL + 1
FRAME = 26  # ids that one level of the recursion holds: 9 + 4 nodes, and their middles
MIDDLES = 13  # where the middles begin in a frame
ODD_STEP = -1  # in place of a log2
BASE_WORK, NODE_WORK = 2, 5  # in the units of `Meter`


@helper
def step_base(store: Header, node: int, generations: int, rule: int) -> int:
    """Writes a level 5 node's middle, some generations on, to the first free record.

    Returns the address of that record.
    """
    nw, ne, sw, se = quadrants(store, node)
    out = record(store, store.count)
    west, east = record(store, nw), record(store, ne)
    step_leaves(generations, rule, out, west, east, record(store, sw), record(store, se))
    return out


@entry
def middle(store: Header, node: int, level: int) -> int:
    """Returns the middle of a node as it is now."""
    if level == BASE_LEVEL:
        step_base(store, node, level - BASE_LEVEL, store.rule)
        return join_leaf(store)
    nw, ne, sw, se = quadrants(store, node)
    f, g = quadrants(store, nw)[3], quadrants(store, ne)[2]
    return join(store, level - 1, f, g, quadrants(store, sw)[1], quadrants(store, se)[0])


@helper
def frame_of(store: Header, level: int) -> int:
    """Returns the address of the ids that one level of the recursion holds."""
    address: int = store.frames + 4 * FRAME * level
    return address


@helper
def _split_in_nine(store: Header, node: int, level: int, frame: int) -> None:
    """Writes the nine overlapping nodes of stage one to the frame."""
    nine = int32s(frame)
    nw, ne, sw, se = quadrants(store, node)
    _, b, e, f = quadrants(store, nw)
    c, _, g, h = quadrants(store, ne)
    i, j, _, n = quadrants(store, sw)
    k, l, o, _ = quadrants(store, se)  # noqa: E741
    expect(store, e, f, i, j)
    expect(store, f, g, j, k)
    expect(store, g, h, k, l)
    expect(store, j, k, n, o)
    nine[0], nine[2], nine[6], nine[8] = nw, ne, sw, se
    nine[1] = join(store, level - 1, b, c, f, g)
    nine[3] = join(store, level - 1, e, f, i, j)
    nine[4] = join(store, level - 1, f, g, j, k)
    nine[5] = join(store, level - 1, g, h, k, l)
    nine[7] = join(store, level - 1, j, k, n, o)


@helper
def _join_in_four(store: Header, level: int, frame: int) -> None:
    """Joins the nine middles in the frame into the four nodes of stage two."""
    for quadrant in range(4):
        near = int32s(frame + 4 * (MIDDLES + quadrant + (quadrant >> 1)))
        expect(store, near[0] + 0, near[1] + 0, near[3] + 0, near[4] + 0)
    for quadrant in range(4):
        near = int32s(frame + 4 * (MIDDLES + quadrant + (quadrant >> 1)))
        joined = join(store, level - 1, near[0] + 0, near[1] + 0, near[3] + 0, near[4] + 0)
        int32s(frame)[9 + quadrant] = joined


@helper
def _remembered(store: Header, node: int, level: int, log2: int) -> int:
    """Returns the result that a node holds for a step of 2**log2 generations, or UNKNOWN."""
    if log2 >= level - 2:
        return int(atomic_load32(record(store, node) + 4 * FULL))
    partial: int = atomic_load(record(store, node) + 4 * PARTIAL)  # with its step, in one word
    return partial << 32 >> 32 if partial >> 32 == log2 else UNKNOWN


@helper
def _in_turn(store: Header, turn: int) -> int:
    """Returns which of the 13 nodes this thread takes on a turn. Odd threads go backwards."""
    first, count = (0, 9) if turn < 9 else (9, 4)
    place: int = turn - first
    if store.thread > 1:
        place = (place + (store.thread >> 1) * (count >> 1)) % count
    return first + (count - 1 - place if store.thread & 1 else place)


@entry
def step(store: Header, node: int, level: int, log2: int) -> int:
    """Returns the middle of a node after 2**log2 generations, or a full step if that is less."""
    if level == BASE_LEVEL:
        store.work += BASE_WORK
        step_base(store, node, 1 << min(max(log2, 0), 3), rule_after(store.rule, log2 >> 63))
        result = join_leaf(store)
    else:
        if store.count > store.room or store.work > store.work_limit or atomic_load(store.halt):
            return UNKNOWN
        store.work += NODE_WORK
        frame = frame_of(store, level)
        ids = int32s(frame)
        _split_in_nine(store, node, level, frame)
        for turn in range(13):
            if turn == 9:
                _join_in_four(store, level, frame)
            place = _in_turn(store, turn)
            part = ids[place] + 0
            if place < 9 and log2 < level - 2:
                result = middle(store, part, level - 1) if part else 0
            else:
                result = _remembered(store, part, level - 1, log2) if part else 0
                if result == UNKNOWN:
                    result = step(store, part, level - 1, log2)
                    if result == UNKNOWN:
                        return UNKNOWN
            ids[MIDDLES + place] = result
        last = int32s(frame + 4 * (MIDDLES + 9))
        result = join(store, level - 1, last[0] + 0, last[1] + 0, last[2] + 0, last[3] + 0)
    if log2 >= level - 2:
        atomic_store32(record(store, node) + 4 * FULL, result)
    else:
        atomic_store(record(store, node) + 4 * PARTIAL, result | log2 << 32)
    return result


@brief
def fit_root(store: Header, log2: int, wider: int) -> None:
    """Resizes the root so that its middle holds all that light can reach in 2**log2 generations.

    It is then made `wider` levels larger.
    """
    root, level = store.root + 0, store.level + 0
    while level > BASE_LEVEL:
        outer = 0
        for quadrant in range(4):
            child = int32s(record(store, int32s(record(store, root))[quadrant] + 0))
            for corner in range(4):
                outer |= child[corner] if corner != 3 - quadrant else 0
        if outer:
            break
        root, level = middle(store, root, level), level - 1
    wanted = max(level, log2 + 1) + 2 + wider
    while level < wanted:
        corners = int32s(frame_of(store, 0))
        for quadrant in range(4):
            child = int32s(record(store, root))[quadrant] + 0
            nw, ne = child * (quadrant == 3), child * (quadrant == 2)
            sw, se = child * (quadrant == 1), child * (quadrant == 0)
            corners[quadrant] = join(store, level, nw, ne, sw, se)
        level += 1
        root = join(store, level, corners[0] + 0, corners[1] + 0, corners[2] + 0, corners[3] + 0)
    store.root, store.level = root, level


@entry
def sample(store: Header, log2: int, fee: int, pay: int, out: OutNumbers) -> int:
    """Steps the root again and again, noting its population, while it stays within its level.

    Each step costs a `fee` more work, and raises the work limit by `pay`. Returns the number of
    steps.
    """
    highest = store.level + 0
    for done in range(len(out)):
        if store.count + 2 * FRAME * highest > store.room or store.level > highest:
            return done
        fit_root(store, log2, 0)
        result = step(store, store.root, store.level, log2) if store.root else 0
        if result == UNKNOWN:
            return done
        store.root, store.level = result, store.level - 1
        out[done] = population(store, result, store.level)
        store.work += fee
        store.work_limit += pay
    return len(out)
