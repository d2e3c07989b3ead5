"""Whether a proved ending began just at some generation.

That is the first from which the real cells are always the ending's, with each of its objects run
backwards on its own.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from secrets import randbits

import numpy as np

from lifecore.fate.checking.checksums import (
    Regular,
    draws_needed,
    has_none_by_checksum,
    is_members_by_checksum,
)
from lifecore.fate.checking.endings import Single
from lifecore.fate.checking.motion import velocities_of
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.collections.check import Collection, Member
from lifecore.fate.endings.growth.check import Growth
from lifecore.fate.endings.nets.check import FRAME, Net
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.objects.cell_sets import vector
from lifecore.objects.constellation import merged
from lifecore.shapes.cells import Cells

_FIRST_DRAW = randbits(48)  # so that nobody can build a pattern against the checksum


def begins_at(start: int, ending: Single | Collection[Run] | Net, run: Run) -> bool:
    holds = _holds_from(ending, run)
    return start <= ending.generation and holds(start) and not (start and holds(start - 1))


def _holds_from(ending: Single | Collection[Run] | Net, run: Run) -> Callable[[int], bool]:
    if isinstance(ending, Recurrence):  # what repeats once repeats from then on
        return lambda start: replace(ending, generation=start).holds(run)
    if isinstance(ending, Parts):
        return partial(_is_parts_from, ending, run)
    check: Callable[[int, int, int], bool]
    if not isinstance(ending, Collection):
        regular = [Regular(run, 0, ending.cycle, shifts_in_a_cycle(ending))]
        check = partial(has_none_by_checksum, regular[0])
    elif keeps_together(ending):
        return partial(is_members_at, ending, run)
    else:
        check = partial(is_members_by_checksum, run, regular := regular_members(ending))
    draws = range(_FIRST_DRAW, _FIRST_DRAW + draws_needed(run, regular, ending.generation))
    return lambda start: all(check(draw, start, ending.generation) for draw in draws)


def _is_parts_from(ending: Parts, run: Run, start: int) -> bool:
    """While no parts are near each other, they evolve as real cells do, so agreement once is
    agreement from then on. In the stretches where some are, every generation is compared."""
    near = [range(max(first, start) + 1, last + 2) for first, last in near_stretches(ending, run)]
    return all(
        run.seek(ending.constellation, ending.generation, among, agrees=False) is None
        for among in (range(start, start + 1), *filter(None, near))
    )


def near_stretches(ending: Parts, run: Run) -> list[tuple[int, int]]:
    """The first and last generation of each stretch in which parts, run back, are near."""
    zero = ending.generation
    meetings = run.meetings(ending.constellation)
    return merged(
        (zero + first, zero + last) for first, last in meetings if -zero <= last < FOR_EVER
    )


def keeps_together(ending: Collection[Run]) -> bool:
    """Members of one velocity are always apart, so agreement once is agreement from then on."""
    grows = any(isinstance(member.ending, Growth) for member in ending.members)
    return not grows and len(set().union(*map(velocities_of, ending.members))) <= 1


def is_members_at(ending: Collection[Run], run: Run, generation: int) -> bool:
    time = generation - ending.origin
    return run.consists_of(generation, [_cells_of(member, time) for member in ending.members])


def regular_members(ending: Collection[Run]) -> list[Regular]:
    return [part for member in ending.members for part in _regular(member, ending.origin)]


def _cells_of(member: Member[Run], generation: int) -> Cells:
    ending = member.ending
    if isinstance(ending, Parts):
        return ending.constellation.draw(generation - ending.generation)
    assert isinstance(ending, Recurrence)
    turns, phase = divmod(generation - ending.generation, ending.period)
    shift = ending.dx * turns, ending.dy * turns
    return np.add(member.run.cells(ending.generation + phase), shift)


def _regular(member: Member[Run], origin: int) -> Iterator[Regular]:
    ending, run = member.ending, member.run
    if isinstance(ending, Growth):
        yield Regular(run, origin, ending.cycle, shifts_in_a_cycle(ending))
    elif isinstance(ending, Recurrence):
        yield Regular(run, origin, ending.period, [(ending.dx, ending.dy)])
    else:
        alike: defaultdict[tuple[int, int, int], list[Cells]] = defaultdict(list)
        whole = ending.constellation
        for orbit, corner in zip(whole.orbits, whole.corners, strict=True):
            alike[orbit.period, orbit.dx, orbit.dy].append(orbit.phase(0) + corner)
        for (period, dx, dy), cells in alike.items():
            alone = run.branch(np.concatenate(cells))
            yield Regular(alone, origin + ending.generation, period, [(dx, dy)])


def shifts_in_a_cycle(ending: Growth | Net) -> list[tuple[int, int]]:
    """Those of the streams first, since they wipe out the most."""
    if isinstance(ending, Net):
        return [knot.shift_in(ending.cycle) for knot in sorted(ending.knots - set(FRAME))]
    periods = ending.cycle // ending.period
    families = sorted(ending.families, key=lambda family: -family.dimension)
    shifts = [vector(velocity * periods) for family in families for velocity in family.velocities]
    shifts += [(x * periods // m, y * periods // m) for x, y, m in sorted(ending.shifts)]
    return list(dict.fromkeys(shifts))
