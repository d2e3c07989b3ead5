"""These kernels take escaped ships off the tiles, where each would keep some awake for ever.

Live tiles that touch form a group, which nothing else can reach in a pass. If a pass of 4 has only
moved a group, it is a ship, and may be left out for as long as it touches nothing. Among ships that
is a question about straight lines. For the rest of the pattern, each ship lies beyond one side of a
*fence* and flies away from it, and is put back if the live tiles come near.

A flying ship is the words below, and then the x and y of its cells, all as they would be at pass 0.
"""

from typing import Any

from lifecore.compiler.intrinsics import count_bits, int8s, int32s, int64s, lowest_bit
from lifecore.compiler.jit import brief, entry, helper
from lifecore.compiler.signatures import OutNumbers, OutRows
from lifecore.kernels.grids.tiles import (
    FLYING_WORDS,
    NEIGHBOURS,
    ODD_ROWS,
    PASS,
    POPULATION,
    SIDE,
    Header,
    X,
    Y,
    address_of,
    advance,
    make_needed,
    make_tile,
    read_tiles,
    rows_of,
    tile_at,
    widen_box,
)
from lifecore.kernels.lists.geometry import FOR_EVER, while_within

# A ship's population, its x and y shift in a pass, the two corners of its box, and its cells.
_COUNT, _SHIFT, _LOW, _HIGH, _CELLS = 0, 1, 3, 5, 7
_CLEARANCE = 2 * PASS + 3  # cells; two things this far apart share no neighbour within a pass
# Work between looks for ships, which cost a third for each tile. A busy grid can wait longer.
_WORK_BETWEEN_LOOKS = 60
_LEAST_WAIT_PER_TILE, _MOST_WAIT_PER_TILE = 6, 24
_LARGEST_SHIP = 32  # tiles
_NO_SIDE = -1


@helper
def _size(ship: Any) -> int:
    """Returns the number of words that a flying ship takes."""
    return int(_CELLS + 2 * ship[_COUNT])


@helper
def _place(grid: Header, ship: Any, word: int) -> tuple[int, int]:
    """Returns the present position of the ship's cell whose x is in that word."""
    return ship[word] + ship[_SHIFT] * grid.passes, ship[word + 1] + ship[_SHIFT + 1] * grid.passes


@helper
def _earlier_rows(grid: Header, tile: int) -> Any:
    """Returns a pointer to a tile's rows as they were before the last pass."""
    return int32s(address_of(grid, tile) + (grid.parity ^ ODD_ROWS))


@helper
def _side_and_limit(grid: Header, ship: Any) -> tuple[int, int]:
    """Returns the side of the box that a ship is leaving with most room, and a limit on it.

    Sides are left, top, right and bottom, or _NO_SIDE if the ship is not clear of any. The limit is
    the last tile, counting outwards, that is clear of the ship.
    """
    box = int64s(grid.box)
    best, best_limit = _NO_SIDE, 0
    most_room = -1
    for side in range(4):
        axis = side & 1
        outwards = 1 if side >> 1 else -1
        flown = ship[_SHIFT + axis] * grid.passes
        edge = ship[_LOW + axis] + flown if side >> 1 else SIDE - 1 - ship[_HIGH + axis] - flown
        limit = (edge - _CLEARANCE - SIDE + 1) // SIDE
        if ship[_SHIFT + axis] * outwards > 0 and limit - box[side] > most_room:
            best, best_limit, most_room = side, limit, limit - box[side]
    return best, best_limit


