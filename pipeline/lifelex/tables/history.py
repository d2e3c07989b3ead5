"""The changes table: how one run's patterns differ from the last run's."""

import marshal
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import pyarrow as pa

from lifelex.errors import LifelexError
from lifelex.system.console import notice
from lifelex.system.scratch import scratch_database
from lifelex.tables import parquet
from lifelex.tables.columns import column
from lifelex.tables.parquet import Row
from lifelex.tables.row_types import KEY, ChangeRow
from lifelex.tables.schemas import SCHEMAS
from lifelex.tables.stamp import is_lexicon

_SET_UP = "CREATE TABLE earlier (source, name, diagram, row, UNIQUE (source, name, diagram))"
_OF_KEY = "FROM earlier WHERE source = ? AND name = ? AND diagram = ?"
_INSIDE = "SELECT 1 FROM earlier WHERE source >= ? || '/' AND source < ? || '0'"  # '0' follows '/'
_LEFT_OVER = "SELECT source, name, diagram FROM earlier ORDER BY rowid"


class ChangeLog:
    """A folder's changes so far, and the patterns that they led to. Both stay on disk."""

    def __init__(self, folder: Path, respelt: Callable[[str], str]) -> None:
        """`respelt` gives what a `source` in the folder's tables is called now."""
        self._folder, self._respelt, self._logged_at = folder, respelt, ""
        if parquet.standing("changes", folder) != "missing":
            parquet.check_whole("changes", folder)
            self._logged_at = parquet.metadata("changes", folder)["time"]
        parquet.check_replaceable(["changes"], folder)

    def log(self) -> Iterable[pa.RecordBatch]:
        """The changes so far, less any secret that an earlier release left in a URL."""
        for batch in parquet.batches("changes", self._folder) if self._logged_at else ():
            sources = batch["source"].to_pylist()
            clean = [self._respelt(one) if "://" in one else one for one in sources]
            columns = dict(zip(batch.schema.names, batch.columns, strict=True))
            columns["source"] = column(clean, pa.string())
            schema = SCHEMAS["changes"]  # with the columns that an earlier release lacked
            arrays = [columns.get(one.name, pa.nulls(len(batch), one.type)) for one in schema]
            yield pa.RecordBatch.from_arrays(arrays, schema=schema)

    def changes(self, patterns: Iterable[pa.RecordBatch], time: datetime) -> Iterator[ChangeRow]:
        """The rows that a run with these patterns adds."""
        if (before := self._last_patterns()) is None:
            return
        with scratch_database(_SET_UP) as earlier:
            earlier.executemany(
                "INSERT OR REPLACE INTO earlier VALUES (?, ?, ?, ?)",
                (
                    (self._respelt(row["source"]), row["name"], row["diagram"], marshal.dumps(row))
                    for row in before
                ),
            )
            for row in _rows(patterns):
                key: tuple[str, str, int] = row["source"], row["name"], row["diagram"]
                if row["fate"] == "error" and earlier.execute(_INSIDE, [key[0]] * 2).fetchone():
                    raise LifelexError(
                        f"{key[0]}: {row['detail']}. The patterns that were in it are not known to"
                        " be gone, so the tables stay as they are; restore it or remove it"
                    )
                if not (old := earlier.execute(f"SELECT row {_OF_KEY}", key).fetchone()):
                    yield ChangeRow(time, *key, "added", [], [], [])
                    continue
                earlier.execute(f"DELETE {_OF_KEY}", key)
                if columns := _differences(was := marshal.loads(old[0]), row):
                    values = (_texts(one, columns) for one in (was, row))
                    yield ChangeRow(time, *key, "changed", columns, *values)
            for source, name, diagram in earlier.execute(_LEFT_OVER):
                yield ChangeRow(time, source, name, diagram, "removed", [], [], [])

    def _last_patterns(self) -> Iterable[Row] | None:
        """As much of the last run's patterns as the tables still show; None if nothing."""
        folder = self._folder
        if self._is_sound("patterns", folder):
            return _rows(parquet.batches("patterns", folder))
        if not self._logged_at:
            return ()
        if self._is_sound("patterns", spare := folder / parquet.SPARE):
            notice(f"The last run's {parquet.path_of('patterns', folder)} is lost; using its copy")
            return _rows(parquet.batches("patterns", spare))
        has_entries = self._is_sound("entries", folder) and is_lexicon(
            parquet.metadata("entries", folder)["sources"]
        )
        logged = "only changes of names and text are" if has_entries else "no changes are"
        notice(f"The last run's {parquet.path_of('patterns', folder)} is lost, so {logged} logged")
        if not has_entries:
            return None
        entries = _rows(parquet.batches("entries", folder))
        return (one | {"diagram": at + 1} for one in entries for at in range(one["diagrams"]))

    def _is_sound(self, table: str, folder: Path) -> bool:
        """Not so a table that the log is ahead of, as after a kill between two renames."""
        with suppress(LifelexError):
            parquet.check_whole(table, folder)
            return parquet.metadata(table, folder)["time"] >= self._logged_at
        return False


def _rows(batches: Iterable[pa.RecordBatch]) -> Iterator[dict[str, Any]]:
    for batch in batches:
        yield from batch.to_pylist()


def _texts(row: Row, columns: list[str]) -> list[str | None]:
    return [None if row[name] is None else str(row[name]) for name in columns]


def _differences(old: Row, new: Row) -> list[str]:
    """A column that `old` lacks is no change, and nor is what `detail` says about one."""
    columns = [name for name, now in new.items() if old.get(name, now) != now and name not in KEY]
    is_about_new_column = columns == ["detail"] and new["evidence"] and new.keys() - old.keys()
    return [] if is_about_new_column else columns
