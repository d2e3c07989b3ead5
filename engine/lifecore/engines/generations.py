"""Running cells one generation at a time, to list them or to see them come back."""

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
    """The period and shift of `cells`, in reading order, if they recur within `longest`."""
    grid, scratch, shift = (
        Grid.of(cells, rule, meter.memory),
        np.empty_like(cells),
        np.zeros(2, np.int64),
    )
    while not grid.probe(meter, probes.recur, cells, longest, scratch, shift):
        if grid.generation == longest or not grid.population:
            return None
    return grid.generation, int(shift[0]), int(shift[1])


def phases_of(
    cells: Cells, rule: Rule, count: int, meter: Meter
) -> tuple[Cells, NDArray[np.int64]]:
    """The cells of the first `count` generations, one after another, and where each starts."""
    grid = Grid.of(cells, rule, meter.memory)
    starts, phase, phases = np.zeros(count + 1, np.int64), 0, NO_CELLS.copy()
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
    """In no particular order. For a few cells and a short time, this has the least overhead."""
    grid = Grid.of(cells, rule, meter.memory)
    while left := generations - grid.generation:
        grid.run(left // min(left, PASS), min(left, PASS), meter)
    return to_cells(grid.blocks())
