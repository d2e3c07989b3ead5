"""What can be said of a pattern whose ending was not proved."""

import math
from bisect import bisect_left

from lifecore.analysis import Analysis
from lifecore.display.words import LEVEL, counted, number
from lifecore.errors import TooLargeError
from lifecore.fate.search.witnesses import Search
from lifecore.pattern import Pattern

_DOUBLINGS = 6  # of the time, over which a trend is measured
_CROSSINGS = 4  # times that light must have crossed the pattern for its trend to be its own
_SHORTEST = 256  # generations


def unsettled(pattern: Pattern, search: Search | None, error: Exception) -> Analysis:
    populations = sorted(set(search.watch.trend.populations)) if search else []
    last, population = populations[-1] if populations else (0, pattern.population)
    is_short = last < max(_CROSSINGS * max(pattern.width, pattern.height), _SHORTEST)
    exponent = None if is_short else _growth_exponent(populations)
    seen = f"After {counted(last, 'generation')} it had {counted(population, 'cell')}"
    detail = f"No ending was proved. {seen}, {_outlook(search, exponent, error)}"
    if search and search.obstacle:
        detail += f" One try was given up because {search.obstacle}."
    return Analysis(
        pattern, "unsettled", growth_exponent=exponent, generations_run=last, detail=detail
    )


def _outlook(search: Search | None, exponent: float | None, error: Exception) -> str:
    if search and search.has_net_in_hand:
        return "and what had been seen of it from afar was regular. More effort may well help."
    if isinstance(error, TooLargeError):
        return f"and then {error}. More effort raises the limits on memory and cells, and no other."
    if search and search.period_in_hand:
        period = number(search.period_in_hand)
        return f"and seemed to repeat in {period} generations. More effort is likely to help."
    if exponent is None:
        return "which is too soon to show a trend in a pattern this large. More effort may help."
    if exponent < LEVEL:
        return "and was not growing. It may have a long period, so more effort may help."
    if search and search.broken_laws > 1:
        return "and had grown by one law after another. More effort is unlikely to help."
    return "and was growing by no visible law. More effort will help only if it settles later."


def _growth_exponent(populations: list[tuple[int, int]]) -> float | None:
    """The least-squares slope of log population on log time, if the samples span a factor of 4."""
    late = populations[bisect_left(populations, (populations[-1][0] >> _DOUBLINGS, 0)) :]
    points = [(math.log(t), math.log(n)) for t, n in late if t and n]
    if not points or points[-1][0] - points[0][0] < math.log(4):
        return None
    from statistics import linear_regression

    return round(linear_regression(*zip(*points, strict=True)).slope, 3) + 0.0  # never -0.0
