"""From a pattern on a bounded grid to its analysis. docs/rules.md has the arguments."""

import math

from lifecore.analysis import Analysis
from lifecore.engines.work import Meter, OutOfWorkError
from lifecore.errors import TooLargeError, TooManyCellsError
from lifecore.fate.describe.on_grids import describe_on_grid, unsettled_on_grid
from lifecore.fate.search.budgets import Budgets
from lifecore.fate.search.on_grids import grid_witnesses
from lifecore.fate.verify.grid_history import GridHistory
from lifecore.pattern import Pattern


def decide_on_grid(pattern: Pattern, memory: int, meter: Meter, budgets: Budgets) -> Analysis:
    """A grid that is too large to run is an error."""
    history = GridHistory.of(pattern, memory, meter)
    is_finite = history.grid.endless_axis is None  # then an ending is sure, and worth more work
    meter.budget = budget = max(budgets.machine, budgets.describing) if is_finite else budgets.base
    try:
        for ending in grid_witnesses(history):
            meter.budget = math.inf  # a check runs no further than its search
            if ending.holds(history):
                break
            meter.budget = budget
    except (OutOfWorkError, TooLargeError) as error:
        if not (history.latest or isinstance(error, OutOfWorkError | TooManyCellsError)):
            raise
        return unsettled_on_grid(pattern, history, error)
    return describe_on_grid(pattern, ending, history, max(budgets.describing, meter.spent))
