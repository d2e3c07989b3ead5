"""Checking the figures that an entry declares against its first diagram."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

_SPEED = r"(?:\((\d+), ?(\d+)\)|(\d*))c(?:/([1-9]\d*))?"
_FIGURES = re.compile(
    r"(?<!\w)(?:p(?P<circuitry_period>\d+) circuitry|p(?P<period>\d+)"
    r"|stabili[sz]es at time (?P<stabilizes_at>\d+)"
    rf"|(?P<direction>orthogonal|diagonal|oblique)(?:ly)?|(?P<speed>{_SPEED}))(?!\w)"
)
_REPEATING = ("still_life", "oscillator", "spaceship")


def check(declared: str, row: Mapping[str, Any]) -> Iterator[dict[str, str | None]]:
    """The claims columns for each figure, given the diagram's row, which is empty if it has none.

    A figure that differs is contradicted only if the diagram is the very thing described. A cut-off
    wick or fuse, or a device drawn with its input, can end as something else.
    """
    is_fragment = re.search(r"\b(wick|fuse)\b", declared, re.I)
    repeats_as_drawn = row.get("fate") in _REPEATING and row.get("stabilizes_at") == 0
    for figure in _FIGURES.finditer(declared.lower()):
        quantity = str(figure.lastgroup)
        claimed, value = figure[quantity], row.get(quantity)
        if is_fragment and not repeats_as_drawn:
            value = None
        measured = None if value is None else str(value)
        if measured and _meaning(claimed) == _meaning(measured):
            verdict = "confirmed"
        elif quantity == "stabilizes_at":
            verdict = "contradicted" if measured else "not_checkable"
        elif repeats_as_drawn and not is_fragment and quantity != "circuitry_period":
            verdict = "contradicted"
        else:
            verdict = "not_checkable"
        yield {"quantity": quantity, "claimed": claimed, "measured": measured, "verdict": verdict}


def _meaning(figure: str) -> object:
    """A speed need not be written in lowest terms."""
    if not (speed := re.fullmatch(_SPEED, figure)):
        return figure
    along, across, cells, period = speed.groups()
    shifts = (along, across) if along else (cells or 1,)
    return {Fraction(int(shift), int(period or 1)) for shift in shifts} - {0}
