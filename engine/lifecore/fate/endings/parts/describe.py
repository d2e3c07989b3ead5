"""The columns of an ending that does not grow."""

import math
from collections import Counter
from collections.abc import Sequence

from lifecore.engines.work import Meter
from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.motion import (
    Columns,
    motion_of_members,
    motion_of_parts,
    period_of,
    velocities_of,
    with_least_period,
)
from lifecore.fate.describing import figures
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.endings.collections.check import Member
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.searching.constellations import constellation
from lifecore.fate.searching.history import History
from lifecore.objects.census import count_objects
from lifecore.objects.constellation import Constellation
from lifecore.results.census import census

# Times the cells that can be listed, in all phases, that may prove to be many parts.
_MOST_LISTS = 8
_SPANS = 128, 1024  # generations


def columns(members: Sequence[Member[History]], attempt: Attempts) -> Columns:
    if len(members) == 1 and isinstance(only := members[0].ending, Parts):
        return of_parts(only.constellation, members[0].run.meter, attempt) | {"ash": [only]}
    velocities = {velocity for member in members for velocity in velocities_of(member)}
    if not velocities:
        return {"fate": "dies"}
    period = attempt("period", period_of, members)
    members[0].run.meter.budget = math.inf  # for one generation, which the fate may depend on
    found = motion_of_members(members, period)
    if len(members) > 1 or len(velocities) > 1:
        if len(velocities) == 1:
            attempt.reasons.append("No apgcode or statistics: its members were proved one by one.")
        return found | (attempt("census", _objects_in, members) or {})
    if parts := attempt("census, apgcode or statistics", as_parts, members[0]):
        found |= _of_objects(parts.constellation, found["fate"], members[0].run.meter, attempt)
        found["ash"] = [parts]
    return found


def of_parts(whole: Constellation, meter: Meter, attempt: Attempts) -> Columns:
    if not whole.orbits:
        return {"fate": "dies"}
    found = motion_of_parts(whole)
    return found | _of_objects(whole, found["fate"], meter, attempt)


def _objects_in(members: Sequence[Member[History]]) -> Columns:
    ash, meter = list(map(as_parts, members)), members[0].run.meter
    counts = (count_objects(parts.constellation.copies, meter) for parts in ash)
    return {"census": census(sum(counts, Counter())), "ash": ash}


def as_parts(member: Member[History]) -> Parts:
    if isinstance(member.ending, Parts):
        return member.ending
    history, least = member.run, with_least_period(member)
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
