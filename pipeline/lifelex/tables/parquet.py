"""The Parquet files: writing them as a set, and reading them back."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pyarrow as pa
import pyarrow.parquet as pq

from lifelex import limits
from lifelex.errors import LifelexError
from lifelex.system.atomic import clear_drafts, replacing, sync, unused
from lifelex.system.console import notice
from lifelex.tables.schemas import SCHEMAS
from lifelex.tables.stamp import FORMAT_VERSION, Stamp

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]  # as it is read back, from a table that may lack newer columns

RESULTS = ("patterns", "census", "claims", "entries")  # that every release has written
TABLES = (*RESULTS, "certificates", "mechanisms")  # that every run writes

SPARE = ".lifelex-spare"  # the folder, beside a history, of a copy of the patterns that it led to

_DAMAGE = (OSError, ValueError, pa.ArrowException)
_ADVICE = {
    "changes": "move it away and run `lifelex refresh`",
    "totals": "restore it from a copy, since a long search cannot go on without it",
}
_ROWS_AT_ONCE = 64
_TIGHTEST_PACKING = 100  # times as large unpacked; real text comes to about 10


def load(table: str = "patterns", folder: str | Path = "output") -> "pd.DataFrame":
    """Read a table, such as `patterns`, `census` or `changes`, from a folder of tables."""
    frame: pd.DataFrame = read(table, Path(folder)).to_pandas()
    return frame


def read(table: str, folder: Path) -> pa.Table:
    """A table in Arrow's form."""
    with _opened(table, folder) as file:
        return file.read()


def batches(table: str, folder: Path) -> Iterator[pa.RecordBatch]:
    """A table a row group at a time."""
    with _opened(table, folder) as file:
        for group in range(file.num_row_groups):
            yield from file.read_row_group(group, use_threads=False).to_batches()


def unvetted(table: str, folder: Path, columns: Sequence[str], room: int) -> Iterator[Row]:
    """Yields some columns of a table, whoever wrote it. Those that it lacks are null.

    A small file can unpack to a huge one, so about `room` bytes at most are read at once.
    """
    path = path_of(table, folder)
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            present = [name for name in columns if name in file.schema_arrow.names]
            for group in range(file.num_row_groups):
                # One value may fill its whole column, and stand in every row.
                size = _largest_column(file.metadata.row_group(group), present, room)
                count = max(1, min(room // size, _ROWS_AT_ONCE))
                for batch in file.iter_batches(count, [group], present, use_threads=False):
                    yield from (dict.fromkeys(columns) | row for row in batch.to_pylist())
    except _DAMAGE as error:
        raise LifelexError(f"cannot read {path} ({error})") from error


def _largest_column(group: pq.RowGroupMetaData, names: Sequence[str], room: int) -> int:
    """Returns its unpacked bytes. Past `room`, it must be packed no tighter than real text."""
    largest = 1
    for column in map(group.column, range(group.num_columns)):
        size = column.total_uncompressed_size
        if column.path_in_schema.partition(".")[0] in names:
            if size > max(room, _TIGHTEST_PACKING * column.total_compressed_size):
                raise ValueError(
                    f"its {column.path_in_schema} column unpacks to {limits.megabytes(size)}, past"
                    f" the limit of {limits.megabytes(room)}"
                )
            largest = max(largest, size)
    return largest


def check_whole(table: str, folder: Path) -> None:
    """Raise LifelexError unless the whole of a table can be read."""
    for _ in batches(table, folder):
        pass


def holds(table: str, folder: Path, parts: Iterable[pa.RecordBatch]) -> bool:
    """Whether a table was written from just these batches."""
    pairs = zip_longest(batches(table, folder), parts)
    return all(old is not None and new is not None and old.equals(new) for old, new in pairs)


def metadata(table: str, folder: Path) -> Stamp:
    """How a table was made: the versions, `effort`, `time` and `sources`."""
    with _opened(table, folder) as file:
        return _stamp(file)


def row_count(table: str, folder: Path) -> int:
    with _opened(table, folder) as file:
        return int(file.metadata.num_rows)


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
    if not path.is_file():
        command = {"changes": "refresh", "totals": "soups"}.get(table, "analyze")
        raise LifelexError(f"{path} does not exist; `lifelex {command}` writes it")
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            if not _is_stamped(file):
                raise ValueError(f"it is not a lifelex table of format {FORMAT_VERSION}")
            yield file
    except _DAMAGE as error:
        advice = _ADVICE.get(table, "move it away, and repeat the command that wrote it")
        raise LifelexError(f"cannot read {path} ({error}); {advice}") from error


def publish(batches: Mapping[str, Iterable[pa.RecordBatch]], folder: Path, stamp: Stamp) -> None:
    """Write every table in full, and only then rename them into place, the first one last."""
    check_replaceable(batches, folder)
    with ExitStack() as renames:
        for table, parts in batches.items():
            file = renames.enter_context(replacing(path_of(table, folder)))
            schema = SCHEMAS[table].with_metadata(
                SCHEMAS[table].metadata | {b"lifelex": json.dumps(stamp)}
            )
            with pq.ParquetWriter(
                file, schema, compression="zstd", write_page_checksum=True
            ) as writer:
                for part in parts:
                    writer.write_batch(part)
            sync(file)
            if table == "patterns" and "changes" in batches:
                renames.enter_context(_spare_copy(Path(file.name), folder))
        for table in batches:
            if standing(table, folder) == "damaged":
                path = path_of(table, folder)
                aside = path.rename(unused(path, ".damaged"))
                notice(f"{path} could not be read, and is kept as {aside}")
        if "totals" not in batches and standing("totals", folder) == "ours":
            path_of("totals", folder).unlink()  # they are those of the tables that now go


def keep_spare(folder: Path) -> None:
    """Copy the patterns, unless there is a sound copy of them."""
    with suppress(LifelexError):
        check_whole("patterns", folder / SPARE)
        if metadata("patterns", folder / SPARE) == metadata("patterns", folder):
            return
    with _spare_copy(path_of("patterns", folder), folder):
        pass


@contextmanager
def _spare_copy(patterns: Path, folder: Path) -> Iterator[None]:
    clear_drafts(folder / SPARE, "*")
    with replacing(path_of("patterns", folder / SPARE), like=patterns) as copy:
        with patterns.open("rb") as original:
            shutil.copyfileobj(original, copy)
        sync(copy)
        yield
