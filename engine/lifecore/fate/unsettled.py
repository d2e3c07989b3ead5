"""The row of a pattern whose ending was not proved. All that it says is observed, and none of it
is certain to last."""

import math
from bisect import bisect_left
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.display.words import counted, number
from lifecore.engines.work import OutOfWorkError
from lifecore.errors import TooLargeError
from lifecore.fate.endings.grids.check import GridRun
from lifecore.fate.finding import Search
from lifecore.fate.searching.history import History
from lifecore.fate.searching.trends import HopelessError
from lifecore.kernels.grids.tiles import PASS
from lifecore.pattern import Pattern
from lifecore.results.analysis import Analysis

_DOUBLINGS = 6  # of the time, over which an exponent is measured
_NO_TREND = 0.1  # an exponent that is nearer to 0
_CROSSINGS = 4  # times that light must have crossed the pattern for its trend to be its own
_SHORTEST = 256  # generations
_IRREGULAR = 16  # samples at generations that are unrelated to powers of two
_SAMPLING_SHARE = 8  # of the search's work, for those
_NOISE = 1.1  # times the last peak, that a level population may reach by chance
# Ways for peaks to keep rising: by a factor, in each of so many last spans, of so many doublings.
_RISES = (_NOISE, 1, 3), (1, 4, 2), (2, 1, 7)  # plainly, slowly, and in rare teeth
_LEVEL_FOR = 7  # doublings
_SPARKS = 16  # cells by which the box of a small pattern may vary
_IF_LATER = "More effort will help only if it settles later."
_IN_WORDS = {
    "level": "Its population was level.",
    "growing": "Its peaks kept rising.",
    "explosive": "It was exploding: filling more and more space with disorder.",
}

_Samples = list[tuple[int, int]]  # generations and their populations, in order


class _Observed(NamedTuple):
    """What was seen of a pattern's population."""

    samples: _Samples
    exponent: float | None = None  # of the time, with which it grew
    trend: str | None = None  # a key of _IN_WORDS


def unsettled(pattern: Pattern, search: Search | None, error: Exception) -> Analysis:
    """Returns the row of a pattern whose search, if it could start at all, ended in that error."""
    observed = _observe(pattern, search, error) if search else _Observed([])
    last, population = observed.samples[-1] if observed.samples else (0, pattern.population)
    seen = f"After {counted(last, 'generation')} it had {counted(population, 'cell')}"
    detail = f"{seen}, {_advice(search, observed, error)}"
    if search and search.obstacle:
        detail += f" One try was given up because {search.obstacle}."
    return _analysis(pattern, last, observed.trend, detail, observed.exponent)


def _observe(pattern: Pattern, search: Search, error: Exception) -> _Observed:
    samples = sorted(set(search.trend.populations))
    last = samples[-1][0] if samples else 0
    if search.trend.replicating is not None:
        return _observe_replicator(search.trend.replicating)
    if isinstance(error, HopelessError):
        search.history.meter.budget = math.inf  # this takes a 64th of the work so far
        earlier = last >> 2, search.history.sample(last >> 2)
        return _Observed(samples, _growth_exponent([earlier, *samples]), "explosive")
    if last < max(_CROSSINGS * max(pattern.width, pattern.height), _SHORTEST):
        return _Observed(samples)
    observed = _observe_long_run(search.history, [(0, pattern.population), *samples])
    if observed.trend == "growing" and search.trend.is_explosive:
        return observed._replace(trend="explosive")
    return observed


def _observe_replicator(series: NDArray[np.int64]) -> _Observed:
    """Measures a replicator's growth by its peaks, from the population of every fourth
    generation."""
    ends = [len(series) >> halvings for halvings in range(_DOUBLINGS, -1, -1)]
    peaks = [(PASS * (end - 1), int(series[:end].max())) for end in ends]
    last = PASS * (len(series) - 1), int(series[-1])
    return _Observed([last], _growth_exponent(peaks), "growing")


def _observe_long_run(history: History, samples: _Samples) -> _Observed:
    """Finds the trend of some samples. If they look level, it takes more to make sure."""
    exponent = _growth_exponent(samples)
    if exponent is None or exponent >= _NO_TREND:
        return _Observed(samples, exponent, _trend(samples, may_be_level=False))
    last = samples[-1][0]
    irregular = _between_powers_of_two(history, last)
    has_all = len(irregular) == _IRREGULAR
    samples = sorted(samples + irregular)
    trend = _trend(samples, may_be_level=has_all and _keeps_its_size(history, last))
    if has_all:
        exponent = _growth_exponent(irregular)
    elif trend:
        exponent = None
    return _Observed(samples, exponent, trend)


