"""Making an analysis of a proved ending, with the help of the `describe` module in its folder."""

from functools import partial
from math import inf
from typing import Any, Protocol

from lifecore.engines.work import Meter
from lifecore.fate.checking.ending import Columns, Ending
from lifecore.fate.checking.fields import Data
from lifecore.fate.checking.run import Run
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.describing.population import Law
from lifecore.fate.endings import folder_of, module_in, written
from lifecore.fate.endings.parts import certificate as parts_certificate
from lifecore.fate.endings.parts import describe as parts_description
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.parts.describe.whereabouts import Whereabouts
from lifecore.fate.searching.candidates import Candidate
from lifecore.pattern import Pattern
from lifecore.results.analysis import Analysis


class DescribeModule(Protocol):
    """What each ending's `describe` has. Each function takes the ending and the pattern's run.

    On the plane that run is a `History`, though a function may ask for no more than a `Run`.
    """

    def stabilizes_at(self, ending: Any, run: Any, candidate: Candidate) -> int:
        """Returns the generation at which it began. The candidate that led to it gives a hint."""

    def population_law(self, ending: Any, run: Any, start: int) -> Law:
        """Returns its population from generation `start` on."""

    def columns(self, ending: Any, run: Any, start: int, attempt: Attempts) -> Columns:
        """Returns its "fate", and any other fields of `Analysis` that it can establish.

        It holds from generation `start`. Work that may fail goes through `attempt`, which then
        gives None and keeps the reason. Under "ash" it may add a list of `Parts`, from which
        `Analysis.objects` is found on demand.
        """


def describe(
    pattern: Pattern, ending: Ending, run: Run, candidate: Candidate, allowance: float
) -> Analysis:
    """Returns the analysis of a proved ending. Each group of columns may take `allowance` work."""
    module: DescribeModule = module_in(folder_of(ending), "describe")
    attempt = Attempts(run.meter, allowance)
    start = attempt("stabilizes_at", module.stabilizes_at, ending, run, candidate)
    known_from = ending.generation if start is None else start
    law = attempt("law for the population", module.population_law, ending, run, known_from)
    population = None
    if start is not None:
        count = law if law and law.is_free else run.exact_population
        population = attempt("final_population", count, start)
    columns = module.columns(ending, run, known_from, attempt)
    ash = columns.pop("ash", None)
    whereabouts = None
    if start is not None:
        ending = ending.simplified(start, columns)
        if ash and _has_all_objects(columns):
            whereabouts = Whereabouts(pattern, ash, start, allowance)
    run.meter.budget = inf
    return Analysis(
        pattern,
        evidence="proved",
        proof=partial(dict, _proof_of(ending, run)),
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
    """Returns the analysis of a small pattern, whose start and population then are known
    already."""
    attempt = Attempts(meter, allowance)
    columns = parts_description.columns_of_parts(ending.constellation, meter, attempt)
    whereabouts = None
    if _has_all_objects(columns):
        whereabouts = Whereabouts(pattern, [ending], start, allowance)
    return Analysis(
        pattern,
        evidence="proved",
        proof=partial(parts_certificate.write, ending),
        stabilizes_at=start,
        final_population=population,
        population_law=parts_description.population_law(ending, None, start),
        whereabouts=whereabouts,
        detail=" ".join(attempt.reasons) or None,
        **columns,
    )


def _has_all_objects(columns: Columns) -> bool:
    return bool(columns.get("census")) or columns["fate"] == "dies"


def _proof_of(ending: Ending, run: Run) -> Data:
    """Returns the proof, with the "corner" where the run had the pattern if that is not 0, 0."""
    proof = written(ending, run)
    if run.is_from_a_tree:
        corner = run.pattern(0).bounds[:2]
        if any(corner):
            proof["corner"] = corner
    return proof
