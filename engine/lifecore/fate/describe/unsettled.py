"""What can be said of a pattern whose ending was not proved."""

import math
from bisect import bisect_left

from lifecore.analysis import Analysis
from lifecore.display.words import counted, number
from lifecore.errors import TooLargeError
from lifecore.fate.search.witnesses import Search
from lifecore.pattern import Pattern

_DOUBLINGS = 6  # of the time, over which a trend is measured
_CROSSINGS = 4  # times that light must have crossed the pattern for its trend to be its own
_LEVEL = 0.1  # an exponent below which the population is said not to grow


def unsettled(pattern: Pattern, search: Search | None, error: Exception) -> Analysis:
    populations = sorted(set(search.watch.populations)) if search else []
    last, population = populations[-1] if populations else (0, pattern.population)
    is_short = last < max(_CROSSINGS * max(pattern.width, pattern.height), 1 << _DOUBLINGS + 2)
    exponent = None if is_short else _growth_exponent(populations)
    seen = f"No ending was proved. After {counted(last, 'generation')} it had {counted(population, 'cell')}"
    hunch = search.hunch if search else None
    if isinstance(error, TooLargeError):
        grows = "More effort raises the limit on memory, and no other."
        verdict = f". It is past a limit: {error}. {grows}"
    elif exponent is None:
        verdict = (
            ", which is too soon to show a trend in a pattern this large. More effort may help."
        )
    elif hunch and search and search.was_interrupted:
        verdict = f", and had just shown a period of {number(hunch.period)} or a factor of that. More effort is likely to help."
    elif exponent < _LEVEL:
        verdict = ", and was not growing. It may have a long period, so more effort may help."
    elif search and search.false_laws > 1:
        verdict = ", and had kept to one law after another, each time breaking it. More effort is unlikely to help."
    else:
        verdict = ", and was growing by no law that could be seen. More effort will help only if it settles later."
    if search and search.obstacle:
        verdict += f" One try was given up because {search.obstacle}."
    return Analysis(
        pattern, "unsettled", growth_exponent=exponent, generations_run=last, detail=seen + verdict
    )


def _growth_exponent(populations: list[tuple[int, int]]) -> float | None:
    """The least-squares slope of log population on log time, if the samples span a factor of 4."""
    late = populations[bisect_left(populations, (populations[-1][0] >> _DOUBLINGS, 0)) :]
    points = [(math.log(t), math.log(n)) for t, n in late if t and n]
    if not points or points[-1][0] - points[0][0] < math.log(4):
        return None
    from statistics import linear_regression

    return round(linear_regression(*zip(*points, strict=True)).slope, 3) + 0.0  # never -0.0
