"""What can be said of a pattern whose ending was not proved."""

import math
from bisect import bisect_left
from contextlib import suppress

from lifecore.analysis import Analysis
from lifecore.display.words import LEVEL, counted, number
from lifecore.engines.work import OutOfWorkError
from lifecore.errors import TooLargeError
from lifecore.fate.history import History
from lifecore.fate.search.witnesses import Search
from lifecore.fate.verify.grid_run import GridRun
from lifecore.pattern import Pattern

_DOUBLINGS = 6  # of the time, over which a trend is measured
_CROSSINGS = 4  # times that light must have crossed the pattern for its trend to be its own
_SHORTEST = 256  # generations
_IRREGULAR = 16  # samples at generations that are unrelated to powers of two
_SAMPLING_SHARE = 8  # of the search's work, for those
_IF_LATER = "More effort will help only if it settles later."

_Samples = list[tuple[int, int]]  # generations and their populations, in order


def unsettled(pattern: Pattern, search: Search | None, error: Exception) -> Analysis:
    populations = sorted(set(search.watch.trend.populations)) if search else []
    last, population = populations[-1] if populations else (0, pattern.population)
    is_short = last < max(_CROSSINGS * max(pattern.width, pattern.height), _SHORTEST)
    exponent = None if is_short else _growth_exponent(populations)
    if search and exponent is not None and exponent < LEVEL:
        irregular = _between_powers_of_two(search.history, last)
        populations = sorted(populations + irregular)
        exponent = _growth_exponent(irregular if len(irregular) == _IRREGULAR else populations)
    seen = f"After {counted(last, 'generation')} it had {counted(population, 'cell')}"
    detail = f"No ending was proved. {seen}, {_advice(search, populations, exponent, error)}"
    if search and search.obstacle:
        detail += f" One try was given up because {search.obstacle}."
    return Analysis(
        pattern, "unsettled", growth_exponent=exponent, generations_run=last, detail=detail
    )


def unsettled_on_grid(pattern: Pattern, run: GridRun, error: Exception) -> Analysis:
    if isinstance(error, TooLargeError):
        advice = f"and then {error}"
    elif run.axis is None:
        advice = "but a finite grid must repeat in the end, so more effort may help"
    else:
        advice = "and in a tube or strip only endings that do not grow can be proved"
    detail = f"No ending was proved. It ran for {counted(run.latest, 'generation')}, {advice}."
    return Analysis(pattern, "unsettled", generations_run=run.latest, detail=detail)


def _between_powers_of_two(history: History, last: int) -> _Samples:
    """The search leaps by powers of two, which is just when a replicator is smallest."""
    samples: _Samples = []
    history.meter.budget = history.meter.spent * (1 + 1 / _SAMPLING_SHARE)
    with suppress(OutOfWorkError, TooLargeError):
        for step in range(_IRREGULAR, 0, -1):
            generation = last * 10**step // 13**step
            samples.append((generation, history.population(generation)))
    return samples


def _advice(
    search: Search | None, populations: _Samples, exponent: float | None, error: Exception
) -> str:
    """Only what was seen: no sample shows that a pattern will settle, or that it will not."""
    if search and search.has_net_in_hand:
        return "and looked regular from afar. More effort would finish looking into that."
    if isinstance(error, TooLargeError):
        return f"and then {error}. More effort raises the limits on memory and cells, and no other."
    if search and search.period_in_hand:
        period = number(search.period_in_hand)
        return f"and for a while its population had kept to a law of period {period}. {_IF_LATER}"
    if exponent is None:
        return "which is too soon to show a trend in a pattern this large. More effort may help."
    if exponent >= LEVEL and search and search.schedule.broken_laws > 1:
        return "and had grown by one law after another. More effort is unlikely to help."
    if exponent >= LEVEL:
        return f"and was growing by no visible law. {_IF_LATER}"
    least, *_, most = map(number, sorted(population for _, population in _late(populations)))
    return f"and late in the run its samples ranged from {least} to {most}. {_IF_LATER}"


def _late(populations: _Samples) -> _Samples:
    return populations[bisect_left(populations, (populations[-1][0] >> _DOUBLINGS, 0)) :]


def _growth_exponent(populations: _Samples) -> float | None:
    """The least-squares slope of log population on log time, if the samples span a factor of 4."""
    points = [(math.log(t), math.log(n)) for t, n in _late(populations) if t and n]
    if not points or points[-1][0] - points[0][0] < math.log(4):
        return None
    from statistics import linear_regression

    return round(linear_regression(*zip(*points, strict=True)).slope, 3) + 0.0  # never -0.0
