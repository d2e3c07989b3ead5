"""Arrow columns from Python values.

`pyarrow.array` does this too, but it imports pandas, which takes longer than a short run's work.
"""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np
import pyarrow as pa


def column(values: Sequence[Any], kind: pa.DataType) -> pa.Array:
    """Strings, lists, floats, or integers and timestamps given as integers. None is null."""
    present = np.array([value is not None for value in values], np.bool_)
    buffers: list[Any] = [np.packbits(present, bitorder="little")]
    children = None
    if pa.types.is_string(kind):
        texts = [value.encode(errors="backslashreplace") if value else b"" for value in values]
        buffers += [_offsets(texts), np.frombuffer(b"".join(texts), np.uint8)]
    elif pa.types.is_list(kind):
        lists = [value or () for value in values]
        buffers.append(_offsets(lists))
        children = [column(list(chain.from_iterable(lists)), kind.value_type)]
    else:
        numbers = [0 if value is None else value for value in values]
        buffers.append(np.array(numbers, np.float64 if pa.types.is_floating(kind) else np.int64))
    return pa.Array.from_buffers(
        kind, len(values), [*map(pa.py_buffer, buffers)], children=children
    )


def _offsets(parts: Sequence[Sequence[Any]]) -> Any:
    return np.array([0, *accumulate(map(len, parts))], np.int32)
