"""Kernels that step tiles one generation at a time and look at the cells of each.

Those that step return how many generations they did, which is fewer than asked when the grid is
full or a slice of work is done. `marks` is scratch: 24 rows for each tile that the grid can hold.

A *model* is three arrays. `parts` has a row of (x, y, period, dx, dy, first) for each part, whose
phase p is `cells[starts[first + p] : starts[first + p + 1]]`, moved by (x, y).
"""

from typing import Annotated

import numba
import numpy as np
from numpy.typing import NDArray

from lifecore.kernels import SLICE
from lifecore.kernels.jit import Numbers, OutNumbers, OutRows, Rows, brief, helper
from lifecore.kernels.memory import int8s, int32s, int64s, lowest_bit
from lifecore.kernels.tiles import (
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

Marks = Annotated[NDArray[np.int32], numba.int32[:, ::1]]


@brief
def list_cells(grid: Header, out: OutRows, count: int) -> int:
    """Append the live cells to the `count` in `out`, and return the new count."""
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


@brief
def sweep(grid: Header, generations: int, marks: Marks) -> int:
    """Step, marking every cell that is alive before each step."""
    for done in range(generations):
        for tile in range(1, grid.count):
            if int8s(grid.awake)[tile] or not done:  # a tile that sleeps has nothing new
                rows = rows_of(grid, tile)
                for row in range(SIDE):
                    marks[tile, row] |= rows[row]
        grid.work += grid.count >> 6
        if grid.work > SLICE and done:
            return done
        if not advance(grid, 1):
            return done
    return generations


@brief
def list_marks(grid: Header, marks: Marks, out: OutRows, count: int) -> None:
    """Append the marked cells to the `count` in `out`. The grid is spoilt."""
    for tile in range(1, grid.count):
        int32s(address_of(grid, tile))[POPULATION] = 1
        for row in range(SIDE):
            rows_of(grid, tile)[row] = marks[tile, row]
    list_cells(grid, out, count)


@brief
def recur(grid: Header, cells: Rows, generations: int, scratch: OutRows, found: OutNumbers) -> int:
    """Step until the grid is `cells`, moved. `found` gets 1, and the shift, if that happens.

    `cells` are in reading order, and `scratch` is as large.
    """
    for done in range(generations):
        if (grid.work > SLICE and done) or not advance(grid, 1):
            return done
        if grid.population == len(cells):
            list_cells(grid, scratch, 0)
            x, y = scratch[0, 0], scratch[0, 1]
            for i in range(len(cells)):
                if scratch[i, 1] < y or (scratch[i, 1] == y and scratch[i, 0] < x):
                    x, y = scratch[i, 0], scratch[i, 1]
            dx, dy, same = x - cells[0, 0], y - cells[0, 1], 0
            while same < len(cells):
                x, y = cells[same, 0] + dx, cells[same, 1] + dy
                if (
                    not rows_of(grid, tile_at(grid, x // SIDE, y // SIDE))[y % SIDE] >> x % SIDE
                    & 16
                ):
                    break
                same += 1
            if same == len(cells):
                found[0], found[1], found[2] = 1, dx, dy
                return done + 1
    return generations


@brief
def record_phases(grid: Header, starts: OutNumbers, phase: int, out: OutRows) -> int:
    """List each generation in `out` and step, from `phase` on. Returns the phase reached."""
    while phase + 1 < len(starts) and starts[phase] + grid.population <= len(out):
        starts[phase + 1] = list_cells(grid, out, starts[phase])
        if not advance(grid, 1):
            break
        phase += 1
    return phase


@brief
def draw(parts: Rows, starts: Numbers, cells: Rows, time: int, out: OutRows, count: int) -> int:
    """Append a model's cells at `time` to the `count` in `out`, and return the new count."""
    for part in range(len(parts)):
        turns, phase = time // parts[part, 2], parts[part, 5] + time % parts[part, 2]
        x, y = parts[part, 0] + turns * parts[part, 3], parts[part, 1] + turns * parts[part, 4]
        for i in range(starts[phase], starts[phase + 1]):
            out[count, 0], out[count, 1] = cells[i, 0] + x, cells[i, 1] + y
            count += 1
    return count


@helper
def _holds_just(grid: Header, cells: OutRows, count: int, marks: Marks) -> bool:
    """Whether the grid's cells are the first `count` of `cells`, among which some may repeat."""
    if count < grid.population:
        return False
    grid.work += (count + grid.count) >> 4
    for tile in range(grid.count):
        for row in range(SIDE):
            marks[tile, row] = 0
    distinct = 0
    for i in range(count):
        x, y = cells[i, 0], cells[i, 1]
        tile, row, bit = tile_at(grid, x // SIDE, y // SIDE), y % SIDE, 16 << x % SIDE
        if not rows_of(grid, tile)[row] & bit:
            return False
        distinct += marks[tile, row] & bit == 0
        marks[tile, row] |= bit
    return bool(distinct == grid.population)


@brief
def compare(
    grid: Header,
    parts: Rows,
    starts: Numbers,
    cells: Rows,
    time: int,
    generations: int,
    wanted: bool,
    scratch: OutRows,
    marks: Marks,
) -> int:
    """Step until whether the grid equals the model, which starts at `time`, is `wanted`.

    Returns the generations that were not so and were stepped past, or ~that if it found one.
    """
    for done in range(generations):
        count = draw(parts, starts, cells, time + done, scratch, 0)
        if _holds_just(grid, scratch, count, marks) == wanted:
            return ~done
        if (grid.work > SLICE and done) or not advance(grid, 1):
            return done
    return generations
