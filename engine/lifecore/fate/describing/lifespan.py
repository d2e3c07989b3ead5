"""When an ending began: one past the last generation whose cells are not the ending's, run back."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import inf

from lifecore.fate.checking.beginnings import (
    is_members_at,
    keeps_together,
    near_stretches,
    regular_members,
    shifts_in_a_cycle,
)
from lifecore.fate.checking.checksums import (
    Regular,
    draws_needed,
    has_none_by_checksum,
    is_members_by_checksum,
)
from lifecore.fate.checking.polynomials import extrapolate
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.collections.check import Collection
from lifecore.fate.endings.growth.check import Growth
from lifecore.fate.endings.nets.check import Net
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.history import History

_SCAN = 64  # generations that are compared one by one before searching
_FAR_WORK = 50  # for each node of a far generation, and each binary digit of its cycle


def first_true(holds: Callable[[int], bool], low: int, high: int, leap: int = 1) -> int:
    """A generation that holds just after one that does not, given that `high` does and `low` not.

    The search gallops up from `low`, since the answer is usually close to it.
    """
    start = low
    while high - low > 1:
        probe = min(start + leap, (low + high) // 2)
        if holds(probe):
            high = probe
        else:
            low, leap = probe, leap * (2 if leap < 16 else 8)
    return high


def of_recurrence(ending: Recurrence, history: Run, _: Candidate) -> int:
    """What repeats once repeats from then on."""
    return first_true(lambda t: replace(ending, generation=t).holds(history), -1, ending.generation)


def of_parts(ending: Parts, history: Run, candidate: Candidate) -> int:
    """While no parts are near each other, they evolve as real cells do, so agreement once is
    agreement from then on. Only in the stretches where some are can it be lost again, and there
    every generation is compared."""
    seek = partial(history.seek, ending.constellation, ending.generation)

    def agreement_after(mismatch: int, agreed: int) -> int:
        return first_true(lambda t: seek(range(t, t + 1), True) is not None, mismatch, agreed)

    hint = max(candidate.mismatch, 0)
    start = seek(range(hint, hint + _SCAN), True)
    if start == hint:
        start = agreement_after(-1, hint)
    elif start is None:
        start = agreement_after(hint + _SCAN - 1, ending.generation)
    for first, last in near_stretches(ending, history):
        while start <= last and (mismatch := seek(range(max(first, start) + 1, last + 2), False)):
            start = agreement_after(mismatch, ending.generation)
    return start


def of_net(net: Net, history: History, candidate: Candidate) -> int:
    nodes = len(history.changes(net.generation, None).nodes)
    history.meter.foresee(_FAR_WORK * nodes * net.cycle.bit_length())
    return of_growth(net, history, candidate)


def of_growth(ending: Growth | Net, history: History, candidate: Candidate) -> int:
    history.lookahead = base = ending.generation  # a checksum would go through them all
    earliest = _population_settles(ending, history, candidate)
    regular = Regular(history, 0, ending.cycle, shifts_in_a_cycle(ending))
    holds = partial(has_none_by_checksum, regular)
    start = _first_until(partial(holds, 0), earliest - 1, base)
    return _confirmed(holds, start, base, history, [regular])


def _confirmed(
    holds: Callable[..., bool],
    start: int,
    base: int,
    history: History,
    endings: Sequence[Regular],
) -> int:
    """What the first draw of a checksum has found, or later if another shows that it missed
    something. Sums that differ are certain, so only the generation that was accepted is tried."""
    with history.meter.within(inf):  # none costs more than the first, which was paid for
        for draw in range(1, draws_needed(history, endings, base)):
            start = first_true(partial(holds, draw, base=base), start - 1, base)
    return start


def _first_until(holds: Callable[[int, int], bool], low: int, base: int) -> int:
    """The first generation after `low` from which something holds up to `base`. That may be dear to
    reach, so it is first asked only of the next few cycles."""
    low = first_true(lambda t: holds(t, t + 1), low, base) - 1
    return first_true(lambda t: holds(t, base), low, base)


def of_collection(ending: Collection[History], history: History, _: Candidate) -> int:
    base = ending.generation
    if keeps_together(ending):
        return first_true(partial(is_members_at, ending, history), -1, base)
    regular = regular_members(ending)
    holds = partial(is_members_by_checksum, history, regular)
    return _confirmed(
        holds, first_true(partial(holds, 0, base=base), -1, base), base, history, regular
    )


def _population_settles(ending: Growth | Net, history: History, candidate: Candidate) -> int:
    """0, or one past a generation at or after which the population is not always the ending's."""

    def agrees(generation: int, until: int = ending.generation) -> bool:
        """The next cycles, which are cheap to run to, usually show if it does not."""
        populations = [
            history.sample(generation + n * ending.cycle) for n in range(ending.degree + 1)
        ]
        return all(
            history.exact_population(generation + cycles * ending.cycle)
            == extrapolate(populations, cycles)
            for cycles in (ending.degree + 1, -((generation - until) // ending.cycle))
        )

    if candidate.mismatch < 0 or agrees(candidate.mismatch):
        return _first_until(agrees, -1, ending.generation)
    if agrees(candidate.mismatch + candidate.stride):
        return first_true(
            agrees, candidate.mismatch, candidate.mismatch + candidate.stride, candidate.stride
        )
    return first_true(
        agrees, candidate.mismatch + candidate.stride, ending.generation, candidate.stride
    )
