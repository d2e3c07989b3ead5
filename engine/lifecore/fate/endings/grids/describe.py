"""The row of a pattern on a bounded grid.

It ends as a `GridCycle`, in which the whole grid comes back, or as a `Convoy` of separate objects
along a tube or strip. Each `attempt` names the columns that are null if it fails.

Its activity and its box are measured on the grid. Its census, apgcode and rule range are those of
the same objects on the plane, so they are first *unfolded*: put together across the grid's edges.
"""

import numpy as np

from lifecore.fate.checking.ending import Columns
from lifecore.fate.checking.periodic import motion
from lifecore.fate.describing import figures
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.describing.population import Law
from lifecore.fate.endings.grids.check import Convoy, GridCycle, GridRun
from lifecore.fate.endings.parts import describe as parts
from lifecore.fate.endings.parts.check import motion_of_parts
from lifecore.fate.endings.recurrence import describe as recurrence
from lifecore.fate.searching.candidates import Candidate
from lifecore.objects import statistics
from lifecore.objects.census import count_objects
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import AT_REST, Orbit
from lifecore.objects.unfolding import unfolded
from lifecore.results.census import census


def stabilizes_at(ending: GridCycle | Convoy, run: GridRun, candidate: Candidate) -> int:
    if isinstance(ending, Convoy):
        return parts.stabilizes_at(ending, run, candidate)
    return recurrence.stabilizes_at(ending, run, candidate)


def population_law(ending: GridCycle | Convoy, run: GridRun, start: int) -> Law:
    if isinstance(ending, Convoy):
        return parts.population_law(ending, run, start)
    return recurrence.population_law(ending, run, start)


def columns(ending: GridCycle | Convoy, run: GridRun, start: int, attempt: Attempts) -> Columns:
    if isinstance(ending, Convoy):
        return _columns_of_convoy(ending.constellation, run, attempt)
    return _columns_of_cycle(ending, run, attempt)


def _columns_of_convoy(whole: Constellation, run: GridRun, attempt: Attempts) -> Columns:
    found = motion_of_parts(whole)
    if not whole.orbits:
        return found
    if found["fate"] != "disperses":
        found |= figures.population_range(whole, attempt)
    return found | _columns_of_objects(whole, found["fate"], run, attempt)


def _columns_of_cycle(ending: GridCycle, run: GridRun, attempt: Attempts) -> Columns:
    start, period = ending.generation, ending.period
    found = motion({AT_REST}, period)  # the search found its first return, so no period is less
    extremes = attempt("min_population or max_population", _population_range, ending, run)
    if extremes:
        found["min_population"], found["max_population"] = extremes
    phases = attempt("census or statistics", lambda: run.phases(run.cells(start), period))
    if phases:
        whole = Constellation.in_place(Orbit(run.rule, *phases, 0, 0))
        found |= _columns_of_objects(whole, found["fate"], run, attempt)
    return found


def _columns_of_objects(
    whole: Constellation, fate: str, run: GridRun, attempt: Attempts
) -> Columns:
    """Returns the census of some parts, and their figures as one object if they keep together."""
    is_one_object = fate != "disperses"
    found: Columns = {}
    at_stake = "census"
    if is_one_object:
        found = figures.of_activity(whole, fate) | figures.envelope(whole, attempt)
        at_stake = "census, apgcode, mod, symmetry, min_rule or max_rule"
    flat = attempt(at_stake, _unfolded, whole, run)
    if flat is None:
        return found
    found["census"] = census(attempt("census", count_objects, flat.copies, run.meter) or {})
    if is_one_object:
        found |= figures.rule_range(statistics.transitions(flat), flat.orbits[0].rule, attempt)
        if np.array_equal(whole.draw(0), flat.draw(0)):
            found |= figures.of_form(flat, attempt)
        else:
            attempt.reasons.append(
                "No apgcode, mod or symmetry: its ending lies across an edge of the grid."
            )
    return found


def _unfolded(whole: Constellation, run: GridRun) -> Constellation:
    return Constellation.in_place(*(unfolded(orbit, run.meter) for orbit in whole.orbits))


def _population_range(ending: GridCycle, run: GridRun) -> tuple[int, int]:
    """Returns the least and greatest population, by running the grid through one period."""
    _, board = run.lap(ending.generation, ending.period)
    return board.population_range
