"""The columns of an ending that grows."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import lcm

from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.endings import fastest_growing
from lifecore.fate.checking.motion import Columns
from lifecore.fate.checking.rates import mean_rate
from lifecore.fate.describing import barrels
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.describing.output import first_kind
from lifecore.fate.endings.collections.check import Member
from lifecore.fate.endings.growth.check import Growth
from lifecore.fate.endings.growth.describe.heads import Heads, when_parted
from lifecore.fate.endings.growth.describe.products import Products, products
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.parts.describe import as_parts
from lifecore.fate.searching.history import History
from lifecore.objects.cell_sets import vector
from lifecore.objects.census import WORK_PER_CELL, Species, species_of, things_in
from lifecore.objects.constellation import Constellation
from lifecore.results.census import census

_Growers = Sequence[tuple[Growth, History]]


def columns(members: Sequence[Member[History]], attempt: Attempts) -> Columns:
    """Of the members that grow fastest, and of those that do not grow."""
    growers = [(when_parted(one, history), history) for one, history in fastest_growing(members)]
    degree = growers[0][0].degree
    found: Columns = {"fate": "linear_growth" if degree == 1 else "quadratic_growth"}
    made = attempt("growth_kind, period or census", lambda: [products(*one) for one in growers])
    if not made:
        rate = attempt("growth_rate", lambda: sum(mean_rate(*one) for one in growers))
        return found | {"growth_rate": rate}
    others = [member for member in members if not isinstance(member.ending, Growth)]
    found["growth_kind"] = first_kind(one.kind for one in made)
    found["growth_rate"] = sum(one.rate for one in made)
    return found | (attempt("period or census", _of_heads, growers, made, others, attempt) or {})


def _of_heads(
    growers: _Growers,
    made: Sequence[Products],
    others: Sequence[Member[History]],
    attempt: Attempts,
) -> Columns:
    found = [
        Heads(ending, one, history) for (ending, history), one in zip(growers, made, strict=True)
    ]
    period, degree = lcm(*(heads.period() for heads in found)), growers[0][0].degree
    shifts: set[tuple[int, ...]] = set()
    output: defaultdict[Species, Fraction] = defaultdict(Fraction)
    for (ending, _), one in zip(growers, made, strict=True):
        share = Fraction(period, ending.period)
        shifts |= {tuple(int(n * share) for n in vector(head)) for head in one.producers}
        for kind, count in one.made.items():
            output[kind] += count * share**degree
    dx, dy = shifts.pop() if len(shifts) == 1 else (None, None)
    ash = counts = None
    if degree == 1 and (ash := attempt("count in the census", _ash, growers, made, found, others)):
        counts = Counter(species_of(thing) for parts in ash for thing in parts.constellation.orbits)
    figures = {"period": period, "dx": dx, "dy": dy, "census": census(counts, output), "ash": ash}
    if first_kind(one.kind for one in made) in ("gun", "rake"):
        emissions = [emission for one in made for emission in one.output.emissions()]
        figures |= attempt("barrels or output_period", barrels.columns, emissions, period) or {}
        figures |= attempt("box, heat or rule range", _of_machinery, found, attempt) or {}
    return figures


def _of_machinery(found: Sequence[Heads], attempt: Attempts) -> Columns:
    if len(found) > 1:
        raise NotEstablishedError(
            "its machinery is in several members, which were proved one by one"
        )
    return found[0].machinery(attempt)


def _ash(
    growers: _Growers,
    made: Sequence[Products],
    found: Sequence[Heads],
    others: Sequence[Member[History]],
) -> list[Parts]:
    """The objects that stand free, and are not where an endless stream would have one."""
    free = [heads.free_objects() for heads in found] + [as_parts(member) for member in others]
    streams = [
        (stream, ending.generation)
        for (ending, _), one in zip(growers, made, strict=True)
        for stream in one.output.contents
    ]
    output, ash = {kind for one in made for kind in one.made}, []
    for parts in free:
        whole, left = parts.constellation, []
        growers[0][1].meter.charge(sum(orbit.size for orbit in whole.copies) * WORK_PER_CELL)
        things = {orbit: things_in(orbit) for orbit in whole.copies}
        for orbit, corner in zip(whole.orbits, whole.corners, strict=True):
            for thing in things[orbit]:
                is_output = species_of(thing) in output and any(
                    stream.has(thing.at(generation - parts.generation) + corner)
                    for stream, generation in streams
                )
                if not is_output:
                    left.append((thing, corner))
        ash.append(Parts(Constellation.of(left), parts.generation))
    return ash
