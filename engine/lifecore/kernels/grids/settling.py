"""The usual way of a small pattern, from its cells to when it settles as some periodic parts.

A *run* is a grid, the populations that `watch` has seen, and the checkpoints that it has saved. All
its memory is given, so anything that does not fit is GIVEN_UP.
"""

from typing import Annotated, Any

from lifecore.compiler.jit import brief, entry, helper
from lifecore.compiler.signatures import Layout, Numbers, OutNumbers, OutRows, Rows
from lifecore.kernels.grids.escapees import land
from lifecore.kernels.grids.population_law import SAVE_EVERY, watch
from lifecore.kernels.grids.probes import compare, list_cells
from lifecore.kernels.grids.tiles import PASS, Header, advance, fill
from lifecore.kernels.lists.blocks import pack
from lifecore.kernels.lists.geometry import (
    FOR_EVER,
    join_neighbours,
    number_groups,
    sketch,
    slot_of,
)
from lifecore.kernels.objects.parts import keep_apart, meetings

RUN = Layout("samples", "work_limit", "cells", "start", "population")
Run = Annotated[Any, RUN]

NOT_YET, GIVEN_UP = -1, -2


@brief
def _go_to(grid: Header, run: Run, saved: Rows, starts: Numbers, generation: int) -> bool:
    checkpoint = min(generation // PASS, run.samples - 1) // SAVE_EVERY
    if not PASS * SAVE_EVERY * checkpoint <= grid.generation <= generation:
        fill(grid, saved[starts[checkpoint] : starts[checkpoint + 1]])
        grid.generation = PASS * SAVE_EVERY * checkpoint
    while grid.generation < generation and advance(grid, min(generation - grid.generation, PASS)):
        pass
    return not grid.is_full


@brief
def begin(
    grid: Header, run: Run, series: OutNumbers, saved: OutRows, starts: OutNumbers, cells: Rows
) -> None:
    run.samples, series[0], starts[1] = 1, len(cells), pack(cells, saved)
    grid.work, grid.generation = 0, -1


@entry
def find_law(
    grid: Header,
    run: Run,
    series: OutNumbers,
    saved: OutRows,
    starts: OutNumbers,
    evidence: int,
    law: OutNumbers,
) -> bool:
    """Run on until the population has a law, and leave every ship on the tiles."""
    if not _go_to(grid, run, saved, starts, PASS * (run.samples - 1)):
        return False
    run.samples = watch(grid, series, run.samples, evidence, run.work_limit, law, saved, starts)
    land(grid, True)
    return bool(law[1] and not grid.is_full)


@brief
def survey(
    grid: Header,
    run: Run,
    span: int,
    offsets: Rows,
    cells: OutRows,
    labels: OutNumbers,
    corners: OutRows,
    sketches: OutRows,
    points: OutRows,
    slots: OutNumbers,
) -> int:
    """Step `span` generations, and then list, label and sketch the cells by the ground they used.

    Ground is joined by `offsets`, as in `link`. Returns the number of clusters, or GIVEN_UP.
    """
    used, parents = 0, labels[len(cells) :]
    for slot in range(len(slots)):
        slots[slot] = 0
    for generation in range(span + 1):
        if (generation and not advance(grid, 1)) or used + grid.population > len(cells):
            return GIVEN_UP
        run.cells = list_cells(grid, cells, 0)
        for i in range(run.cells):
            slot = slot_of(points, slots, cells[i, 0], cells[i, 1])
            if not slots[slot]:
                points[used, 0], points[used, 1], parents[used] = cells[i, 0], cells[i, 1], used
                slots[slot] = used = used + 1
            labels[i] = slots[slot] - 1
        grid.work += run.cells >> 4
    join_neighbours(points[:used], offsets, slots, parents)
    number_groups(parents[:used])
    _number_by_cells(labels[: run.cells], parents[:used], points)
    return sketch(cells[: run.cells], labels, corners, sketches)


@helper
def _number_by_cells(labels: OutNumbers, groups: Numbers, numbers: OutRows) -> None:
    """Turn each cell's point into its group's number. Ground that has no cell left gets none."""
    count = 0
    for group in range(len(groups)):
        numbers[group, 0] = -1
    for i in range(len(labels)):
        group = groups[labels[i]]
        if numbers[group, 0] < 0:
            numbers[group, 0], count = count, count + 1
        labels[i] = numbers[group, 0]


@brief
def conclude(
    grid: Header,
    run: Run,
    saved: Rows,
    starts: Numbers,
    model: Rows,
    mismatch: int,
    offsets: Rows,
    cells: OutRows,
    found: OutRows,
    points: OutRows,
    slots: OutNumbers,
) -> int:
    """Check that the grid is these true orbits for ever, and note in `run` since when.

    At `mismatch` it had not yet settled, and `cells` has room for any of the model's. Returns
    the generation that is the model's time 0, or NOT_YET or GIVEN_UP.
    """
    now, count = grid.generation + 0, meetings(model, offsets[-1, 0], found)
    if count > len(found):
        return GIVEN_UP
    if keep_apart(model, found[:count], offsets, points, slots) != 1:
        return NOT_YET
    if not compare(grid, model, 0, 0, True, cells):
        return NOT_YET
    # Once no parts are near each other, agreement is for good.
    last_near = -now
    for i in range(count):
        last_near = max(last_near, found[i, 1] if found[i, 1] < FOR_EVER else last_near)
    differs = _go_to(grid, run, saved, starts, max(mismatch, 0))
    while differs:
        first = grid.generation + 0
        if not compare(grid, model, first - now, 0, True, cells) or grid.generation == first > 0:
            return GIVEN_UP
        run.start, run.population = grid.generation, grid.population
        differs = compare(grid, model, run.start - now, last_near + 1, False, cells)
    return GIVEN_UP if grid.is_full or grid.work > 2 * run.work_limit else int(now)
