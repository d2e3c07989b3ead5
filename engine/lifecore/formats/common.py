"""What the formats share: `#` lines, rule names, and the limits on cells.

Each format's module has `recognises(text, start)`, where `start` is the offset of the first
line that is not a comment, and `read(text)`. Lines end in a bare line feed by then.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from lifecore.errors import TooLargeError
from lifecore.pattern import MAX_CELLS, Pattern
from lifecore.rule import Rule

MAX_SPAN = 10**18  # keeps the sum of a coordinate and a run inside int64

_HASH_LINE = re.compile(r"^[^\S\n]*+#(.*)", re.MULTILINE)
_POSITION = re.compile(
    r"(?:cxrle\b.*?\bpos\s*=|[pr]\s)\s*+([-+]?\d{1,400})[\s,]++([-+]?\d{1,400})(?!\S)", re.I
)
_RULE = re.compile(r"r\s++(\S++)$", re.I)
_SETTING = re.compile(r"cxrle\b|life\s+1\.0|g\s+\d+$|p$", re.I)
_COMMENT_TAG = re.compile(r"^[cdno](?:\s|$)", re.I)


@dataclass(frozen=True)
class PatternFile:
    """A pattern, and the comments that came with it."""

    pattern: Pattern
    comments: str


@dataclass(frozen=True)
class Notes:
    """What a file's `#` lines say."""

    comments: str = ""
    rule: str = "B3/S23"
    position: tuple[int, int] | None = None


def split_notes(text: str) -> tuple[Notes, str]:
    """A file's notes, and its text with the `#` lines left blank."""
    if "#" not in text:
        return Notes(), text
    comments, rule, position = [], Notes.rule, None
    for line in map(str.rstrip, _HASH_LINE.findall(text)):
        if found := _POSITION.match(line):
            position = int(found[1]), int(found[2])
        elif found := _RULE.match(line):
            rule = found[1]
        elif not _SETTING.match(line):
            comments.append(_COMMENT_TAG.sub("", line))
    return Notes("\n".join(comments).strip(), rule, position), _HASH_LINE.sub("", text)


def position_line(left: int, top: int) -> str:
    """The line that `split_notes` reads as a position."""
    return f"#CXRLE Pos={left},{top}\n"


@lru_cache(maxsize=64)
def parse_rule(name: str) -> tuple[Rule, int]:
    """A rule and its number of cell states. LifeHistory has seven, and the odd ones are alive."""
    if name.lower().endswith("history"):
        return Rule.parse(name[: -len("history")]), 7
    return Rule.parse(name), 2


def check_population(population: float) -> None:
    """Refuse a list of cells that is too long to hold."""
    if population > MAX_CELLS:
        raise TooLargeError(
            f"the pattern has more than {MAX_CELLS:,} cells; only a macrocell file may have more"
        )


def check_span(distance: int) -> None:
    """Refuse a cell that is too far out for a list of cells."""
    if distance >= MAX_SPAN:
        raise TooLargeError("the pattern spans 10^18 cells or more; only a macrocell file may")
