"""What an entry's prose says of its mechanism."""

import re
from collections.abc import Iterator

from lifelex.lexicon.entries import Figure

_SENTENCE_END = re.compile(r"(?<=[.:])\)?\s+")
_PASSAGE = re.compile(
    r"After (\d+) (?:ticks|generations), it produces [^.(]*(?:\((-?\d+), ?(-?\d+)\))?"
)
_TABLE_ROW = re.compile(r"^([BFLR]x?(\d+)) +[BFLR][a-z]* +(-?\d+) +(-?\d+) ", re.M)
_REPEAT_TIME = re.compile(r"\b(?:repeat|recovery)\s+time(?! of the [A-Z]| less than)")
_TICKS = re.compile(r"(?<!adds )\b\d+(?=[ -]tick)|(?<= is )\d+\b|(?<=time of )\d+|(?<=becomes )\d+")
_MOST_TIMES = 2  # an entry that gives more tells the history of many devices
_TILE = re.compile(r"\btil(?:e|ing)\b[^.]*\b(?:following|below)|\btile:")


def figures_in(name: str, text: str, has_diagram: bool) -> Iterator[Figure]:
    if passage := _PASSAGE.search(text):
        yield from _of_passage(name, *passage.groups())
    for row in _TABLE_ROW.findall(text):
        yield from _of_passage(*row)
    # With no diagram, a repeat time is as likely to be an example from elsewhere.
    sentences = _SENTENCE_END.split(text) if has_diagram and _REPEAT_TIME.search(text) else []
    timed = [one for one in sentences if _REPEAT_TIME.search(one) and _TICKS.search(one)]
    if 0 < len(timed) <= _MOST_TIMES:
        # An improvement comes after the original, and the sentence says if it is the one drawn.
        yield Figure(name, "repeat_time", _TICKS.findall(timed[0])[-("shown below" in timed[0])])


def _of_passage(name: str, ticks: str, dx: str | None, dy: str | None) -> Iterator[Figure]:
    yield Figure(name, "ticks", ticks)
    if dx:
        yield Figure(name, "offset", f"({dx}, {dy})")


def shows_a_tile(text: str) -> bool:
    return "agar" in text and bool(_TILE.search(text))
