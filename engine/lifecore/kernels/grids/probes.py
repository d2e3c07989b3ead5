"""These kernels step tiles a little at a time, and look at the cells after each step.

They return early when a grid is full or a slice of work is done; `grid.generation` tells how far
they got.
"""

from lifecore.compiler.intrinsics import int8s, int32s, int64s, lowest_bit
from lifecore.compiler.jit import brief, entry, helper
from lifecore.compiler.signatures import OutNumbers, OutRows, Rows
from lifecore.kernels import SLICE
from lifecore.kernels.grids.tiles import (
    POPULATION,
    SIDE,
    Header,
    X,
    Y,
    address_of,
    advance,
    rows_of,
    tile_at,
)
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.kernels.objects.parts import CELLS, DX, DY, PERIOD, STARTS, draw
from lifecore.kernels.rules.square import rule_after

Edges = tuple[int, int, int, int]  # left, top, right and bottom


@brief
def list_cells(grid: Header, out: OutRows, count: int) -> int:
    """Appends the live cells to the `count` in `out`, and returns the new count."""
    for tile in range(1, grid.count):
        if int32s(address_of(grid, tile))[POPULATION]:
            place = int64s(address_of(grid, tile))
            for row in range(SIDE):
                bits = rows_of(grid, tile)[row] >> 4
                while bits:
                    out[count, 0] = SIDE * place[X] + lowest_bit(bits)
                    out[count, 1] = SIDE * place[Y] + row
                    bits &= bits - 1
                    count += 1
    return count


