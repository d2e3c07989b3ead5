"""The changes table: how one run's patterns differ from the last run's."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import pyarrow as pa

from lifelex.errors import LifelexError
from lifelex.system.console import notice
from lifelex.tables import parquet
from lifelex.tables.drafts import record_batch
from lifelex.tables.parquet import Row
from lifelex.tables.schemas import ChangeRow


class History:
    """A folder's changes so far, and the patterns that they led to."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._log: list[pa.RecordBatch] = []
        logged_at = ""
        if parquet.standing("changes", folder) != "missing":
            self._log = parquet.read("changes", folder).to_batches()
            logged_at = parquet.metadata("changes", folder)["time"]
        parquet.check_replaceable(["changes"], folder)
        self._patterns = _last_patterns(folder, logged_at)

    def changes(self, patterns: pa.Table, time: datetime) -> list[ChangeRow]:
        """The rows that a run with these patterns adds."""
        if self._patterns is None:
            return []
        return list(_differences(self._patterns, patterns.to_pylist(), time))

    def extended(self, changes: list[ChangeRow]) -> list[pa.RecordBatch]:
        """The whole changes table."""
        return [*self._log, record_batch("changes", changes)] if changes else self._log


def _differences(before: list[Row], after: list[Row], time: datetime) -> Iterator[ChangeRow]:
    """A column that `before` lacks is no change."""
    old, new = ({_key(row): row for row in rows} for rows in (before, after))
    for key in new | old:
        if key not in old or key not in new:
            yield ChangeRow(time, *key, "added" if key in new else "removed", [])
        elif columns := [name for name, now in new[key].items() if old[key].get(name, now) != now]:
            yield ChangeRow(time, *key, "changed", columns)


def _key(row: Row) -> tuple[str, str, int]:
    return row["source"], row["name"], row["diagram"]


def _last_patterns(folder: Path, logged_at: str) -> list[Row] | None:
    """As much of the last run's patterns as the tables still show; None if they show nothing."""
    if (patterns := _rows("patterns", folder, logged_at)) is not None:
        return patterns
    if not logged_at:
        return []
    entries = _rows("entries", folder, logged_at)
    logged = "no changes are" if entries is None else "only changes of names and text are"
    notice(f"The last run's {parquet.path_of('patterns', folder)} is lost, so {logged} logged")
    return entries and [
        entry | {"diagram": number + 1} for entry in entries for number in range(entry["diagrams"])
    ]


def _rows(table: str, folder: Path, logged_at: str) -> list[Row] | None:
    """None also for a table that the log is ahead of, as after a kill between two renames."""
    with suppress(LifelexError):
        if parquet.metadata(table, folder)["time"] >= logged_at:
            return list(parquet.read(table, folder).to_pylist())
    return None
