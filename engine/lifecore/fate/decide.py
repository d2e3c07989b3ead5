"""From a pattern to its analysis: search for an ending, check it, and describe it."""

import threading
from contextlib import suppress

from lifecore.analysis import Analysis
from lifecore.engines.work import Meter, OutOfWorkError, memory_for
from lifecore.errors import TooLargeError, TooManyCellsError
from lifecore.fate.describe.columns import describe, describe_parts
from lifecore.fate.describe.unsettled import unsettled, unsettled_on_grid
from lifecore.fate.history import History
from lifecore.fate.search.budgets import Budgets
from lifecore.fate.search.on_grids import ending_on_grid
from lifecore.fate.search.watching import Candidate
from lifecore.fate.search.witnesses import Search
from lifecore.fate.small_patterns import MOST_CELLS, settle
from lifecore.fate.verify.grid_run import GridRun
from lifecore.pattern import Pattern

_SOON = 300_000  # work, in which all but one 16 x 16 soup in thousands settles


def decide(pattern: Pattern, effort: float, stop: threading.Event | None) -> Analysis:
    budgets = Budgets.of(pattern.population, effort)
    meter, search = Meter(budgets.base, stop), None
    memory = memory_for(effort)
    if pattern.rule.grid:
        return _on_a_grid(pattern, GridRun(pattern, memory, meter.free()), budgets)
    if max(pattern.population, *pattern.bounds[2:]) <= MOST_CELLS:
        quick = Meter(min(_SOON, budgets.disorderly), stop)
        with suppress(OutOfWorkError):
            if settled := settle(pattern.cells_in_box(), pattern.rule, memory, quick):
                return describe_parts(pattern, *settled, quick, budgets.describing)
    try:
        history = History.of(pattern, memory, meter)
        search = Search(history, budgets)
        ending, candidate = search.ending()
    except (OutOfWorkError, TooLargeError) as error:
        return unsettled(pattern, search, error)
    return describe(pattern, ending, history, candidate, max(budgets.describing, meter.spent))


def _on_a_grid(pattern: Pattern, run: GridRun, budgets: Budgets) -> Analysis:
    """A grid that is too large to run is an error."""
    try:
        ending = ending_on_grid(run, budgets)
    except (OutOfWorkError, TooLargeError) as error:
        if not (run.latest or isinstance(error, OutOfWorkError | TooManyCellsError)):
            raise
        return unsettled_on_grid(pattern, run, error)
    candidate = Candidate(ending.generation, 0, 0, -1, 1)
    return describe(pattern, ending, run, candidate, max(budgets.describing, run.meter.spent))
