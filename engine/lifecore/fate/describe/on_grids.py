"""An ending on a bounded grid as the columns of an analysis."""

from bisect import bisect_left

import numpy as np

from lifecore.analysis import Analysis
from lifecore.cells import in_order
from lifecore.display.words import counted
from lifecore.engines.work import ROUND_TRIP
from lifecore.errors import NotEstablishedError, TooLargeError
from lifecore.fate.describe import figures
from lifecore.fate.describe.attempts import Attempts, Columns
from lifecore.fate.describe.periodic import motion, motion_of_parts
from lifecore.fate.describe.population import Law, Polynomials
from lifecore.fate.grid_history import GridHistory
from lifecore.fate.proofs.convoy import Convoy
from lifecore.fate.proofs.cycle import Cycle
from lifecore.objects.census import census, count_objects
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import AT_REST, Orbit
from lifecore.objects.unfolding import unfolded
from lifecore.pattern import Pattern

_BATCH = 256  # generations that are listed at once, to be compared with a convoy's


def describe_on_grid(
    pattern: Pattern, ending: Cycle | Convoy, history: GridHistory, allowance: float
) -> Analysis:
    attempt = Attempts(history.meter, allowance)
    if isinstance(ending, Cycle):
        columns = _of_cycle(ending, history, attempt)
    else:
        columns = _of_convoy(ending, history, attempt)
    return Analysis(pattern, evidence="proved", detail=" ".join(attempt.reasons) or None, **columns)


def unsettled_on_grid(pattern: Pattern, history: GridHistory, error: Exception) -> Analysis:
    if isinstance(error, TooLargeError):
        outlook = f"and then {error}"
    elif history.grid.endless_axis is None:
        outlook = "but a finite grid must repeat in the end, so more effort may help"
    else:
        outlook = "and in a tube or strip only endings that do not grow can be proved"
    detail = f"No ending was proved. It ran for {counted(history.latest, 'generation')}, {outlook}."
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
        whole = _in_place(Orbit(history.rule, *phases, 0, 0))
        columns |= _of_objects(whole, columns["fate"], history, attempt)
    return columns


def _of_convoy(ending: Convoy, history: GridHistory, attempt: Attempts) -> Columns:
    whole = _in_place(*ending.parts)
    start = attempt("stabilizes_at", _convoy_begins, whole, ending.generation, history)
    law = Law(ending.generation if start is None else start, [(ending.generation, whole)])
    columns: Columns = motion_of_parts(whole) | {
        "stabilizes_at": start,
        "final_population": None if start is None else law(start),
        "population_law": law,
    }
    if columns["fate"] != "disperses":
        columns |= figures.population_range(whole, attempt)
    return columns | _of_objects(whole, columns["fate"], history, attempt)


def _in_place(*orbits: Orbit) -> Constellation:
    return Constellation(orbits, np.zeros((len(orbits), 2), np.int64))


def _cycle_begins(ending: Cycle, history: GridHistory) -> tuple[int, int]:
    """The first generation that comes back, as all after it do, and its population."""

    def comes_back(generation: int) -> bool:
        return np.array_equal(history.cells(generation), history.cells(generation + ending.period))

    # Trying 0 first also leaves a checkpoint at the period, from which the later tries run on.
    start = 0 if comes_back(0) else bisect_left(range(ending.generation), True, key=comes_back)
    return start, len(history.cells(start))


def _convoy_begins(whole: Constellation, base: int, history: GridHistory) -> int:
    """Go back through every generation, until one is not the parts, each run back on its own."""
    for stop in range(base, 0, -_BATCH):
        first = max(stop - _BATCH, 0)
        cells, starts = history.phases(history.cells(first), stop - first)
        for time in reversed(range(stop - first)):
            real = cells[starts[time] : starts[time + 1]]
            history.meter.charge(ROUND_TRIP)
            if not np.array_equal(in_order(real), in_order(whole.draw(first + time - base))):
                return first + time + 1
    return 0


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
    return _in_place(*(unfolded(orbit, history.memory, history.meter) for orbit in whole.orbits))


def _lies_flat(whole: Constellation, flat: Constellation) -> bool:
    if not np.array_equal(whole.draw(0), flat.draw(0)):
        raise NotEstablishedError("its ending lies across an edge of the grid")
    return True
