"""The usual way of small patterns, from their cells to when they settle as some periodic parts.

A *run* is a grid, the populations that `watch` has seen, and the checkpoints that it has saved. All
its memory is given, so anything that does not fit is GIVEN_UP.

`known` is a hash table of the orbits that have passed their check. A row is the four words of a
sketch and the address of its orbit's record. `settle` asks Python about any other cluster.
"""

from typing import Annotated, Any

from lifecore.compiler.intrinsics import SPREAD_A, int64s
from lifecore.compiler.jit import brief, entry, helper
from lifecore.compiler.signatures import Layout, Numbers, OutNumbers, OutRows, Rows
from lifecore.kernels import SLICE
from lifecore.kernels.grids.escapees import land
from lifecore.kernels.grids.population_law import LEAST_EVIDENCE, SAVE_EVERY, next_span, watch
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
from lifecore.kernels.objects.parts import PERIOD, STARTS, keep_apart, meetings

RUN = Layout(
    *("pattern", "parts", "work", "work_limit"),  # of all the patterns, but for the limit
    *("laws", "span", "clusters", "is_asking", "samples", "cells", "start", "population"),
)
Run = Annotated[Any, RUN]

NOT_YET, GIVEN_UP = -1, -2
_MOST_LAWS, _LONGEST_SPAN = 6, 256
_ADDRESS = 4
_LEAST_POINTS, _POINTS_PER_CELL = 1024, 12


