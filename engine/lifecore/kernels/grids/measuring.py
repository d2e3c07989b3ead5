"""This kernel measures every generation of a run on the tiles themselves, without listing cells."""

from typing import NamedTuple

from lifecore.compiler.intrinsics import count_bits, int8s, int32s, int64s
from lifecore.compiler.jit import entry, helper
from lifecore.compiler.signatures import Numbers, OutBytes, OutNumbers, OutRows, Rows
from lifecore.kernels import SLICE
from lifecore.kernels.grids.probes import widened
from lifecore.kernels.grids.tiles import (
    NEIGHBOURS,
    ODD_ROWS,
    POPULATION,
    SIDE,
    Header,
    address_of,
    advance,
    prepare_pass,
    rows_of,
    tile_at,
)
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.kernels.objects.parts import draw

PATCHES = 1 << 15  # of 5 x 3 cells, each of which holds three neighbourhoods
_WORK_PER_MARKED_TILE = 2


class Ships(NamedTuple):
    """Part n of this `model` is left out of the figures from generation `since[n]` on."""

    model: Rows
    since: Numbers  # in rising order
    cells: OutRows  # room to draw them


class Findings(NamedTuple):
    """`measure` writes these. `sizes` has a row for each generation after the first.

    A row is the population, the survivors of the generation before, and the left, top, right and
    bottom edges. `neighbourhoods` has a flag for each of the 512 that occurs, in each phase of the
    background. They are numbered as in `rule.neighbourhoods`, after a half turn.
    """

    sizes: OutRows
    neighbourhoods: OutRows
    patches: OutBytes  # flags for those that have been seen, in each phase of the background


@helper
def _wide_row(grid: Header, west: int, tile: int, east: int, row: int) -> int:
    """Returns a tile's row with one more cell at each end, from bit 0."""
    bits = rows_of(grid, west)[row] >> SIDE | rows_of(grid, tile)[row]
    return int((bits | rows_of(grid, east)[row] + 0 << SIDE) >> 3 & (4 << SIDE) - 1)


@helper
def _mark_tile(grid: Header, tile: int, neighbourhoods: OutNumbers, patches: OutBytes) -> None:
    """Flags the neighbourhood of each of a tile's cells."""
    near = int32s(address_of(grid, tile) + 4 * NEIGHBOURS)
    above = _wide_row(grid, near[0] + 0, near[1] + 0, near[2] + 0, SIDE - 1)
    own = _wide_row(grid, near[3] + 0, tile, near[4] + 0, 0)
    for row in range(SIDE):
        if row + 1 < SIDE:
            below = _wide_row(grid, near[3] + 0, tile, near[4] + 0, row + 1)
        else:
            below = _wide_row(grid, near[5] + 0, near[6] + 0, near[7] + 0, 0)
        if above | own | below:
            for x in range(0, SIDE, 3):
                patch = above >> x & 31 | (own >> x & 31) << 5 | (below >> x & 31) << 10
                if not patches[patch]:
                    patches[patch] = 1
                    for n in range(3):
                        cells = patch >> n
                        neighbourhoods[cells & 7 | cells >> 2 & 7 << 3 | cells >> 4 & 7 << 6] = 1
        above, own = own, below
    grid.work += _WORK_PER_MARKED_TILE


@helper
def _flip(grid: Header, cells: OutRows, count: int) -> None:
    """Takes some live cells off the tiles, or puts them back. No population is changed."""
    for i in range(count):
        x, y = cells[i, 0], cells[i, 1]
        rows_of(grid, tile_at(grid, x // SIDE, y // SIDE))[y % SIDE] ^= 16 << x % SIDE
    grid.work += count >> 5


@helper
def _note_size(grid: Header, population: int, out: OutNumbers) -> None:
    """Writes a row of `Findings.sizes`, just after a pass of one generation."""
    survivors = 0
    edges = FOR_EVER, FOR_EVER, -FOR_EVER, -FOR_EVER
    for tile in range(1, grid.count):
        address = address_of(grid, tile)
        if int32s(address)[POPULATION]:
            for word in range(SIDE // 2):
                survivors += count_bits(int64s(address)[word] & int64s(address + ODD_ROWS)[word])
            edges = widened(grid, tile, edges)
    out[0], out[1] = population, survivors
    out[2], out[3], out[4], out[5] = edges
    grid.work += grid.count >> 2


@entry
def measure(grid: Header, ships: Ships, findings: Findings) -> None:
    """Steps a generation at a time, until `findings.sizes` is full or the slice of work is done.

    The ships are left out of the sizes, but not of the neighbourhoods.
    """
    sizes, neighbourhoods, patches = findings
    gone = 0  # ships
    while grid.generation < len(sizes) and grid.work <= SLICE and prepare_pass(grid, 1):
        phase = grid.generation % len(neighbourhoods)
        for tile in range(1, grid.count):
            if int8s(grid.awake)[tile]:  # in any other tile, no neighbourhood has changed
                _mark_tile(grid, tile, neighbourhoods[phase], patches[PATCHES * phase :])
        advance(grid, 1)
        while gone < len(ships.since) and ships.since[gone] <= grid.generation:
            gone += 1
        count = draw(ships.model[:gone], grid.generation, ships.cells)
        _flip(grid, ships.cells, count)
        _note_size(grid, grid.population - count, sizes[grid.generation - 1])
        _flip(grid, ships.cells, count)
