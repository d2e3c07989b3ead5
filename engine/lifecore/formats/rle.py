"""Run-length encoding: `x = 3, y = 3, rule = B3/S23`, then runs such as `bo$2bo$3o!`."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import PatternError
from lifecore.formats.common import (
    PatternFile,
    check_population,
    check_span,
    parse_rule,
    position_line,
    split_notes,
)
from lifecore.pattern import Pattern

Integers = NDArray[np.int64]

_HEADER = re.compile(r"\s*+x\s*=\s*(-?\d{1,400})(?:[,;]|[^\S\n])++y\s*=\s*(-?\d{1,400})(.*)", re.I)
_FIELD = re.compile(r"(?:^|[\s,;])(\w++)\s*+=")
# Without a header: a live cell, a row end or an end mark among the runs, and nothing else.
_BARE_RUNS = re.compile(r"(?=[^oax]*+.)(?=[^$!]*+(?:\$|(?<=\S)!))[\dboax.$\s]++(?:!|\Z)", re.I)

_LIVE, _ROW_END = b"o$"
_POWERS_OF_TEN = 10 ** np.arange(19)
# For each number of states: the symbols allowed, and their translation to `b` and `o`.
_ALPHABETS = {
    states: (
        re.compile(rf"[^0-9${dead}{live}]", re.I | re.ASCII),
        bytes.maketrans(
            (dead + live + (dead + live).upper()).encode(),
            2 * (b"b" * len(dead) + b"o" * len(live)),
        ),
    )
    for states, dead, live in ((2, ".b", "oaxyz"), (7, ".bdf", "oace"))
}
# A piece ends on a symbol, never inside a count. Pieces bound the size of the work arrays.
_PIECE = re.compile(rb".{0,250000}[0-9]*[bo$]")
_LINE = re.compile(r".{0,69}\D")


def recognises(text: str, start: int) -> bool:
    """Whether the data begins with a header, or is nothing but runs."""
    return bool(_HEADER.match(text, start) or _BARE_RUNS.match(text, start))


def read(text: str) -> PatternFile:
    """Read RLE. The header's size is used only to tell whether a file without `!` is whole."""
    notes, text = split_notes(text)
    header = _HEADER.match(text)
    rule, states = parse_rule((header and _header_rule(header[3])) or notes.rule)
    body, end_mark, afterword = text[header.end() if header else 0 :].partition("!")
    runs = "".join(body.split())
    stray, to_two_states = _ALPHABETS[states]
    if found := stray.search(runs):
        context = runs[max(found.start() - 12, 0) : found.end() + 12]
        raise PatternError(f"the RLE has {found[0]!r}, which is no cell of {rule}, in {context!r}")
    symbols = runs.encode().translate(to_two_states)
    pieces = [np.empty((0, 2), np.int64), *_cells(symbols.rstrip(b"0123456789"))]
    pattern = Pattern.from_cells(np.concatenate(pieces), rule)
    if not end_mark and not (header and _is_whole(pattern, header, symbols, body)):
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


def _is_whole(pattern: Pattern, header: re.Match[str], symbols: bytes, body: str) -> bool:
    """Whether the cells fill the header's box, and the last row is complete or its line is."""
    left, top, width, height = pattern.bounds
    if (left + width, top + height) != (int(header[1]), int(header[2])) or not width:
        return False
    if symbols.endswith(b"$") or pattern.cells[-1, 0] == left + width - 1:
        return True
    return symbols.endswith(b"o") and "\n" in body[len(body.rstrip()) :]


def _cells(symbols: bytes) -> Iterator[Integers]:
    """The live cells of a string of counts, `b`, `o` and `$`, a piece at a time."""
    x = y = population = 0
    for piece in _PIECE.findall(symbols):
        counts, tags = _parse_runs(piece)
        row_ends, live = tags == _ROW_END, tags == _LIVE
        ys = y + (counts * row_ends).cumsum()
        ends = x + counts.cumsum()
        last_row_end = np.maximum.accumulate(row_ends * np.arange(1, len(tags) + 1))
        ends -= np.concatenate(([0], ends))[last_row_end]
        check_span(max(ends.max(), ys.max()))
        x, y, lengths = ends[-1], ys[-1], counts[live]
        population += lengths.sum(dtype=float)
        check_population(population)
        cells = np.array([ends[live] - lengths.cumsum(), ys[live]]).T.repeat(lengths, axis=0)
        cells[:, 0] += np.arange(len(cells))
        yield cells


def _parse_runs(piece: bytes) -> tuple[Integers, NDArray[np.uint8]]:
    """Each run's count and tag."""
    characters = np.frombuffer(piece, np.uint8)
    digits = characters - np.uint8(ord("0"))
    tags_at = (digits > 9).nonzero()[0]
    counts = np.zeros(len(tags_at), np.int64)
    unfinished = np.arange(len(tags_at))
    for place, power in enumerate(_POWERS_OF_TEN, 1):
        digit = digits[tags_at[unfinished] - place]  # index -1 is the last tag, so it stops
        more = digit <= 9
        unfinished = unfinished[more]
        if not len(unfinished):
            break
        check_span(int(power))
        counts[unfinished] += digit[more] * power
    return np.maximum(counts, 1), characters[tags_at]


def write(pattern: Pattern) -> str:
    """RLE in lines of 70 characters, with Golly's `#CXRLE Pos` unless the corner is the origin."""
    left, top, width, height = pattern.bounds
    check_population(pattern.population)
    check_span(max(width, height))
    position = position_line(left, top) if left or top else ""
    cells = (pattern.moved(-left, -top) if position else pattern).cells
    lines = "\n".join(_LINE.findall(_format_runs(cells) + "!"))
    return f"{position}x = {width}, y = {height}, rule = {pattern.rule}\n{lines}\n"


def _format_runs(cells: Integers) -> str:
    if not len(cells):
        return ""
    xs, ys = cells.T
    # Before each cell: the rows to end and the dead cells to pass. A run starts where either is.
    steps = np.empty((len(cells), 3), np.int64)
    steps[0, :2] = ys[0], xs[0]
    steps[1:, 0] = rows = ys[1:] - ys[:-1]
    steps[1:, 1] = np.where(rows, xs[1:], xs[1:] - xs[:-1] - 1)
    breaks = np.ones(len(cells) + 1, bool)
    breaks[1:-1] = rows | steps[1:, 1]
    starts = breaks.nonzero()[0]
    runs = steps[starts[:-1]]
    runs[:, 2] = starts[1:] - starts[:-1]
    used = runs.ravel().nonzero()[0]
    counts = runs.ravel()[used]
    counts[counts == 1] = 0
    tags_at = (_POWERS_OF_TEN.searchsorted(counts, side="right") + 1).cumsum() - 1
    text = np.empty(tags_at[-1] + 1, np.uint8)
    text[tags_at] = np.frombuffer(b"$bo", np.uint8)[used % 3]
    while len(more := counts.nonzero()[0]):
        tags_at = tags_at[more] - 1
        counts, digits = np.divmod(counts[more], 10)
        text[tags_at] = digits + ord("0")
    return text.tobytes().decode()
