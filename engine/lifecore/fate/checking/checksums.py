"""Finding the last generation that differs from an ending, without a model of each phase.

Let D_v take from the cells one cycle on the cells now, moved by v. That wipes out whatever moves by
v, and leaves of a stream only its other end. So the D_v of all an ending's shifts together leave
nothing of it, in any phase; and only the ending run backwards keeps that up.
"""

from collections.abc import Sequence
from math import ceil, log
from typing import NamedTuple

from lifecore.compiler.intrinsics import PRIME
from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.polynomials import extrapolate_powers
from lifecore.fate.checking.run import Run
from lifecore.kernels.trees.checksum import bases

_ODDS = 1e-12  # of a wrong answer, at the most
_MOST_COMPARISONS = 256  # in one search, which halves at most 2^52 generations twice


class Regular(NamedTuple):
    """A run that its shifts in a cycle wipe out. Its generation 0 is the pattern's `origin`."""

    run: Run
    origin: int
    cycle: int
    shifts: Sequence[tuple[int, int]]


def has_none_by_checksum(ending: Regular, draw: int, start: int, base: int) -> bool:
    """Whether the first cycles from `start` foretell the checksum up to as many past `base`.

    Only a run that the shifts wipe out does that, and its end then fixes all the rest.
    """
    cycles = -((start - base) // ending.cycle) + len(ending.shifts)
    foretold = _running_sum(ending, start, start, cycles, draw)
    return ending.run.checksum(start, start + cycles * ending.cycle, draw) == foretold


def is_members_by_checksum(
    run: Run, members: Sequence[Regular], draw: int, start: int, base: int
) -> bool:
    """Whether the checksum of the generations from `start` to `base` is theirs, each run back."""
    expected = 0
    for member in members:
        cycles, phase = divmod(start - base, member.cycle)
        own = base - member.origin
        delay = pow(bases(draw).later, member.origin, PRIME)
        expected -= _running_sum(member, own, own + phase, cycles, draw) * delay
    return run.checksum(start, base, draw) == expected % PRIME


def draws_needed(run: Run, endings: Sequence[Regular], base: int) -> int:
    """So many that a search up to `base` is almost surely not misled by all of them.

    Cells spread no faster than light, which bounds the degree of the polynomials.
    """
    last = base + max((len(ending.shifts) + 1) * ending.cycle for ending in endings)
    degree = sum(run.pattern(0).bounds[2:]) + 8 * last
    if degree >= PRIME:
        raise NotEstablishedError("it settles too late for a checksum to tell")
    return ceil(log(_ODDS / _MOST_COMPARISONS) / log(degree / PRIME))


def _running_sum(part: Regular, start: int, stop: int, cycles: int, draw: int) -> int:
    """The checksum from `start` to so many cycles after `stop`, or before it, by the first few.

    Taken once a cycle, it is a constant, and a power for each shift.
    """
    run, _, cycle, shifts = part
    across, down, later = bases(draw)
    later = pow(later, cycle, PRIME)
    roots = [1, *(pow(across, x, PRIME) * pow(down, y, PRIME) * later % PRIME for x, y in shifts)]
    sums = [run.checksum(start, stop + k * cycle, draw) for k in range(len(roots))]
    return extrapolate_powers(sums, roots, cycles, PRIME)
