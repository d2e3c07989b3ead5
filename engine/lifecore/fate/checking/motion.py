"""The fate, least period and shift of an ending that does not grow."""

import math
from collections.abc import Sequence
from typing import Any

from lifecore.fate.checking.run import Run
from lifecore.fate.endings.collections.check import Member
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import AT_REST, Velocity, velocity_of
from lifecore.objects.periods import least_period
from lifecore.results.analysis import Fate

Columns = dict[str, Any]


def velocities_of(member: Member[Run]) -> set[Velocity]:
    """Those of a member that does not grow."""
    ending = member.ending
    if isinstance(ending, Recurrence):
        return {velocity_of(ending.dx, ending.dy, ending.period)}
    assert isinstance(ending, Parts)
    return {orbit.velocity for orbit in ending.constellation.copies}


def motion_of_members(members: Sequence[Member[Run]], period: int | None) -> Columns:
    """Given `period_of` them, or None if that is not known."""
    if not (velocities := _velocities(members)):
        return {"fate": "dies"}
    found = motion(velocities, period)
    if not period and velocities == {AT_REST} and _is_still(members):
        found["fate"] = "still_life"
    return found


def _velocities(members: Sequence[Member[Run]]) -> set[Velocity]:
    return {velocity for member in members for velocity in velocities_of(member)}


def motion(velocities: set[Velocity], period: int | None) -> Columns:
    """The fate, period and shift of cells that have those velocities."""
    if len(velocities) > 1:
        return {"fate": "disperses", "period": period}
    ((dx, dy, time),) = velocities
    fate: Fate = "spaceship" if dx or dy else "still_life" if period == 1 else "oscillator"
    shift = {"dx": dx * period // time, "dy": dy * period // time} if period else {}
    return {"fate": fate, "period": period, **shift}


def motion_of_parts(whole: Constellation) -> Columns:
    velocities = {orbit.velocity for orbit in whole.copies}
    return motion(velocities, _period_of_parts(whole, _that_set_the_period(velocities)))


def _that_set_the_period(velocities: set[Velocity]) -> set[Velocity]:
    return {AT_REST} if AT_REST in velocities else velocities


def _is_still(members: Sequence[Member[Run]]) -> bool:
    return all(Recurrence(m.ending.generation, 1, 0, 0).holds(m.run) for m in members)


def _period_of_parts(whole: Constellation, velocities: set[Velocity]) -> int:
    return math.lcm(*(orbit.period for orbit in whole.copies if orbit.velocity in velocities))


def period_of(members: Sequence[Member[Run]]) -> int:
    """The least period of what stays in place; or if nothing does, of all the ships together."""
    periods, velocities = [], _that_set_the_period(_velocities(members))
    for member in members:
        if isinstance(member.ending, Parts):
            periods.append(_period_of_parts(member.ending.constellation, velocities))
        elif velocities_of(member) <= velocities:
            periods.append(with_least_period(member).period)
    return math.lcm(*periods)


def with_least_period(member: Member[Run]) -> Recurrence:
    ending = member.ending
    assert isinstance(ending, Recurrence)
    dx, dy, time = velocity_of(ending.dx, ending.dy, ending.period)

    def of(turns: int) -> Recurrence:
        return Recurrence(ending.generation, turns * time, turns * dx, turns * dy)

    return of(least_period(ending.period // time, lambda turns: of(turns).holds(member.run)))
