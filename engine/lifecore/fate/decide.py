"""From a pattern to its analysis: search for an ending, check it, and describe it."""

import math
import threading

from lifecore.analysis import Analysis
from lifecore.engines.work import Meter, OutOfWorkError, check_effort
from lifecore.errors import TooLargeError
from lifecore.fate.describe.columns import describe
from lifecore.fate.describe.unsettled import unsettled
from lifecore.fate.history import History
from lifecore.fate.on_grids import decide_on_grid
from lifecore.fate.search.witnesses import Search
from lifecore.pattern import Pattern

# At effort 1. More work decides later and slower endings, and is all spent on patterns with none.
_BUDGET = 6_000_000
_BUDGET_PER_CELL, _MOST_FOR_CELLS = 2000, 20_000_000
_CEILING = 200_000_000  # for a hunch that looks like being proved
_DESCRIBING = 20_000_000  # for each group of columns, or as much as the proof took
MEMORY = 640 << 20  # bytes; it grows with the square root of the effort


def decide(pattern: Pattern, effort: float, stop: threading.Event | None) -> Analysis:
    budget = _BUDGET + min(_BUDGET_PER_CELL * pattern.population, _MOST_FOR_CELLS)
    meter, search = Meter(budget * check_effort(effort), stop), None
    memory = int(MEMORY * math.sqrt(max(effort, 1)))
    if pattern.rule.grid:
        return decide_on_grid(pattern, memory, meter, _DESCRIBING * effort)
    try:
        history = History.of(pattern, memory, meter)
        search = Search(history, _CEILING * effort)
        ending, hunch = search.ending()
    except (OutOfWorkError, TooLargeError) as error:
        return unsettled(pattern, search, error)
    return describe(pattern, ending, history, hunch, max(_DESCRIBING * effort, meter.spent))