@brief
def _go_to(grid: Header, run: Run, saved: Rows, starts: Numbers, generation: int) -> bool:
    checkpoint = min(generation // PASS, run.samples - 1) // SAVE_EVERY
    if not PASS * SAVE_EVERY * checkpoint <= grid.generation <= generation:
        fill(grid, saved[starts[checkpoint] : starts[checkpoint + 1]])
        grid.generation = PASS * SAVE_EVERY * checkpoint
    while grid.generation < generation and advance(grid, min(generation - grid.generation, PASS)):
        pass
    return not grid.is_full


@helper
def _begin(
    grid: Header, run: Run, series: OutNumbers, saved: OutRows, starts: OutNumbers, cells: Rows
) -> None:
    run.samples, series[0], starts[1] = 1, len(cells), pack(cells, saved)
    grid.work, grid.generation = 0, -1


@helper
def _find_law(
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


@helper
def _table_for(grid: Header, points: OutRows, slots: OutNumbers) -> tuple[OutRows, OutNumbers]:
    """As much of it as so many cells are likely to need, since it must be cleared each time."""
    size = len(points)
    while size > _LEAST_POINTS + _POINTS_PER_CELL * grid.population:
        size //= 2
    return points[:size], slots[: 2 * size]


@helper
def _survey(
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
    points, slots = _table_for(grid, points, slots)
    for slot in range(len(slots)):
        slots[slot] = 0
    for generation in range(span + 1):
        if (generation and not advance(grid, 1)) or used + grid.population > len(points):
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
    if keep_apart(model, found[:count], offsets, *_table_for(grid, points, slots)) != 1:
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


@helper
def _next_survey(grid: Header, run: Run, watching: Any, surveying: Any) -> int:
    """As `_survey`, over the next span of the last law, or else the first of the next."""
    series, saved, starts, law = watching
    if run.span:
        run.span = next_span(PASS * law[1], run.span)
    while True:
        if 0 < run.span <= _LONGEST_SPAN:
            count = _survey(grid, run, run.span, *surveying)
            if count != GIVEN_UP:
                return count
        evidence = LEAST_EVIDENCE << run.laws
        if run.laws == _MOST_LAWS or not _find_law(grid, run, series, saved, starts, evidence, law):
            return GIVEN_UP
        if law[0] and run.laws:  # it grows
            return GIVEN_UP
        run.laws += 1
        run.span = 0 if law[0] else next_span(PASS * law[1], 0)
        if run.span > _LONGEST_SPAN:
            return GIVEN_UP


@helper
def _row_of(known: Rows, sketch: Numbers) -> int:
    """Its own, or the empty one where it belongs."""
    row = 0
    for word in range(_ADDRESS):
        row = (row + sketch[word] ^ row >> 29) * SPREAD_A
    row = row >> 36 & len(known) - 1
    while known[row, _ADDRESS]:
        differences = 0
        for word in range(_ADDRESS):
            differences |= known[row, word] ^ sketch[word]
        if not differences:
            break
        row = row + 1 & len(known) - 1
    return row


@brief
def remember(known: OutRows, sketch: Numbers, address: int) -> None:
    row = _row_of(known, sketch)
    for word in range(_ADDRESS):
        known[row, word] = sketch[word]
    known[row, _ADDRESS] = address


@helper
def _look_up(known: Rows, sketches: Rows, corners: Rows, model: OutRows) -> bool:
    """Fill in the model, with 0 for each orbit that is not known. Says whether all are."""
    are_known = True
    for part in range(len(model)):
        model[part, 0] = known[_row_of(known, sketches[part]), _ADDRESS]
        model[part, 1], model[part, 2] = corners[part, 0], corners[part, 1]
        are_known &= model[part, 0] != 0
    return are_known


@helper
def _most_cells(model: Rows, span: int) -> int:
    """In its parts' largest phases; or GIVEN_UP, unless each has an orbit within the span."""
    total = 0
    for part in range(len(model)):
        if not model[part, 0] or int64s(model[part, 0])[PERIOD] > span:
            return GIVEN_UP
        most, starts = 0, int64s(int64s(model[part, 0])[STARTS])
        for phase in range(int64s(model[part, 0])[PERIOD]):
            most = max(most, starts[phase + 1] - starts[phase])
        total += most
    return total


@entry
def settle(
    grid: Header,
    run: Run,
    given: Rows,
    firsts: Numbers,
    outcomes: OutRows,
    models: OutRows,
    known: Rows,
    series: OutNumbers,
    law: OutNumbers,
    saved: OutRows,
    starts: OutNumbers,
    offsets: Rows,
    cells: OutRows,
    labels: OutNumbers,
    corners: OutRows,
    sketches: OutRows,
    points: OutRows,
    slots: OutNumbers,
) -> None:
    """Go through the patterns whose cells are `given`, each from its place in `firsts`.

    An outcome is what `conclude` gives, the start and its population, and where the pattern's parts
    end in `models`. It stops after a slice of work, or `is_asking` for the orbits that are 0 there.
    """
    watching = series, saved, starts, law
    surveying = offsets, cells, labels, corners, sketches, points, slots
    room = offsets, cells, sketches, points, slots
    while run.pattern < len(outcomes) and (run.is_asking or run.work < SLICE):
        if not (run.is_asking or run.laws):
            first, stop = firsts[run.pattern], firsts[run.pattern + 1]
            _begin(grid, run, series, saved, starts, given[first:stop])
        if not run.is_asking:
            run.clusters = _next_survey(grid, run, watching, surveying)
        now = GIVEN_UP
        if 0 <= run.clusters <= len(models) - run.parts:
            model = models[run.parts : run.parts + run.clusters]
            if not (run.is_asking or _look_up(known, sketches, corners, model)):
                run.is_asking = 1
                return
            run.is_asking, most = 0, _most_cells(model, run.span)
            if most == GIVEN_UP:
                continue
            run.span, now = 0, NOT_YET
            if most <= len(cells):
                now = conclude(grid, run, saved, starts, model, PASS * (law[2] - 1), *room)
        if now != NOT_YET:
            run.parts += run.clusters * (now != GIVEN_UP)
            row = outcomes[run.pattern]
            row[0], row[1], row[2], row[3] = now, run.start, run.population, run.parts
            run.pattern, run.laws, run.span = run.pattern + 1, 0, 0
            run.work += grid.work
