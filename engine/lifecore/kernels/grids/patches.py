"""A box of cells with a rim is cut into patches of 30 x 30, stepped a generation at a time.

The box is cut into strips 30 cells wide, each a run of 32-bit words with a row in bits 1 to 30.
Patch p is words 30p to 30p + 29. The outermost patches are guards, which are never stepped.

    guard  guard  guard  guard        The *rim* is the ring of cells just off the box. Masks of
    guard  patch  patch  guard        columns and rows keep a step from writing to it. A *seam*
    guard  patch  patch  guard        copies a cell of the box to the rim, which joins the edges.
    guard  guard  guard  guard

There are two planes of words, for even and odd generations. A step overwrites the generation before
last, so a patch sleeps unless a cell that it can see differs from two generations ago.

A *place* is a row of (word, bit). A seam is two places, the cell and its copy.
"""

from typing import Annotated, Any

from lifecore.compiler.intrinsics import int16s, int32s, int64s, lowest_bit
from lifecore.compiler.jit import brief, entry, helper
from lifecore.compiler.signatures import Layout, OutNumbers, OutRows, Rows
from lifecore.kernels.rules.square import rule_after, step_patch

HEADER = Layout(
    *("now", "later", "counts", "later_counts", "awake", "next_awake"),  # addresses, which swap
    *("due", "column_masks", "row_masks", "seams", "first_seams"),  # addresses
    *("rule", "strips", "strip_length", "generation", "work"),
    *("awake_count", "next_count", "population", "later_population", "least", "most"),
)
Header = Annotated[Any, HEADER]

SIDE = 30
NEVER = 1 << 62  # when a guard is due
# Work, in which a patch's step is STEP_WORK.
STEP_WORK, _GENERATION_WORK, _SEAM_WORK = 16, 8, 1
_WEST, _EAST = 1 << 1, 1 << SIDE


@helper
def _wake(board: Header, patch: int) -> None:
    """Puts a patch on the list for the next step, unless it is there already or is a guard."""
    if int64s(board.due)[patch] <= board.generation:
        int64s(board.due)[patch] = board.generation + 1
        int32s(board.next_awake)[board.next_count] = patch
        board.next_count += 1


@helper
def _wake_around(board: Header, patch: int, top: int, anywhere: int, bottom: int) -> None:
    """Wakes the patches that can see the given columns of one patch's rows."""
    for near, columns in ((patch - 1, top), (patch, anywhere), (patch + 1, bottom)):
        if columns:
            _wake(board, near)
            if columns & _WEST:
                _wake(board, near - board.strip_length)
            if columns & _EAST:
                _wake(board, near + board.strip_length)


@helper
def _flip(board: Header, word: int, bit: int) -> None:
    """Changes a cell of the next generation, and wakes the patches that can see it."""
    int32s(board.later)[word] ^= bit
    patch, row = divmod(word, SIDE)
    _wake_around(board, patch, bit * (row == 0), bit, bit * (row == SIDE - 1))


@helper
def _copy_across_seams(board: Header, patch: int) -> None:
    """Brings the copies of a patch's cells on the rim up to date."""
    words, first_seams = int32s(board.later), int32s(board.first_seams)
    for number in range(first_seams[patch], first_seams[patch + 1]):
        seam = int64s(board.seams + 32 * number)
        if (words[seam[0]] & seam[1] == 0) != (words[seam[2]] & seam[3] == 0):
            _flip(board, seam[2], seam[3])
    board.work += _SEAM_WORK * (first_seams[patch + 1] - first_seams[patch])


@helper
def _swap_planes(board: Header) -> None:
    """Makes the next generation the present one."""
    board.now, board.later = board.later, board.now
    board.counts, board.later_counts = board.later_counts, board.counts
    board.awake, board.next_awake = board.next_awake, board.awake
    board.population, board.later_population = board.later_population, board.population
    board.awake_count = board.next_count
    board.next_count = 0
    board.generation += 1
    board.least = min(board.least, board.population)
    board.most = max(board.most, board.population)


@brief
def fill(board: Header, places: Rows) -> None:
    """Gives a new board, which is at generation -1, the cells of generation 0."""
    for i in range(len(places)):
        _flip(board, places[i, 0], places[i, 1])
        int16s(board.later_counts)[places[i, 0] // SIDE] += 1
    board.later_population = len(places)
    for i in range(board.next_count):
        _copy_across_seams(board, int32s(board.next_awake)[i] + 0)
    _swap_planes(board)


@entry
def step(board: Header) -> None:
    """Advances the board by one generation."""
    strip_bytes = 4 * SIDE * board.strip_length
    rule = rule_after(board.rule, board.generation)
    for i in range(board.awake_count):
        patch = int32s(board.awake)[i] + 0
        strip, place = patch // board.strip_length, patch % board.strip_length
        above = 4 * (SIDE * patch - 1)
        count, top, anywhere, bottom = step_patch(
            rule,
            board.later + above,
            int32s(board.column_masks)[strip],
            board.row_masks + 4 * (SIDE * place - 1),
            board.now + above - strip_bytes,
            board.now + above,
            board.now + above + strip_bytes,
        )
        if anywhere:
            board.later_population += count - int16s(board.later_counts)[patch]
            int16s(board.later_counts)[patch] = count
            _wake_around(board, patch, top, anywhere, bottom)
            _copy_across_seams(board, patch)
        if board.generation == 0:  # which did not come from the generation before it
            _wake(board, patch)
    board.work += _GENERATION_WORK + STEP_WORK * board.awake_count
    _swap_planes(board)


@entry
def run(board: Header, stop: int, places: Rows, work_limit: int) -> bool:
    """Steps until generation `stop`, or the work limit, or the live cells are those at `places`.

    Tells whether the live cells are those.
    """
    suspect = 0  # the place that was last found dead, and so probably is again
    while board.generation < stop and board.work <= work_limit:
        step(board)
        if (
            board.population == len(places)
            and rule_after(board.rule, board.generation) == board.rule
        ):
            for _ in range(len(places)):
                if not int32s(board.now)[places[suspect, 0]] & places[suspect, 1]:
                    break
                suspect = suspect + 1 if suspect + 1 < len(places) else 0
            else:
                return True
    return False


@brief
def list_cells(board: Header, out: OutRows, count: int) -> int:
    """Appends the live cells to the `count` in `out`, and returns the new count.

    Coordinates count from the box's corner.
    """
    for strip in range(board.strips):
        for place in range(board.strip_length):
            patch = strip * board.strip_length + place
            for row in range(SIDE if int16s(board.counts)[patch] else 0):
                bits = int32s(board.now)[SIDE * patch + row] & int32s(board.column_masks)[strip]
                bits &= int32s(board.row_masks)[SIDE * place + row]
                while bits:
                    out[count, 0] = SIDE * (strip - 1) + lowest_bit(bits) - 2
                    out[count, 1] = SIDE * (place - 1) + row - 1
                    bits &= bits - 1
                    count += 1
    board.work += board.population + (board.strips * board.strip_length >> 1)
    return count


@entry
def record(board: Header, starts: OutNumbers, out: OutRows, work_limit: int) -> None:
    """Lists generation g in `out` from `starts[g]` on, and steps, while there is room and work."""
    while board.generation + 1 < len(starts) and board.work <= work_limit:
        if starts[board.generation] + board.population > len(out):
            break
        starts[board.generation + 1] = list_cells(board, out, starts[board.generation])
        step(board)
