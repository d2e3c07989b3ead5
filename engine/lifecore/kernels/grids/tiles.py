"""The plane is cut into tiles of 24 x 24 cells, which are stepped up to 4 generations a *pass*.

A tile is an integer, 0 being the empty tile that stands in for all absent ones, and 64 words:

    0..23   rows, even passes      24..31  neighbours: nw n ne w e sw s se
    32..55  rows, odd passes       56..59  x, y (64 bits each)    60  population    61  absent

A pass reads one set of rows and writes the other. A tile sleeps, with both sets equal, unless the
last pass changed a cell within 4 of it. That is sound only while passes are alike, so a new length,
background or edit wakes every tile. `absent` has a bit for each neighbour not yet made. A tile goes
on the `needy` list if it must wake one of those, or if it was empty. After the pass its neighbours
are made, and the `box` takes it in: how far the tiles reach left, up, right and down.

Threads share a pass by claiming batches of tiles, the caller from the front and helpers from the
back, so that most tiles stay in one core's cache.
"""

from typing import Annotated, Any

import numpy as np

from lifecore.compiler.intrinsics import (
    SPREAD_A,
    SPREAD_B,
    atomic_add,
    atomic_load,
    atomic_store,
    count_bits,
    give_way,
    int8s,
    int32s,
    int64s,
    lowest_bit,
)
from lifecore.compiler.jit import brief, entry, helper
from lifecore.compiler.signatures import Layout, OutBytes, OutRows, Rows
from lifecore.kernels.rules.square import rule_after, step_tile

HEADER = Layout(
    *("tiles", "slots", "awake", "next_awake", "needy", "scratch", "shared"),  # addresses
    *("count", "capacity", "parity", "pass_length", "is_full", "rule"),
    *("population", "passes", "generation", "work", "threads"),
    *("box", "ships", "flying", "since_look"),  # two addresses and two counts, for `escapees`
)
Header = Annotated[Any, HEADER]

PASS = 4  # generations, at the most
SIDE = 24  # cells
TILE_BYTES = 256
ODD_ROWS = 128  # the offset in bytes of a tile's second set of rows
# Places in a tile. X and Y count 64-bit words, and the others 32-bit words.
NEIGHBOURS, X, Y, POPULATION, ABSENT = 24, 28, 29, 60, 61
WEST_EDGE, EAST_EDGE = 0xF0, 0xF << 24
# Offsets of the shared words, a cache line apart. CLAIMS is batches << 42 | front << 21 | back.
CLAIMS, DONE, GROWTH, NEEDY, SHARED_BYTES = 0, 64, 72, 128, 192
FLYING_WORDS = 8  # for each tile
ROOM_PER_TILE = TILE_BYTES + 8 + 16 + 2 + 4 * SIDE + 8 * FLYING_WORDS
SPARE_ROOM = SHARED_BYTES + 2 * 64
DISMISSED = -1 << 62  # in CLAIMS
_SPINS_BEFORE_YIELDING = 2000  # a few microseconds, which is longer than a batch
_COUNTER_MASK = (1 << 21) - 1  # for one of the counters that are packed into CLAIMS and DONE
_TILES_PER_BATCH = 64


@brief
def lay_out(grid: Header, memory: OutBytes, capacity: int) -> None:
    """Carves the grid's arrays out of `memory`.

    The memory must be zeros: ROOM_PER_TILE bytes for each tile, and SPARE_ROOM more.
    """
    grid.capacity = capacity
    grid.count = 1
    grid.shared = np.int64(memory.ctypes.data) + 63 & -64
    grid.box = grid.shared + SHARED_BYTES
    grid.tiles = grid.box + 64
    grid.slots = grid.tiles + TILE_BYTES * capacity
    grid.needy = grid.slots + 8 * capacity
    grid.awake = grid.needy + 16 * capacity
    grid.next_awake = grid.awake + capacity
    grid.scratch = grid.next_awake + capacity
    grid.ships = grid.scratch + 4 * SIDE * capacity