def _keeps_its_size(history: History, last: int) -> bool:
    """Tells whether a pattern's box has stopped growing. A sawtooth's has not, however small it
    is."""
    with suppress(OutOfWorkError, TooLargeError), history.meter.within(2 * history.meter.spent):
        earlier, now = (sum(history.pattern(time).bounds[2:]) for time in (last >> 5, last))
        return now <= earlier + _SPARKS
    return False


def unsettled_on_grid(pattern: Pattern, run: GridRun, error: Exception) -> Analysis:
    if isinstance(error, TooLargeError):
        advice = f"and then {error}"
    elif run.axis is None:
        advice = "but a finite grid must repeat in the end, so more effort may help"
    else:
        advice = "and in a tube or strip only endings that do not grow can be proved"
    trend = _trend(run.peaks, may_be_level=True) if run.latest > _SHORTEST else None
    detail = f"It ran for {counted(run.latest, 'generation')}, {advice}."
    return _analysis(pattern, run.latest, trend, detail)


def _analysis(
    pattern: Pattern, last: int, trend: Any, detail: str, exponent: float | None = None
) -> Analysis:
    detail = " ".join(filter(None, ("No ending was proved.", _IN_WORDS.get(trend), detail)))
    return Analysis(
        pattern,
        "unsettled",
        growth_exponent=exponent,
        generations_run=last,
        trend=trend,
        detail=detail,
    )


def _trend(samples: _Samples, may_be_level: bool) -> str | None:
    """Returns "level" or "growing" if the peaks among some samples plainly are, or else None."""

    def peak(halvings: int) -> int:
        """Returns the greatest population up to when the time is halved so many times.

        The next sample counts too, since a pattern takes a while to reach its level.
        """
        first = bisect_left(samples, (samples[-1][0] >> halvings, 0))
        return max(population for _, population in samples[: first + 1])

    if may_be_level and peak(0) <= _NOISE * peak(_LEVEL_FOR):
        return "level"
    for factor, spans, length in _RISES:
        if all(peak(n * length) > factor * peak((n + 1) * length) for n in range(spans)):
            return "growing"
    return None


def _between_powers_of_two(history: History, last: int) -> _Samples:
    """Returns samples at irregular generations, as far as a little work allows.

    The search leaps by powers of two, which is just when a replicator is smallest.
    """
    samples: _Samples = []
    history.meter.budget = history.meter.spent * (1 + 1 / _SAMPLING_SHARE)
    with suppress(OutOfWorkError, TooLargeError):
        for step in range(_IRREGULAR, 0, -1):
            generation = last * 10**step // 13**step
            samples.append((generation, history.population(generation)))
    return samples


def _advice(search: Search | None, observed: _Observed, error: Exception) -> str:
    """Returns the end of a sentence that says what was seen, and whether more effort may help.

    It promises nothing, since no sample shows that a pattern will settle or that it will not.
    """
    populations, exponent, trend = observed
    if isinstance(error, HopelessError):
        why = " as a replicator" if trend == "growing" else ""
        return f"and was given up{why}. An effort above 1 would go on, and is unlikely to help."
    if search and any(decider.is_close for decider in search.deciders):
        return "and looked regular from afar. More effort would finish looking into that."
    if isinstance(error, TooLargeError):
        return f"and then {error}. More effort raises the limits on memory and cells, and no other."
    if search and search.period_in_hand and search.broken_laws < 2:
        period = number(search.period_in_hand)
        return f"and for a while its population had kept to a law of period {period}. {_IF_LATER}"
    if exponent is None and not trend:
        return "which is too soon to show a trend in a pattern this large. More effort may help."
    is_growing = trend in ("growing", "explosive") or (exponent or 0) >= _NO_TREND
    if is_growing and search and search.broken_laws > 1:
        return "and had grown by one law after another. More effort is unlikely to help."
    if is_growing:
        return f"and was growing by no visible law. {_IF_LATER}"
    least, *_, most = map(number, sorted(population for _, population in _late(populations)))
    return f"and late in the run its samples ranged from {least} to {most}. {_IF_LATER}"


def _late(populations: _Samples) -> _Samples:
    return populations[bisect_left(populations, (populations[-1][0] >> _DOUBLINGS, 0)) :]


def _growth_exponent(populations: _Samples) -> float | None:
    """Returns the slope of log population on log time, if late samples span a factor of 4."""
    points = [(math.log(t), math.log(n)) for t, n in _late(populations) if t and n]
    if not points or points[-1][0] - points[0][0] < math.log(4):
        return None
    from statistics import linear_regression

    return round(linear_regression(*zip(*points, strict=True)).slope, 3) + 0.0  # never -0.0
