"""Rows on their way to a table, as Arrow record batches."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from io import BytesIO
from itertools import accumulate, chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import pyarrow as pa
from pyarrow import csv

from lifelex.system.atomic import writing_to
from lifelex.tables.schemas import SCHEMAS, TableRow

_BATCH_BYTES = 1 << 20  # a batch becomes a row group
_LINES = csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False)


def record_batch(table: str, rows: Sequence[TableRow]) -> pa.RecordBatch:
    """At least one row, in Arrow's form."""
    schema = SCHEMAS[table]
    columns = map(_column, zip(*rows, strict=True), schema.types)
    return pa.RecordBatch.from_arrays(list(columns), schema=schema)


def _column(values: Sequence[Any], kind: pa.DataType) -> pa.Array:
    """`pyarrow.array` would import pandas, which takes longer than a short run's work.

    Arrow's CSV reader does not, and unlike its JSON reader it takes values of any length.
    """
    if pa.types.is_list(kind):
        offsets = _column([0, *accumulate(map(len, values))], pa.int32())
        return pa.ListArray.from_arrays(offsets, _column([*chain(*values)], kind.value_type), kind)
    if pa.types.is_timestamp(kind):
        lines = [time.isoformat(timespec="milliseconds") for time in values]
    elif pa.types.is_string(kind):
        lines = ["" if text is None else '"' + text.replace('"', '""') + '"' for text in values]
    else:
        lines = ["" if number is None else str(number) for number in values]
    data = "\n".join(["value", *lines, ""]).encode(errors="backslashreplace")
    one_block = csv.ReadOptions(use_threads=False, block_size=len(data))
    typed = csv.ConvertOptions(
        column_types={"value": kind}, strings_can_be_null=True, quoted_strings_can_be_null=False
    )
    return csv.read_csv(pa.BufferReader(data), one_block, _LINES, typed)["value"].chunk(0)


class Draft:
    """The rows of one table, in a nameless file in `folder` or else in memory.

    They cannot go straight to Parquet, whose schema holds hashes that are known only at the end.
    """

    def __init__(self, table: str, folder: Path | None) -> None:
        self._table, self._folder = table, folder or Path()
        self._rows: list[TableRow] = []
        self._bytes = 0
        with writing_to(self._folder):
            self._spool = TemporaryFile(dir=folder) if folder else BytesIO()  # noqa: SIM115
        self._writer = pa.ipc.new_stream(self._spool, SCHEMAS[table])

    def extend(self, rows: Iterable[TableRow]) -> None:
        for row in rows:
            self._rows.append(row)
            self._bytes += 8 * len(row) + sum([len(one) for one in row if type(one) is str])
            if self._bytes >= _BATCH_BYTES:
                self._flush()

    def finish(self) -> None:
        """Make the rows ready to be read."""
        self._flush()
        with writing_to(self._folder):
            self._writer.close()
            self._spool.flush()

    def batches(self) -> Iterator[pa.RecordBatch]:
        self._spool.seek(0)
        yield from pa.ipc.open_stream(self._spool)

    def whole(self) -> pa.Table:
        return pa.Table.from_batches(self.batches(), SCHEMAS[self._table])

    def close(self) -> None:
        with suppress(OSError):  # a full disk has been reported, and the rows are not wanted
            self._spool.close()

    def _flush(self) -> None:
        if self._rows:
            with writing_to(self._folder):
                self._writer.write_batch(record_batch(self._table, self._rows))
        self._rows, self._bytes = [], 0
