"""Endings that do not grow, and the fate, least period and shift of one or several together."""

from abc import abstractmethod
from collections.abc import Sequence, Set
from math import lcm

from lifecore.fate.checking.ending import Columns, SingleEnding
from lifecore.fate.checking.run import Run
from lifecore.objects.orbit import AT_REST, Velocity
from lifecore.results.analysis import Fate
from lifecore.shapes.cells import Cells


class PeriodicEnding(SingleEnding):
    """An ending in which everything repeats, in place or moved."""

    @property
    @abstractmethod
    def velocities(self) -> set[Velocity]:
        """The velocities of its objects. There are none if it has died."""

    @abstractmethod
    def least_period(self, run: Run, velocities: set[Velocity]) -> int:
        """Returns the least period of those of its objects that have one of these velocities."""

    @abstractmethod
    def cells_at(self, generation: int, run: Run) -> Cells:
        """Returns its cells at any generation, even one before it began."""

    def claims(self, run: Run, wanted: Set[str]) -> Columns:
        return claims_of_periodic([(self, run)], wanted)


Periodics = Sequence[tuple[PeriodicEnding, Run]]  # endings that never meet, each with its run


def claims_of_periodic(endings: Periodics, wanted: Set[str]) -> Columns:
    """Returns the fate of some endings together, and their period and shift if those are wanted."""
    period = period_of_all(endings) if "period" in wanted else None
    return motion_of_all(endings, period)


def velocities_of_all(endings: Periodics) -> set[Velocity]:
    return {velocity for ending, _ in endings for velocity in ending.velocities}


def period_of_all(endings: Periodics) -> int:
    """Returns the least period of what stays in place, or if nothing does, of all the ships."""
    velocities = setting_the_period(velocities_of_all(endings))
    return lcm(*(ending.least_period(run, velocities) for ending, run in endings))


def setting_the_period(velocities: set[Velocity]) -> set[Velocity]:
    """Returns the velocities of the objects that count towards a pattern's period."""
    return {AT_REST} if AT_REST in velocities else velocities


def motion_of_all(endings: Periodics, period: int | None) -> Columns:
    """Returns the fate, period and shift of some endings together.

    `period` is what `period_of_all` gives, or None if that is not known.
    """
    velocities = velocities_of_all(endings)
    found = motion(velocities, period)
    if not period and velocities == {AT_REST} and all(_is_still(*one) for one in endings):
        found["fate"] = "still_life"
    return found


def motion(velocities: set[Velocity], period: int | None) -> Columns:
    """Returns the fate, period and shift of objects that have these velocities and this period."""
    if not velocities:
        return {"fate": "dies"}
    if len(velocities) > 1:
        return {"fate": "disperses", "period": period}
    ((dx, dy, time),) = velocities
    fate: Fate = "oscillator"
    if dx or dy:
        fate = "spaceship"
    elif period == 1:
        fate = "still_life"
    if not period:
        return {"fate": fate, "period": None}
    return {"fate": fate, "period": period, "dx": dx * period // time, "dy": dy * period // time}


def motion_of_objects(motions: Sequence[tuple[Velocity, int]]) -> Columns:
    """Returns the fate, period and shift of some objects, given each one's velocity and period."""
    velocities = {velocity for velocity, _ in motions}
    counting = setting_the_period(velocities)
    return motion(velocities, lcm(*(period for one, period in motions if one in counting)))


def _is_still(ending: PeriodicEnding, run: Run) -> bool:
    return not run.rule.blinks and run.is_moved(ending.generation, ending.generation + 1, 0, 0)
