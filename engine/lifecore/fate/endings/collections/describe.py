"""The row of a collection, which is put together from what its members say of themselves."""

from collections import Counter
from functools import partial
from typing import cast

from lifecore.engines.work import Meter
from lifecore.fate.checking.checksums import is_members_by_checksum
from lifecore.fate.checking.ending import Columns
from lifecore.fate.checking.periodic import Periodics, velocities_of_all
from lifecore.fate.checking.run import Run
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.describing.lifespan import confirmed, first_true
from lifecore.fate.describing.motion import motion_columns
from lifecore.fate.describing.population import Law
from lifecore.fate.endings import folder_of, module_in
from lifecore.fate.endings.collections.check import Collection
from lifecore.fate.endings.growth.describe import Growing, columns_of_growers
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.fate.endings.recurrence.describe import as_parts
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.history import History
from lifecore.objects.census import Species, count_objects
from lifecore.results.census import census


def stabilizes_at(ending: Collection, history: History, candidate: Candidate) -> int:
    end = ending.generation
    if ending.keeps_together:
        return first_true(lambda start: ending.holds_from(start, history), -1, end)
    holds = partial(is_members_by_checksum, history, ending.regular_runs)
    start = first_true(lambda start: holds(0, start, end), -1, end)
    return confirmed(holds, start, end, history, ending.regular_runs)


def population_law(ending: Collection, run: Run, start: int) -> Law:
    terms = []
    for member in ending.members:
        module = module_in(folder_of(member.ending), "describe")
        law: Law = module.population_law(member.ending, member.run, start)
        terms += [(ending.origin + zero, term) for zero, term in law.terms]
    return Law(start, terms)


def columns(ending: Collection, history: History, start: int, attempt: Attempts) -> Columns:
    if ending.growing:
        growers = [
            Growing(one, cast(History, run), one.generation)  # as the search made them
            for one, run in ending.fastest_growing
        ]
        found = columns_of_growers(growers, partial(_ash_of, ending.periodic), attempt)
    else:
        found = _columns_of_periodic(ending.periodic, history.meter, attempt)
    # The members count generations from the origin, and the pattern from its start.
    ash = found.get("ash") or []
    found["ash"] = [Parts(one.constellation, ending.origin + one.generation) for one in ash]
    return found


def _columns_of_periodic(members: Periodics, meter: Meter, attempt: Attempts) -> Columns:
    velocities = velocities_of_all(members)
    if not velocities:
        return {"fate": "dies"}
    found = motion_columns(members, attempt)
    if len(velocities) == 1:
        attempt.reasons.append("No apgcode or statistics: its members were proved one by one.")
    return found | (attempt("census", _census_of, members, meter) or {})


def _census_of(members: Periodics, meter: Meter) -> Columns:
    ash = _ash_of(members)
    counts: Counter[Species] = Counter()
    for parts in ash:
        counts += count_objects(parts.constellation.copies, meter)
    return {"census": census(counts), "ash": ash}


def _ash_of(members: Periodics) -> list[Parts]:
    """Returns each member as separate parts, into which one that repeats as a whole must be cut."""
    return [
        as_parts(ending, cast(History, run))
        if isinstance(ending, Recurrence)
        else cast(Parts, ending)
        for ending, run in members
    ]
