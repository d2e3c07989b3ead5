"""These kernels step a grid, and mark on another all the cells that are ever alive.

Cells are first *gathered* in the grid's scratch, tile by tile, which is quick. They are moved to
the marks only when the frame in which they are seen moves on. The scratch must begin as zeros.
"""

from typing import Any

from lifecore.compiler.intrinsics import int8s, int32s, int64s
from lifecore.compiler.jit import brief, entry, helper
from lifecore.kernels import SLICE
from lifecore.kernels.grids.tiles import (
    POPULATION,
    SIDE,
    Header,
    X,
    Y,
    address_of,
    advance,
    make_tile,
    rows_of,
)

_COLUMNS = (1 << SIDE) - 1 << 4  # the bits of a row that hold cells
_HAS_GATHERED = 1  # a bit of a tile's first gathered row, outside those


@helper
def _gathered(grid: Header, tile: int) -> Any:
    return int32s(grid.scratch + 4 * SIDE * tile)


@helper
def _gather(grid: Header, is_first: bool) -> None:
    """Gathers the present cells. After the first time, only tiles that are awake have new ones."""
    for tile in range(1, grid.count):
        if (is_first or int8s(grid.awake)[tile]) and int32s(address_of(grid, tile))[POPULATION]:
            rows = int64s(address_of(grid, tile) + grid.parity)
            gathered = int64s(grid.scratch + 4 * SIDE * tile)  # two rows at a time
            for word in range(SIDE // 2):
                gathered[word] |= rows[word]
            gathered[0] |= _HAS_GATHERED


@helper
def _mark(marks: Header, rows: Any, x: int, y: int) -> None:
    """Adds a tile's rows to the marks, with their corner on cell (x, y)."""
    across, down = x % SIDE, y % SIDE
    for south in range(1 + (down > 0)):
        first, stop = (SIDE - down, SIDE) if south else (0, SIDE - down)
        columns = 0
        for row in range(first, stop):
            columns |= rows[row]
        for east in range(2):
            if columns << across >> SIDE * east & _COLUMNS:
                target = make_tile(marks, x // SIDE + east, y // SIDE + south)
                int32s(address_of(marks, target))[POPULATION] = 1
                marked = rows_of(marks, target)
                for row in range(first, stop):
                    bits = (rows[row] + 0 << across) >> SIDE * east
                    marked[row + down - SIDE * south] |= bits & _COLUMNS


@helper
def _mark_gathered(marks: Header, grid: Header, x: int, y: int) -> None:
    """Moves all that was gathered to the marks, as it is seen from (x, y)."""
    for tile in range(1, grid.count):
        rows = _gathered(grid, tile)
        if rows[0] & _HAS_GATHERED:
            rows[0] ^= _HAS_GATHERED
            place = int64s(address_of(grid, tile))
            _mark(marks, rows, SIDE * place[X] - x, SIDE * place[Y] - y)
            for row in range(SIDE):
                rows[row] = 0


@brief
def sweep(
    grid: Header, marks: Header, stop: int, dx: int, dy: int, time: int, x0: int, y0: int
) -> None:
    """Steps to generation `stop`, and adds the cells of each earlier generation to `marks`.

    They are added in a frame that moves (dx, dy) in `time` generations. The frame starts from (x0,
    y0) / `time`, and its position is rounded down. The marks' populations are not counted. It
    returns early when either grid is full, or a slice of work is done.
    """
    marks_per_tile = 4 if dx | dy else 1
    x = y = 0
    is_first = True
    while grid.generation < stop and grid.work <= SLICE:
        frame = (x0 + grid.generation * dx) // time, (y0 + grid.generation * dy) // time
        if frame != (x, y):
            _mark_gathered(marks, grid, x, y)
            x, y = frame
            is_first = True
        if marks.count + marks_per_tile * grid.count > marks.capacity:
            marks.is_full = 1
            break
        _gather(grid, is_first)
        is_first = False
        grid.work += grid.count >> (2 if dx | dy else 6)
        if not advance(grid, 1):
            break
    _mark_gathered(marks, grid, x, y)


@entry
def long_sweep(
    grid: Header, marks: Header, stop: int, dx: int, dy: int, time: int, x0: int, y0: int
) -> None:
    """Runs `sweep` with the GIL released, so that other threads can run."""
    sweep(grid, marks, stop, dx, dy, time, x0, y0)
