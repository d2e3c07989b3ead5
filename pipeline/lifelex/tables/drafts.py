"""Rows on their way to a table, as Arrow record batches."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryFile

import pyarrow as pa

from lifelex.system.atomic import writing_to
from lifelex.tables.columns import record_batch
from lifelex.tables.row_types import TableRow
from lifelex.tables.schemas import SCHEMAS

BATCH_BYTES = 1 << 20  # a batch becomes a row group


class Draft:
    """The rows of one table, in a hidden file in `folder` or else in memory.

    They cannot go straight to Parquet, whose schema holds hashes that are known only at the end.
    """

    def __init__(self, table: str, folder: Path | None) -> None:
        self._table, self._folder = table, folder or Path()
        texts = [at for at, kind in enumerate(SCHEMAS[table].types) if kind == pa.string()]
        self._texts_of: Callable[[TableRow], Iterable[str | None]] = itemgetter(*texts)
        self._rows: list[TableRow] = []
        self._bytes = 0
        with writing_to(self._folder):
            self._spool = TemporaryFile(dir=folder, prefix=".") if folder else BytesIO()  # noqa: SIM115
        self._writer = pa.ipc.new_stream(self._spool, SCHEMAS[table])

    def append(self, row: TableRow) -> None:
        self._rows.append(row)
        self._bytes += 8 * len(row) + sum(map(len, filter(None, self._texts_of(row))))
        if self._bytes >= BATCH_BYTES:
            self._flush()

    def extend(self, rows: Iterable[TableRow]) -> None:
        for row in rows:
            self.append(row)

    def write(self, batch: pa.RecordBatch) -> None:
        """Add rows that are already in Arrow's form."""
        self._flush()
        with writing_to(self._folder):
            self._writer.write_batch(batch)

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
        rows, self._rows, self._bytes = self._rows, [], 0
        if rows:
            self.write(record_batch(self._table, rows))
