"""Tiles: the plane in squares of 24 x 24 cells, stepped up to 4 generations a pass.

A tile is an integer, 0 being the empty tile that stands in for all absent ones, and 64 words:

    0..23   rows, even passes      24..31  neighbours: nw n ne w e sw s se
    32..55  rows, odd passes       56..59  x, y (64 bits each)    60  population    61  absent

A pass reads one set of rows and writes the other. A tile sleeps, with both sets equal, unless the
last pass changed a cell within 4 of it. That is sound only while passes keep their length, so a
new length, or an edit, wakes every tile. `absent` has a bit for each neighbour not yet made.
"""

from typing import Annotated, Any

import numba

from lifecore.kernels.jit import OutNumbers, OutRows, Rows, entry, helper
from lifecore.kernels.memory import (
    SPREAD_A,
    SPREAD_B,
    count_bits,
    header,
    int8s,
    int32s,
    int64s,
    lowest_bit,
)
from lifecore.kernels.square import step_tile

HEADER = header(
    *("tiles", "slots", "awake", "next_awake"),  # addresses
    *("count", "capacity", "parity", "pass_length", "is_full", "rule"),
    *("population", "passes", "work"),
)
Header = Annotated[Any, numba.from_dtype(HEADER)]

SIDE, TILE_BYTES, ODD_ROWS = 24, 256, 128
NEIGHBOURS, X, Y, POPULATION, ABSENT = 24, 28, 29, 60, 61
WEST_EDGE, EAST_EDGE = 0xF0, 0xF << 24


@helper
def address_of(grid: Header, tile: int) -> int:
    address: int = grid.tiles + TILE_BYTES * tile
    return address


@helper
def rows_of(grid: Header, tile: int) -> Any:
    return int32s(address_of(grid, tile) + grid.parity)


@helper
def _slot_of(grid: Header, x: int, y: int) -> int:
    slots, mask = int32s(grid.slots), 2 * grid.capacity - 1
    slot: int = (x * SPREAD_A + y * SPREAD_B) >> 36 & mask
    while slots[slot]:
        place = int64s(address_of(grid, slots[slot] + 0))
        if place[X] == x and place[Y] == y:
            break
        slot = (slot + 1) & mask
    return slot


@helper
def tile_at(grid: Header, x: int, y: int) -> int:
    return int(int32s(grid.slots)[_slot_of(grid, x, y)])


@entry
def make_tile(grid: Header, x: int, y: int) -> int:
    """The tile at (x, y), made and linked if it is new; 0 if there is no room for it."""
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
    return tile


@helper
def _wake_around(grid: Header, awake: Any, tile: int, top: int, anywhere: int, bottom: int) -> None:
    """Wake a tile, and the neighbours that can see the given columns of its rows."""
    sides = (top & WEST_EDGE != 0) | (top != 0) << 1 | (top & EAST_EDGE != 0) << 2
    sides |= (anywhere & WEST_EDGE != 0) << 3 | (anywhere & EAST_EDGE != 0) << 4
    sides |= (bottom & WEST_EDGE != 0) << 5 | (bottom != 0) << 6 | (bottom & EAST_EDGE != 0) << 7
    words, longs = int32s(address_of(grid, tile)), int64s(address_of(grid, tile))
    missing = sides & words[ABSENT]
    while missing:
        place = lowest_bit(missing) + (lowest_bit(missing) >> 2)
        make_tile(grid, longs[X] + place % 3 - 1, longs[Y] + place // 3 - 1)
        missing &= missing - 1
    # Waking tile 0 means nothing, and is cheaper than a branch that cannot be predicted.
    awake[tile if anywhere else 0] = 1
    for side in range(8):
        awake[words[NEIGHBOURS + side] & -(sides >> side & 1)] = 1


@entry
def advance(grid: Header, generations: int) -> bool:
    """One pass of 1 to 4 generations; False, with nothing done, if the grid needs more room."""
    if generations != grid.pass_length:
        for tile in range(1, grid.count):
            if int32s(address_of(grid, tile))[POPULATION]:
                rows, top, anywhere, bottom = rows_of(grid, tile), 0, 0, 0
                for row in range(SIDE):
                    anywhere |= rows[row]
                for row in range(4):
                    top |= rows[row]
                    bottom |= rows[SIDE - 1 - row]
                _wake_around(grid, int8s(grid.awake), tile, top, anywhere, bottom)
        grid.pass_length = generations
    if grid.is_full:
        return False
    now, later = grid.tiles + grid.parity, grid.tiles + (grid.parity ^ ODD_ROWS)
    awake, next_awake, rule = int64s(grid.awake), int8s(grid.next_awake), grid.rule
    int8s(grid.awake)[0] = 0
    growth, work = 0, 1 + (grid.count >> 8)
    for group in range((grid.count + 7) >> 3):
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
            growth += population - words[POPULATION]
            words[POPULATION] = population
            _wake_around(grid, next_awake, tile, top, anywhere, bottom)
            work += 1
    grid.awake, grid.next_awake = grid.next_awake, grid.awake
    grid.parity ^= ODD_ROWS
    grid.population += growth
    grid.passes += 1
    grid.work += work
    return True


@entry
def run(grid: Header, generations: int, populations: OutNumbers, work_limit: int) -> int:
    """A pass for each place in `populations`, until room or work runs out. Returns the passes."""
    for done in range(len(populations)):
        if grid.work > work_limit or not advance(grid, generations):
            return done
        populations[done] = grid.population
    return len(populations)


@entry
def fill(grid: Header, blocks: Rows) -> bool:
    """Empty the grid and put these blocks in it; False if they do not fit."""
    for slot in range(grid.capacity):
        int64s(grid.slots)[slot] = 0
    for group in range((grid.count + 7) >> 3):
        int64s(grid.awake)[group] = 0
    grid.count, grid.pass_length, grid.is_full, grid.population = 1, 0, 0, 0
    for i in range(len(blocks)):
        x, y = blocks[i, 0] // 3, blocks[i, 1] // 3
        tile = make_tile(grid, x, y)
        if tile == 0:
            return False
        rows, first, shift = (
            rows_of(grid, tile),
            8 * (blocks[i, 1] - 3 * y),
            8 * (blocks[i, 0] - 3 * x),
        )
        for row in range(8):
            rows[first + row] |= (blocks[i, 2] >> 8 * row & 255) << 4 + shift
        int32s(address_of(grid, tile))[POPULATION] += count_bits(blocks[i, 2])
        grid.population += count_bits(blocks[i, 2])
    return True


@entry
def read_blocks(grid: Header, out: OutRows) -> int:
    """Write the grid's blocks to `out`, which has room for nine a tile. Returns their number."""
    count = 0
    for tile in range(1, grid.count):
        if int32s(address_of(grid, tile))[POPULATION]:
            rows, place = rows_of(grid, tile), int64s(address_of(grid, tile))
            for block in range(9):
                x, y, bits = block % 3, block // 3, 0
                for row in range(8):
                    bits |= (rows[8 * y + row] >> 4 + 8 * x & 255) << 8 * row
                out[count, 0], out[count, 1], out[count, 2] = (
                    3 * place[X] + x,
                    3 * place[Y] + y,
                    bits,
                )
                count += bits != 0
    return count