@helper
def address_of(grid: Header, tile: int) -> int:
    address: int = grid.tiles + TILE_BYTES * tile
    return address


@helper
def rows_of(grid: Header, tile: int) -> Any:
    """Returns a pointer to a tile's present rows, which have their cells in bits 4 to 27."""
    return int32s(address_of(grid, tile) + grid.parity)


@helper
def _slot_of(grid: Header, x: int, y: int) -> int:
    """Returns the slot that holds the tile at (x, y), or the empty slot where it belongs."""
    slots = int32s(grid.slots)
    mask = 2 * grid.capacity - 1
    slot: int = (x * SPREAD_A + y * SPREAD_B) >> 36 & mask
    while slots[slot]:
        place = int64s(address_of(grid, slots[slot] + 0))
        if place[X] == x and place[Y] == y:
            break
        slot = (slot + 1) & mask
    return slot


@helper
def tile_at(grid: Header, x: int, y: int) -> int:
    """Returns the tile at (x, y), counted in tiles, or 0 if there is none."""
    return int(int32s(grid.slots)[_slot_of(grid, x, y)])


@entry
def make_tile(grid: Header, x: int, y: int) -> int:
    """Returns the tile at (x, y), making and linking it if it is new, or 0 if there is no room."""
    slot = _slot_of(grid, x, y)
    tile: int = int32s(grid.slots)[slot] + 0
    if tile:
        return tile
    if grid.count == grid.capacity:
        grid.is_full = 1
        return 0
    tile = grid.count
    grid.count = tile + 1
    int32s(grid.slots)[slot] = tile
    longs, words = int64s(address_of(grid, tile)), int32s(address_of(grid, tile))
    for i in range(TILE_BYTES // 8):
        longs[i] = 0
    longs[X], longs[Y] = x, y
    for side in range(8):
        place = side + (side >> 2)
        other = tile_at(grid, x + place % 3 - 1, y + place // 3 - 1)
        words[NEIGHBOURS + side] = other
        if other:
            int32s(address_of(grid, other))[NEIGHBOURS + 7 - side] = tile
            int32s(address_of(grid, other))[ABSENT] &= ~(128 >> side)
        else:
            words[ABSENT] |= 1 << side
    grid.work += 2
    return int(tile)


@helper
def widen_box(grid: Header, tile: int) -> None:
    """Widens the grid's box to take in a tile."""
    box, place = int64s(grid.box), int64s(address_of(grid, tile))
    box[0], box[1] = max(box[0], -place[X]), max(box[1], -place[Y])
    box[2], box[3] = max(box[2], place[X]), max(box[3], place[Y])


@helper
def _wake_around(grid: Header, awake: Any, tile: int, top: int, anywhere: int, bottom: int) -> None:
    """Wakes a tile, and the neighbours that can see the given columns of its rows."""
    sides = (top & WEST_EDGE != 0) | (top != 0) << 1 | (top & EAST_EDGE != 0) << 2
    sides |= (anywhere & WEST_EDGE != 0) << 3 | (anywhere & EAST_EDGE != 0) << 4
    sides |= (bottom & WEST_EDGE != 0) << 5 | (bottom != 0) << 6 | (bottom & EAST_EDGE != 0) << 7
    words = int32s(address_of(grid, tile))
    if sides & words[ABSENT] or not words[POPULATION]:
        int64s(grid.needy)[atomic_add(grid.shared + NEEDY, 1)] = tile << 8 | sides & words[ABSENT]
    # Waking the tile itself once more is cheaper than a branch that cannot be predicted.
    awake[tile] = 1
    for side in range(8):
        near = words[NEIGHBOURS + side] + 0
        awake[tile + (near - tile) * (sides >> side & 1)] = 1


@brief
def make_needed(grid: Header) -> None:
    """Makes and wakes the neighbours that the needy tiles lack, and empties their list."""
    for i in range(int64s(grid.shared + NEEDY)[0]):
        missing = int64s(grid.needy)[i]  # tile << 8 | a bit for each neighbour to make
        longs = int64s(address_of(grid, missing >> 8))
        widen_box(grid, missing >> 8)
        while missing & 255:
            place = lowest_bit(missing) + (lowest_bit(missing) >> 2)
            tile = make_tile(grid, longs[X] + place % 3 - 1, longs[Y] + place // 3 - 1)
            int8s(grid.awake)[tile] = 1
            missing &= missing - 1
    int64s(grid.shared + NEEDY)[0] = 0


@helper
def _wake_all(grid: Header) -> None:
    """Wakes every tile that has cells, and the neighbours that can see those cells."""
    for tile in range(1, grid.count):
        if int32s(address_of(grid, tile))[POPULATION]:
            rows = rows_of(grid, tile)
            top = anywhere = bottom = 0
            for row in range(SIDE):
                anywhere |= rows[row]
            for row in range(4):
                top |= rows[row]
                bottom |= rows[SIDE - 1 - row]
            _wake_around(grid, int8s(grid.awake), tile, top, anywhere, bottom)


@helper
def _step_awake(grid: Header, first: int, stop: int) -> tuple[int, int]:
    """Steps the awake tiles in a range, and returns their number and the change in population."""
    now, later = grid.tiles + grid.parity, grid.tiles + (grid.parity ^ ODD_ROWS)
    awake, next_awake = int64s(grid.awake), int8s(grid.next_awake)
    generations = grid.pass_length
    rule = rule_after(grid.rule, grid.generation)
    stepped = growth = 0
    for group in range(first >> 3, (stop + 7) >> 3):
        flags = awake[group]
        awake[group] = 0
        while flags:
            tile = 8 * group + (lowest_bit(flags) >> 3)
            flags &= flags - 1
            words = int32s(address_of(grid, tile))
            near = int32s(address_of(grid, tile) + 4 * NEIGHBOURS)
            population, top, anywhere, bottom = step_tile(
                generations,
                rule,
                later + TILE_BYTES * tile,
                now + TILE_BYTES * near[0],
                now + TILE_BYTES * near[1],
                now + TILE_BYTES * near[2],
                now + TILE_BYTES * near[3],
                now + TILE_BYTES * tile,
                now + TILE_BYTES * near[4],
                now + TILE_BYTES * near[5],
                now + TILE_BYTES * near[6],
                now + TILE_BYTES * near[7],
            )
            stepped += 1
            if anywhere:
                growth += population - words[POPULATION]
                _wake_around(grid, next_awake, tile, top, anywhere, bottom)
                words[POPULATION] = population
    return stepped, growth


@entry
def take_part(grid: Header, from_front: bool) -> None:
    """Steps batches of tiles until the pass has none left, and reports to the shared words."""
    batches = stepped = growth = 0
    while True:
        first, stop = 0, grid.count + 0
        if grid.threads > 1:
            claims = atomic_add(grid.shared + CLAIMS, 1 << 21 if from_front else 1)
            front, back = claims >> 21 & _COUNTER_MASK, claims & _COUNTER_MASK
            if front + back >= claims >> 42:
                break
            first = _TILES_PER_BATCH * (front if from_front else (claims >> 42) - 1 - back)
            stop = first + _TILES_PER_BATCH
        elif batches:
            break
        more, grown = _step_awake(grid, first, stop)
        batches += 1
        stepped += more
        growth += grown
    if batches:
        atomic_add(grid.shared + GROWTH, growth)
        atomic_add(grid.shared + DONE, stepped << 21 | batches)


@helper
def _wait(waited: int) -> int:
    """Counts one turn of a busy wait, and gives up the core if there have been many."""
    if waited > _SPINS_BEFORE_YIELDING:
        give_way()
    return waited + 1


@entry
def help_out(grid: Header) -> None:
    """Takes part in every pass, on a helper thread, until it is dismissed."""
    claims = waited = 0
    while claims >= 0:
        claims = atomic_load(grid.shared + CLAIMS)
        if (claims >> 21 & _COUNTER_MASK) + (claims & _COUNTER_MASK) < claims >> 42:
            take_part(grid, False)
            waited = 0
        waited = _wait(waited)


@helper
def prepare_pass(grid: Header, generations: int) -> bool:
    """Wakes all the tiles that a pass must step. Returns False if there is no room for them."""
    if generations != grid.pass_length or rule_after(grid.rule, generations) != grid.rule:
        _wake_all(grid)
        grid.pass_length = generations
    make_needed(grid)
    return not grid.is_full


@entry
def advance(grid: Header, generations: int) -> bool:
    """Makes one pass of 1 to 4 generations.

    Returns False, without stepping, if the grid is full.
    """
    if not prepare_pass(grid, generations):
        return False
    int8s(grid.awake)[0] = 0
    done, growth = int64s(grid.shared + DONE), int64s(grid.shared + GROWTH)
    done[0] = growth[0] = 0
    batches = (grid.count + _TILES_PER_BATCH - 1) // _TILES_PER_BATCH if grid.threads > 1 else 1
    atomic_store(grid.shared + CLAIMS, batches << 42)
    take_part(grid, grid.threads > 0)
    waited = 0
    while atomic_load(grid.shared + DONE) & _COUNTER_MASK != batches:
        waited = _wait(waited)
    grid.awake, grid.next_awake = grid.next_awake, grid.awake
    grid.parity ^= ODD_ROWS
    grid.population += growth[0]
    grid.passes += 1
    grid.generation += generations
    grid.work += 1 + (grid.count >> 8) + (done[0] >> 21)
    return True


@brief
def fill(grid: Header, blocks: Rows) -> bool:
    """Empties the grid and puts these blocks in it. Returns False if they do not fit."""
    for slot in range(grid.capacity):
        int64s(grid.slots)[slot] = 0
    for group in range((grid.count + 7) >> 3):
        int64s(grid.awake)[group] = 0
    grid.count = 1
    grid.is_full = grid.population = 0
    grid.flying = grid.since_look = 0
    grid.pass_length = int64s(grid.shared + NEEDY)[0] = 0
    tile = 0
    for i in range(len(blocks)):
        x, y = blocks[i, 0] // 3, blocks[i, 1] // 3
        if (
            not tile
            or int64s(address_of(grid, tile))[X] != x
            or int64s(address_of(grid, tile))[Y] != y
        ):
            tile = make_tile(grid, x, y)
        if not tile:
            return False
        first = 8 * (blocks[i, 1] - 3 * y)
        shift = 4 + 8 * (blocks[i, 0] - 3 * x)
        bits = blocks[i, 2]
        grid.population += count_bits(bits)
        int32s(address_of(grid, tile))[POPULATION] += count_bits(bits)
        while bits:
            row = lowest_bit(bits) >> 3
            rows_of(grid, tile)[first + row] |= (bits >> 8 * row & 255) << shift
            bits &= ~(255 << 8 * row)
    return True


@brief
def read_tiles(grid: Header, out: OutRows) -> int:
    """Writes the tiles' blocks to `out`, which has room for nine a tile. Returns their number."""
    count = 0
    for tile in range(1, grid.count):
        if int32s(address_of(grid, tile))[POPULATION]:
            rows, place = rows_of(grid, tile), int64s(address_of(grid, tile))
            for block in range(9):
                x, y = block % 3, block // 3
                bits = 0
                for row in range(8):
                    bits |= (rows[8 * y + row] >> 4 + 8 * x & 255) << 8 * row
                out[count, 0], out[count, 1] = 3 * place[X] + x, 3 * place[Y] + y
                out[count, 2] = bits
                count += bits != 0
    return count
