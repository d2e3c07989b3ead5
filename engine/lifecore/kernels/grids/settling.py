"""These kernels run small patterns until they settle into periodic parts, and prove that they have.

Python passes in all the memory: a `Batch` of patterns, a `Timeline` of the one that is running, and
some `Scratch`. A pattern that needs more room than those have is GIVEN_UP. A `Run` holds the
progress, so that `settle` can return to Python and then go on where it stopped.

`known` is a hash table of the orbits that have passed their check. A row is the four words of a
cluster's sketch (see `geometry.sketch`) and the address of its orbit's record (see `parts`).

Each pattern goes through these stages, and goes back to the first or second if a later one fails:

1. It is run until its population seems to be periodic.
2. It is run for a short *span* more, and its cells are grouped into clusters that kept apart.
3. Each cluster's orbit is looked up in `known`. Python is asked for any that is missing.
4. `conclude` proves that the pattern is those orbits for ever, and finds when that began.
"""

from typing import Annotated, Any, NamedTuple

from lifecore.compiler.intrinsics import SPREAD_A, int64s
from lifecore.compiler.jit import brief, entry, helper
from lifecore.compiler.signatures import Layout, Numbers, OutNumbers, OutRows, Rows
from lifecore.kernels import SLICE
from lifecore.kernels.grids.escapees import land
from lifecore.kernels.grids.population_law import LEAST_EVIDENCE, SAVE_EVERY, next_span, watch
from lifecore.kernels.grids.probes import compare, list_cells
from lifecore.kernels.grids.tiles import PASS, Header, advance, fill
from lifecore.kernels.lists.blocks import pack
from lifecore.kernels.lists.geometry import FOR_EVER, sketch
from lifecore.kernels.lists.linking import NO_ROOM, Blocks, gather, label
from lifecore.kernels.objects.parts import MOST_CELLS, PERIOD, keep_apart, meetings

RUN = Layout(
    "pattern",  # the number of the pattern that is running
    "parts",  # the rows of `Batch.models` that earlier patterns have filled
    "work",  # what finished patterns have cost, since Python last reset it
    "work_limit",  # for each pattern
    # The rest describe the pattern that is running.
    "samples",  # how many of `Timeline.populations` are filled
    "laws",  # how many population laws have been found
    "span",  # the generations in the last survey, or 0 if a new law is needed
    "cells",  # how many cells that survey listed
    "clusters",  # how many clusters it found, or GIVEN_UP
    "needs_orbits",  # 1 while Python is being asked for orbits
    "start",  # the generation at which the ending began
    "population",  # the population at `start`
)
Run = Annotated[Any, RUN]


class Batch(NamedTuple):
    """A batch holds some patterns, and receives what they become.

    Each pattern gets a row of `outcomes`: the generation that is its model's time 0 (or GIVEN_UP),
    the generation at which its ending began, the population then, and the end of its model.
    """

    cells: Rows  # pattern n is the rows from `starts[n]` to `starts[n + 1]`
    starts: Numbers
    outcomes: OutRows
    models: OutRows  # one after another


class Timeline(NamedTuple):
    """A timeline holds what `watch` has seen of one pattern."""

    populations: OutNumbers  # a sample every PASS generations
    law: OutNumbers  # its degree, its period in samples, and the first sample that obeys it
    saved: OutRows  # checkpoint n is the blocks from `starts[n]` to `starts[n + 1]`
    starts: OutNumbers


class Scratch(NamedTuple):
    """These arrays are the room in which one pattern is split into clusters."""

    offsets: Rows  # cells that lie one of these apart are in one cluster
    moves: Rows  # the same, as `linking` takes it
    cells: OutRows
    labels: OutNumbers  # each cell's cluster
    corners: OutRows  # for each cluster
    sketches: OutRows  # for each cluster
    points: OutRows  # for `keep_apart`
    slots: OutNumbers  # a hash table of the points, or of the blocks
    blocks: OutRows  # of the cells that were alive at any time in the span; see `linking`
    pieces: OutNumbers
    parents: OutNumbers


NOT_YET, GIVEN_UP = -1, -2
POINTS_PER_BLOCK = 4  # in the room for each
_MOST_LAWS = 6
_LONGEST_SPAN = 256  # generations
_ADDRESS = 4  # the column of `known` that follows the sketch
_LEAST_POINTS, _POINTS_PER_CELL = 1024, 12


