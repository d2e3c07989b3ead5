"""The columns of an ending that does not grow."""

import math
from collections import Counter
from collections.abc import Sequence

from lifecore.analysis import Fate
from lifecore.engines.work import Meter
from lifecore.errors import NotEstablishedError
from lifecore.fate.describe import figures
from lifecore.fate.describe.attempts import Attempts, Columns
from lifecore.fate.proofs.collection import Member
from lifecore.fate.proofs.parts import Parts
from lifecore.fate.proofs.recurrence import Recurrence
from lifecore.fate.search.constellations import constellation
from lifecore.objects.census import Kind, census, count_objects
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import AT_REST, Velocity, velocity_of
from lifecore.objects.periods import least_period

# Times the cells that can be listed, in all phases, that may prove to be many parts.
_MOST_LISTS = 8
_SPANS = 128, 1024  # generations


def columns(members: Sequence[Member], attempt: Attempts) -> Columns:
    if len(members) == 1 and isinstance(only := members[0].ending, Parts):
        return of_parts(only.constellation, members[0].history.meter, attempt)
    velocities = {velocity for member in members for velocity in velocities_of(member)}
    if not velocities:
        return {"fate": "dies"}
    period = attempt("period", _period, members, _that_set_the_period(velocities))
    found = motion(velocities, period)
    if not period and velocities == {AT_REST} and _is_still(members):
        found["fate"] = "still_life"
    if len(members) > 1 or len(velocities) > 1:
        if len(velocities) == 1:
            attempt.reasons.append("No apgcode or statistics: its members were proved one by one.")
        return found | {"census": census(attempt("census", _objects_in, members) or {})}
    if parts := attempt("census, apgcode or statistics", as_parts, members[0]):
        found |= _of_objects(parts.constellation, found["fate"], members[0].history.meter, attempt)
    return found


def of_parts(whole: Constellation, meter: Meter, attempt: Attempts) -> Columns:
    if not whole.orbits:
        return {"fate": "dies"}
    found = motion_of_parts(whole)
    return found | _of_objects(whole, found["fate"], meter, attempt)


def velocities_of(member: Member) -> set[Velocity]:
    """Those of a member that does not grow."""
    ending = member.ending
    if isinstance(ending, Recurrence):
        return {velocity_of(ending.dx, ending.dy, ending.period)}
    assert isinstance(ending, Parts)
    return {orbit.velocity for orbit in ending.constellation.copies}


def _objects_in(members: Sequence[Member]) -> Counter[Kind]:
    """The census of members that do not grow."""
    counts: Counter[Kind] = Counter()
    for member in members:
        counts += count_objects(as_parts(member).constellation.copies, member.history.meter)
    return counts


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


def _is_still(members: Sequence[Member]) -> bool:
    members[0].history.meter.budget = math.inf  # for one generation, which the fate depends on
    return all(Recurrence(m.ending.generation, 1, 0, 0).holds(m.history) for m in members)


def _period_of_parts(whole: Constellation, velocities: set[Velocity]) -> int:
    return math.lcm(*(orbit.period for orbit in whole.copies if orbit.velocity in velocities))


def _period(members: Sequence[Member], velocities: set[Velocity]) -> int:
    """The least period of all that moves at those velocities."""
    periods = []
    for member in members:
        if isinstance(member.ending, Parts):
            periods.append(_period_of_parts(member.ending.constellation, velocities))
        elif velocities_of(member) <= velocities:
            periods.append(_least(member).period)
    return math.lcm(*periods)


def _least(member: Member) -> Recurrence:
    ending = member.ending
    assert isinstance(ending, Recurrence)
    dx, dy, time = velocity_of(ending.dx, ending.dy, ending.period)

    def of(turns: int) -> Recurrence:
        return Recurrence(ending.generation, turns * time, turns * dx, turns * dy)

    return of(least_period(ending.period // time, lambda turns: of(turns).holds(member.history)))


def as_parts(member: Member) -> Parts:
    if isinstance(member.ending, Parts):
        return member.ending
    history, least = member.history, _least(member)
    (velocity,), population = velocities_of(member), history.population(least.generation)
    spans = [least.period]
    if population * least.period > _MOST_LISTS * history.most_cells:
        # Its parts' own periods may be far shorter.
        spans = [span for span in _SPANS if population * span <= history.most_cells]
    for span in spans:
        clusters = history.clusters(history.cells(least.generation), span, velocity)
        whole = constellation(history, clusters)
        if whole and (parts := Parts(whole, least.generation)).holds(history):
            return parts
    raise NotEstablishedError("it has too many cells and phases to list")


def _of_objects(whole: Constellation, fate: str, meter: Meter, attempt: Attempts) -> Columns:
    counted = {"census": census(attempt("census", count_objects, whole.copies, meter) or {})}
    if fate == "disperses":
        return counted
    return {
        **counted,
        **figures.of_activity(whole, fate),
        **figures.population_range(whole, attempt),
        **figures.of_form(whole, attempt),
        **figures.envelope(whole, attempt),
        **figures.rule_range(whole, attempt),
    }
