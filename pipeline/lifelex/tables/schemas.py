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
    MechanismRow,
    PatternRow,
    TableRow,
    TotalRow,
)

_ARROW_TYPES = {
    str | None: pa.string(),
    int | None: pa.int64(),
    bool | None: pa.bool_(),
    float | None: pa.float64(),
    list[str] | None: pa.list_(pa.field("element", pa.string())),
    list[str | None] | None: pa.list_(pa.field("element", pa.string())),
    datetime | None: pa.timestamp("ms", "UTC"),
}
# Without these hints pandas turns a column that has nulls into floats or objects.
_NULLABLE = {
    pa.int64(): {"pandas_type": "int64", "numpy_type": "Int64"},
    pa.bool_(): {"pandas_type": "bool", "numpy_type": "boolean"},
}


def _schema(row: type[TableRow], description: str) -> pa.Schema:
    fields = []
    for name, annotation in row.__annotations__.items():
        kind, text = get_args(annotation)
        fields.append(pa.field(name, _ARROW_TYPES[kind | None], metadata={"description": text}))
    columns = [
        {"name": field.name, "field_name": field.name, "metadata": None, **_NULLABLE[field.type]}
        for field in fields
        if field.type in _NULLABLE
    ]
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
    "mechanisms": _schema(
        MechanismRow,
        "One row for each pattern that shows a mechanism. Empty for `lifelex soups`.",
    ),
    "totals": _schema(
        TotalRow, "Only for `lifelex soups`: one row for each kind of object, and of fate."
    ),
    "claims": _schema(
        ClaimRow,
        "One row for each figure that a Lexicon entry declares after its name, or gives for a "
        "mechanism. A figure "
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
