"""This module reads CSV tables that have a column of apgcodes, and perhaps a column of rules."""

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
_SIGN_OF_A_TABLE = re.compile(rf"""[,;\t][ "']*+(?:apgcode|rule|{ANY_CODE})""", re.I)
# A table must show what it is within so many characters and rows.
_FIRST_CHARACTERS = 1 << 13
_FIRST_ROWS = 25


class TableLayout(NamedTuple):
    """A layout says where a table keeps its codes and its rules."""

    delimiter: str
    above: int  # rows before the first of data
    codes: int  # the column that holds them
    rules: int | None  # likewise, if there is one


def layout_of(text: str, start: int) -> TableLayout | None:
    """Returns the layout of a table, or None if the text is not one.

    It also returns None for a table that can as well be read as a list, with a code first on each
    line and no column of rules.
    """
    front = text[start : start + _FIRST_CHARACTERS]
    if not _SIGN_OF_A_TABLE.search(front):
        return None
    for delimiter in ",;\t":
        with suppress(csv.Error):
            layout = _layout(front, delimiter)
            if layout:
                return layout if layout.codes or layout.rules else None
    return None


def _layout(front: str, delimiter: str) -> TableLayout | None:
    header: list[str] = []
    is_all_table = True  # or else a code may be only mentioned in prose
    for number, row in enumerate(islice(_reader(front, delimiter), _FIRST_ROWS)):
        names = [_bare(field).lower() for field in row]
        if "apgcode" in names:
            return TableLayout(delimiter, number + 1, names.index("apgcode"), _rule_column(names))
        codes = [place for place, name in enumerate(names) if _CODE.fullmatch(name)]
        if codes and is_all_table:
            return TableLayout(delimiter, number, codes[0], _rule_column(header))
        if _is_data(row):
            header = names
            is_all_table = is_all_table and len(row) > 1
    return None


def split(text: str, start: int, layout: TableLayout) -> Iterator[Line]:
    """Yields each row of data in a table, as a line of a list."""
    rule = hash_lines.rule(hash_lines.split(text[:start])[0], "r")
    rows = _reader(text[start:], layout.delimiter)
    lines_before = text.count("\n", 0, start)
    try:
        for row in filter(_is_data, islice(rows, layout.above, None)):
            fields = dict(enumerate(map(_bare, row)))
            code = fields.pop(layout.codes, "")
            own_rule = "" if layout.rules is None else fields.get(layout.rules)
            remark = layout.delimiter.join(fields.values())
            yield Line(lines_before + rows.line_num, code, remark, own_rule or rule)
    except csv.Error as error:
        raise PatternError(f"line {lines_before + rows.line_num}: {error}") from None


def _reader(text: str, delimiter: str) -> Any:
    return csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _bare(field: str) -> str:
    return field.strip().strip("'")


def _is_data(row: list[str]) -> bool:
    return any(map(str.strip, row)) and not row[0].startswith(("#", "!"))


def _rule_column(names: list[str]) -> int | None:
    return names.index("rule") if "rule" in names else None
