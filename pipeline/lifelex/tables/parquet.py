"""The Parquet files: writing them as a set, and reading them back."""

import json
import os
import pickle
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from io import SEEK_END
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any, Literal

import pyarrow as pa
import pyarrow.parquet as pq

from lifelex.errors import LifelexError
from lifelex.system.atomic import replacing, sync, unused, writing_to
from lifelex.system.console import notice
from lifelex.tables.columns import column
from lifelex.tables.schemas import FORMAT_VERSION, SCHEMAS, Stamp

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]

TABLES = ("patterns", "census", "claims", "entries")  # that every run writes

_ROW_GROUP_BYTES = 1 << 20
_DAMAGE = (OSError, ValueError, pa.ArrowException)


def load(table: str = "patterns", folder: str | Path = "output") -> "pd.DataFrame":
    """Read `patterns`, `census`, `claims`, `entries` or `changes` from a folder of tables."""
    frame: pd.DataFrame = read(table, Path(folder)).to_pandas()
    return frame


def read(table: str, folder: Path) -> pa.Table:
    """A table in Arrow's form."""
    with _opened(table, folder) as file:
        return file.read()


def metadata(table: str, folder: Path) -> Stamp:
    """How a table was made: the versions, `effort`, `time` and `sources`."""
    with _opened(table, folder) as file:
        return _stamp(file)


def path_of(table: str, folder: Path) -> Path:
    """Where a table is kept."""
    if table not in SCHEMAS:
        raise LifelexError(f"there is no table {table!r}; the tables are {', '.join(SCHEMAS)}")
    return folder / f"{table}.parquet"


def standing(table: str, folder: Path) -> Literal["missing", "ours", "damaged", "foreign"]:
    """What is in a table's place. Whose a `damaged` file is cannot be told."""
    path = path_of(table, folder)
    if not os.path.lexists(path):
        return "missing"
    if path.is_symlink() or not path.is_file():
        return "foreign"
    try:
        with pq.ParquetFile(path) as file:
            columns = set(file.schema_arrow.names)
            is_ours = _is_stamped(file) and columns <= set(SCHEMAS[table].names)
    except _DAMAGE:
        return "damaged"
    return "ours" if is_ours else "foreign"


def stamps(folder: Path) -> dict[str, Stamp]:
    """The metadata of those tables in a folder that we wrote."""
    ours = (table for table in SCHEMAS if standing(table, folder) == "ours")
    return {table: metadata(table, folder) for table in ours}


def check_replaceable(tables: Iterable[str], folder: Path) -> None:
    """Refuse a file that is not ours, unless it is a damaged one among tables that are."""
    for table in tables:
        found = standing(table, folder)
        if found == "foreign" or (found == "damaged" and not stamps(folder)):
            raise LifelexError(
                f"{path_of(table, folder)} is not a table that lifelex wrote, so it will not be"
                " replaced; move it away, or choose another folder"
            )


def _stamp(file: pq.ParquetFile) -> Stamp:
    stamp: Stamp = json.loads((file.metadata.metadata or {}).get(b"lifelex", "{}"))
    return stamp


def _is_stamped(file: pq.ParquetFile) -> bool:
    stamp = _stamp(file)
    return isinstance(stamp, dict) and stamp.get("format_version") == FORMAT_VERSION


@contextmanager
def _opened(table: str, folder: Path) -> Iterator[pq.ParquetFile]:
    path = path_of(table, folder)
    again = f"`lifelex {'refresh' if table == 'changes' else 'analyze'}`"
    if not path.is_file():
        raise LifelexError(f"{path} does not exist; {again} writes it")
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            if not _is_stamped(file):
                raise ValueError(f"it is not a lifelex table of format {FORMAT_VERSION}")
            yield file
    except _DAMAGE as error:
        raise LifelexError(f"cannot read {path} ({error}); move it away and run {again}") from error


class Draft:
    """The rows of one table, spooled to a nameless file until the set is complete."""

    def __init__(self, table: str, folder: Path) -> None:
        self.path = path_of(table, folder)
        self._schema = SCHEMAS[table]
        with writing_to(folder):
            self._spool = TemporaryFile(dir=folder)  # noqa: SIM115

    def close(self) -> None:
        with suppress(OSError):  # a full disk has been reported, and the rows are not wanted
            self._spool.close()

    def extend(self, rows: Iterable[Row]) -> None:
        """Add rows, in which a missing column is null."""
        data = pickle.dumps(list(rows))
        with writing_to(self.path):
            self._spool.write(data)

    def pieces(self) -> Iterator[pa.Table]:
        """The rows so far, a row group at a time."""
        with writing_to(self.path):
            end, start = self._spool.seek(0, SEEK_END), self._spool.seek(0)
        while start < end:
            rows: list[Row] = []
            while self._spool.tell() < min(start + _ROW_GROUP_BYTES, end):
                rows += pickle.load(self._spool)
            start = self._spool.tell()
            columns = [
                column([row.get(name) for row in rows], kind)
                for name, kind in zip(self._schema.names, self._schema.types, strict=True)
            ]
            yield pa.Table.from_arrays(columns, schema=self._schema)


def publish(pieces: Mapping[str, Iterable[pa.Table]], folder: Path, stamp: Stamp) -> None:
    """Write every table in full, and only then rename them into place, the first one last."""
    check_replaceable(pieces, folder)
    with ExitStack() as renames:
        for table, parts in pieces.items():
            file = renames.enter_context(replacing(path_of(table, folder)))
            schema = _stamped(table, stamp)
            with pq.ParquetWriter(
                file, schema, compression="zstd", write_page_checksum=True
            ) as writer:
                for part in parts:
                    writer.write_table(part)
            sync(file)
        for table in pieces:
            if standing(table, folder) == "damaged":
                path = path_of(table, folder)
                aside = path.rename(unused(path, ".damaged"))
                notice(f"{path} could not be read, and is kept as {aside}")


def _stamped(table: str, stamp: Stamp) -> pa.Schema:
    schema = SCHEMAS[table]
    # Without this hint pandas turns an integer column that has nulls into floats.
    integers = [
        {"name": name, "field_name": name, "pandas_type": "int64", "numpy_type": "Int64"}
        for name, kind in zip(schema.names, schema.types, strict=True)
        if kind == pa.int64()
    ]
    columns = [integer | {"metadata": None} for integer in integers]
    pandas = {"index_columns": [], "column_indexes": [], "columns": columns}
    return schema.with_metadata(
        {**schema.metadata, "pandas": json.dumps(pandas), "lifelex": json.dumps(stamp)}
    )
