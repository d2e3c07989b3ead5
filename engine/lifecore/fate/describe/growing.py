"""The columns of an ending that grows."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import lcm

from lifecore.engines.work import Meter
from lifecore.fate.describe.attempts import Attempts, Columns
from lifecore.fate.describe.heads import Heads
from lifecore.fate.describe.output import first_kind
from lifecore.fate.describe.periodic import objects_in
from lifecore.fate.describe.products import Products, products
from lifecore.fate.history import History
from lifecore.fate.proofs.collection import Member
from lifecore.fate.proofs.families import vector
from lifecore.fate.proofs.growth import Growth
from lifecore.objects.census import Kind, census, count_objects
from lifecore.objects.orbit import Orbit

_Growers = Sequence[tuple[Growth, History]]


def columns(members: Sequence[Member], attempt: Attempts) -> Columns:
    """Of the members that grow fastest, and of those that do not grow."""
    growers = [(m.ending, m.history) for m in members if isinstance(m.ending, Growth)]
    degree = max(ending.degree for ending, _ in growers)
    growers = [(ending, history) for ending, history in growers if ending.degree == degree]
    found: Columns = {
        "fate": "linear_growth" if degree == 1 else "quadratic_growth",
        "growth_rate": sum(_rate(ending) for ending, _ in growers),
    }
    made = attempt("growth_kind, period or census", lambda: [products(*one) for one in growers])
    if made:
        others = [member for member in members if not isinstance(member.ending, Growth)]
        found["growth_kind"] = first_kind(one.kind for one in made)
        found |= attempt("period or census", _of_heads, growers, made, others, attempt) or {}
    return found


def _rate(ending: Growth) -> Fraction:
    corners = sum(len(f.corners) for f in ending.families if f.dimension == ending.degree)
    return Fraction(corners, ending.degree * ending.period**ending.degree)


def _of_heads(
    growers: _Growers, made: Sequence[Products], others: Sequence[Member], attempt: Attempts
) -> Columns:
    found = [
        Heads(ending, one, history) for (ending, history), one in zip(growers, made, strict=True)
    ]
    period, degree = lcm(*(heads.period() for heads in found)), growers[0][0].degree
    shifts: set[tuple[int, ...]] = set()
    output: defaultdict[Kind, Fraction] = defaultdict(Fraction)
    for (ending, _), one in zip(growers, made, strict=True):
        share = Fraction(period, ending.period)
        shifts |= {tuple(int(n * share) for n in vector(head)) for head in one.producers}
        for kind, count in one.made.items():
            output[kind] += count * share**degree
    dx, dy = shifts.pop() if len(shifts) == 1 else (None, None)
    columns: Columns = {"period": period, "dx": dx, "dy": dy, "census": census(None, output)}
    meter = growers[0][1].meter
    if degree == 1 and (counts := attempt("count in the census", _counts, found, others, meter)):
        free, apart = counts
        # An object that was proved apart from its maker may or may not be regular output.
        unclear = apart.keys() & output.keys()
        columns["census"] = tuple(
            replace(row, count=None)
            if (row.apgcode, row.period, row.dx, row.dy) in unclear
            else row
            for row in census(apart + free, output)
        )
        attempt.reasons += ["No count for some objects: they may be earlier output."] * bool(
            unclear
        )
    return columns


def _counts(
    found: Sequence[Heads], others: Sequence[Member], meter: Meter
) -> tuple[Counter[Kind], Counter[Kind]]:
    """The objects that stand free in the members that grow, and those of the other members."""
    free = sum((heads.free_objects() for heads in found), Counter[Orbit]())
    return count_objects(free, meter), objects_in(others)
