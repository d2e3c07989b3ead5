"""Finding the last generation that differs from an ending, without a model of each phase.

Let D_v take from the cells one cycle on the cells now, moved by v. That wipes out whatever moves by
v, and leaves of a stream only its other end. So the D_v of all an ending's shifts together leave
nothing of it, in any phase; and only the ending run backwards keeps that up.
"""

from collections.abc import Sequence
from math import ceil, log
from typing import NamedTuple

import numpy as np

from lifecore.cells import bounds
from lifecore.engines.generations import phases_of
from lifecore.engines.work import CELLS_LISTED
from lifecore.errors import NotEstablishedError, TooManyCellsError
from lifecore.fate.history import History
from lifecore.fate.polynomials import extrapolate_powers
from lifecore.kernels.checksum import bases
from lifecore.kernels.geometry import FOR_EVER
from lifecore.kernels.intrinsics import PRIME
from lifecore.kernels.keys import Keys, cancel, sort

_ODDS = 1e-12  # of a wrong answer, at the most
_MOST_COMPARISONS = 256  # in one search, which halves at most 2^52 generations twice


class Regular(NamedTuple):
    """A history that its shifts in a cycle wipe out. Its generation 0 is the pattern's `origin`."""

    history: History
    origin: int
    cycle: int
    shifts: Sequence[tuple[int, int]]


def after_last_by_cells(ending: Regular, start: int, base: int) -> int:
    """Apply each D_v to a list of the cells of every generation from `start` to beyond `base`."""
    history, cycle = ending.history, ending.cycle
    count = base + len(ending.shifts) * cycle - start
    cells, starts = phases_of(
        history.cells(start), history.rule, count, history.memory, history.meter
    )
    # With a margin for all the shifts, so that no cell is moved into another row or generation.
    left, top, width, height = bounds(cells)
    side = max(width, height) + 2 * count
    layer = side * side
    if layer * count >= FOR_EVER:
        raise TooManyCellsError("it is too wide to list")
    x, y = cells[:, 0] - (left - count), cells[:, 1] - (top - count)
    added = sort(np.repeat(np.arange(count) * layer, np.diff(starts)) + y * side + x)
    taken = added[:0]

    def merged(later: Keys, now: Keys, shift: int) -> Keys:
        later, now = (
            later[later.searchsorted(cycle * layer) :],
            now[: now.searchsorted(count * layer)],
        )
        return np.sort(np.concatenate([later - cycle * layer, now + shift]), kind="stable")

    for dx, dy in ending.shifts:
        history.meter.charge((len(added) + len(taken)) // CELLS_LISTED)
        count, shift = count - cycle, dy * side + dx
        added, taken = cancel(merged(added, taken, shift), merged(taken, added, shift))
    return start + int(np.concatenate([added, taken]).max(initial=-1)) // layer + 1


def has_none_by_checksum(ending: Regular, draw: int, start: int, base: int) -> bool:
    """Whether the first cycles from `start` foretell the checksum up to as many past `base`.

    Only a history that the shifts wipe out does that, and its end then fixes all the rest.
    """
    cycles = -((start - base) // ending.cycle) + len(ending.shifts)
    foretold = _running_sum(ending, start, start, cycles, draw)
    return ending.history.checksum(start, start + cycles * ending.cycle, draw) == foretold


def is_members_by_checksum(
    history: History, members: Sequence[Regular], draw: int, start: int, base: int
) -> bool:
    """Whether the checksum of the generations from `start` to `base` is theirs, each run back."""
    expected = 0
    for member in members:
        cycles, phase = divmod(start - base, member.cycle)
        own = base - member.origin
        delay = pow(bases(draw).later, member.origin, PRIME)
        expected -= _running_sum(member, own, own + phase, cycles, draw) * delay
    return history.checksum(start, base, draw) == expected % PRIME


def draws_needed(history: History, endings: Sequence[Regular], base: int) -> int:
    """So many that a search up to `base` is almost surely not misled by all of them.

    Cells spread no faster than light, which bounds the degree of the polynomials.
    """
    last = base + max((len(ending.shifts) + 1) * ending.cycle for ending in endings)
    degree = sum(history.pattern(0).bounds[2:]) + 8 * last
    if degree >= PRIME:
        raise NotEstablishedError("it settles too late for a checksum to tell")
    return ceil(log(_ODDS / _MOST_COMPARISONS) / log(degree / PRIME))


def _running_sum(part: Regular, start: int, stop: int, cycles: int, draw: int) -> int:
    """The checksum from `start` to so many cycles after `stop`, or before it, by the first few.

    Taken once a cycle, it is a constant, and a power for each shift.
    """
    history, _, cycle, shifts = part
    across, down, later = bases(draw)
    later = pow(later, cycle, PRIME)
    roots = [1, *(pow(across, x, PRIME) * pow(down, y, PRIME) * later % PRIME for x, y in shifts)]
    sums = [history.checksum(start, stop + k * cycle, draw) for k in range(len(roots))]
    return extrapolate_powers(sums, roots, cycles, PRIME)
