"""These functions run cells on tiles for a short time, to list them or to see them come back."""

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.tiles import Grid
from lifecore.engines.work import CELLS_SCANNED, Meter
from lifecore.errors import TooManyCellsError
from lifecore.kernels.grids import probes
from lifecore.kernels.grids.tiles import PASS
from lifecore.kernels.lists.blocks import to_cells
from lifecore.rule import Rule
from lifecore.shapes.cells import NO_CELLS, Cells

_BYTES_PER_CELL = 128  # of each phase, while it is being split or measured


def first_return(
    cells: Cells, rule: Rule, longest: int, meter: Meter
) -> tuple[int, int, int] | None:
    """Returns the period and the x and y shift with which some cells first recur.

    The cells must be in reading order. Returns None if they do not recur within `longest`
    generations.
    """
    grid = Grid.of(cells, rule, meter.memory)
    scratch = np.empty_like(cells)
    shift = np.zeros(2, np.int64)
    while not grid.probe(meter, probes.recur, cells, longest, scratch, shift):
        if grid.generation == longest or not grid.population:
            return None
    return grid.generation, int(shift[0]), int(shift[1])


def phases_of(
    cells: Cells, rule: Rule, count: int, meter: Meter
) -> tuple[Cells, NDArray[np.int64]]:
    """Returns the cells of the first `count` generations in one array, and where each starts."""
    grid = Grid.of(cells, rule, meter.memory)
    starts = np.zeros(count + 1, np.int64)
    phases = NO_CELLS.copy()
    phase = 0
    while phase < count:
        if starts[phase] + grid.population > len(phases):
            expected = int(starts[phase]) + grid.population * (count - phase)
            if expected * _BYTES_PER_CELL > meter.memory:
                raise TooManyCellsError(f"{count:,} of its phases have too many cells to keep")
            phases = np.concatenate([phases, np.empty((expected * 5 // 4 - len(phases), 2), int)])
        phase = grid.probe(meter, probes.record_phases, starts, phase, phases)
    meter.charge(int(starts[-1]) // CELLS_SCANNED)
    return phases[: starts[-1]], starts


def after(cells: Cells, rule: Rule, generations: int, meter: Meter) -> Cells:
    """Returns the cells that many generations on, in no particular order.

    For a few cells and a short time, this way has the least overhead.
    """
    grid = Grid.of(cells, rule, meter.memory)
    while grid.generation != generations:
        remaining = generations - grid.generation
        length = min(remaining, PASS)
        grid.run(remaining // length, length, meter)
    return to_cells(grid.blocks())
