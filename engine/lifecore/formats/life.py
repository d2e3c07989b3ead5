"""This module reads Life 1.05 and Life 1.06.

Life 1.05 has blocks of `.` and `*`, each placed by `#P x y`. Life 1.06 has `x y` on each line.
"""

import re

import numpy as np

from lifecore.errors import PatternError
from lifecore.formats import hash_lines, symbols
from lifecore.formats.common import (
    MAX_LINES,
    Contents,
    check_count,
    check_population,
    check_span,
    rule_and_states,
)
from lifecore.rule import Rule
from lifecore.shapes.cells import Cells, in_order

_PAIR = r"[ \t]*+([-+]?[0-9]{1,400})[ \t]++([-+]?[0-9]{1,400})"
_SIGNATURE = re.compile(r"^[^\S\n]*+#life[ \t]*+(?:\d|$)", re.I | re.M)
_PLACED_BLOCK = re.compile(rf"^[^\S\n]*+#p{_PAIR}(?!\S)", re.I | re.M)
_BLOCK = re.compile(r"^[^\S\n]*+#p(?![^\s\d+-])(.*)", re.I | re.M)
_PLACE = re.compile(rf"{_PAIR}(?!\S)")
_NOT_A_PAIR = re.compile(rf"^(?!{_PAIR}[ \t]*+$)[ \t]*+(.{{1,40}})", re.M)
_TOO_FAR = re.compile(r"[1-9][0-9]{18}")
_NORMAL_RULE = re.compile(r"N|n(?!\S)")
_RULE_TAGS = "Rr"
_ALPHABET = symbols.Alphabet(".", "*OoXx", "\n", "", has_counts=False)


def recognises(text: str, start: int) -> bool:
    """Tells whether the opening comments name the format, or a `#P` line places a block."""
    if "#" not in text:
        return False
    stop = len(text) if text.startswith((".", "*"), start) else start
    return bool(_SIGNATURE.search(text, 0, start) or _PLACED_BLOCK.search(text, 0, stop))


def read(text: str, override: Rule | None) -> Contents:
    """Reads either version. They are told apart by their data, since files mislabel themselves."""
    lines, data = hash_lines.split(text)
    cells = _listed_cells(data) if re.match(r"\s*+[-+\d]", data) else _block_cells(text)
    # `#N` means the normal rule, so it cancels any rule above it.
    resets = (n for n in reversed(range(len(lines))) if _NORMAL_RULE.match(lines[n]))
    rule, _ = rule_and_states(hash_lines.rule(lines[next(resets, 0) :], _RULE_TAGS), override)
    return Contents(in_order(cells), rule, hash_lines.notes(lines, _RULE_TAGS))


def _listed_cells(data: str) -> Cells:
    """Returns the cells of a Life 1.06 file, given its text without the `#` lines."""
    data = symbols.plain_spaces(data)
    check_population(data.count("\n"))
    if found := _NOT_A_PAIR.search(data):
        line = data.count("\n", 0, found.start()) + 1
        raise PatternError(f"line {line} is {found[3]!r}, not the x and y of a cell")
    if found := _TOO_FAR.search(data):
        check_span(int(found[0]))
    return np.fromstring(data, np.int64, sep=" ").reshape(-1, 2)


def _block_cells(text: str) -> Cells:
    """Returns the cells of a Life 1.05 file."""
    check_count(text.count("\n"), MAX_LINES, "lines")
    parts = ["", *_BLOCK.split(symbols.plain_spaces(text))]
    rows: list[str] = []
    shifts = []
    heights = []
    x = y = 0
    for place, block in zip(parts[::2], parts[1::2], strict=True):
        if found := _PLACE.match(place):
            x, y = map(int, found.groups())
            check_span(max(abs(x), abs(y)))
        elif place.strip():
            raise PatternError(f"'#P' is followed by {place.strip()[:40]!r}, not by x and y")
        lines = [line for line in map(str.strip, block.split("\n")) if line and line[0] != "#"]
        shifts.append((x, y - len(rows)))
        heights.append(len(lines))
        rows += lines
        y += len(lines)  # where a bare `#P` goes on
    # All the blocks are read as one picture, and each row is then moved to its place.
    cells = symbols.cells("\n".join(rows), _ALPHABET)
    cells += np.repeat(shifts, heights, axis=0)[cells[:, 1]]
    return cells
