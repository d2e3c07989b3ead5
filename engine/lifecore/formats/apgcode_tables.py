"""CSV tables in which some column holds apgcodes, and perhaps another their rules."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice
from typing import Any, NamedTuple

from lifecore.errors import PatternError
from lifecore.formats import hash_lines
from lifecore.formats.apgcodes import ANY_CODE, Line

_CODE = re.compile(rf"{ANY_CODE}[\w/-]*", re.I)
_SIGN = re.compile(rf"""[,;\t][ "']*+(?:apgcode|rule|{ANY_CODE})""", re.I)
_FRONT, _FIRST_ROWS = 1 << 13, 25  # characters and rows within which a table shows what it is


class Layout(NamedTuple):
    delimiter: str
    above: int  # rows before the first of data
    codes: int
    rules: int | None


def layout_of(text: str, start: int) -> Layout | None:
    """None if it is no table, or is as well read as a list with a code first on each line."""
    if _SIGN.search(front := text[start : start + _FRONT]):
        for delimiter in ",;\t":
            with suppress(csv.Error):
                if layout := _layout(front, delimiter):
                    return layout if layout.codes or layout.rules else None
    return None


def _layout(front: str, delimiter: str) -> Layout | None:
    header: list[str] = []
    is_all_table = True  # or else a code may be only mentioned in prose
    for number, row in enumerate(islice(_reader(front, delimiter), _FIRST_ROWS)):
        names = [_bare(field).lower() for field in row]
        if "apgcode" in names:
            return Layout(delimiter, number + 1, names.index("apgcode"), _rules_in(names))
        codes = [place for place, name in enumerate(names) if _CODE.fullmatch(name)]
        if codes and is_all_table:
            return Layout(delimiter, number, codes[0], _rules_in(header))
        if _is_data(row):
            header, is_all_table = names, is_all_table and len(row) > 1
    return None


def split(text: str, start: int, layout: Layout) -> Iterator[Line]:
    rule = hash_lines.rule(hash_lines.split(text[:start])[0], "r")
    rows, before = _reader(text[start:], layout.delimiter), text.count("\n", 0, start)
    try:
        for row in filter(_is_data, islice(rows, layout.above, None)):
            fields = dict(enumerate(map(_bare, row)))
            code = fields.pop(layout.codes, "")
            own_rule = "" if layout.rules is None else fields.get(layout.rules)
            remark = layout.delimiter.join(fields.values())
            yield Line(before + rows.line_num, code, remark, own_rule or rule)
    except csv.Error as error:
        raise PatternError(f"line {before + rows.line_num}: {error}") from None


def _reader(text: str, delimiter: str) -> Any:
    return csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _bare(field: str) -> str:
    return field.strip().strip("'")


def _is_data(row: list[str]) -> bool:
    return any(map(str.strip, row)) and not row[0].startswith(("#", "!"))


def _rules_in(names: list[str]) -> int | None:
    return names.index("rule") if "rule" in names else None
