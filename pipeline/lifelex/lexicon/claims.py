"""Checking the figures that an entry declares against its first diagram."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

_SPEED = r"(?:\((\d+), ?(\d+)\)|(\d*))c(?:/([1-9]\d*))?"
_FIGURES = re.compile(
    r"(?<!\w)(?:p(?P<circuitry_period>\d+) circuitry|p(?P<period>\d+)"
    r"|stabili[sz]es at time (?P<stabilizes_at>\d+)"
    rf"|(?P<direction>orthogonal|diagonal|oblique)(?:ly)?|(?P<speed>{_SPEED}))(?!\w)"
)
_ONE_THING = ("dies", "still_life", "oscillator", "spaceship")


class Claim(NamedTuple):
    quantity: str
    claimed: str
    measured: str | None
    verdict: str


def check(declared: str, row: Mapping[str, Any]) -> Iterator[Claim]:
    """A verdict on each figure, given the diagram's row, which is empty if it has none.

    A wick or fuse is infinite, so a diagram that burns out says nothing about it. A device drawn
    with its input disperses, and its own period or speed need not show in the whole.
    """
    if re.search(r"\b(wick|fuse)\b", declared, re.I) and row.get("stabilizes_at") != 0:
        row = {}
    fate = row.get("fate")
    for figure in _FIGURES.finditer(declared.lower()):
        quantity = str(figure.lastgroup)
        claimed, value = figure[quantity], row.get(quantity)
        measured = None if value is None else str(value)
        if measured is None:
            # A null that `detail` explains is a figure that was not found, not one that is absent.
            differs = (
                fate in _ONE_THING and quantity != "circuitry_period" and not row.get("detail")
            )
        else:
            differs = fate != "disperses" or quantity == "stabilizes_at"
        if measured and _meaning(claimed) == _meaning(measured):
            verdict = "confirmed"
        else:
            verdict = "contradicted" if differs else "not_checkable"
        yield Claim(quantity, claimed, measured, verdict)


def _meaning(figure: str) -> object:
    """A speed need not be written in lowest terms."""
    if not (speed := re.fullmatch(_SPEED, figure)):
        return figure
    along, across, cells, period = speed.groups()
    shifts = (along, across) if along else (cells or 1,)
    return {Fraction(int(shift), int(period or 1)) for shift in shifts} - {0}
