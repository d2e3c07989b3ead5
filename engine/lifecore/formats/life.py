"""Life 1.05 (blocks of `.` and `*`, each placed by `#P x y`) and Life 1.06 (`x y` a line)."""

import io
import re

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import PatternError
from lifecore.formats.common import (
    PatternFile,
    check_population,
    check_span,
    parse_rule,
    split_notes,
)
from lifecore.formats.plaintext import picture_cells
from lifecore.pattern import Pattern

_SIGNATURE = re.compile(r"^[^\S\n]*+#(?:life\s+1\.0[56]|p[ \t]+-?\d+[ \t]+-?\d+\s*$)", re.I | re.M)
_BLOCK = re.compile(r"^[^\S\n]*+#p(?!\S)(.*)", re.I | re.MULTILINE)
_PAIR = r"[^\S\n]*+([-+]?[0-9]{1,400})[^\S\n]++([-+]?[0-9]{1,400})[^\S\n]*+"
_NOT_A_PAIR = re.compile(rf"^(?!{_PAIR}$)[^\S\n]*+(\S.*)", re.MULTILINE)
_TOO_FAR = re.compile(r"[1-9][0-9]{18}")


def recognises(text: str, start: int) -> bool:
    """Whether the opening comments name the format or place a block."""
    return bool(_SIGNATURE.search(text, 0, start))


def read(text: str) -> PatternFile:
    """Read either version. They are told apart by their data, since files mislabel themselves."""
    notes, data = split_notes(text)
    cells = _listed_cells(data) if re.match(r"\s*+[-+\d]", data) else _block_cells(text)
    return PatternFile(Pattern.from_cells(cells, parse_rule(notes.rule)[0]), notes.comments)


def _listed_cells(data: str) -> NDArray[np.int64]:
    if found := _NOT_A_PAIR.search(data):
        line = data.count("\n", 0, found.start()) + 1
        raise PatternError(f"line {line} is {found[3][:40]!r}, not the x and y of a cell")
    if found := _TOO_FAR.search(data):
        check_span(int(found[0]))
    check_population(data.count("\n"))
    return np.loadtxt(io.StringIO(data), np.int64, ndmin=2)


def _block_cells(text: str) -> NDArray[np.int64]:
    parts = ["", *_BLOCK.split(text)]
    rows: list[str] = []
    shifts, heights = [], []
    for place, block in zip(parts[::2], parts[1::2], strict=True):
        found = re.fullmatch(_PAIR, place.strip() or "0 0")
        if not found:
            raise PatternError(f"'#P' is followed by {place.strip()[:40]!r}, not by x and y")
        x, y = map(int, found.groups())
        check_span(max(abs(x), abs(y)))
        lines = [line for line in map(str.strip, block.split("\n")) if line and line[0] != "#"]
        shifts.append((x, y - len(rows)))
        heights.append(len(lines))
        rows += lines
    # All the blocks are read as one picture, and each row is then moved to its place.
    cells = picture_cells("\n".join(rows))
    cells += np.repeat(shifts, heights, axis=0)[cells[:, 1]]
    return cells
