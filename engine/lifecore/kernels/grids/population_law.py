"""These kernels look for a law in a series of populations. A law is a candidate, never a proof.

A `series` has a sample of the population every few generations. A `law` is three numbers: a degree,
a period in samples, and the first sample that obeys it. It says that the samples in each residue
class of the period follow a polynomial of that degree.
"""

from lifecore.compiler.jit import brief, entry, helper
from lifecore.compiler.signatures import Numbers, OutNumbers, OutRows
from lifecore.kernels.grids.escapees import glide, most_blocks, read_blocks
from lifecore.kernels.grids.tiles import Header

SAVE_EVERY = 16  # samples
LEAST_EVIDENCE = 8  # samples that a law must foretell; each failure doubles that
_LONG_EVIDENCE_DIVISOR = 6  # one in so many samples must match; more is sooner, and oftener wrong
_LEAST_LONG_EVIDENCE = 64


@brief
def next_span(period: int, last: int) -> int:
    """Returns the next span after `last` within which parts may recur, or 0 after the longest.

    `period` is that of the population, which may be shorter than those of the parts.
    """
    odd_part = period // (period & -period)
    for span in (4 * odd_part, min(16 * odd_part, 4 * period), 16 * odd_part, 4 * period):
        if span > last:
            return int(span)
    return 0


@helper
def _difference(series: Numbers, last: int, period: int, order: int) -> int:
    """Returns the first, second or third difference of samples a period apart, ending at `last`."""
    difference: int = series[last] - order * series[last - period]
    if order > 1:
        difference += (2 * order - 3) * series[last - 2 * period]
    if order > 2:
        difference -= series[last - 3 * period]
    return difference


@brief
def find_law(series: Numbers, count: int, evidence: int, law: OutNumbers) -> bool:
    """Tells whether the first `count` samples end in a law, and if so writes it to `law`.

    The law must have foretold a period and `evidence` more samples.
    """
    for period in range(1, (count - evidence) // 2 + 1):
        for degree in range(3):
            first = (degree + 1) * period
            last = count - 1
            while last >= first and _difference(series, last, period, degree + 1) == 0:
                last -= 1
            if count - 1 - last >= period + evidence:
                law[0], law[1], law[2] = degree, period, last + 1 - first
                return True
    return False


@entry
def find_long_law(series: Numbers, evidence: int, law: OutNumbers) -> bool:
    """Tells whether a series ends in a law, and if so writes it to `law`.

    The law is that of `find_law`, unless more samples are explained by a first or second difference
    over one long period that has been constant of late. Such a law shows in about half the time.
    """
    count = len(series)
    found = find_law(series, count, evidence, law)
    # A multiple of its period may reach a little further back by chance.
    since = law[2] - count // _LONG_EVIDENCE_DIVISOR if found else count
    evidence = max(evidence, count // _LONG_EVIDENCE_DIVISOR, _LEAST_LONG_EVIDENCE)
    shortest = max(count // 3, count - since - evidence)
    for order in range(1, 3):
        for period in range(max(shortest // order, 1), (count - evidence) // order):
            if since <= 0:
                break
            last = count - 1
            gain = _difference(series, last, period, order)
            while last >= order * period and _difference(series, last, period, order) == gain:
                last -= 1
            if count - 1 - last >= evidence and gain >= 0 and last + 1 - order * period < since:
                law[0] = order - 1 if gain == 0 else order
                law[1] = period
                law[2] = last + 1 - order * period
                found = True
                since = law[2] - count // _LONG_EVIDENCE_DIVISOR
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
    """Adds a sample every 4 generations until there is a law, or no more room or work.

    Returns the new count of samples. The period in `law` is 0 if there is none. Unless `saved` is
    empty, it gets the blocks of sample n * SAVE_EVERY, from `starts[n]` on.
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