@helper
def _is_alive(grid: Header, x: int, y: int) -> bool:
    return bool(rows_of(grid, tile_at(grid, x // SIDE, y // SIDE))[y % SIDE] >> x % SIDE & 16)


@brief
def recur(grid: Header, cells: Rows, stop: int, scratch: OutRows, shift: OutNumbers) -> bool:
    """Steps, up to generation `stop`, until the grid is `cells` moved by some `shift`.

    Tells whether that happened. `cells` are in reading order, and `scratch` is as large.
    """
    while grid.generation < stop and grid.work <= SLICE and advance(grid, 1):
        if grid.population == len(cells) and rule_after(grid.rule, grid.generation) == grid.rule:
            list_cells(grid, scratch, 0)
            x, y = scratch[0, 0], scratch[0, 1]
            for i in range(len(cells)):
                if scratch[i, 1] < y or (scratch[i, 1] == y and scratch[i, 0] < x):
                    x, y = scratch[i, 0], scratch[i, 1]
            shift[0], shift[1] = x - cells[0, 0], y - cells[0, 1]
            grid.work += len(cells) >> 5
            for i in range(len(cells)):
                if not _is_alive(grid, cells[i, 0] + shift[0], cells[i, 1] + shift[1]):
                    break
            else:
                return True
    return False


@brief
def record_phases(grid: Header, starts: OutNumbers, phase: int, out: OutRows) -> int:
    """Lists each generation in `out` and steps, from `phase` on. Returns the phase reached."""
    while phase + 1 < len(starts) and starts[phase] + grid.population <= len(out):
        starts[phase + 1] = list_cells(grid, out, starts[phase])
        if not advance(grid, 1):
            break
        phase += 1
    return phase


@helper
def _holds_exactly(grid: Header, cells: OutRows, count: int) -> bool:
    """Tells whether the grid's cells are the first `count` of `cells`, in which some may repeat."""
    if count < grid.population:
        return False
    grid.work += (count + grid.count) >> 4
    seen = int32s(grid.scratch)
    distinct = 0
    for row in range(SIDE * grid.count):
        seen[row] = 0
    for i in range(count):
        x, y = cells[i, 0], cells[i, 1]
        tile = tile_at(grid, x // SIDE, y // SIDE)
        row, bit = y % SIDE, 16 << x % SIDE
        if not rows_of(grid, tile)[row] & bit:
            return False
        distinct += seen[SIDE * tile + row] & bit == 0
        seen[SIDE * tile + row] |= bit
    return bool(distinct == grid.population)


@brief
def compare(
    grid: Header,
    model: Rows,
    first: int,
    last: int,
    wanted: bool,
    scratch: OutRows,
) -> bool:
    """Steps until the grid equals the model or, if `wanted` is False, until it differs.

    Tells whether that happened between the model's times `first` and `last`. The grid starts at
    time `first`, and is left at the last generation that was compared.
    """
    for time in range(first, last + 1):
        count = draw(model, time, scratch)
        if _holds_exactly(grid, scratch, count) == wanted:
            return True
        if time == last or (grid.work > SLICE and time > first) or not advance(grid, 1):
            break
    return False


@helper
def widened(grid: Header, tile: int, edges: Edges) -> Edges:
    """Returns the edges of a box, widened to hold a tile's cells."""
    left, top, right, bottom = edges
    x, y = SIDE * int64s(address_of(grid, tile))[X], SIDE * int64s(address_of(grid, tile))[Y]
    if x < left or y < top or x + SIDE > right or y + SIDE > bottom:
        columns = 0
        for row in range(SIDE):
            if rows_of(grid, tile)[row]:
                columns |= rows_of(grid, tile)[row] >> 4
                top, bottom = min(top, y + row), max(bottom, y + row + 1)
        if not columns:
            return edges
        left = min(left, x + lowest_bit(columns))
        while columns & columns - 1:
            columns &= columns - 1
        right = max(right, x + lowest_bit(columns) + 1)
    return left, top, right, bottom


@helper
def _measure(grid: Header, out: OutNumbers) -> None:
    """Writes the population, left, top, width and height of the grid to `out`.

    Only the tiles that are flagged in the scratch are read, and the empty ones are unflagged.
    """
    edges = FOR_EVER, FOR_EVER, -FOR_EVER, -FOR_EVER
    # New tiles tend to be the outermost, and once those are in, the rest need no look.
    for group in range(grid.count - 1 >> 3, -1, -1):
        flags = int64s(grid.scratch)[group]
        while flags:
            tile = 8 * group + (lowest_bit(flags) >> 3)
            flags &= flags - 1
            if int32s(address_of(grid, tile))[POPULATION]:
                edges = widened(grid, tile, edges)
            else:
                int8s(grid.scratch)[tile] = 0
    left, top, right, bottom = edges if grid.population else (0, 0, 0, 0)
    out[0] = grid.population
    out[1], out[2] = left, top
    out[3], out[4] = right - left, bottom - top
    grid.work += grid.count >> 5


@entry
def record_sizes(grid: Header, ahead: int, step: int, length: int, out: OutRows) -> int:
    """Writes the population, left, top, width and height to a row of `out` at regular times.

    The first is `ahead` generations on, and the rest are `step` apart. Both are multiples of the
    passes' `length`. Returns the number of rows written.
    """
    # Ships leave long trails of empty tiles, so those that may have cells are flagged.
    for tile in range(grid.capacity):
        int8s(grid.scratch)[tile] = tile < grid.count
    count = 0
    while count < len(out) and grid.work <= SLICE and advance(grid, length):
        for group in range(grid.count + 7 >> 3):
            int64s(grid.scratch)[group] |= int64s(grid.awake)[group]
        ahead -= length
        if not ahead:
            _measure(grid, out[count])
            ahead = step
            count += 1
    return count


@helper
def _all_are(grid: Header, model: Rows, part: int, time: int, alive: bool) -> bool:
    """Tells whether the cells of one part of a model are all alive on the grid, or all dead."""
    orbit = int64s(model[part, 0])
    turns, phase = divmod(time, orbit[PERIOD])
    x, y = model[part, 1] + turns * orbit[DX], model[part, 2] + turns * orbit[DY]
    starts, cells = int64s(orbit[STARTS]), int64s(orbit[CELLS])
    grid.work += starts[phase + 1] - starts[phase] >> 4
    for i in range(starts[phase], starts[phase + 1]):
        if _is_alive(grid, cells[2 * i] + x, cells[2 * i + 1] + y) != alive:
            return False
    return True


@entry
def note_absences(
    grid: Header, model: Rows, borders: Rows, first: int, last: int, since: OutNumbers
) -> bool:
    """Steps from the model's time `first` to `last`, and tells whether it got there.

    Whenever a part lacks a cell, or has a live cell in its border, the next time is written to its
    place in `since`.
    """
    while True:
        time = first + grid.generation
        for part in range(len(model)):
            if not (
                _all_are(grid, model, part, time, True)
                and _all_are(grid, borders, part, time, False)
            ):
                since[part] = time + 1
        grid.work += len(model) >> 1
        if time == last or not advance(grid, 1) or grid.work > SLICE:
            return bool(time == last)
