"""This module turns files into Patterns by choosing a reader, and writes them with their notes."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from math import inf

from lifecore.errors import PatternError
from lifecore.formats import apgcode_tables, apgcodes, life, macrocell, mcell, plaintext, rle
from lifecore.formats.common import Contents, Notes
from lifecore.formats.symbols import BOUNDARY_FAULT
from lifecore.pattern import Pattern
from lifecore.rule import LIFE, Rule

SUFFIXES = frozenset({".rle", ".mc", ".cells", ".lif", ".life", ".mcl"})

_ENCODINGS = ["utf_16", "cp1252", "latin_1"]  # besides UTF-8
_FIRST_DATA = re.compile(r"^[^\S\n]*+([^\s#!])", re.MULTILINE)


class NotAPatternError(PatternError):
    """The content is plainly something else, as opposed to a pattern that is broken."""


@dataclass(frozen=True)
class PatternFile:
    """This holds a pattern and what its file says about it.

    `comments` includes the lines that give the title and the author.
    """

    pattern: Pattern
    comments: str = ""
    title: str = ""
    author: str = ""
    generation: int = 0
    marked: Pattern | None = None  # dead cells that a History rule marks
    dividers: Pattern | None = None  # cells in that rule's boundary state

    def exhibits(self, gap: int | None = None) -> list["PatternFile"]:
        """Returns a file for each exhibit in the pattern. None reaches across a divider."""
        return [replace(self, pattern=one) for one in self.pattern.exhibits(gap, self.dividers)]


def without_suffix(title: str) -> str:
    """Returns a title without a suffix such as `.rle`, since many titles are file names."""
    stem, dot, suffix = title.rpartition(".")
    return stem if stem and f"{dot}{suffix.lower()}" in SUFFIXES else title


def decode(data: bytes) -> str:
    """Returns a file's text. Only comments leave ASCII, so no encoding changes a pattern."""
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig")
    from charset_normalizer import from_bytes  # which few files need, and is slow to import

    # A few names are too little to choose among more encodings, and cells look like noise to it.
    text = from_bytes(data.removeprefix(BOM_UTF8), cp_isolation=_ENCODINGS, threshold=inf).best()
    return str(text or "")


def read(data: bytes | str, rule: Rule | str | None = None) -> PatternFile:
    """Reads a file that holds one pattern, or raises PatternError. `rule` replaces its own."""
    readings = _readings(data, rule)
    first = next(readings, None)
    if first is None:
        raise NotAPatternError("not a pattern: its table has no rows")
    if next(readings, None):
        raise PatternError("the file holds more than one pattern; read_all gives each of them")
    return _file(first(), allows_dividers=rule is not None)


def read_all(
    data: bytes | str, rule: Rule | str | None = None, dividers: bool = False
) -> Iterator[PatternFile | PatternError]:
    """Yields each pattern in a file, or in its place the error that reading it gave.

    If the file is in no known format, the call itself raises NotAPatternError. Cells in a History
    rule's boundary state are an error, unless they may be `dividers` or a rule is given.
    """
    allows_dividers = dividers or rule is not None
    return (_file_or_error(reading, allows_dividers) for reading in _readings(data, rule))


def holds_several(data: bytes | str) -> bool:
    """Tells whether a file has more than one pattern, sound or broken, without reading any."""
    with suppress(PatternError):
        return len(list(islice(_readings(data, None), 2))) > 1
    return False


def write_rle(file: PatternFile) -> str:
    """Returns RLE text with the file's title, author, comments and generation."""
    return file.pattern.to_rle(_notes(file))


def write_macrocell(file: PatternFile) -> str:
    """Returns macrocell text with the file's title, author, comments and generation."""
    return macrocell.write(file.pattern.tree, file.pattern.rule, _notes(file))


def write_cells(file: PatternFile) -> str:
    """Returns a picture in `.` and `O`, with the file's title, author and comments.

    The pattern's position is not kept.
    """
    pattern = file.pattern
    rle.check_size(pattern.population, pattern.width, pattern.height)
    return plaintext.write(pattern.cells_in_box(), *pattern.bounds[2:], pattern.rule, _notes(file))


def _notes(file: PatternFile) -> Notes:
    return Notes(file.comments, file.title, file.author, file.generation)


def _file(contents: Contents, allows_dividers: bool) -> PatternFile:
    shape, rule, notes, shift, marked, dividers = contents
    if len(dividers) and not allows_dividers:
        raise PatternError(f"the runs have 'F', {BOUNDARY_FAULT}")
    rule = rule.after(notes.generation + rule.is_odd)
    pattern = Pattern(shape, LIFE)  # whose plane has room for cells that are not yet in place
    if shift is None and rule.grid:
        return PatternFile(pattern.fitted_to(rule), *notes)

    def placed(cells: Pattern) -> Pattern:
        return cells.moved(*shift) if shift and any(shift) else cells

    dead = (placed(Pattern(cells, LIFE)) if len(cells) else None for cells in (marked, dividers))
    return PatternFile(placed(pattern).with_rule(rule), *notes, *dead)


def _file_or_error(
    reading: Callable[[], Contents], allows_dividers: bool
) -> PatternFile | PatternError:
    try:
        return _file(reading(), allows_dividers)
    except PatternError as error:
        return error.with_traceback(None)  # whose frames would keep the text alive


def _readings(data: bytes | str, rule: Rule | str | None) -> Iterator[Callable[[], Contents]]:
    """Recognises a file's format, and returns a call that reads each of its patterns."""
    override = None if rule is None else Rule.parse(rule)
    text = _plain_lines(decode(data) if isinstance(data, bytes) else data)
    found = _FIRST_DATA.search(text)
    start = found.start(1) if found else len(text)
    if rle.recognises(text, start):
        return (partial(rle.read, parts, override) for parts in rle.split(text, start))
    layout = apgcode_tables.layout_of(text, start)
    if layout:
        lines = apgcode_tables.split(text, start, layout)
        return (partial(apgcodes.read, line, override) for line in lines)
    if apgcodes.recognises(text, start):
        return (partial(apgcodes.read, line, override) for line in apgcodes.split(text, start))
    for reader in (macrocell, mcell, life, plaintext):
        if reader.recognises(text, start):
            return iter([partial(reader.read, text, override)])
    raise NotAPatternError(f"not a pattern: {_what_it_is(text, start)}")


def _plain_lines(text: str) -> str:
    """Returns text with bare line feeds, and without byte-order marks or DOS's end mark.

    Files that have been joined can have byte-order marks anywhere.
    """
    text = text.removesuffix("\x1a").replace("\ufeff", "")
    if "\r" in text:
        for line_end in ("\r\r\n", "\r\n", "\r"):
            text = text.replace(line_end, "\n")
    return text


def _what_it_is(text: str, start: int) -> str:
    if not text.strip():
        return "it is empty"
    if "\0" in text:
        return "it is binary data"
    if start == len(text):
        return "it holds only comments"
    if text[start] == "<":
        return "it is a web page or other markup"
    line = text[start : start + 40].partition("\n")[0]
    formats = "RLE, macrocell, plaintext, Life 1.05, Life 1.06, MCell or an apgcode"
    return f"{line!r} does not begin {formats}"
