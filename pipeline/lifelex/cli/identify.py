"""A pattern's figures and census, as lines for a person."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from lifecore import Analysis, Rule
from lifecore.display.words import counted, number, ratio
from lifelex.lexicon.objects import object_label, object_name

_KINDS_LISTED = 30
# The other figures would be those of its ash and idle parts together, which say nothing of it.
_OF_A_REACTION = "Object", "Settles at", "Period", "Output period", "Barrels", "Speed", "apgcode"


def figures(found: Analysis) -> Iterator[str]:
    """Those that it has, one to a line."""
    rule = found.pattern.rule
    lines = {
        "Object": found.apgcode and object_name(found.apgcode, rule),
        "Settles at": found.stabilizes_at or None,
        "Period": found.period,
        "Output period": found.output_period,
        "Barrels": found.barrels,
        "Expansion factor": found.expansion_factor,
        "Mod": found.mod,
        "Speed": found.speed and f"{found.speed} {found.direction}",
        "Displacement": found.speed and f"({found.dx}, {found.dy}) in a period",
        "Returns to" if found.fate == "sawtooth" else "Population": _span(
            found.min_population, found.max_population
        ),
        "Bounding box": found.envelope_width
        and f"{found.envelope_width} x {found.envelope_height} over all phases",
        "Heat": found.heat,
        "Temperature": found.temperature,
        "Volatility": found.volatility,
        "Strict volatility": found.strict_volatility,
        "Rotor": found.rotor,
        "Stator": found.stator,
        "Symmetry": found.symmetry,
        "Minimum rule": found.min_rule,
        "Maximum rule": found.max_rule,
        "apgcode": found.apgcode,
    }
    is_reaction = found.mechanism is not None and found.mechanism.inputs is not None
    for label, value in lines.items():
        if value is not None and (label in _OF_A_REACTION or not is_reaction):
            yield f"{label:<19}{_spelt(value)}"


def census(found: Analysis) -> Iterator[str]:
    """What it makes and what it leaves, by name, unless it just ends as one object."""
    left: Counter[str] = Counter()
    made: dict[str, Fraction] = {}
    for kind in found.census:  # which has a row for each way of flying
        left[kind.apgcode] += kind.count or 0
        if kind.per_period:
            made[kind.apgcode] = made.get(kind.apgcode, 0) + kind.per_period
    rule = found.pattern.rule
    if made:
        squared = " squared" if found.fate == "quadratic_growth" else ""
        yield f"Output for each period{squared}:"
        yield from _objects([(code, ratio(rate)) for code, rate in made.items()], rule)
    if (left := +left) and left != {found.apgcode: 1}:
        if made:
            yield "Left once, apart from its output:"
        else:
            yield "Parts:" if found.stabilizes_at == 0 else "Ash:"
        yield from _objects([(code, number(count)) for code, count in left.most_common()], rule)


def _objects(amounts: list[tuple[str, str]], rule: Rule) -> Iterator[str]:
    for apgcode, amount in amounts[:_KINDS_LISTED]:
        yield f"{amount:>8} {object_label(apgcode, rule)}"
    if more := len(amounts[_KINDS_LISTED:]):
        yield f"and {counted(more, 'more kind')}, which --json lists"


def _span(least: int | None, most: int | None) -> str | int | None:
    if least is None or most is None or least == most:
        return least
    return f"{number(least)} to {number(most)}"


def _spelt(value: object) -> str:
    if isinstance(value, Fraction) and value.denominator > 1:
        rounded = f"{float(value):.2f}"
        return rounded if Fraction(rounded) == value else f"{rounded} ({value})"
    return number(int(value)) if isinstance(value, int | Fraction) else str(value)
