"""From a pattern to its analysis: follow hunches until one is proved or the budget is spent."""

import math
import threading

from lifecore.analysis import Analysis
from lifecore.errors import PatternError, TooLargeError, TooManyCellsError
from lifecore.fate.ending import NotYet
from lifecore.fate.growth import Growth, prove_growth
from lifecore.fate.hunches import Hunch, Watch
from lifecore.fate.law import extrapolate
from lifecore.fate.parts import Parts, prove_parts
from lifecore.fate.run import Run
from lifecore.meter import Meter, OutOfWorkError
from lifecore.pattern import Pattern

BUDGET = 10_000_000  # work at effort 1
MEMORY = 640 << 20  # bytes at effort 1; it grows with the square root of the effort
_MULTIPLES = (1, 2, 4, 8, 12, 20, 28)  # of the population's period, that the cells' may be
_WARM_UP = 6  # periods
_WORTH_A_JUMP = 1024  # generations


def decide(pattern: Pattern, effort: float, stop: threading.Event | None) -> Analysis:
    if not 0 < effort < math.inf:
        raise PatternError(f"the effort must be a positive number, not {effort}")
    meter, watch = Meter(BUDGET * effort, stop), None
    try:
        run = Run(pattern, int(MEMORY * math.sqrt(max(effort, 1))), meter)
        watch = Watch(run)
        ending, hunch = find_ending(run, watch)
        meter.budget *= 3  # a proved ending is worth the work of finding when it began
        return ending.analysis(pattern, run, hunch)
    except OutOfWorkError:
        obstacle = f", and {watch.obstacle}" if watch and watch.obstacle else ""
        reason = f"No ending was proved within the work budget{obstacle}."
    except TooLargeError as error:
        reason = f"No ending was proved within the limits: {error}."
    populations = watch.populations if watch else []
    return Analysis(
        pattern,
        "unsettled",
        growth_exponent=_growth_exponent(populations),
        generations_run=max(populations, default=(0, 0))[0],
        detail=reason,
    )


def find_ending(run: Run, watch: Watch) -> tuple[Parts | Growth, Hunch]:
    """A proved ending, and the hunch that led to it."""
    start = 0
    while True:
        for hunch in watch.hunches(start):
            try:
                found = _try_parts(run, hunch) if hunch.degree == 0 else _try_growth(run, hunch)
            except TooManyCellsError as error:
                found, watch.obstacle = None, str(error)
            if isinstance(found, NotYet):
                # Only long jumps: short ones would hide a period that spans many meetings.
                if found.generation > 2 * hunch.generation + _WORTH_A_JUMP:
                    start = found.generation
                    break
            elif found:
                return found, hunch


def _try_parts(run: Run, hunch: Hunch) -> Parts | NotYet | None:
    """Survey for a short span first, then for longer ones while that costs only a share."""
    population = run.population(hunch.generation)
    affordable = max(run.meter.spent, 400_000) // (population + 20)
    if hunch.period:
        odd_part = hunch.period // (hunch.period & -hunch.period)
        spans = [
            4 * odd_part,
            min(16 * odd_part, 4 * affordable),
            min(4 * hunch.period, affordable),
        ]
    else:
        spans = [min(hunch.generation // 2, affordable)]
    longest = 0
    for span in spans:
        if span > longest and (found := prove_parts(run, hunch.generation, longest := span)):
            return found
    return None


def _try_growth(run: Run, hunch: Hunch) -> Growth | NotYet | None:
    """Try the periods that the hunch allows, shortest first, then multiples that it could hide."""
    twos = hunch.period & -hunch.period
    allowed = (hunch.period // twos << doublings for doublings in range(2, twos.bit_length() + 2))
    least = next((period for period in allowed if _keeps_to(run, hunch, period)), 0)
    for multiple in _MULTIPLES if least else ():
        period = least * multiple
        if multiple > 4 and hunch.generation - hunch.lapse < _WARM_UP * period:
            break  # a long shot is not worth running on for
        if found := prove_growth(run, _first_look(hunch, period), period, hunch.degree):
            return found
    return None


def _first_look(hunch: Hunch, period: int) -> int:
    """A multiple of the period, late enough for every stream to be a few units long."""
    return -(-max(hunch.generation, hunch.lapse + _WARM_UP * period) // period) * period


def _keeps_to(run: Run, hunch: Hunch, period: int) -> bool:
    start = _first_look(hunch, period)
    *known, last = (run.population(start + k * period) for k in range(hunch.degree + 2))
    return extrapolate(known, len(known)) == last


def _growth_exponent(populations: list[tuple[int, int]]) -> float | None:
    """The least-squares slope of log population on log time, over the last six doublings."""
    last = max(populations, default=(0, 0))[0]
    points = {(math.log(t), math.log(n)) for t, n in populations if 64 * t >= last and t and n}
    if len(dict(points)) < 2:
        return None
    from statistics import linear_regression

    return round(linear_regression(*zip(*sorted(points), strict=True)).slope, 3)
