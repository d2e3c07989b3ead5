"""This module moves an orbit from a bounded grid to the plane, where objects have their names."""

import numpy as np

from lifecore.engines.generations import phases_of
from lifecore.engines.work import CELLS_LISTED, Meter
from lifecore.errors import NotEstablishedError
from lifecore.kernels.lists.geometry import within
from lifecore.kernels.lists.linking import link
from lifecore.objects.cell_sets import KEY
from lifecore.objects.orbit import Orbit
from lifecore.rule import BoundedGrid
from lifecore.shapes.cells import NEAR, Cells, bounds, in_order_by_phase


def unfolded(orbit: Orbit, meter: Meter) -> Orbit:
    """Returns an orbit on the plane that has the same phases as one on a bounded grid.

    What lies across the edge of a torus is put back together. Raises NotEstablishedError if the
    orbit cannot be laid flat, or runs differently on the plane.
    """
    grid = orbit.rule.grid
    assert grid
    rule = orbit.rule.unbounded()
    cells, phases = orbit.closed()
    meter.charge(len(cells) // CELLS_LISTED)
    if grid.topology == "T":
        used, places = _distinct(cells)
        meter.charge(9 * len(used))
        cells = rejoined(used, grid)[places]
    elif grid.topology != "P" and not grid.holds(_box_with_margin(cells)):
        raise NotEstablishedError("its ending lies on an edge where the grid is turned or mirrored")
    alone, starts = phases_of(cells[: orbit.starts[1]], rule, orbit.period + 1, meter)
    if not np.array_equal(starts, [*orbit.starts, len(cells)]) or not np.array_equal(
        in_order_by_phase(alone, phases), in_order_by_phase(cells, phases)
    ):
        raise NotEstablishedError("its ending needs the grid's edges")
    return Orbit(rule, cells[: len(orbit.cells)], orbit.starts, orbit.dx, orbit.dy)


def _distinct(cells: Cells) -> tuple[Cells, Cells]:
    """Returns the distinct cells, and the index among those of every cell given."""
    keys = (cells - cells.min(axis=0)) @ KEY
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return cells[firsts], places


def _box_with_margin(cells: Cells) -> tuple[int, int, int, int]:
    left, top, width, height = bounds(cells)
    return left - 1, top - 1, width + 2, height + 2


def rejoined(cells: Cells, grid: BoundedGrid) -> Cells:
    """Returns a copy of each cell, such that cells that are NEAR on a torus are so on the plane.

    It lays out 3 x 3 copies of the grid, and takes each cluster whose first cell is in the middle
    one.
    """
    # The shortest of the shifts that mean the same, so that all the grid's neighbours are there.
    x, y = (
        (shift + side // 2) % side - side // 2 if shift else 0
        for shift, side in zip(grid.shifts, grid.sides, strict=True)
    )
    across, down = (grid.width, -y), (-x, grid.height)
    steps = [(0, -1, 1) if side else (0,) for side in grid.sides]
    moves = np.array([(i, j) for i in steps[0] for j in steps[1]]) @ (across, down)
    copies = (moves[:, None] + cells).reshape(-1, 2)
    labels = link(copies, within(NEAR))
    originals = np.arange(len(copies)) % len(cells)
    order = np.argsort(originals, kind="stable")
    first_cells = order[np.unique(labels[order], return_index=True)[1]]
    chosen = np.flatnonzero(first_cells[labels] < len(cells))
    if not np.array_equal(np.sort(originals[chosen]), np.arange(len(cells))):
        raise NotEstablishedError("its ending goes right round the grid")
    return np.asarray(copies[chosen[originals[chosen].argsort()]])
