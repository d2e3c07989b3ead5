"""What can be said of a pattern whose ending was not proved."""

import math
from bisect import bisect_left
from contextlib import suppress
from typing import Any

from lifecore.display.words import counted, number
from lifecore.engines.work import OutOfWorkError
from lifecore.errors import TooLargeError
from lifecore.fate.endings.grids.run import GridRun
from lifecore.fate.finding import Search
from lifecore.fate.searching.history import History
from lifecore.fate.watching.trends import HopelessError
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
# Peaks that keep rising: by a factor, in each of the last few spans of so many doublings.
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


def unsettled(pattern: Pattern, search: Search | None, error: Exception) -> Analysis:
    populations = sorted(set(search.watch.trend.populations)) if search else []
    last, population = populations[-1] if populations else (0, pattern.population)
    exponent = trend = None
    if search and (series := search.watch.trend.replicating) is not None:
        peaks = [
            (PASS * (end - 1), int(series[:end].max()))
            for end in (len(series) >> n for n in range(_DOUBLINGS, -1, -1))
        ]
        (last, _), population = peaks[-1], int(series[-1])
        exponent, trend = _growth_exponent(peaks), "growing"
    elif search and isinstance(error, HopelessError):
        search.history.meter.budget = math.inf  # for a 64th of the work so far
        exponent = _growth_exponent([(last >> 2, search.history.sample(last >> 2)), *populations])
        trend = "explosive"
    elif search and last >= max(_CROSSINGS * max(pattern.width, pattern.height), _SHORTEST):
        populations, exponent, trend = _observed(search, [(0, pattern.population), *populations])
    seen = f"After {counted(last, 'generation')} it had {counted(population, 'cell')}"
    detail = f"{seen}, {_advice(search, populations, exponent, trend, error)}"
    if search and search.obstacle:
        detail += f" One try was given up because {search.obstacle}."
    return _analysis(pattern, last, trend, detail, exponent)


def _observed(search: Search, samples: _Samples) -> tuple[_Samples, float | None, str | None]:
    """The samples with any that it adds, their exponent and their trend."""
    history, last, exponent = search.history, samples[-1][0], _growth_exponent(samples)
    if exponent is None or exponent >= _NO_TREND:
        trend = _trend(samples, may_be_level=False)
    else:
        irregular = _between_powers_of_two(history, last)
        samples, has_all = sorted(samples + irregular), len(irregular) == _IRREGULAR
        trend = _trend(samples, has_all and _keeps_its_size(history, last))
        exponent = _growth_exponent(irregular) if has_all else None if trend else exponent
    is_explosive = trend == "growing" and search.watch.trend.is_explosive
    return samples, exponent, "explosive" if is_explosive else trend


def _keeps_its_size(history: History, last: int) -> bool:
    """A sawtooth does not, however small its teeth still are."""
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
    def peak(halvings: int) -> int:
        """The greatest so far, when the time is halved so many times. An early one is taken from
        the first sample after that, since a pattern takes a while to reach its level."""
        first = bisect_left(samples, (samples[-1][0] >> halvings, 0))
        return max(population for _, population in samples[: first + 1])

    if may_be_level and peak(0) <= _NOISE * peak(_LEVEL_FOR):
        return "level"
    for factor, spans, length in _RISES:
        if all(peak(n * length) > factor * peak((n + 1) * length) for n in range(spans)):
            return "growing"
    return None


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
    search: Search | None,
    populations: _Samples,
    exponent: float | None,
    trend: str | None,
    error: Exception,
) -> str:
    """Only what was seen: no sample shows that a pattern will settle, or that it will not."""
    if isinstance(error, HopelessError):
        why = " as a replicator" if trend == "growing" else ""
        return f"and was given up{why}. An effort above 1 would go on, and is unlikely to help."
    if search and search.has_net_in_hand:
        return "and looked regular from afar. More effort would finish looking into that."
    if isinstance(error, TooLargeError):
        return f"and then {error}. More effort raises the limits on memory and cells, and no other."
    if search and search.period_in_hand:
        period = number(search.period_in_hand)
        return f"and for a while its population had kept to a law of period {period}. {_IF_LATER}"
    if exponent is None and not trend:
        return "which is too soon to show a trend in a pattern this large. More effort may help."
    is_growing = trend in ("growing", "explosive") or (exponent or 0) >= _NO_TREND
    if is_growing and search and search.schedule.broken_laws > 1:
        return "and had grown by one law after another. More effort is unlikely to help."
    if is_growing:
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
