"""When an ending began: one past the last generation whose cells are not the ending's, run back."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from lifecore.engines.work import CELLS_LISTED
from lifecore.errors import TooManyCellsError
from lifecore.fate.history import History
from lifecore.fate.polynomials import extrapolate, extrapolate_powers
from lifecore.fate.proofs.families import vector
from lifecore.fate.proofs.growth import Growth
from lifecore.fate.proofs.parts import Parts
from lifecore.fate.proofs.recurrence import Recurrence
from lifecore.fate.search.hunches import Hunch
from lifecore.kernels.checksum import ACROSS, DOWN, LATER
from lifecore.kernels.geometry import FOR_EVER
from lifecore.kernels.intrinsics import PRIME
from lifecore.kernels.keys import cancel
from lifecore.objects.clusters import NEAR
from lifecore.objects.orbit import phases_of

_SCAN = 64  # generations that are compared one by one before searching
_LISTING_SHARE = 20  # of the work allowed, in cells; past it a checksum is far cheaper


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


def of_recurrence(ending: Recurrence, history: History) -> int:
    """What repeats once repeats from then on."""
    return first_true(lambda t: replace(ending, generation=t).holds(history), -1, ending.generation)


def of_parts(ending: Parts, history: History, hint: int) -> int:
    """While no parts are near each other, they evolve as real cells do, so agreement once is
    agreement from then on. Only in the stretches where some are can it be lost again, and there
    every generation is compared."""
    seek = partial(history.seek, ending.constellation, ending.generation)

    def agreement_after(lapse: int, agreed: int) -> int:
        return first_true(lambda t: seek(range(t, t + 1), True) is not None, lapse, agreed)

    hint = max(hint, 0)
    start = seek(range(hint, hint + _SCAN), True)
    if start == hint:
        start = agreement_after(-1, hint)
    elif start is None:
        start = agreement_after(hint + _SCAN - 1, ending.generation)
    for first, last in _near_stretches(ending, history):
        while start <= last and (lapse := seek(range(max(first, start) + 1, last + 2), False)):
            start = agreement_after(lapse, ending.generation)
    return start


def _near_stretches(ending: Parts, history: History) -> list[tuple[int, int]]:
    """The first and last generation of each stretch in which parts, run back, are near."""
    merged: list[tuple[int, int]] = []
    for first, last, _, _ in sorted(ending.constellation.meetings(NEAR, history.meter)):
        if -ending.generation <= last < FOR_EVER:
            first, last = ending.generation + first, ending.generation + last
            if merged and first <= merged[-1][1] + 1:
                merged[-1] = merged[-1][0], max(last, merged[-1][1])
            else:
                merged.append((first, last))
    return merged


def of_growth(ending: Growth, history: History, hunch: Hunch) -> int:
    """Let D_v take from the cells one cycle on the cells now, moved by v. That wipes out whatever
    moves by v, and leaves of a stream only its other end. So the D_v of all the ending's shifts
    together leave nothing of it, in any phase, and only the ending run back has that property."""
    earliest = _population_settles(ending, history, hunch)
    shifts = _shifts_in_a_cycle(ending)
    stop = ending.generation + len(shifts) * ending.cycle
    listed = (stop - earliest) * history.population(ending.generation)
    if listed * _LISTING_SHARE <= history.meter.budget - history.meter.spent:
        try:
            return by_cells(history, earliest, stop, shifts, ending.cycle)
        except TooManyCellsError:
            pass
    return by_checksum(history, earliest, ending.generation, shifts, ending.cycle)


def _shifts_in_a_cycle(ending: Growth) -> list[tuple[int, int]]:
    """Those of the streams first, since they wipe out the most."""
    periods = ending.cycle // ending.period
    families = sorted(ending.families, key=lambda family: -family.dimension)
    shifts = [vector(velocity * periods) for family in families for velocity in family.velocities]
    shifts += [(x * periods // m, y * periods // m) for x, y, m in sorted(ending.shifts)]
    return list(dict.fromkeys(shifts))


def _population_settles(ending: Growth, history: History, hunch: Hunch) -> int:
    """0, or one past a generation whose population is not the ending's; usually the last such."""

    def agrees(generation: int) -> bool:
        cycles, phase = divmod(generation - ending.generation, ending.cycle)
        later = (ending.generation + phase + k * ending.cycle for k in range(ending.degree + 1))
        return history.population(generation) == extrapolate(
            [*map(history.population, later)], cycles
        )

    if hunch.lapse < 0 or agrees(hunch.lapse):
        return first_true(agrees, -1, ending.generation)
    if agrees(hunch.lapse + hunch.stride):
        return first_true(agrees, hunch.lapse, hunch.lapse + hunch.stride, hunch.stride)
    return first_true(agrees, hunch.lapse + hunch.stride, ending.generation, hunch.stride)


def by_cells(
    history: History, start: int, stop: int, shifts: Sequence[tuple[int, int]], cycle: int
) -> int:
    """Apply each D_v to a list of all the cells of all the generations from `start` to `stop`."""
    count, first = stop - start, history.cells(start)
    cells, starts = phases_of(first, history.rule, count, history.memory, history.meter)
    # No cell is further from another than this, even when both have been moved by every shift.
    side = int(np.ptp(cells, axis=0).max()) + 2 * count + 1
    if (2 * side) ** 2 * count >= FOR_EVER:
        raise TooManyCellsError("it is too wide to list")
    x, y = (cells - cells.min(axis=0) + count).T
    added = (np.repeat(np.arange(count), np.diff(starts)) * side + y) * side + x
    added.sort()
    taken, layer = added[:0], side * side
    for dx, dy in shifts:
        history.meter.charge((len(added) + len(taken)) // CELLS_LISTED)
        count -= cycle
        added, taken = cancel(
            *(
                np.sort(
                    np.concatenate(
                        [
                            later[later.searchsorted(cycle * layer) :] - cycle * layer,
                            now[: now.searchsorted(count * layer)] + (dy * side + dx),
                        ]
                    ),
                    kind="stable",  # which merges two sorted runs
                )
                for later, now in ((added, taken), (taken, added))
            )
        )
    return start + int(np.concatenate([added, taken]).max(initial=-1)) // layer + 1


def by_checksum(
    history: History, start: int, base: int, shifts: Sequence[tuple[int, int]], cycle: int
) -> int:
    """Compare the sum over all later generations, up to `base`, with the ending's.

    Taken once a cycle, the running sum is a constant, and a power for each shift.
    """
    roots = [
        pow(ACROSS, x, PRIME) * pow(DOWN, y, PRIME) * pow(LATER, cycle, PRIME) for x, y in shifts
    ]
    roots = [1, *(root % PRIME for root in roots)]

    def agrees_from(generation: int) -> bool:
        cycles, phase = divmod(generation - base, cycle)
        sums = [0]
        for first in range(base + phase, base + phase + len(shifts) * cycle, cycle):
            sums.append(sums[-1] + history.checksum(first, first + cycle))
        expected = -extrapolate_powers(sums, roots, cycles, PRIME)
        return history.checksum(generation, base + phase) == expected % PRIME

    return start if agrees_from(start) else first_true(agrees_from, start, base)
