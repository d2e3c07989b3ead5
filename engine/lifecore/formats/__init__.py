"""Pattern files. Content decides the format; docs/formats.md says what each reader accepts."""

import re

from lifecore.errors import PatternError
from lifecore.formats import life, macrocell, plaintext, rle
from lifecore.formats.common import PatternFile

__all__ = ["SUFFIXES", "NotAPatternError", "PatternFile", "decode", "read"]

SUFFIXES = frozenset({".rle", ".mc", ".cells", ".lif", ".life"})

_FIRST_DATA_LINE = re.compile(r"^[^\S\n]*+([^\s#!].*)", re.MULTILINE)
_LINE_END = re.compile(r"\r(?:\r?\n)?")


class NotAPatternError(PatternError):
    """The content is plainly something else, as opposed to a pattern that is broken."""


def decode(data: bytes) -> str:
    """A file's text. Only comments leave ASCII, so a stray byte cannot change a pattern."""
    return data.decode("utf-8-sig", errors="replace")


def read(data: bytes | str) -> PatternFile:
    """Read RLE, macrocell, plaintext, Life 1.05 or Life 1.06, or raise PatternError."""
    text = decode(data) if isinstance(data, bytes) else data.removeprefix("\ufeff")
    text = _LINE_END.sub("\n", text) if "\r" in text else text
    found = _FIRST_DATA_LINE.search(text)
    start = found.start(1) if found else len(text)
    for reader in (macrocell, rle, life, plaintext):
        if reader.recognises(text, start):
            file: PatternFile = reader.read(text)
            return file
    raise NotAPatternError(f"not a pattern: {_what_it_is(text, start)}")


def _what_it_is(text: str, start: int) -> str:
    if not text.strip():
        return "it is empty"
    if "\0" in text:
        return "it is binary data, or text in an encoding other than UTF-8"
    if start == len(text):
        return "it holds only comments"
    if text[start] == "<":
        return "it is a web page or other markup"
    line = text[start : start + 40].partition("\n")[0]
    return f"{line!r} does not begin RLE, macrocell, plaintext, Life 1.05 or Life 1.06"
