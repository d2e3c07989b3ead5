"""A proved ending as an analysis."""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import NamedTuple

from lifecore.engines.work import Meter
from lifecore.fate.checking.endings import Ending, Single, fastest_growing, members_of
from lifecore.fate.checking.motion import Columns
from lifecore.fate.checking.run import Run
from lifecore.fate.checking.writing import data_of, proof_of
from lifecore.fate.describing import lifespan
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.describing.population import Law, law_of_cycles, law_of_members, law_of_net
from lifecore.fate.describing.whereabouts import Whereabouts
from lifecore.fate.endings.collections.check import Collection
from lifecore.fate.endings.cycles import describe as cycles
from lifecore.fate.endings.cycles.check import Cycles
from lifecore.fate.endings.grids import describe as on_grids
from lifecore.fate.endings.growth import describe as growing
from lifecore.fate.endings.growth.check import Growth
from lifecore.fate.endings.nets import describe as nets
from lifecore.fate.endings.nets.check import Net
from lifecore.fate.endings.parts import describe as periodic
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.history import History
from lifecore.pattern import Pattern
from lifecore.results.analysis import Analysis


def _of_members(
    ending: Single | Collection[History], history: History, attempt: Attempts
) -> Columns:
    members, _ = members_of(ending, history)
    find = growing.columns if fastest_growing(members) else periodic.columns
    return find(members, attempt)


class _Description(NamedTuple):
    """Each takes an ending and its run, and then the candidate, the start or the attempts."""

    stabilizes_at: Callable[..., int]
    law: Callable[..., Law] = law_of_members
    columns: Callable[..., Columns] = _of_members


_DESCRIPTIONS = {
    Parts: _Description(lifespan.of_parts),
    Recurrence: _Description(lifespan.of_recurrence),
    Growth: _Description(lifespan.of_growth),
    Collection: _Description(lifespan.of_collection),
    Net: _Description(lifespan.of_net, law_of_net, nets.columns),
    Cycles: _Description(cycles.stabilizes_at, law_of_cycles, cycles.columns),
}


def describe(
    pattern: Pattern, ending: Ending[Run], history: Run, candidate: Candidate, allowance: float
) -> Analysis:
    """`allowance` is the work for each group of columns."""
    attempt, kind = Attempts(history.meter, allowance), _DESCRIPTIONS[type(ending)]
    start = attempt("stabilizes_at", kind.stabilizes_at, ending, history, candidate)
    first = ending.generation if start is None else start
    law = attempt("law for the population", kind.law, ending, history, first)
    population = None
    if start is not None:
        count = law if law and law.is_free else history.exact_population
        population = attempt("final_population", count, start)
    find: Callable[..., Columns] = on_grids.columns if history.rule.grid else kind.columns
    columns = find(ending, history, attempt)
    whereabouts, ash = None, columns.pop("ash", None)
    if ash and start is not None and (columns.get("census") or columns["fate"] == "dies"):
        origin = ending.origin if isinstance(ending, Collection) else 0
        whereabouts = Whereabouts(pattern, ash, origin, start, allowance)
    if isinstance(ending, Recurrence) and start is not None and columns.get("period"):
        ending = Recurrence(start, columns["period"], columns["dx"], columns["dy"])  # less to check
    history.meter.budget = inf
    return Analysis(
        pattern,
        evidence="proved",
        proof=partial(dict, proof_of(ending, history)),
        stabilizes_at=start,
        final_population=population,
        population_law=law,
        whereabouts=whereabouts,
        detail=" ".join(attempt.reasons) or None,
        **columns,
    )


def describe_parts(
    pattern: Pattern, ending: Parts, start: int, population: int, meter: Meter, allowance: float
) -> Analysis:
    """As `describe`, when it is known at which generation and population the ending began."""
    attempt = Attempts(meter, allowance)
    columns = periodic.of_parts(ending.constellation, meter, attempt)
    is_counted = columns.get("census") or not population
    return Analysis(
        pattern,
        evidence="proved",
        stabilizes_at=start,
        final_population=population,
        proof=partial(data_of, ending),
        population_law=Law(start, [(ending.generation, ending.constellation)]),
        whereabouts=Whereabouts(pattern, [ending], 0, start, allowance) if is_counted else None,
        detail=" ".join(attempt.reasons) or None,
        **columns,
    )
