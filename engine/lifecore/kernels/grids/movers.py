"""This kernel runs groups of cells alone, one after another, to rule out that any is a ship."""

from typing import NamedTuple

from lifecore.compiler.jit import entry, helper
from lifecore.compiler.signatures import Numbers, OutNumbers, OutRows, Rows
from lifecore.kernels.grids.probes import list_cells, recur
from lifecore.kernels.grids.tiles import Header, advance, fill
from lifecore.kernels.lists.blocks import pack


class Scratch(NamedTuple):
    blocks: OutRows  # as many as there are cells in all the groups
    first: OutRows  # for the cells of one group; if they do not fit, it is not ruled out
    later: OutRows  # as large
    shift: OutNumbers


@helper
def _put_the_least_first(cells: OutRows) -> None:
    """Swaps the cell that comes first in reading order to the front."""
    for i in range(1, len(cells)):
        if (cells[i, 1], cells[i, 0]) < (cells[0, 1], cells[0, 0]):
            for axis in range(2):
                cells[0, axis], cells[i, axis] = cells[i, axis], cells[0, axis]


@helper
def _may_move(grid: Header, cells: Rows, wait: int, longest: int, scratch: Scratch) -> bool:
    grid.generation = grid.work = 0
    if not fill(grid, scratch.blocks[: pack(cells, scratch.blocks)]):
        return True
    if not advance(grid, wait) or grid.population > len(scratch.first):
        return True
    first = scratch.first[: list_cells(grid, scratch.first, 0)]
    if not len(first):
        return False
    _put_the_least_first(first)
    if recur(grid, first, wait + longest, scratch.later, scratch.shift):
        return bool(scratch.shift[0] | scratch.shift[1])
    return bool(grid.generation < wait + longest)  # it was cut short


@entry
def any_may_move(
    grid: Header, cells: Rows, ends: Numbers, wait: int, longest: int, scratch: Scratch
) -> bool:
    """Returns False only if no group is a ship, of at most the `longest` period, after a `wait`.

    The groups lie one after another in `cells`, up to their `ends`. The wait is 1 to 4 generations.
    """
    start = 0
    for group in range(len(ends)):
        if _may_move(grid, cells[start : ends[group]], wait, longest, scratch):
            return True
        start = ends[group]
    return False
