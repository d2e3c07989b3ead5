"""The row of a pattern that grows as families.

`products` finds what its streams or areas hold, and `heads` looks into the machines that make them.
A collection may have several such members, so the columns are found for any number at once.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import compress
from math import lcm
from typing import NamedTuple

import numpy as np

from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.ending import Columns
from lifecore.fate.checking.growing import mean_rate
from lifecore.fate.checking.run import Run
from lifecore.fate.describing import barrels
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.describing.lifespan import start_of_growth
from lifecore.fate.describing.output import first_kind
from lifecore.fate.describing.population import Law, Polynomials
from lifecore.fate.endings.growth.check import Growth
from lifecore.fate.endings.growth.describe.heads import Heads, when_parted
from lifecore.fate.endings.growth.describe.products import Products, products
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.history import History
from lifecore.objects.cell_sets import vector
from lifecore.objects.census import WORK_PER_CELL, Species, species_of, things_in
from lifecore.objects.constellation import Constellation
from lifecore.results.census import census


class Growing(NamedTuple):
    """This is an ending, the run that has it, and a generation from which it holds."""

    ending: Growth
    history: History
    start: int


Growers = Sequence[Growing]  # of one degree, which never meet


class _Grower(NamedTuple):
    ending: Growth
    history: History
    products: Products


def stabilizes_at(ending: Growth, history: History, candidate: Candidate) -> int:
    return start_of_growth(ending, history, candidate)


def population_law(ending: Growth, run: Run, start: int) -> Law:
    term = Polynomials(run.pattern(ending.generation), ending.cycle, ending.degree)
    return Law(start, [(ending.generation, term)])


def columns(ending: Growth, history: History, start: int, attempt: Attempts) -> Columns:
    return columns_of_growers([Growing(ending, history, start)], list, attempt)


def columns_of_growers(
    endings: Growers, other_ash: Callable[[], list[Parts]], attempt: Attempts
) -> Columns:
    """Returns the columns of some growing endings together.

    `other_ash` finds the objects of the rest of the pattern, which does not grow.
    """
    found: Columns = {"fate": endings[0].ending.fate}
    growers = attempt("growth_kind, period or census", _with_products, endings)
    if not growers:
        found["growth_rate"] = attempt("growth_rate", _rate_of, endings)
        return found
    found["growth_kind"] = first_kind(one.products.kind for one in growers)
    found["growth_rate"] = sum(one.products.rate for one in growers)
    found |= attempt("period or census", _columns_of_heads, growers, other_ash, attempt) or {}
    return found


def _with_products(endings: Growers) -> list[_Grower]:
    growers = []
    for ending, history, start in endings:
        parted = when_parted(ending, history)
        made = products(parted, mean_rate(ending, history, start), history)
        growers.append(_Grower(parted, history, made))
    return growers


def _rate_of(endings: Growers) -> Fraction:
    return sum((mean_rate(*one) for one in endings), Fraction())


def _columns_of_heads(
    growers: Sequence[_Grower], other_ash: Callable[[], list[Parts]], attempt: Attempts
) -> Columns:
    """Returns the columns that depend on the period of the machinery."""
    all_heads = [Heads(one.ending, one.products, one.history) for one in growers]
    period = lcm(*(heads.period() for heads in all_heads))
    dx, dy = _shift_in(period, growers)
    ash = None
    if growers[0].ending.degree == 1:
        ash = attempt("count in the census", _ash, growers, all_heads, other_ash)
    counts = None
    if ash:
        counts = Counter(species_of(thing) for parts in ash for thing in parts.constellation.orbits)
    found: Columns = {"period": period, "dx": dx, "dy": dy, "ash": ash}
    found["census"] = census(counts, _made_in(period, growers))
    if first_kind(one.products.kind for one in growers) in ("gun", "rake"):
        emissions = [each for one in growers for each in one.products.output.emissions()]
        found |= attempt("barrels or output_period", barrels.columns, emissions, period) or {}
        found |= attempt("box, heat or rule range", _columns_of_machinery, all_heads, attempt) or {}
    return found


def _shift_in(period: int, growers: Sequence[_Grower]) -> tuple[int, int] | tuple[None, None]:
    """Returns how far the heads that make something move in a period, if they all move alike."""
    shifts = set()
    for one in growers:
        share = Fraction(period, one.ending.period)
        for head in one.products.producers:
            x, y = vector(head)
            shifts.add((int(x * share), int(y * share)))
    return shifts.pop() if len(shifts) == 1 else (None, None)


def _made_in(period: int, growers: Sequence[_Grower]) -> dict[Species, Fraction]:
    """Returns how many of each object are added in a period, or by a breeder in a period
    squared."""
    made: defaultdict[Species, Fraction] = defaultdict(Fraction)
    for one in growers:
        share = Fraction(period, one.ending.period) ** one.ending.degree
        for species, count in one.products.made.items():
            made[species] += count * share
    return made


def _columns_of_machinery(all_heads: Sequence[Heads], attempt: Attempts) -> Columns:
    if len(all_heads) > 1:
        raise NotEstablishedError(
            "its machinery is in several members, which were proved one by one"
        )
    return all_heads[0].machinery(attempt)


def _ash(
    growers: Sequence[_Grower], all_heads: Sequence[Heads], other_ash: Callable[[], list[Parts]]
) -> list[Parts]:
    """Returns the objects that stand free, and are not where an endless stream would have one."""
    free = [heads.free_objects() for heads in all_heads] + other_ash()
    return [_without_output(parts, growers) for parts in free]


def _without_output(parts: Parts, growers: Sequence[_Grower]) -> Parts:
    """Returns the separate objects of some parts, less those that belong to a stream."""
    whole = parts.constellation
    growers[0].history.meter.charge(sum(orbit.size for orbit in whole.copies) * WORK_PER_CELL)
    made = {species for one in growers for species in one.products.made}

    things = {orbit: things_in(orbit) for orbit in whole.copies}
    placed = zip(whole.orbits, whole.corners, strict=True)
    left = [(thing, corner) for orbit, corner in placed for thing in things[orbit]]
    for one in growers:
        time = one.ending.generation - parts.generation
        cells = [thing.at(time) + corner for thing, corner in left]
        is_output = np.zeros(len(left), np.bool_)
        for stream in one.products.output.contents:
            is_output |= stream.has_each(cells)
        is_output &= np.array([species_of(thing) in made for thing, _ in left], np.bool_)
        left = list(compress(left, ~is_output))
    return Parts(Constellation.of(left), parts.generation)
