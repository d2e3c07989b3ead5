"""A proved ending as an analysis."""

from functools import partial
from math import inf

from lifecore.analysis import Analysis
from lifecore.engines.work import Meter
from lifecore.fate.describe import growing, lifespan, nets, periodic
from lifecore.fate.describe.attempts import Attempts
from lifecore.fate.describe.population import Law, law_of
from lifecore.fate.history import History
from lifecore.fate.search.watching import Candidate
from lifecore.fate.verify.endings import Ending, members_of
from lifecore.fate.verify.growth import Growth
from lifecore.fate.verify.nets import Net
from lifecore.fate.verify.parts import Parts
from lifecore.fate.verify.recurrence import Recurrence
from lifecore.fate.verify.writing import data_of, proof_of
from lifecore.pattern import Pattern


def describe(
    pattern: Pattern,
    ending: Ending[History],
    history: History,
    candidate: Candidate,
    allowance: float,
) -> Analysis:
    """`allowance` is the work for each group of columns."""
    attempt = Attempts(history.meter, allowance)
    start = attempt("stabilizes_at", lifespan.of, ending, history, candidate)
    first = ending.generation if start is None else start
    law = attempt("law for the population", law_of, ending, history, first)
    population = None
    if start is not None:
        count = law if law and law.is_free else history.exact_population
        population = attempt("final_population", count, start)
    if isinstance(ending, Net):
        columns = nets.columns(ending, history, attempt)
    else:
        members, _ = members_of(ending, history)
        grows = any(isinstance(member.ending, Growth) for member in members)
        columns = (growing if grows else periodic).columns(members, attempt)
    if isinstance(ending, Recurrence) and start is not None and columns.get("period"):
        ending = Recurrence(
            start, columns["period"], columns["dx"], columns["dy"]
        )  # the least to run
    history.meter.budget = inf
    return Analysis(
        pattern,
        evidence="proved",
        proof=partial(dict, proof_of(ending, history)),
        stabilizes_at=start,
        final_population=population,
        population_law=law,
        detail=" ".join(attempt.reasons) or None,
        **columns,
    )


def describe_parts(
    pattern: Pattern, ending: Parts, start: int, population: int, meter: Meter, allowance: float
) -> Analysis:
    """As `describe`, when it is known at which generation and population the ending began."""
    attempt = Attempts(meter, allowance)
    columns = periodic.of_parts(ending.constellation, meter, attempt)
    return Analysis(
        pattern,
        evidence="proved",
        stabilizes_at=start,
        final_population=population,
        proof=partial(data_of, ending),
        population_law=Law(start, [(ending.generation, ending.constellation)]),
        detail=" ".join(attempt.reasons) or None,
        **columns,
    )