@helper
def _flip(grid: Header, ship: Any, change: int) -> None:
    """Adds a ship's cells to the tiles or, with a `change` of -1, takes them away."""
    for i in range(_CELLS, _size(ship), 2):
        x, y = _place(grid, ship, i)
        tile = tile_at(grid, x // SIDE, y // SIDE)
        rows_of(grid, tile)[y % SIDE] ^= 16 << x % SIDE
        int32s(address_of(grid, tile))[POPULATION] += change
        if change > 0:
            widen_box(grid, tile)


@helper
def _land(grid: Header, ship: Any) -> bool:
    """Puts a ship back on the tiles. Returns False if the grid has no room for it."""
    for i in range(_CELLS, _size(ship), 2):
        x, y = _place(grid, ship, i)
        for corner in range(4):
            across, down = PASS if corner & 1 else -PASS, PASS if corner & 2 else -PASS
            int8s(grid.awake)[make_tile(grid, (x + across) // SIDE, (y + down) // SIDE)] = 1
    if not grid.is_full:
        _flip(grid, ship, 1)
    return not grid.is_full


@brief
def land(grid: Header, everyone: bool) -> None:
    """Puts back all the ships, or those that are not clear, and sets the fence by the rest."""
    words = int64s(grid.ships)
    fence = int64s(grid.box + 32)
    has_landed = True
    while has_landed:  # each landing widens the box, which may bring down other ships
        has_landed = False
        kept = place = 0
        for side in range(4):
            fence[side] = FOR_EVER
        while place < grid.flying:
            ship = int64s(grid.ships + 8 * place)
            side, limit = _side_and_limit(grid, ship)
            size = _size(ship)
            if (everyone or side == _NO_SIDE) and _land(grid, ship):
                has_landed = True
            else:
                if side != _NO_SIDE:
                    fence[side] = min(fence[side], limit)
                if kept < place:
                    for i in range(size):
                        words[kept + i] = ship[i]
                kept += size
            place += size
        grid.flying = kept
        grid.work += place >> 7


@helper
def _record_if_ship(grid: Header, group: Any, count: int, ship: Any, room: int) -> bool:
    """Tells whether the last pass only moved a group of tiles, and if so writes it to `ship`."""
    earlier_population = 0
    left = top = FOR_EVER
    end = _CELLS
    ship[_LOW] = ship[_LOW + 1] = FOR_EVER
    ship[_HIGH] = ship[_HIGH + 1] = -FOR_EVER
    for i in range(count):
        address = address_of(grid, group[i] + 0)
        x, y = SIDE * int64s(address)[X] - 4, SIDE * int64s(address)[Y]
        if end + 2 * int32s(address)[POPULATION] > room:
            return False
        for row in range(SIDE):
            bits = _earlier_rows(grid, group[i] + 0)[row] + 0
            if bits:
                earlier_population += count_bits(bits)
                left, top = min(left, x + lowest_bit(bits)), min(top, y + row)
            bits = int32s(address + grid.parity)[row] + 0
            while bits:
                ship[end], ship[end + 1] = x + lowest_bit(bits), y + row
                for axis in range(2):
                    ship[_LOW + axis] = min(ship[_LOW + axis], ship[end + axis])
                    ship[_HIGH + axis] = max(ship[_HIGH + axis], ship[end + axis])
                bits &= bits - 1
                end += 2
    dx, dy = ship[_LOW] - left, ship[_LOW + 1] - top
    ship[_COUNT] = (end - _CELLS) // 2
    ship[_SHIFT], ship[_SHIFT + 1] = dx, dy
    if earlier_population != ship[_COUNT] or not 0 < max(abs(dx), abs(dy)) <= PASS:
        return False
    for i in range(_CELLS, end, 2):
        x, y = ship[i] - dx, ship[i + 1] - dy
        if not _earlier_rows(grid, tile_at(grid, x // SIDE, y // SIDE))[y % SIDE] >> x % SIDE & 16:
            return False
    for i in range(_LOW, end, 2):
        ship[i] -= dx * grid.passes
        ship[i + 1] -= dy * grid.passes
    return True


@helper
def _is_used(grid: Header, tile: int) -> bool:
    """Tells whether a tile has cells, or had some before the last pass."""
    cells = int32s(address_of(grid, tile))[POPULATION] + 0
    if not cells and int8s(grid.awake)[tile]:
        for row in range(SIDE):
            cells |= _earlier_rows(grid, tile)[row]
    return bool(cells)


@brief
def _find_ships(grid: Header) -> int:
    """Writes the ships on the tiles after those that fly, and returns the word where they end.

    The grid's box becomes that of the other live tiles.
    """
    seen = int8s(grid.scratch)
    group = int32s(grid.scratch + 4 * grid.count)
    end = grid.flying + 0
    for side in range(4):
        int64s(grid.box)[side] = -FOR_EVER // 2
    for tile in range(grid.count):
        seen[tile] = tile == 0 or not _is_used(grid, tile)
    for first in range(1, grid.count):
        if seen[first]:
            continue
        seen[first] = 1
        group[0] = first
        count, visited = 1, 0
        is_awake = True
        while visited < count:
            is_awake &= int8s(grid.awake)[group[visited]] != 0
            for side in range(8):
                near = int32s(address_of(grid, group[visited] + 0))[NEIGHBOURS + side]
                group[count] = near
                count += 1 - seen[near]
                seen[near] = 1
            visited += 1
        ship = int64s(grid.ships + 8 * end)
        room = FLYING_WORDS * grid.capacity - end
        is_likely = is_awake and count <= _LARGEST_SHIP and room > _CELLS
        if is_likely and _record_if_ship(grid, group, count, ship, room):
            end += _size(ship)
        else:
            for i in range(count):
                widen_box(grid, group[i] + 0)
    return int(end)


@helper
def _meets_another(grid: Header, ship: Any) -> bool:
    """Tells whether a ship will ever come near one that is already flying."""
    place = 0
    while place < grid.flying:
        other = int64s(grid.ships + 8 * place)
        first, last = grid.passes + 0, FOR_EVER
        for axis in range(2):
            low = other[_LOW + axis] - ship[_HIGH + axis] - _CLEARANCE
            high = other[_HIGH + axis] - ship[_LOW + axis] + _CLEARANCE
            speed = ship[_SHIFT + axis] - other[_SHIFT + axis]
            first, last = while_within(first, last, speed, low, high)
        if first <= last:
            return True
        place += _size(other)
    return False


@brief
def _take_off(grid: Header) -> None:
    """Takes the ships that are clear off the tiles. The last pass must have been of 4."""
    make_needed(grid)
    words = int64s(grid.ships)
    place = grid.flying + 0
    end = _find_ships(grid)
    grid.work += grid.count // 3
    while place < end:
        ship = int64s(grid.ships + 8 * place)
        size = _size(ship)
        is_clear = _side_and_limit(grid, ship)[0] != _NO_SIDE
        grid.work += is_clear * grid.flying >> 8
        # A ship's tiles are all awake, so the next pass clears their other rows.
        _flip(grid, ship, -1)
        if is_clear and not _meets_another(grid, ship):
            for i in range(size):
                words[grid.flying + i] = ship[i]
            grid.flying += size
        else:
            _flip(grid, ship, 1)
        place += size
    land(grid, False)


@entry
def glide(grid: Header) -> bool:
    """Makes a pass of 4 generations, in which ships may fly. Returns False if the grid is full."""
    if grid.flying:
        make_needed(grid)
        box = int64s(grid.box)
        if box[0] > box[4] or box[1] > box[5] or box[2] > box[6] or box[3] > box[7]:
            land(grid, False)
    before = grid.work
    if not advance(grid, PASS):
        return False
    grid.since_look += grid.work - before
    per_tile = min(_LEAST_WAIT_PER_TILE + (grid.work - before >> 4), _MOST_WAIT_PER_TILE)
    if grid.since_look > _WORK_BETWEEN_LOOKS + per_tile * grid.count + (grid.flying >> 2):
        grid.since_look = 0
        _take_off(grid)
    return True


@entry
def run(grid: Header, generations: int, populations: OutNumbers, work_limit: int) -> int:
    """Makes a pass for each place in `populations`, while there is room and work.

    Returns the number of passes made. No ship may be flying unless the passes are of 4.
    """
    for done in range(len(populations)):
        if grid.work > work_limit:
            return done
        has_stepped = glide(grid) if generations == PASS else advance(grid, generations)
        if not has_stepped:
            return done
        populations[done] = grid.population
    return len(populations)


@brief
def read_blocks(grid: Header, out: OutRows) -> int:
    """Writes the blocks of the tiles and the flying ships to `out`, and returns their number."""
    count = read_tiles(grid, out)
    place = 0
    while place < grid.flying:
        ship = int64s(grid.ships + 8 * place)
        for i in range(_CELLS, _size(ship), 2):
            x, y = _place(grid, ship, i)
            out[count, 0], out[count, 1], out[count, 2] = x >> 3, y >> 3, 1 << 8 * (y & 7) + (x & 7)
            count += 1
        place += _size(ship)
    return count


@brief
def most_blocks(grid: Header) -> int:
    """Returns the number of rows that `read_blocks` may need."""
    return int(9 * grid.count + grid.flying // 2)
