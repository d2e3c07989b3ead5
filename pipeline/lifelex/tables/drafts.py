"""Rows on their way to a table, as Arrow record batches."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile

import pyarrow as pa
from pyarrow.json import ParseOptions, ReadOptions, read_json

from lifelex.system.atomic import writing_to
from lifelex.system.console import encodable
from lifelex.tables.schemas import SCHEMAS, TableRow

_BATCH_BYTES = 1 << 20  # a batch becomes a row group
_SURROGATE = re.compile("[\ud800-\udfff]")


def record_batch(table: str, rows: Sequence[TableRow]) -> pa.RecordBatch:
    """At least one row, in Arrow's form.

    The values go through Arrow's JSON reader, as one object with a list for each column.
    `pyarrow.array` would import pandas, which takes longer than a short run's work.
    """
    schema = SCHEMAS[table]
    columns = dict(zip(schema.names, zip(*rows, strict=True), strict=True))
    text = json.dumps(columns, ensure_ascii=False, separators=(",", ":"), default=_timestamp)
    data = _SURROGATE.sub(lambda found: "\\" + encodable(found[0]), text).encode()
    lists = read_json(
        pa.BufferReader(data),
        ReadOptions(use_threads=False, block_size=len(data) + 1),
        ParseOptions(pa.schema((field.name, pa.list_(field.type)) for field in schema)),
    )
    return pa.RecordBatch.from_arrays([one.chunk(0).values for one in lists.columns], schema=schema)


def _timestamp(time: datetime) -> str:
    return time.isoformat(timespec="milliseconds")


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
