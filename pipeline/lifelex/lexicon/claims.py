"""Checking the figures that an entry declares or gives in its prose, against its first diagram."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from lifecore.display.words import fate_in_words
from lifelex.lexicon.entries import Entry

Row = Mapping[str, Any]
Figures = dict[tuple[str, str], str]  # who gives each, by its quantity and value

_SPEED = r"(?:\((\d+), ?(\d+)\)|(\d*))c(?:/([1-9]\d*))?"
_FIGURES = re.compile(
    r"(?<!\w)(?:p(?P<circuitry_period>\d+) circuitry|p(?P<period>\d+)"
    r"|stabili[sz]es at time (?P<stabilizes_at>\d+)"
    rf"|(?P<direction>orthogonal|diagonal|oblique)(?:ly)?|(?P<speed>{_SPEED}))(?!\w)"
)
_ONE_THING = ("dies", "still_life", "oscillator", "spaceship")
_FIGURE_WORDS = {
    "period": "period {}",
    "speed": "speed {}",
    "direction": "{} motion",
    "stabilizes_at": "a settling time of {}",
    "ticks": "its output after {} ticks",
    "offset": "its output at {}",
    "repeat_time": "a repeat time of {}",
}
_NO_DIAGRAM = "The entry has no diagram to measure."
_ANOTHER_CONVENTION = (
    "It is measured with the output taken away as it appears. A longer time may rest on another "
    "convention, such as leaving in the next conduit."
)
_NONE_WORDS = {
    "period": "no period",
    "speed": "no lasting motion",
    "direction": "no lasting motion",
    "stabilizes_at": "no settling time",
}


class Claim(NamedTuple):
    quantity: str
    claimed: str
    measured: str | None
    verdict: str
    reason: str


def figures_by_name(entries: Iterable[Entry]) -> defaultdict[str, Figures]:
    """A figure that both an entry and another's table give counts once."""
    found: defaultdict[str, Figures] = defaultdict(dict)
    for entry in entries:
        for about, quantity, claimed in entry.figures:
            if about == entry.name or (quantity, claimed) not in found[about]:
                giver = "The entry" if about == entry.name else f'The entry "{entry.name}"'
                found[about][quantity, claimed] = giver
    return found


def check(declared: str, figures: Figures, row: Row, mechanism: Row) -> Iterator[Claim]:
    """A verdict on each figure, given the diagram's rows, which are empty where it has none."""
    endless = re.search(r"\b(wick|fuse|agar)\b", declared.lower())
    for figure in _FIGURES.finditer(declared.lower()):
        quantity = str(figure.lastgroup)
        if endless and mechanism.get("kind") == endless[0] and mechanism.get(quantity):
            yield _judged(
                quantity, figure[quantity], mechanism[quantity], f"The endless {endless[0]}"
            )
        else:
            yield _of_fate(quantity, figure[quantity], row, bool(endless))
    for (quantity, claimed), giver in figures.items():
        yield _of_device(quantity, claimed, giver, row, mechanism)


def _judged(
    quantity: str, claimed: str, value: object, subject: str, giver: str = "The entry"
) -> Claim:
    wanted, measured = (
        _FIGURE_WORDS[quantity].format(claimed),
        None if value is None else str(value),
    )
    if measured and _meaning(claimed) == _meaning(measured):
        return Claim(
            quantity, claimed, measured, "confirmed", f"{subject} has {wanted}, as declared."
        )
    found = _FIGURE_WORDS[quantity].format(measured) if measured else _NONE_WORDS[quantity]
    reason = f"{giver} declares {wanted}, but {subject.lower()}, run alone, has {found}."
    return Claim(quantity, claimed, measured, "contradicted", reason)


def _of_fate(quantity: str, claimed: str, row: Row, is_endless: bool) -> Claim:
    is_cut_off = is_endless and row.get("stabilizes_at") != 0
    if quantity == "circuitry_period":
        claim = Claim(quantity, claimed, None, "", "")
    else:
        claim = _judged(
            quantity, claimed, None if is_cut_off else row.get(quantity), "This diagram"
        )
    if claim.verdict == "confirmed":
        return claim
    if obstacle := _obstacle(quantity, claim.measured, row, is_cut_off):
        claim = claim._replace(verdict="not_checkable", reason=obstacle)
    fate = f" {fate_in_words(defaultdict(lambda: None, row))}" if row else ""
    return claim._replace(reason=claim.reason + fate)


def _of_device(quantity: str, claimed: str, giver: str, row: Row, mechanism: Row) -> Claim:
    value = mechanism.get(quantity)
    if quantity == "offset" and mechanism.get("dx") is not None:
        value = f"({mechanism['dx']}, {mechanism['dy']})"
    if value is None:
        reason = "This diagram does not show one input on its way through parts that recover."
        reason = (mechanism.get("detail") or reason) if row else _NO_DIAGRAM
        return Claim(quantity, claimed, None, "not_checkable", reason)
    with_glider = mechanism.get("repeat_time_with_glider")
    if quantity == "repeat_time" and with_glider == int(claimed) != value:
        subject = "With its output's first glider left in, this diagram"
        return _judged(quantity, claimed, with_glider, subject, giver)
    claim = _judged(quantity, claimed, value, "This diagram", giver)
    is_output_taken = mechanism["ticks"] or "Herschel" in mechanism["outputs"]
    if quantity == "repeat_time" and int(claimed) > value and is_output_taken:
        return claim._replace(verdict="not_checkable", reason=_ANOTHER_CONVENTION)
    return claim


def _obstacle(quantity: str, measured: str | None, row: Row, is_cut_off: bool) -> str | None:
    """Why a diagram that lacks a figure is no evidence against it."""
    if not row:
        return _NO_DIAGRAM
    if is_cut_off:
        return "A wick or fuse is endless, and this diagram shows only a piece of one."
    if quantity == "circuitry_period":
        return "The period of circuitry belongs to a part, and this diagram is measured whole."
    if row["fate"] in ("unsettled", "error"):
        return "Nothing is proved of this diagram."
    if measured is None and row.get("detail"):  # a figure that was not found, not an absent one
        return f"The figure could not be established for this diagram: {row['detail'].rstrip('.')}."
    if measured is None:
        is_of_whole = row["fate"] in _ONE_THING
    else:
        is_of_whole = row["fate"] != "disperses" or quantity == "stabilizes_at"
    return None if is_of_whole else "The figure may belong to just one part of this diagram."


def _meaning(figure: str) -> object:
    """A speed need not be written in lowest terms."""
    if not (speed := re.fullmatch(_SPEED, figure)):
        return figure
    along, across, cells, period = speed.groups()
    shifts = (along, across) if along else (cells or 1,)
    return {Fraction(int(shift), int(period or 1)) for shift in shifts} - {0}