@brief
def _go_to(grid: Header, run: Run, saved: Rows, starts: Numbers, generation: int) -> bool:
    """Brings the grid to a generation, from a checkpoint if need be. Returns False if it fills."""
    checkpoint = min(generation // PASS, run.samples - 1) // SAVE_EVERY
    saved_at = PASS * SAVE_EVERY * checkpoint
    if not saved_at <= grid.generation <= generation:
        fill(grid, saved[starts[checkpoint] : starts[checkpoint + 1]])
        grid.generation = saved_at
    while grid.generation < generation:
        if not advance(grid, min(generation - grid.generation, PASS)):
            break
    return not grid.is_full


@helper
def _begin(grid: Header, run: Run, timeline: Timeline, cells: Rows) -> None:
    """Makes a new pattern's cells the first sample and checkpoint of the timeline."""
    run.samples = 1
    timeline.populations[0] = len(cells)
    timeline.starts[1] = pack(cells, timeline.saved)
    grid.work = 0
    grid.generation = -1  # so that `_go_to` loads the checkpoint


@helper
def _find_law(grid: Header, run: Run, timeline: Timeline, evidence: int) -> bool:
    """Runs on until the population has a law, and tells whether one was found.

    Escaped ships are put back on the tiles afterwards.
    """
    populations, law, saved, starts = timeline
    if not _go_to(grid, run, saved, starts, PASS * (run.samples - 1)):
        return False
    run.samples = watch(
        grid, populations, run.samples, evidence, run.work_limit, law, saved, starts
    )
    land(grid, True)
    return bool(law[1] and not grid.is_full)


@helper
def _table_for(grid: Header, points: OutRows, slots: OutNumbers) -> tuple[OutRows, OutNumbers]:
    """Returns as much of a hash table as the grid is likely to need, since clearing it is slow."""
    size = len(points)
    while size > _LEAST_POINTS + _POINTS_PER_CELL * grid.population:
        size //= 2
    return points[:size], slots[: 2 * size]


@helper
def _survey(grid: Header, run: Run, scratch: Scratch) -> int:
    """Steps `run.span` generations, and then lists, labels and sketches the clusters of cells.

    Clusters are the connected groups of all the cells that were alive at any time in the span.
    Returns their number, or GIVEN_UP.
    """
    cells, labels = scratch.cells, scratch.labels
    points, slots = _table_for(grid, scratch.points, scratch.slots)
    room = len(points) // POINTS_PER_BLOCK
    blocks = Blocks(scratch.blocks[:room], slots[: 2 * room], scratch.pieces, scratch.parents)
    for slot in range(2 * room):
        slots[slot] = 0
    count = 0
    for generation in range(run.span + 1):
        if (generation and not advance(grid, 1)) or grid.population > len(cells):
            return GIVEN_UP
        run.cells = list_cells(grid, cells, 0)
        count = gather(cells[: run.cells], blocks, count, labels)
        if count == NO_ROOM:
            return GIVEN_UP
        grid.work += run.cells >> 4
    label(cells[: run.cells], scratch.moves, blocks, count, labels[: run.cells])
    return sketch(cells[: run.cells], labels, scratch.corners, scratch.sketches)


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
    """Checks that the grid is a model's parts for ever, and notes in `run` when that began.

    The model's orbits must have passed their check. `mismatch` is a generation at which the pattern
    had not yet settled. The last four arrays are scratch, and `cells` must have room for any phase
    of the model. Returns the generation that is the model's time 0, or NOT_YET or GIVEN_UP.
    """
    now = grid.generation + 0
    count = meetings(model, offsets[-1, 0], found)
    if count > len(found):
        return GIVEN_UP
    points, slots = _table_for(grid, points, slots)
    if keep_apart(model, found[:count], offsets, points, slots) != 1:
        return NOT_YET
    if not compare(grid, model, 0, 0, True, cells):
        return NOT_YET
    # Once no parts are near each other, agreement is for good.
    last_near = -now
    for i in range(count):
        if found[i, 1] < FOR_EVER:
            last_near = max(last_near, found[i, 1])
    differs = _go_to(grid, run, saved, starts, max(mismatch, 0))
    while differs:
        first = grid.generation + 0
        if not compare(grid, model, first - now, 0, True, cells):
            return GIVEN_UP
        if grid.generation == first and first > 0:  # it agrees already, so it may have earlier
            return GIVEN_UP
        run.start = grid.generation
        run.population = grid.population
        differs = compare(grid, model, run.start - now, last_near + 1, False, cells)
    if grid.is_full or grid.work > 2 * run.work_limit:
        return GIVEN_UP
    return int(now)


@helper
def _next_survey(grid: Header, run: Run, timeline: Timeline, scratch: Scratch) -> int:
    """Surveys the next span that the last law suggests, or else finds a new law and surveys that.

    Returns the number of clusters, or GIVEN_UP.
    """
    law = timeline.law
    if run.span:
        run.span = next_span(PASS * law[1], run.span)
    while True:
        if 0 < run.span <= _LONGEST_SPAN:
            count = _survey(grid, run, scratch)
            if count != GIVEN_UP:
                return count
        if run.laws == _MOST_LAWS or not _find_law(grid, run, timeline, LEAST_EVIDENCE << run.laws):
            return GIVEN_UP
        grows = law[0] != 0
        if grows and run.laws:  # only a first law of growth is put down to chance
            return GIVEN_UP
        run.laws += 1
        run.span = 0 if grows else next_span(PASS * law[1], 0)
        if run.span > _LONGEST_SPAN:
            return GIVEN_UP


@helper
def _row_of(known: Rows, sketch: Numbers) -> int:
    """Returns the row of `known` that holds a sketch, or the empty row where it belongs."""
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
    """Enters in `known` the address of the orbit that a sketched cluster follows."""
    row = _row_of(known, sketch)
    for word in range(_ADDRESS):
        known[row, word] = sketch[word]
    known[row, _ADDRESS] = address


@helper
def _look_up(known: Rows, scratch: Scratch, model: OutRows) -> bool:
    """Fills in the clusters' model, with 0 for an unknown orbit. Tells whether all are known."""
    are_known = True
    for part in range(len(model)):
        model[part, 0] = known[_row_of(known, scratch.sketches[part]), _ADDRESS]
        model[part, 1], model[part, 2] = scratch.corners[part, 0], scratch.corners[part, 1]
        are_known &= model[part, 0] != 0
    return are_known


@helper
def _most_cells(model: Rows, span: int) -> int:
    """Returns the total population of the largest phases of a model's parts.

    Returns GIVEN_UP if a part has no orbit, or one whose period is longer than `span`.
    """
    total = 0
    for part in range(len(model)):
        orbit = int64s(model[part, 0])
        if not model[part, 0] or orbit[PERIOD] > span:
            return GIVEN_UP
        total += orbit[MOST_CELLS]
    return total


@helper
def _try_model(grid: Header, run: Run, timeline: Timeline, scratch: Scratch, model: Rows) -> int:
    """Returns the generation that is a model's time 0 if it is proved, or NOT_YET or GIVEN_UP."""
    most_cells = _most_cells(model, run.span)
    if most_cells == GIVEN_UP:
        return NOT_YET  # a longer span may do
    run.span = 0  # no span will do better, so after a failure a new law is needed
    if most_cells > len(scratch.cells):
        return NOT_YET
    _, law, saved, starts = timeline
    offsets, _, cells, _, _, sketches, points, slots, _, _, _ = scratch
    mismatch = PASS * (law[2] - 1)
    # The sketches are no longer needed, so their rows take the meetings.
    return conclude(
        grid, run, saved, starts, model, mismatch, offsets, cells, sketches, points, slots
    )


@helper
def _finish(grid: Header, run: Run, batch: Batch, time_zero: int) -> None:
    """Writes the outcome of the pattern that is running, and moves on to the next pattern."""
    if time_zero != GIVEN_UP:
        run.parts += run.clusters
    outcome = batch.outcomes[run.pattern]
    outcome[0] = time_zero
    outcome[1] = run.start
    outcome[2] = run.population
    outcome[3] = run.parts
    run.pattern += 1
    run.laws = run.span = 0
    run.work += grid.work


@entry
def settle(
    grid: Header, run: Run, batch: Batch, known: Rows, timeline: Timeline, scratch: Scratch
) -> None:
    """Settles the patterns of a batch from `run.pattern` on, and writes their outcomes.

    It returns early after a slice of work, or with `run.needs_orbits` set. In that case the caller
    fills in what it can of the orbits that are 0 in the newest model, before it calls again.
    """
    while run.pattern < len(batch.outcomes) and (run.needs_orbits or run.work < SLICE):
        is_resuming = run.needs_orbits != 0
        run.needs_orbits = 0
        if not is_resuming:
            if not run.laws:
                first, stop = batch.starts[run.pattern], batch.starts[run.pattern + 1]
                _begin(grid, run, timeline, batch.cells[first:stop])
            run.clusters = _next_survey(grid, run, timeline, scratch)
        time_zero = GIVEN_UP
        if 0 <= run.clusters <= len(batch.models) - run.parts:
            model = batch.models[run.parts : run.parts + run.clusters]
            if not is_resuming and not _look_up(known, scratch, model):
                run.needs_orbits = 1
                return
            time_zero = _try_model(grid, run, timeline, scratch, model)
        if time_zero != NOT_YET:
            _finish(grid, run, batch, time_zero)
