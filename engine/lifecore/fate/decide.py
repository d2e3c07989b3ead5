"""From a pattern to its analysis: search for an ending, check it, and describe it.

Most small patterns soon end as ash and ships, which `small_patterns` finds in one kernel. All
others go to the search in `finding`, or on a bounded grid to the one in `endings.grids`.
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from lifecore.engines.work import Meter, OutOfWorkError, memory_for
from lifecore.errors import TooLargeError, TooManyCellsError
from lifecore.fate.columns import describe, describe_parts
from lifecore.fate.endings.grids.check import GridRun
from lifecore.fate.endings.grids.search import ending_on_grid
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.finding import Search
from lifecore.fate.searching.budgets import Budgets
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.history import History
from lifecore.fate.small_patterns import MOST_CELLS, Settled, settle
from lifecore.fate.unsettled import unsettled, unsettled_on_grid
from lifecore.pattern import Pattern
from lifecore.results.analysis import Analysis
from lifecore.rule.rule import Rule
from lifecore.shapes.cells import Cells

_TOGETHER = 32  # patterns; a caller that stops early loses the work on the rest
_SOON = 300_000  # work, in which all but one 16 x 16 soup in thousands settles


def decide(pattern: Pattern, effort: float, stop: threading.Event | None) -> Analysis:
    """Returns what a pattern becomes. Setting `stop` cancels the work."""
    return next(decide_all([pattern], effort, stop))


def decide_all(
    patterns: Sequence[Pattern], effort: float, stop: threading.Event | None
) -> Iterator[Analysis]:
    """Yields each pattern's analysis. Small ones that follow each other are first run together."""
    for rule, alike in groupby(patterns, _batch_key):
        if rule is None:
            yield from (search_for(pattern, effort, stop) for pattern in alike)
        else:
            yield from _decide_small(list(alike), rule, effort, stop)


def _batch_key(pattern: Pattern) -> Rule | None:
    """Returns a small pattern's rule, which is all that it must share with its batch."""
    return pattern.rule if is_small(pattern) else None


def is_small(pattern: Pattern) -> bool:
    return not pattern.rule.grid and max(pattern.population, *pattern.bounds[2:]) <= MOST_CELLS


def _decide_small(
    patterns: Sequence[Pattern], rule: Rule, effort: float, stop: threading.Event | None
) -> Iterator[Analysis]:
    allowance = Budgets.of(0, effort).describing
    for first in range(0, len(patterns), _TOGETHER):
        batch = patterns[first : first + _TOGETHER]
        settled = settle_soon([pattern.cells_in_box() for pattern in batch], rule, effort, stop)
        for number, pattern in enumerate(batch):
            ending = settled.ending(number)
            if ending:
                yield describe_parts(pattern, *ending, Meter(stop=stop), allowance)
            else:
                yield search_for(pattern, effort, stop)


def settle_soon(
    patterns: Sequence[Cells], rule: Rule, effort: float, stop: threading.Event | None
) -> Settled:
    """Runs some small patterns, each until it has settled or has taken a little work."""
    work = min(_SOON, Budgets.of(0, effort).search / 2)
    return settle(patterns, rule, Meter(work, stop, memory_for(effort)))


def search_for(pattern: Pattern, effort: float, stop: threading.Event | None) -> Analysis:
    """Returns what a pattern becomes, by the search that suits any pattern."""
    budgets = Budgets.of(pattern.population, effort)
    meter = Meter(budgets.search, stop, memory_for(effort))
    if pattern.rule.grid:
        return _search_on_a_grid(pattern, GridRun(pattern, meter.free()), budgets)
    search = None
    try:
        search = Search(History.of(pattern, meter), budgets)
        ending, candidate = search.ending()
    except (OutOfWorkError, TooLargeError) as error:
        return unsettled(pattern, search, error)
    allowance = max(budgets.describing, meter.total)
    return describe(pattern, ending, search.history, candidate, allowance)


def _search_on_a_grid(pattern: Pattern, run: GridRun, budgets: Budgets) -> Analysis:
    # A finite grid is sure to repeat in the end, so it is worth more work.
    run.meter.budget = budgets.search + (budgets.aside if run.axis is None else 0)
    try:
        ending = ending_on_grid(run)
    except (OutOfWorkError, TooManyCellsError) as error:
        return unsettled_on_grid(pattern, run, error)
    except TooLargeError as error:
        if not run.latest:  # the grid is too large to run at all
            raise
        return unsettled_on_grid(pattern, run, error)
    allowance = max(budgets.describing, run.meter.spent)
    return describe(pattern, ending, run, Candidate(ending.generation, degree=0), allowance)


def ash_of(cells: Cells, rule: Rule, meter: Meter) -> tuple[Parts, int] | None:
    """Returns the parts that some cells end as, and a generation by which they have.

    Returns None if they have another ending, or none is found within the meter's budget.
    """
    with suppress(OutOfWorkError):
        if len(cells) <= MOST_CELLS:
            settled = settle([cells], rule, meter)
            meter.charge(settled.work)
            found = settled.ending(0)
            if found:
                return found[:2]
        search = Search(History(cells, rule, meter), Budgets.of(len(cells), 1), is_member=True)
        ending = search.ending().ending
        if isinstance(ending, Parts):
            return ending, ending.generation
    return None
