"""Run-length encoding: `x = 3, y = 3, rule = B3/S23`, then runs such as `bo$2bo$3o!`."""

import re
from functools import cache

import numpy as np

from lifecore.cells import Cells
from lifecore.errors import PatternError
from lifecore.formats.common import (
    MAX_SPAN,
    PatternFile,
    check_population,
    check_span,
    parse_rule,
    position_line,
    split_notes,
)
from lifecore.pattern import MAX_CELLS, Pattern
from lifecore.rule import Rule

_HEADER = re.compile(r"\s*+x\s*=\s*(-?\d{1,400})(?:[,;]|[^\S\n])++y\s*=\s*(-?\d{1,400})(.*)", re.I)
_FIELD = re.compile(r"(?:^|[\s,;])(\w++)\s*+=")
# Without a header: a live cell, a row end or an end mark among the runs, and nothing else.
_BARE_RUNS = re.compile(r"(?=[^oax]*+.)(?=[^$!]*+(?:\$|(?<=\S)!))[\dboax.$\s]++(?:!|\Z)", re.I)

_LETTERS = {2: (".b", "oaxyz"), 7: (".bdf", "oace")}  # dead and live, by the number of states
_STRAY = 255


def recognises(text: str, start: int) -> bool:
    """Whether the data begins with a header, or is nothing but runs."""
    return bool(_HEADER.match(text, start) or _BARE_RUNS.match(text, start))


def read(text: str) -> PatternFile:
    """Read RLE. The header's size is used only to tell whether a file without `!` is whole."""
    notes, text = split_notes(text)
    header = _HEADER.match(text)
    rule, states = parse_rule((header and _header_rule(header[3])) or notes.rule)
    body, end_mark, afterword = text[header.end() if header else 0 :].partition("!")
    pattern = Pattern(_cells(body, rule, states), rule)
    if not end_mark and not (header and _is_whole(pattern, header, body)):
        raise PatternError("the RLE is cut off: it stops without its closing '!'")
    comments = f"{notes.comments}\n{afterword.strip()}".strip()
    return PatternFile(pattern.moved(*notes.position) if notes.position else pattern, comments)


def _header_rule(rest: str) -> str | None:
    """The rule among the `key = value` fields that follow the size."""
    junk, *fields = (part.strip().strip(",; \t") for part in _FIELD.split(rest))
    if junk:
        raise PatternError(f"the RLE header has {junk[:40]!r} where 'rule = ...' belongs")
    pairs = zip(fields[::2], fields[1::2], strict=True)
    return next((value for key, value in pairs if key.lower().startswith("rule")), None)


def _is_whole(pattern: Pattern, header: re.Match[str], body: str) -> bool:
    """Whether the cells fill the header's box, and the last row is complete or its line is."""
    left, top, width, height = pattern.bounds
    if (left + width, top + height) != (int(header[1]), int(header[2])) or not width:
        return False
    last = body.rstrip()[-1].lower()
    if last == "$" or pattern.cells[-1, 0] == left + width - 1:
        return True
    return last in _LETTERS[2][1] + _LETTERS[7][1] and "\n" in body[len(body.rstrip()) :]


@cache
def _translation(states: int) -> bytes:
    from lifecore.kernels import runs

    dead, live = _LETTERS[states]
    codes = {str(digit): digit for digit in range(10)} | {"$": runs.ROW_END}
    codes |= dict.fromkeys(dead, runs.DEAD) | dict.fromkeys(live, runs.LIVE)
    codes |= dict.fromkeys(" \t\n\v\f", runs.SPACE)
    return bytes(codes.get(chr(byte).lower(), _STRAY) for byte in range(256))


def _cells(body: str, rule: Rule, states: int) -> Cells:
    """The live cells, in reading order."""
    from lifecore.kernels import runs  # loads Numba

    body = body if body.isascii() else "".join(body.split())  # spaces of other kinds
    symbols = body.encode("ascii", "replace").translate(_translation(states))
    if (at := symbols.find(_STRAY)) >= 0:
        context = "".join(body[max(at - 12, 0) : at + 13].split())
        raise PatternError(f"the RLE has {body[at]!r}, which is no cell of {rule}, in {context!r}")
    # Most patterns have fewer cells than characters, and take one pass.
    text, population = np.frombuffer(symbols, np.uint8), min(len(symbols), MAX_CELLS)
    while True:
        cells = np.empty((population, 2), np.int64)
        population = runs.decode(text, MAX_SPAN, cells)
        check_span(MAX_SPAN if population == runs.TOO_WIDE else 0)
        check_population(population)
        if population <= len(cells):
            return cells[:population]


def write(pattern: Pattern) -> str:
    """RLE in lines of 70 characters, with Golly's `#CXRLE Pos` unless the corner is the origin."""
    left, top, width, height = pattern.bounds
    check_population(pattern.population)
    check_span(max(width, height))
    position = position_line(left, top) if left or top else ""
    runs = _format_runs(pattern.cells_in_box())
    return f"{position}x = {width}, y = {height}, rule = {pattern.rule}\n{runs}\n"


def _format_runs(cells: Cells) -> str:
    from lifecore.kernels import runs

    text = np.empty(4 * len(cells) + 1, np.uint8)
    while (length := runs.encode(cells, text)) > len(text):
        text = np.empty(length, np.uint8)
    return text[:length].tobytes().decode()
