"""This module describes patterns and their fates in plain words."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from math import gcd
from typing import Any

_COMPASS = (
    ("north-west", "north", "north-east"),
    ("west", "", "east"),
    ("south-west", "south", "south-east"),
)
_GROWTH_KINDS = {"filler": "spacefiller", None: "pattern"}
_COLUMNS = {  # those whose names are not just words with underscores between
    "stabilizes_at": "settling time",
    "growth_kind": "kind of growth",
    "final_population": "population on settling",
    "min_population": "least population",
    "max_population": "greatest population",
    "min_rule": "least rule",
    "max_rule": "greatest rule",
    "envelope_width or envelope_height": "envelope",
    "dx or dy": "shift",
    "dx": "shift across",
    "dy": "shift down",
    "from_infinity": "verdict on coming from infinity",
    "changes_colour": "colour change",
    "parts_period": "period of its parts",
    "outputs or consumed": "outputs, or objects used up",
}
_COLUMN = re.compile(rf"\b(?:{'|'.join(_COLUMNS)}|[a-z]+(?:_[a-z]+)+)\b")


def number(value: int) -> str:
    """Returns a number as `5,206`, or as `1.23e+45` if it has too many digits to take in."""
    return f"{value:,}" if abs(value) < 10**21 else f"{Decimal(value):.2e}"


def counted(count: int, noun: str) -> str:
    """Returns a count with its noun, such as `1 cell` or `1,200 cells`."""
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def heading(dx: int, dy: int) -> str:
    """Returns the compass point that the signs of a shift give, or an empty string for none."""
    return _COMPASS[(dy > 0) - (dy < 0) + 1][(dx > 0) - (dx < 0) + 1]


def speed(dx: int, dy: int, period: int) -> str | None:
    """Returns a speed in lowest terms, such as `c/4`, `2c/5` or `(2,1)c/6`, or None at rest."""
    if not (dx or dy):
        return None
    common = gcd(dx, dy, period)
    minor, major = sorted((abs(dx) // common, abs(dy) // common))
    shift = str(major) if major > 1 else ""
    if 0 < minor < major:  # oblique
        shift = f"({major},{minor})"
    return f"{shift}c/{period // common}" if period > common else f"{shift}c"


def listed(words: Sequence[str]) -> str:
    """Joins words as prose does: `a`, `a and b`, or `a, b and c`."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def ratio(value: float | Fraction) -> str:
    """Returns a number as a simple fraction, such as `1/6`, if it is one, or else as a decimal."""
    simple = Fraction(value).limit_denominator(10_000)
    return str(simple) if float(simple) == float(value) else f"{float(value):.4g}"


def detail_in_words(detail: str) -> str:
    """Returns a `detail` with plain words for the columns of which it says there is "No" value."""

    return re.sub(r"\bNo [a-z_, ]+:", lambda missing: column_in_words(missing[0]), detail)


def column_in_words(names: str) -> str:
    """Returns plain words for the name of a column, or for a list of such names."""
    return _COLUMN.sub(lambda name: _COLUMNS.get(name[0], name[0].replace("_", " ")), names)


def facts_of(analysis: Any) -> dict[str, Any]:
    """Returns an `Analysis` as the mapping that `fate_in_words` takes."""
    output = ((entry.dx, entry.dy) for entry in analysis.census if entry.per_period)
    fires = sorted({heading(*shift) for shift in output}) if analysis.barrels else []
    return {**vars(analysis), "speed": analysis.speed, "fires": fires}


def fate_in_words(facts: Mapping[str, Any]) -> str:
    """Returns a sentence or two on a fate, given `facts_of` or a row of the patterns table."""
    fate, settles = facts["fate"], facts["stabilizes_at"]
    if fate == "error":
        return "It could not be read."
    if fate == "unsettled":
        run = facts["generations_run"]
        return "No ending was found" + (f" in {counted(run, 'generation')}." if run else ".")
    if fate in ("sawtooth", "aperiodic"):
        return f"It is {_cycles(facts)}."
    when = "in the end" if settles is None else f"at generation {number(settles)}"
    if fate == "dies":
        return "It has no live cells." if settles == 0 else f"It dies out {when}."
    ending = _ending(facts)
    return f"It is {ending}." if settles == 0 else f"{when.capitalize()} it becomes {ending}."


def exponent_in_words(exponent: float) -> str:
    """Returns two sentences that explain the growth exponent fitted to a run."""
    return (
        f"Late in the run, the population {'rose' if exponent > 0 else 'fell'} on average as time"
        f" to the power {exponent:.2f}. That is a fit to its ups and downs, not a law."
    )


def _cycles(facts: Mapping[str, Any]) -> str:
    least, factor = facts["min_population"], facts["expansion_factor"]
    if factor == 1:
        longer = "longer than the last by a fixed time"
    elif factor and factor > 1:
        longer = f"{number(factor)} times as long as the last"
    else:
        longer = "longer than the last"
    if facts["fate"] == "aperiodic":
        return f"aperiodic: it goes through the same events for ever, each cycle {longer}"
    size = counted(least, "cell") if least else "the same population"
    return f"a sawtooth that returns to {size}, each tooth {longer}"


def _ending(facts: Mapping[str, Any]) -> str:
    fate, period, population = facts["fate"], facts["period"], facts["final_population"]
    of_period = f" of period {number(period)}" if period else ""
    of_cells = f" of {counted(population, 'cell')}" if population else ""
    moving = ""
    if facts["speed"]:
        moving = f" that moves {heading(facts['dx'] or 0, facts['dy'] or 0)} at {facts['speed']}"
    if fate == "still_life":
        return f"a still life{of_cells}"
    if fate == "oscillator":
        return f"an oscillator{of_period}"
    if fate == "spaceship":
        return f"a spaceship{of_period}{moving}"
    if fate == "disperses":
        in_all = f", {counted(population, 'cell')} in all" if population else ""
        return f"a set of objects that move apart and never meet again{in_all}"
    noun = _GROWTH_KINDS.get(facts["growth_kind"], facts["growth_kind"])
    rate = facts["growth_rate"]
    if fate == "linear_growth":
        cells = "cell" if rate == 1 else "cells"
        law = (
            f"gains {ratio(rate)} {cells} a generation" if rate else "gains cells at a steady rate"
        )
    else:
        share = f"about {ratio(rate)} \N{MULTIPLICATION SIGN}" if rate else "a multiple of"
        law = f"gains cells ever faster, to have {share} t\N{SUPERSCRIPT TWO} at generation t"
    output_period = facts.get("output_period")
    if output_period and output_period != period:
        noun = f"pseudo-period {number(output_period)} {noun}"
    fires = facts.get("fires")
    if fires:
        streams = f" {counted(facts['barrels'], 'stream')}" if facts["barrels"] > 1 else ""
        moving += f" {'and' if moving else 'that'} fires{streams} {listed(fires)}"
    return f"a {noun}{of_period}{moving}. In the long run it {law}"
