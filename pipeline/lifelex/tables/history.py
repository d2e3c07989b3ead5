"""The changes table: how one run's patterns differ from the last run's."""

from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

import pyarrow as pa

from lifelex.errors import LifelexError
from lifelex.system.console import notice
from lifelex.tables import parquet
from lifelex.tables.parquet import Draft, Row
from lifelex.tables.schemas import KEY


class History:
    """A folder's changes so far, and the patterns that they led to."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._log: list[pa.Table] = []
        logged_at = ""
        if parquet.standing("changes", folder) != "missing":
            self._log.append(parquet.read("changes", folder))
            logged_at = parquet.metadata("changes", folder)["time"]
        parquet.check_replaceable(["changes"], folder)
        self._patterns = _last_patterns(folder, logged_at)

    def changes(self, patterns: Iterable[pa.Table], time: int) -> list[Row]:
        """The new rows of the changes table."""
        if self._patterns is None:
            return []
        after = [row for piece in patterns for row in piece.to_pylist()]
        return [{"time": time, **change} for change in differences(self._patterns, after)]

    def extended(self, changes: list[Row]) -> list[pa.Table]:
        """The whole changes table."""
        with closing(Draft("changes", self._folder)) as draft:
            draft.extend(changes)
            return [*self._log, *draft.pieces()]


def differences(before: list[Row], after: list[Row]) -> list[Row]:
    """The rows of the changes table, less the time. A column that `before` lacks is no change."""
    old, new = ({tuple(row[name] for name in KEY): row for row in rows} for rows in (before, after))
    changes = []
    for key, row in (new | old | new).items():
        if key in old and key in new:
            columns = [name for name in row if row[name] != old[key].get(name, row[name])]
            change = "changed" if columns else None
        else:
            columns, change = [], "added" if key in new else "removed"
        if change:
            changes.append(
                {name: row[name] for name in KEY} | {"change": change, "columns": columns}
            )
    return changes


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
