"""Plaintext (`.cells`): rows of `.` and `O`, with comments after `!`."""

import re
import textwrap

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import PatternError
from lifecore.formats.common import PatternFile, check_population, parse_rule, split_notes
from lifecore.pattern import Pattern

_LIVE = "Oo*Xx"
_ROW = re.compile(rf"^[^\S\n]*+[.{_LIVE}][.{_LIVE} \t]*+$", re.MULTILINE)
_COMMENT = re.compile(r"^[^\S\n]*+(?:! ?(.*)|#.*)\n?", re.MULTILINE)
_RULE = re.compile(r"^rule *[:=] *(\S+) *$", re.I | re.MULTILINE)
_STRAY = re.compile(rf"[^.{_LIVE}\n]")


def recognises(text: str, start: int) -> bool:
    """Whether most lines near the top are rows of cells. Prose may open with `***` too."""
    lines = [line.strip() for line in text[start:].split("\n", 50)[:50]]
    rows = [bool(_ROW.match(line)) for line in lines if line and line[0] not in "!#"]
    if not rows or (len(rows) == 1 and lines[0].lower() == "x"):  # an RLE header, cut off
        return False
    return rows[0] and 2 * sum(rows) > len(rows)


def read(text: str) -> PatternFile:
    """Read plaintext. A blank line between rows is a row of dead cells."""
    comments = "\n".join(_COMMENT.findall(text))
    notes, picture = split_notes(text)[0], _COMMENT.sub("", text)
    if "." not in picture:  # then spaces stand for the dead cells
        picture = textwrap.dedent(picture).replace(" ", ".")
    cells = picture_cells("\n".join(map(str.strip, picture.strip().split("\n"))))
    rule = _RULE.search(comments)
    pattern = Pattern.from_cells(cells, parse_rule(rule[1] if rule else notes.rule)[0])
    return PatternFile(pattern, f"{notes.comments}\n{comments}".strip())


def picture_cells(picture: str) -> NDArray[np.int64]:
    """The x and y of the live cells in lines of `.` and `O` or `*`."""
    if found := _STRAY.search(picture):
        row = picture.count("\n", 0, found.start()) + 1
        raise PatternError(f"row {row} of the cells has {found[0]!r}, which is not '.', 'O' or '*'")
    check_population(len(picture) - picture.count(".") - picture.count("\n"))
    characters = np.frombuffer(f"\n{picture}".encode(), np.uint8)
    is_line_end = characters == ord("\n")
    line_ends = is_line_end.nonzero()[0]
    live = (~is_line_end & (characters != ord("."))).nonzero()[0]
    ys = line_ends.searchsorted(live) - 1
    return np.array([live - line_ends[ys] - 1, ys]).T
