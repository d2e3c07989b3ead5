"""The tables as Arrow and pandas see them."""

import json
from datetime import datetime
from typing import get_args

import pyarrow as pa

from lifelex.tables.row_types import (
    CensusRow,
    CertificateRow,
    ChangeRow,
    ClaimRow,
    EntryRow,
    PatternRow,
    TableRow,
)

_ARROW_TYPES = {
    str | None: pa.string(),
    int | None: pa.int64(),
    float | None: pa.float64(),
    list[str] | None: pa.list_(pa.field("element", pa.string())),
    datetime | None: pa.timestamp("ms", "UTC"),
}


def _schema(row: type[TableRow], description: str) -> pa.Schema:
    fields = []
    for name, annotation in row.__annotations__.items():
        kind, text = get_args(annotation)
        fields.append(pa.field(name, _ARROW_TYPES[kind | None], metadata={"description": text}))
    # Without this hint pandas turns an integer column that has nulls into floats.
    nullable = {"pandas_type": "int64", "numpy_type": "Int64", "metadata": None}
    integers = [field.name for field in fields if field.type == pa.int64()]
    columns = [{"name": name, "field_name": name, **nullable} for name in integers]
    pandas = {"index_columns": [], "column_indexes": [], "columns": columns}
    return pa.schema(fields, metadata={"description": description, "pandas": json.dumps(pandas)})


SCHEMAS = {
    "patterns": _schema(PatternRow, "One row for each diagram or file, in source order."),
    "census": _schema(
        CensusRow, "What each pattern leaves: one row for each kind of object and way of flying."
    ),
    "certificates": _schema(
        CertificateRow, "One row for each proved pattern. Empty for `lifelex soups`."
    ),
    "claims": _schema(
        ClaimRow,
        "One row for each figure that a Lexicon entry declares after its name. A figure "
        "belongs to the first diagram; `diagram` is null where the entry has none.",
    ),
    "entries": _schema(
        EntryRow,
        "One row for each Lexicon entry, with or without a diagram. Empty for other sources.",
    ),
    "changes": _schema(
        ChangeRow, "The rows of `patterns` that each `lifelex refresh` added, removed or changed."
    ),
}
