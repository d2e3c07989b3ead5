"""Checksums find the last generation that differs from an ending, without a model of each phase.

Let D_v take the cells one cycle on, and subtract the cells now, moved by v. That wipes out whatever
moves by v, and leaves of a stream only its other end. So the D_v of all an ending's shifts together
leave nothing of it, in any phase. Earlier generations keep that up only if they are the ending run
backwards.

The cells are never listed. A *checksum* adds up a**x b**y w**t, modulo a prime, for each live cell
(x, y) of each generation t in a range. If the shifts wipe a run out, the checksums of its first few
cycles foretell all the others. Each *draw* has other numbers for a, b and w.
"""

from collections.abc import Sequence
from math import ceil, log
from typing import NamedTuple

from lifecore.compiler.intrinsics import PRIME
from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.polynomials import extrapolate_powers
from lifecore.fate.checking.run import Run
from lifecore.kernels.trees.checksum import bases

_WORST_ODDS = 1e-12 / 2  # that a first guess is wrongly accepted, and again that a search is misled
IN_A_SEARCH = 256  # comparisons at the most, since it halves at most 2^52 generations twice


class Regular(NamedTuple):
    """This is a run whose ending is wiped out by some `shifts`, each of which takes one `cycle`.

    The run's generation 0 is generation `origin` of the whole pattern.
    """

    run: Run
    origin: int
    cycle: int
    shifts: Sequence[tuple[int, int]]


def has_none_by_checksum(ending: Regular, draw: int, start: int, base: int) -> bool:
    """Tells whether no generation from `start` on differs from an ending that holds from `base`.

    The first cycles from `start` must foretell the checksum up to as many cycles past `base`. Only
    a run that the shifts wipe out does that, and its end then fixes all the rest.
    """
    cycles = _cycles_to_compare(ending, start, base)
    foretold = _foretold(ending, start, start, cycles, draw)
    return ending.run.checksum(start, start + cycles * ending.cycle, draw) == foretold


def has_none_lap_by_lap(
    ending: Regular, shift: tuple[int, int], draw: int, start: int, base: int
) -> bool:
    """Tells what `has_none_by_checksum` does, but takes each cycle as a lap; see `Run.run_laps`."""
    cycles = _cycles_to_compare(ending, start, base)
    roots = _roots(ending, draw)
    per_lap = roots[1 + ending.shifts.index(shift)]
    lap = ending.run.branch(ending.run.cells(start))
    sums = [0]  # up to the end of each lap
    for number in range(cycles):
        if number:
            lap.start_again(lap.cells(ending.cycle) - shift)
        own = lap.checksum(0, ending.cycle, draw)
        sums.append((sums[-1] + own * pow(per_lap, number, PRIME)) % PRIME)
    return sums[-1] == extrapolate_powers(sums[: len(roots)], roots, cycles, PRIME)


def _cycles_to_compare(ending: Regular, start: int, base: int) -> int:
    """Returns the cycles from `start` to `base`, rounded up, and one more for each shift."""
    return -((start - base) // ending.cycle) + len(ending.shifts)


def is_members_by_checksum(
    run: Run, members: Sequence[Regular], draw: int, start: int, base: int
) -> bool:
    """Tells whether the generations from `start` to `base` are some members' endings run backwards.

    Each member's ending must hold from `base`. Their checksums must add up to the run's.
    """
    expected = 0
    for member in members:
        cycles, phase = divmod(start - base, member.cycle)
        own_base = base - member.origin
        # A sum from the base back to the start is minus the sum from the start to the base.
        backwards = _foretold(member, own_base, own_base + phase, cycles, draw)
        delay = pow(bases(draw).later, member.origin, PRIME)
        expected -= backwards * delay
    return run.checksum(start, base, draw) == expected % PRIME


def draws_needed(run: Run, endings: Sequence[Regular], base: int, comparisons: int = 1) -> int:
    """Returns so many draws that some comparisons up to `base` are almost surely right in one.

    One draw misses a difference with odds of at most a polynomial's degree over the prime. Cells
    spread no faster than light, which bounds that degree.
    """
    last = base + max((len(ending.shifts) + 1) * ending.cycle for ending in endings)
    degree = sum(run.pattern(0).bounds[2:]) + 8 * last
    if degree >= PRIME:
        raise NotEstablishedError("it settles too late for a checksum to tell")
    return ceil(log(_WORST_ODDS / comparisons) / log(degree / PRIME))


def _foretold(ending: Regular, start: int, stop: int, cycles: int, draw: int) -> int:
    """Returns the checksum from `start` to so many cycles after `stop`, as the first few foretell.

    `cycles` may be negative. As a function of it, the checksum is a constant, plus a multiple of
    one power for each shift.
    """
    roots = _roots(ending, draw)
    sums = [ending.run.checksum(start, stop + k * ending.cycle, draw) for k in range(len(roots))]
    return extrapolate_powers(sums, roots, cycles, PRIME)


def _roots(ending: Regular, draw: int) -> list[int]:
    """Returns 1, and then for each shift the factor by which a cycle changes its cells' sum."""
    across, down, later = bases(draw)
    per_cycle = pow(later, ending.cycle, PRIME)
    roots = [1]
    for x, y in ending.shifts:
        roots.append(pow(across, x, PRIME) * pow(down, y, PRIME) * per_cycle % PRIME)
    return roots
