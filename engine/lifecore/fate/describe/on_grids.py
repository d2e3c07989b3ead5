"""An ending on a bounded grid as the columns of an analysis."""

from bisect import bisect_left
from functools import partial

import numpy as np

from lifecore.analysis import Analysis
from lifecore.display.words import counted
from lifecore.errors import NotEstablishedError, TooLargeError
from lifecore.fate.describe import figures
from lifecore.fate.describe.attempts import Attempts
from lifecore.fate.describe.population import Law, Polynomials
from lifecore.fate.verify.beginnings import comes_back, convoy_begins
from lifecore.fate.verify.convoy import Convoy
from lifecore.fate.verify.cycle import Cycle
from lifecore.fate.verify.grid_history import GridHistory
from lifecore.fate.verify.motion import Columns, motion, motion_of_parts
from lifecore.fate.verify.writing import data_of
from lifecore.objects.census import census, count_objects
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import AT_REST, Orbit
from lifecore.objects.unfolding import unfolded
from lifecore.pattern import Pattern


def describe_on_grid(
    pattern: Pattern, ending: Cycle | Convoy, history: GridHistory, allowance: float
) -> Analysis:
    attempt = Attempts(history.meter, allowance)
    if isinstance(ending, Cycle):
        columns = _of_cycle(ending, history, attempt)
    else:
        columns = _of_convoy(ending, history, attempt)
    detail, proof = " ".join(attempt.reasons) or None, partial(data_of, ending)
    return Analysis(pattern, evidence="proved", detail=detail, proof=proof, **columns)


def unsettled_on_grid(pattern: Pattern, history: GridHistory, error: Exception) -> Analysis:
    if isinstance(error, TooLargeError):
        advice = f"and then {error}"
    elif history.grid.endless_axis is None:
        advice = "but a finite grid must repeat in the end, so more effort may help"
    else:
        advice = "and in a tube or strip only endings that do not grow can be proved"
    detail = f"No ending was proved. It ran for {counted(history.latest, 'generation')}, {advice}."
    return Analysis(pattern, "unsettled", generations_run=history.latest, detail=detail)


def _of_cycle(ending: Cycle, history: GridHistory, attempt: Attempts) -> Columns:
    base, period = ending.generation, ending.period
    settled = Pattern(history.cells(base), history.rule)
    start, population = attempt("stabilizes_at", _cycle_begins, ending, history) or (None, None)
    law = Law(base if start is None else start, [(base, Polynomials(settled, period, 0))])
    columns: Columns = {
        "stabilizes_at": start,
        "final_population": population,
        "population_law": law,
    }
    if not settled.population:
        return columns | {"fate": "dies"}
    columns |= motion({AT_REST}, period)
    if lap := attempt("min_population or max_population", history.run, base, period):
        columns["min_population"], columns["max_population"] = lap[1].population_range
    if phases := attempt("census or statistics", history.phases, settled.cells, period):
        whole = Constellation.in_place(Orbit(history.rule, *phases, 0, 0))
        columns |= _of_objects(whole, columns["fate"], history, attempt)
    return columns


def _of_convoy(ending: Convoy, history: GridHistory, attempt: Attempts) -> Columns:
    whole = ending.constellation
    start = attempt("stabilizes_at", convoy_begins, ending, history)
    law = Law(ending.generation if start is None else start, [(ending.generation, whole)])
    columns: Columns = motion_of_parts(whole) | {
        "stabilizes_at": start,
        "final_population": None if start is None else law(start),
        "population_law": law,
    }
    if columns["fate"] != "disperses":
        columns |= figures.population_range(whole, attempt)
    return columns | _of_objects(whole, columns["fate"], history, attempt)


def _cycle_begins(ending: Cycle, history: GridHistory) -> tuple[int, int]:
    """The first generation that comes back, as all after it do, and its population."""

    is_back = partial(comes_back, ending, history)
    # Trying 0 first also leaves a checkpoint at the period, from which the later tries run on.
    start = 0 if is_back(0) else bisect_left(range(ending.generation), True, key=is_back)
    return start, len(history.cells(start))


def _of_objects(
    whole: Constellation, fate: str, history: GridHistory, attempt: Attempts
) -> Columns:
    """The activity and the box are the grid's. The rest is the plane's."""
    columns: Columns = {}
    if is_one := fate != "disperses":
        columns = figures.of_activity(whole, fate) | figures.envelope(whole, attempt)
    lost = "census, apgcode, mod, symmetry, min_rule or max_rule" if is_one else "census"
    if flat := attempt(lost, _unfolded, whole, history):
        columns["census"] = census(
            attempt("census", count_objects, flat.copies, history.meter) or {}
        )
        if is_one:
            columns |= figures.rule_range(flat, attempt)
            if attempt("apgcode, mod or symmetry", _lies_flat, whole, flat):
                columns |= figures.of_form(flat, attempt)
    return columns


def _unfolded(whole: Constellation, history: GridHistory) -> Constellation:
    return Constellation.in_place(
        *(unfolded(orbit, history.memory, history.meter) for orbit in whole.orbits)
    )


def _lies_flat(whole: Constellation, flat: Constellation) -> bool:
    if not np.array_equal(whole.draw(0), flat.draw(0)):
        raise NotEstablishedError("its ending lies across an edge of the grid")
    return True
