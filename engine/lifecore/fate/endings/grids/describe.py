"""The columns of an ending on a bounded grid."""

import numpy as np

from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.motion import Columns, motion, motion_of_parts
from lifecore.fate.describing import figures
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.endings.grids.run import GridRun
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.objects.census import count_objects
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import AT_REST, Orbit
from lifecore.objects.unfolding import unfolded
from lifecore.results.census import census


def columns(ending: Recurrence | Parts, run: GridRun, attempt: Attempts) -> Columns:
    """The search finds a recurrence by its first return, so its period is the least."""
    if isinstance(ending, Parts):
        if not (whole := ending.constellation).orbits:
            return {"fate": "dies"}
        if (found := motion_of_parts(whole))["fate"] != "disperses":
            found |= figures.population_range(whole, attempt)
        return found | _of_objects(whole, found["fate"], run, attempt)
    found, base, period = motion({AT_REST}, ending.period), ending.generation, ending.period
    if lap := attempt("min_population or max_population", run.lap, base, period):
        found["min_population"], found["max_population"] = lap[1].population_range
    if phases := attempt("census or statistics", lambda: run.phases(run.cells(base), period)):
        whole = Constellation.in_place(Orbit(run.rule, *phases, 0, 0))
        found |= _of_objects(whole, found["fate"], run, attempt)
    return found


def _of_objects(whole: Constellation, fate: str, run: GridRun, attempt: Attempts) -> Columns:
    """The activity and the box are the grid's. The rest is the plane's."""
    found: Columns = {}
    if is_one := fate != "disperses":
        found = figures.of_activity(whole, fate) | figures.envelope(whole, attempt)
    lost = "census, apgcode, mod, symmetry, min_rule or max_rule" if is_one else "census"
    if flat := attempt(lost, _unfolded, whole, run):
        found["census"] = census(attempt("census", count_objects, flat.copies, run.meter) or {})
        if is_one:
            found |= figures.rule_range(flat, attempt)
            if attempt("apgcode, mod or symmetry", _lies_flat, whole, flat):
                found |= figures.of_form(flat, attempt)
    return found


def _unfolded(whole: Constellation, run: GridRun) -> Constellation:
    return Constellation.in_place(*(unfolded(orbit, run.meter) for orbit in whole.orbits))


def _lies_flat(whole: Constellation, flat: Constellation) -> bool:
    if not np.array_equal(whole.draw(0), flat.draw(0)):
        raise NotEstablishedError("its ending lies across an edge of the grid")
    return True
