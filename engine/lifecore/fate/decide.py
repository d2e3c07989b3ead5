"""From a pattern to its analysis: search for an ending, check it, and describe it."""

import math
import threading

from lifecore.analysis import Analysis
from lifecore.engines.work import Meter, OutOfWorkError, check_effort
from lifecore.errors import TooLargeError, TooManyCellsError
from lifecore.fate.describe.columns import describe
from lifecore.fate.describe.unsettled import unsettled
from lifecore.fate.history import History
from lifecore.fate.on_grids import decide_on_grid
from lifecore.fate.search.hunches import Hunch, Watch
from lifecore.fate.search.witnesses import Ending, NotYet, witnesses
from lifecore.pattern import Pattern

BUDGET = 10_000_000  # work at effort 1
MEMORY = 640 << 20  # bytes at effort 1; it grows with the square root of the effort
_WORTH_A_JUMP = 1024  # generations; shorter jumps would hide a period that spans many meetings


def decide(pattern: Pattern, effort: float, stop: threading.Event | None) -> Analysis:
    meter, watch = Meter(BUDGET * check_effort(effort), stop), None
    memory = int(MEMORY * math.sqrt(max(effort, 1)))
    if pattern.rule.grid:
        return decide_on_grid(pattern, memory, meter)
    try:
        history = History.of(pattern, memory, meter)
        watch = Watch(history)
        ending, hunch = find_ending(history, watch)
    except (OutOfWorkError, TooLargeError) as error:
        return unsettled(pattern, watch, error)
    return describe(pattern, ending, history, hunch, 2 * meter.budget)


def find_ending(history: History, watch: Watch) -> tuple[Ending, Hunch]:
    """An ending that has passed its check, and the hunch that led to it."""
    start = 0
    while True:
        for hunch in watch.hunches(start):
            try:
                tried = witnesses(history, hunch)
                found = next((w for w in tried if isinstance(w, NotYet) or w.holds(history)), None)
            except TooManyCellsError as error:
                found, watch.obstacle = None, str(error)
            if isinstance(found, NotYet):
                if found.generation > 2 * hunch.generation + _WORTH_A_JUMP:
                    start = found.generation
                    break
            elif found:
                return found, hunch
