"""The row of a pattern that ends as separate periodic parts."""

from lifecore.engines.work import Meter
from lifecore.fate.checking.ending import Columns
from lifecore.fate.checking.run import Run
from lifecore.fate.describing import figures
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.describing.lifespan import first_true
from lifecore.fate.describing.population import Law
from lifecore.fate.endings.parts.check import Parts, motion_of_parts
from lifecore.fate.searching.candidates import Candidate
from lifecore.objects import statistics
from lifecore.objects.census import count_objects
from lifecore.objects.constellation import Constellation
from lifecore.results.census import census

_SCAN = 64  # generations that are compared one by one, before searching by halves


def stabilizes_at(ending: Parts, run: Run, candidate: Candidate) -> int:
    """Returns the first generation from which the real cells are always those of the parts.

    While no parts are near each other they evolve as real cells do, so agreement cannot be lost.
    Where some are near, every generation is compared.
    """

    def agreement_between(differs: int, agrees: int) -> int:
        return first_true(lambda generation: ending.agrees_at(generation, run), differs, agrees)

    hint = max(candidate.mismatch, 0)
    start = ending.first_agreement(range(hint, hint + _SCAN), run)
    if start == hint:
        start = agreement_between(-1, hint)
    elif start is None:
        start = agreement_between(hint + _SCAN - 1, ending.generation)
    for first, last in ending.times_near(run):
        while start <= last:
            differs = ending.first_difference(range(max(first, start) + 1, last + 2), run)
            if differs is None:
                break
            start = agreement_between(differs, ending.generation)
    return start


def population_law(ending: Parts, run: Run | None, start: int) -> Law:
    return Law(start, [(ending.generation, ending.constellation)])


def columns(ending: Parts, run: Run, start: int, attempt: Attempts) -> Columns:
    return columns_of_parts(ending.constellation, run.meter, attempt) | {"ash": [ending]}


def columns_of_parts(whole: Constellation, meter: Meter, attempt: Attempts) -> Columns:
    """Returns the fate, motion, census and figures of some parts that never meet."""
    found = motion_of_parts(whole)
    if whole.orbits:
        found |= columns_of_objects(whole, found["fate"], meter, attempt)
    return found


def columns_of_objects(whole: Constellation, fate: str, meter: Meter, attempt: Attempts) -> Columns:
    """Returns the census of some parts, and their figures as one object if they keep together."""
    counts = attempt("census", count_objects, whole.copies, meter)
    found: Columns = {"census": census(counts or {})}
    if fate != "disperses":
        found |= figures.of_activity(whole, fate)
        found |= figures.population_range(whole, attempt)
        found |= figures.of_form(whole, attempt)
        found |= figures.envelope(whole, attempt)
        found |= figures.rule_range(statistics.transitions(whole), whole.orbits[0].rule, attempt)
    return found
