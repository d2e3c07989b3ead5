"""Python's values as Arrow's, a column at a time.

`pyarrow.array` would import pandas, which takes longer than a short run's work.
"""

from array import array
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from itertools import accumulate, chain
from typing import Any

import numpy as np
import pyarrow as pa

from lifelex.tables.row_types import TableRow
from lifelex.tables.schemas import SCHEMAS

_EPOCH, _MILLISECOND = datetime.fromtimestamp(0, UTC), timedelta(milliseconds=1)


def record_batch(table: str, rows: Sequence[TableRow]) -> pa.RecordBatch:
    """At least one row, in Arrow's form."""
    return batch_of_columns(table, zip(*rows, strict=True))


def batch_of_columns(table: str, columns: Iterable[Sequence[Any]]) -> pa.RecordBatch:
    schema = SCHEMAS[table]
    return pa.RecordBatch.from_arrays(list(map(column, columns, schema.types)), schema=schema)


def column(values: Sequence[Any], kind: pa.DataType) -> pa.Array:
    if pa.types.is_timestamp(kind):
        values = [(time - _EPOCH) // _MILLISECOND for time in values]
    is_list, is_text, validity = pa.types.is_list(kind), pa.types.is_string(kind), None
    if (nulls := values.count(None)) == len(values):
        return pa.nulls(nulls, kind)
    if nulls:
        validity, filler = (
            _bits([value is not None for value in values]),
            "" if is_list or is_text else 0,
        )
        values = [filler if value is None else value for value in values]
    if is_list:
        items = [column([*chain(*values)], kind.value_type)]
        return pa.Array.from_buffers(
            kind, len(values), [validity, _offsets(values)], children=items
        )
    if is_text:
        buffers = _text_buffers(values)
    elif pa.types.is_boolean(kind):
        buffers = [_bits(values)]
    else:
        buffers = [pa.py_buffer(array("d" if pa.types.is_floating(kind) else "q", values))]
    return pa.Array.from_buffers(kind, len(values), [validity, *buffers])


def _bits(flags: Sequence[bool]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(np.frombuffer(bytes(flags), np.uint8), bitorder="little"))


def _text_buffers(texts: Sequence[str]) -> list[pa.Buffer]:
    if (whole := "".join(texts)).isascii():
        return [_offsets(texts), pa.py_buffer(whole.encode())]
    encoded = [text.encode(errors="backslashreplace") for text in texts]
    return [_offsets(encoded), pa.py_buffer(b"".join(encoded))]


def _offsets(values: Sequence[Any]) -> pa.Buffer:
    return pa.py_buffer(array("i", [0, *accumulate(map(len, values))]))
