"""Looking for a law in a series of populations. What is found is a candidate, never a proof."""

from lifecore.compiler.jit import brief, entry, helper
from lifecore.compiler.signatures import Numbers, OutNumbers, OutRows
from lifecore.kernels.grids.escapees import glide, most_blocks, read_blocks
from lifecore.kernels.grids.tiles import Header

SAVE_EVERY = 16  # samples
LEAST_EVIDENCE = 8  # samples that a law must foretell; each failure doubles that
_LONG_EVIDENCE = 6  # the part of the samples that must match; less is sooner, and oftener wrong
_LEAST_LONG_EVIDENCE = 64


@brief
def next_span(period: int, last: int) -> int:
    """Of those in which parts may recur, if the population has that period; 0 after the longest."""
    odd = period // (period & -period)
    for span in (4 * odd, min(16 * odd, 4 * period), 16 * odd, 4 * period):
        if span > last:
            return int(span)
    return 0


@helper
def _difference(series: Numbers, last: int, period: int, order: int) -> int:
    """The first, second or third."""
    difference: int = series[last] - order * series[last - period]
    if order > 1:
        difference += (2 * order - 3) * series[last - 2 * period]
    if order > 2:
        difference -= series[last - 3 * period]
    return difference


@brief
def find_law(series: Numbers, count: int, evidence: int, law: OutNumbers) -> bool:
    """Whether the first `count` samples end in a polynomial for each residue of some period.

    The law must have foretold a period and `evidence` more samples. `law` gets its degree, its
    period, and the first sample that keeps to it.
    """
    for period in range(1, (count - evidence) // 2 + 1):
        for degree in range(3):
            first, last = (degree + 1) * period, count - 1
            while last >= first and _difference(series, last, period, degree + 1) == 0:
                last -= 1
            if count - 1 - last >= period + evidence:
                law[0], law[1], law[2] = degree, period, last + 1 - first
                return True
    return False


@entry
def find_long_law(series: Numbers, evidence: int, law: OutNumbers) -> bool:
    """As `find_law`, unless more is explained by a first or second difference over one long period
    that has been constant of late. That shows in about half the time."""
    count = len(series)
    found = find_law(series, count, evidence, law)
    # A multiple of its period may reach a little further back by chance.
    since = law[2] - count // _LONG_EVIDENCE if found else count
    evidence = max(evidence, count // _LONG_EVIDENCE, _LEAST_LONG_EVIDENCE)
    shortest = max(count // 3, count - since - evidence)
    for order in range(1, 3):
        for period in range(max(shortest // order, 1), (count - evidence) // order):
            if since <= 0:
                break
            gain, last = _difference(series, count - 1, period, order), count - 1
            while last >= order * period and _difference(series, last, period, order) == gain:
                last -= 1
            if count - 1 - last >= evidence and gain >= 0 and last + 1 - order * period < since:
                law[0], law[1], law[2] = order - (gain == 0), period, last + 1 - order * period
                found, since = True, law[2] - count // _LONG_EVIDENCE
    return found


@entry
def watch(
    grid: Header,
    series: OutNumbers,
    count: int,
    evidence: int,
    work_limit: int,
    law: OutNumbers,
    saved: OutRows,
    starts: OutNumbers,
) -> int:
    """Add a sample every 4 generations until there is a law, or no more room or work.

    Returns the new count. The period in `law` is 0 if there is none. Unless `saved` is empty, it
    gets the blocks of sample n * SAVE_EVERY, from `starts[n]` on.
    """
    law[1] = 0
    next_look = count + max(8, count >> 5)
    while count < len(series) and grid.work < work_limit and glide(grid):
        if count % SAVE_EVERY == 0 and len(saved):
            first = starts[count // SAVE_EVERY]
            if first + most_blocks(grid) > len(saved):
                break
            starts[count // SAVE_EVERY + 1] = first + read_blocks(grid, saved[first:])
        series[count] = grid.population
        count += 1
        if count == next_look:
            if find_law(series, count, evidence, law):
                break
            next_look += max(8, count >> 5)
    return count
