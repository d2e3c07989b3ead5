"""From a pattern to its analysis: search for an ending, check it, and describe it."""

import threading
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from lifecore.engines.work import Meter, OutOfWorkError, memory_for
from lifecore.errors import TooLargeError, TooManyCellsError
from lifecore.fate.columns import describe, describe_parts
from lifecore.fate.endings.grids.run import GridRun
from lifecore.fate.endings.grids.search import ending_on_grid
from lifecore.fate.finding import Search
from lifecore.fate.searching.budgets import Budgets
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.history import History
from lifecore.fate.small_patterns import MOST_CELLS, Settled, settle
from lifecore.fate.unsettled import unsettled, unsettled_on_grid
from lifecore.pattern import Pattern
from lifecore.results.analysis import Analysis
from lifecore.rule import Rule
from lifecore.shapes.cells import Cells

_TOGETHER = 32  # patterns; a caller that stops early loses the work on the rest
_SOON = 300_000  # work, in which all but one 16 x 16 soup in thousands settles


def decide(pattern: Pattern, effort: float, stop: threading.Event | None) -> Analysis:
    return next(decide_all([pattern], effort, stop))


def decide_all(
    patterns: Sequence[Pattern], effort: float, stop: threading.Event | None
) -> Iterator[Analysis]:
    """Small ones that follow each other in one rule are first run together."""
    for rule, alike in groupby(patterns, lambda one: is_small(one) and one.rule):
        if not rule:
            yield from (search_for(pattern, effort, stop) for pattern in alike)
            continue
        describing = Budgets.of(0, effort).describing
        while small := list(islice(alike, _TOGETHER)):
            settled = settle_soon([one.cells_in_box() for one in small], rule, effort, stop)
            for number, pattern in enumerate(small):
                if ending := settled.ending(number):
                    yield describe_parts(pattern, *ending, Meter(stop=stop), describing)
                else:
                    yield search_for(pattern, effort, stop)


def is_small(pattern: Pattern) -> bool:
    return not pattern.rule.grid and max(pattern.population, *pattern.bounds[2:]) <= MOST_CELLS


def settle_soon(
    patterns: Sequence[Cells], rule: Rule, effort: float, stop: threading.Event | None
) -> Settled:
    meter = Meter(min(_SOON, Budgets.of(0, effort).disorderly), stop, memory_for(effort))
    return settle(patterns, rule, meter)


def search_for(pattern: Pattern, effort: float, stop: threading.Event | None) -> Analysis:
    """The way that suits any pattern."""
    budgets = Budgets.of(pattern.population, effort)
    meter, search = Meter(budgets.base, stop, memory_for(effort)), None
    if pattern.rule.grid:
        return _on_a_grid(pattern, GridRun(pattern, meter.free()), budgets)
    try:
        history = History.of(pattern, meter)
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
