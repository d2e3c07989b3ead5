"""Searching for the generation at which an ending began.

That is one past the last generation whose cells are not the ending's, run backwards. For an ending
that grows, the search goes by populations, which are cheap, and then by checksums, which are sure.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf

from lifecore.fate.checking.checksums import (
    IN_A_SEARCH,
    Regular,
    draws_needed,
    has_none_by_checksum,
)
from lifecore.fate.checking.growing import GrowingEnding
from lifecore.fate.checking.polynomials import extrapolate
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.history import History

_SLOW_LEAPS = 16  # generations; a shorter leap is doubled, and a longer one multiplied by 8

# Takes a draw of the checksum, a generation and a later one. Tells whether the ending holds
# between.
ChecksumTest = Callable[[int, int, int], bool]


def first_true(holds: Callable[[int], bool], low: int, high: int, leap: int = 1) -> int:
    """Returns a generation at which something holds, just after one at which it does not.

    It must hold at `high`, and not at `low`. The search leaps up from `low`, ever further, since
    the answer is usually close to it.
    """
    start = low
    while high - low > 1:
        probe = min(start + leap, (low + high) // 2)
        if holds(probe):
            high = probe
        else:
            low = probe
            leap *= 2 if leap < _SLOW_LEAPS else 8
    return high


def start_of_growth(ending: GrowingEnding, history: History, candidate: Candidate) -> int:
    """Returns the generation at which a growing ending began."""
    end = ending.generation
    history.lookahead = end  # a checksum would go through all these generations
    earliest = _population_settles(ending, history, candidate)
    regular = ending.regular_run(history)
    holds = partial(has_none_by_checksum, regular)
    # Most published patterns hold from 0. For others, a few cycles most likely tell when.
    guess = earliest and first_true(lambda start: holds(0, start, start + 1), earliest - 1, end)
    if ending.holds_in_draws(range(1), guess, history):
        with history.meter.within(inf):  # no draw costs more than the first, which was paid for
            other_draws = range(1, draws_needed(history, [regular], end))
            if ending.holds_in_draws(other_draws, guess, history):
                return guess
    start = _first_until(partial(holds, 0), guess, end)
    return confirmed(holds, start, end, history, [regular])


def confirmed(
    holds: ChecksumTest, start: int, end: int, history: History, regular: Sequence[Regular]
) -> int:
    """Returns `start`, as found by the first draw of the checksum, if the other draws agree.

    If one shows that the first missed something, the answer is later. Sums that differ are certain,
    so it is never earlier.
    """
    with history.meter.within(inf):  # no draw costs more than the first, which was paid for
        for draw in range(1, draws_needed(history, regular, end, IN_A_SEARCH)):
            start = first_true(partial(_holds_until, holds, draw, end), start - 1, end)
    return start


def _holds_until(holds: ChecksumTest, draw: int, end: int, start: int) -> bool:
    return holds(draw, start, end)


def _first_until(holds: Callable[[int, int], bool], low: int, end: int) -> int:
    """Returns the first generation after `low` from which something holds all the way to `end`.

    That may be dear to reach, so the question is first asked only of the next few cycles.
    """
    low = first_true(lambda start: holds(start, start + 1), low, end) - 1
    return first_true(lambda start: holds(start, end), low, end)


def _population_settles(ending: GrowingEnding, history: History, candidate: Candidate) -> int:
    """Returns a generation before which the ending cannot have begun, going by populations
    alone."""
    cycle, degree = ending.cycle, ending.degree

    def agrees(start: int, until: int = ending.generation) -> bool:
        """Tells whether the first cycles from `start` foretell the next, and the one at `until`."""
        populations = [history.sample(start + n * cycle) for n in range(degree + 1)]
        return all(
            history.exact_population(start + cycles * cycle) == extrapolate(populations, cycles)
            for cycles in (degree + 1, -((start - until) // cycle))
        )

    mismatch, stride = candidate.mismatch, candidate.stride
    if mismatch < 0 or agrees(mismatch):
        return _first_until(agrees, -1, ending.generation)
    if agrees(mismatch + stride):
        return first_true(agrees, mismatch, mismatch + stride, stride)
    return first_true(agrees, mismatch + stride, ending.generation, stride)
