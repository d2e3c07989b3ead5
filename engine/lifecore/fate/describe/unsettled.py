"""What can be said of a pattern whose ending was not proved."""

import math

from lifecore.analysis import Analysis
from lifecore.errors import TooLargeError
from lifecore.fate.search.hunches import Watch
from lifecore.pattern import Pattern


def unsettled(pattern: Pattern, watch: Watch | None, error: Exception) -> Analysis:
    if isinstance(error, TooLargeError):
        reason = f"No ending was proved within the limits: {error}."
    else:
        obstacle = f", and {watch.obstacle}" if watch and watch.obstacle else ""
        reason = f"No ending was proved within the work budget{obstacle}."
    populations = watch.populations if watch else []
    return Analysis(
        pattern,
        "unsettled",
        growth_exponent=_growth_exponent(populations),
        generations_run=max(populations, default=(0, 0))[0],
        detail=reason,
    )


def _growth_exponent(populations: list[tuple[int, int]]) -> float | None:
    """The least-squares slope of log population on log time, over the last six doublings."""
    last = max(populations, default=(0, 0))[0]
    points = {(math.log(t), math.log(n)) for t, n in populations if 64 * t >= last and t and n}
    if len(dict(points)) < 2:
        return None
    from statistics import linear_regression

    return round(linear_regression(*zip(*sorted(points), strict=True)).slope, 3)
