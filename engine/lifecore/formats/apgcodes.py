"""This module reads apgcodes, such as `xq4_153`, and lists that begin each line with one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lifecore.errors import PatternError, TooLargeError
from lifecore.formats import hash_lines
from lifecore.formats.common import Contents, Notes, rule_and_states
from lifecore.rule import Rule
from lifecore.shapes.cells import Cells, in_order

LONGEST_CODE = 100_000

_UNDRAWABLE = {
    r"ov_[spq]\d": "an object that is too large for a code",
    r"yl\d+_": "a pattern that grows",
    r"zz_\w|(?-i:PATHOLOGICAL)\b": "a pattern that apgsearch could not classify",
    r"(?:methuselah|messless|megasized)_\d": "a kind of soup",
}
ANY_CODE = rf"(?:x[spq]\d+_|{'|'.join(_UNDRAWABLE)})"
_HEADER = r"(?=.*(?:[,;\t]|code)).{1,1000}+\n(?:\s++|[#!].*+)*+"
# What a spreadsheet puts above that: a line that names the separator, titles and empty rows.
_PREAMBLE = r"""(?:(?:"?sep=.|(?:"[^"\n]*+"|[^,;\t\n]{0,1000}+)[,;\t]++)"?\s++){0,20}?"""
_OF_CODES = r"""["']?apgcode["']?(?:[,;\t].{0,1000}+)?\n\s*+(?=\S)"""  # even if the first is bad
_OPENING = re.compile(rf"""{_PREAMBLE}(?:(?:{_HEADER})??(?=["']?{ANY_CODE})|{_OF_CODES})""", re.I)
_LINE = re.compile(r"""^[^\S\n]*+(?=[^\s#!])["']?([^\s"',;]*+)["']?(?:[^\S\n]|[,;])*+(.*)""", re.M)
_CODE = re.compile(r"x([spq])(\d{1,18})_(.*)")
_STRIPS = re.compile(r"(?:[0-9a-xz]++|y[0-9a-z])++")
_ZEROS = re.compile(r"[wx]|y.")
_VALUES = bytes.maketrans(b"0123456789abcdefghijklmnopqrstuvz", bytes(range(33)))
_NEXT_BAND = 32


class Line(NamedTuple):
    """A line of a list or table holds one code, and whatever else is said beside it."""

    number: int
    code: str
    remark: str
    rule: str  # that of its row, or of the whole list


def recognises(text: str, start: int) -> bool:
    """Tells whether the first line of data, or the first under a header, begins with a code."""
    return bool(_OPENING.match(text, start))


def split(text: str, start: int) -> Iterator[Line]:
    """Yields each line of data in a list that `recognises` has accepted."""
    opening = _OPENING.match(text, start)
    assert opening
    rule = hash_lines.rule(hash_lines.split(text[: opening.end()])[0], "r")
    number = 1
    counted_to = 0
    for found in _LINE.finditer(text, text.rfind("\n", 0, opening.end()) + 1):
        number += text.count("\n", counted_to, found.start())
        counted_to = found.start()
        yield Line(number, found[1], found[2].replace('"', "").strip(), rule)


def read(line: Line, override: Rule | None) -> Contents:
    """Reads one line's pattern. As on Catagolue, a slash and a rule may follow the code."""
    code, _, stated = line.code.partition("/")
    try:
        found = cells(code)
        rule = rule_and_states(stated or line.rule, override)[0]
    except PatternError as error:
        raise error if line.number == 1 else type(error)(f"line {line.number}: {error}") from None
    return Contents(found, rule, Notes(f"{code} {line.remark}".strip()), None)


def cells(code: str) -> Cells:
    """Returns the cells of the phase that an apgcode spells.

    The period in the code depends on the rule, and is not checked.
    """
    shown = repr(code if len(code) <= 60 else f"{code[:57]}...")
    if len(code) > LONGEST_CODE:
        raise TooLargeError(f"{shown} is past the limit of {LONGEST_CODE:,} letters in an apgcode")
    for opening, meaning in _UNDRAWABLE.items():
        if re.match(opening, code, re.I):
            raise PatternError(f"{shown} stands for {meaning}, and does not hold its cells")
    found = _CODE.fullmatch(code.lower())
    if not found:
        raise PatternError(f"{shown} is not an apgcode, such as xs4_33, xp2_7 or xq4_153")
    is_still_life = found[1] == "s"
    number = int(found[2])  # a still life's population, or else the period
    strips = found[3]
    if not _STRIPS.fullmatch(strips):
        fault = "is of a rule with more states" if "_" in strips else "is cut off or misspelt"
        raise PatternError(f"the apgcode {shown} {fault}")
    decoded = _decoded(strips)
    if is_still_life and len(decoded) != number:
        raise PatternError(f"the apgcode {shown} holds {len(decoded):,} cells, not {number:,}")
    if not is_still_life and not (number and len(decoded)):
        raise PatternError(f"the apgcode {shown} has no {'cells' if number else 'period'}")
    return decoded


def _decoded(strips: str) -> Cells:
    """Returns the cells of a string in extended Wechsler format.

    Each digit is a column of five cells, with the top one for 1. A `z` begins the next band.
    """
    plain = _ZEROS.sub(lambda run: "0" * _count_of_zeros(run[0]), strips)
    columns = np.frombuffer(plain.encode().translate(_VALUES), np.uint8)
    band_ends = np.append(-1, np.flatnonzero(columns == _NEXT_BAND))
    places, rows = np.unpackbits(columns[:, None], axis=1, count=5, bitorder="little").nonzero()
    bands = band_ends.searchsorted(places) - 1
    return in_order(np.stack([places - band_ends[bands] - 1, 5 * bands + rows], 1, dtype=np.int64))


def _count_of_zeros(zeros: str) -> int:
    return {"w": 2, "x": 3}.get(zeros) or 4 + int(zeros[1], 36)
