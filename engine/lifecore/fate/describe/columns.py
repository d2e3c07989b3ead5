"""An ending as the columns of an analysis. Each group of them is found, or given up, on its own."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeVar

from lifecore.analysis import Analysis, Fate
from lifecore.engines.work import OutOfWorkError
from lifecore.errors import NotEstablishedError, TooLargeError
from lifecore.fate.describe import heads, lifespan
from lifecore.fate.describe.population import Polynomials, SumOfParts
from lifecore.fate.describe.products import products
from lifecore.fate.history import History
from lifecore.fate.proofs.growth import Growth
from lifecore.fate.proofs.parts import Parts
from lifecore.fate.proofs.recurrence import Recurrence
from lifecore.fate.search.constellations import constellation
from lifecore.fate.search.hunches import Hunch
from lifecore.objects import statistics
from lifecore.objects.census import census, count_objects
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import velocity_of
from lifecore.objects.periods import least_period
from lifecore.pattern import Pattern

T = TypeVar("T")
Columns = dict[str, Any]


class _Attempts:
    """Gives each attempt the same allowance of work, and keeps the reasons why some failed."""

    def __init__(self, history: History, allowance: float) -> None:
        self._history, self._allowance = history, allowance
        self.reasons: list[str] = []

    def __call__(self, columns: str, find: Callable[..., T], *arguments: object) -> T | None:
        meter = self._history.meter
        meter.budget = meter.spent + self._allowance
        try:
            return find(*arguments)
        except (OutOfWorkError, TooLargeError, NotEstablishedError) as error:
            self.reasons.append(f"No {columns}: {str(error) or 'more effort is needed'}.")
            self._history.recover()
            return None


def describe(
    pattern: Pattern,
    ending: Parts | Recurrence | Growth,
    history: History,
    hunch: Hunch,
    allowance: float,
) -> Analysis:
    attempt = _Attempts(history, allowance)
    if isinstance(ending, Parts):
        columns = _of_parts(ending, history, hunch, attempt)
    elif isinstance(ending, Recurrence):
        columns = _of_recurrence(ending, history, attempt)
    else:
        columns = _of_growth(ending, history, hunch, attempt)
    return Analysis(pattern, evidence="proved", detail=" ".join(attempt.reasons) or None, **columns)


def _of_parts(ending: Parts, history: History, hunch: Hunch, attempt: _Attempts) -> Columns:
    whole = ending.constellation
    start = attempt("stabilizes_at", lifespan.of_parts, ending, history, hunch.lapse)
    law = SumOfParts(ending.generation if start is None else start, ending.generation, whole)
    columns: Columns = {
        "stabilizes_at": start,
        "final_population": None if start is None else law(start),
        "population_law": law,
        "census": census(attempt("census", count_objects, whole.copies) or {}),
    }
    velocities = {orbit.velocity for orbit in whole.copies}
    if not velocities:
        return columns | {"fate": "dies"}
    if len(velocities) > 1:
        still = [orbit.period for orbit in whole.copies if not (orbit.dx or orbit.dy)]
        return columns | {
            "fate": "disperses",
            "period": math.lcm(*still) if still else whole.period,
        }
    (dx, dy, time), period = velocities.pop(), whole.period
    columns |= _motion(period, dx * period // time, dy * period // time)
    return columns | _statistics(whole, columns["fate"] == "oscillator", attempt)


def _of_recurrence(ending: Recurrence, history: History, attempt: _Attempts) -> Columns:
    if least := attempt("period", _least, ending, history):
        ending, columns = least, _motion(least.period, least.dx, least.dy)
    else:
        history.meter.budget = math.inf  # one generation more, which the fate depends on
        is_still = Recurrence(ending.generation, 1, 0, 0).holds(history)
        columns = {"fate": _motion(1 if is_still else ending.period, ending.dx, ending.dy)["fate"]}
    start = attempt("stabilizes_at", lifespan.of_recurrence, ending, history)
    columns |= _law(start, ending.generation, ending.period, 0, history, attempt)
    if whole := attempt("census or statistics", _as_parts, ending, history):
        columns["census"] = census(attempt("census", count_objects, whole.copies) or {})
        columns |= _statistics(whole, columns["fate"] == "oscillator", attempt)
    return columns


def _least(ending: Recurrence, history: History) -> Recurrence:
    dx, dy, time = velocity_of(ending.dx, ending.dy, ending.period)

    def of(turns: int) -> Recurrence:
        return Recurrence(ending.generation, turns * time, turns * dx, turns * dy)

    return of(least_period(ending.period // time, lambda turns: of(turns).holds(history)))


def _as_parts(ending: Recurrence, history: History) -> Constellation:
    if history.population(ending.generation) * ending.period > 20 * history.most_cells:
        raise NotEstablishedError("it has too many cells and phases to list")
    velocity = velocity_of(ending.dx, ending.dy, ending.period)
    whole = constellation(history, history.cells(ending.generation), ending.period, velocity)
    if not (whole and Parts(whole, ending.generation).holds(history)):
        raise NotEstablishedError("its parts were not found")
    return whole


def _law(
    start: int | None, base: int, cycle: int, degree: int, history: History, attempt: _Attempts
) -> Columns:
    columns: Columns = {"stabilizes_at": start}
    if start is not None:
        columns["final_population"] = attempt("final_population", history.population, start)
    if settled := attempt("population law", history.pattern, base):
        start = base if start is None else start
        columns["population_law"] = Polynomials(start, base, settled, cycle, degree)
    return columns


def _motion(period: int, dx: int, dy: int) -> Columns:
    fate: Fate = "spaceship" if dx or dy else "oscillator" if period > 1 else "still_life"
    return {"fate": fate, "period": period, "dx": dx, "dy": dy}


def _statistics(whole: Constellation, oscillates: bool, attempt: _Attempts) -> Columns:
    heat, volatility, strict_volatility = statistics.heat_and_volatilities(whole)
    extremes = attempt("min_population or max_population", statistics.population_range, whole)
    least, greatest = extremes or (None, None)
    return {
        "apgcode": attempt("apgcode", statistics.whole_apgcode, whole),
        "heat": heat,
        "volatility": volatility if oscillates else None,
        "strict_volatility": strict_volatility if oscillates else None,
        "mod": attempt("mod", statistics.mod, whole),
        "min_population": least,
        "max_population": greatest,
    }


def _of_growth(ending: Growth, history: History, hunch: Hunch, attempt: _Attempts) -> Columns:
    degree, base = ending.degree, ending.generation
    corners = sum(len(family.corners) for family in ending.families if family.dimension == degree)
    columns: Columns = {
        "fate": "linear_growth" if degree == 1 else "quadratic_growth",
        "growth_rate": Fraction(corners, degree * ending.period**degree),
    }
    start = attempt("stabilizes_at", lifespan.of_growth, ending, history, hunch)
    columns |= _law(start, base, ending.cycle, degree, history, attempt)
    if made := attempt("growth_kind, period or census", products, ending, history):
        columns["growth_kind"] = made.kind
        columns |= attempt("period or census", heads.columns, ending, made, history) or {}
    return columns
