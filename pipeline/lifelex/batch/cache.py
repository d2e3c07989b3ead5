"""Results from earlier runs, in SQLite, committed as they come so that a killed run resumes."""

import json
import sqlite3
from collections.abc import Mapping
from typing import Any
from zlib import crc32

from lifecore import Hints, Pattern
from lifelex import limits
from lifelex.batch.task import Request, Result
from lifelex.batch.version import RESULTS_VERSION
from lifelex.errors import LifelexError
from lifelex.system.atomic import locked
from lifelex.system.cache_folder import dispensable, results_files
from lifelex.system.console import notice
from lifelex.tables.row_types import CensusRow, MechanismRow, PatternRow

# Without syncing, a power cut can damage the file; that is noticed, and costs only time.
_SET_UP = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, result BLOB, checksum INTEGER);
"""
_SIZE = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
_DROP_OLDER_HALF = """
    DELETE FROM results WHERE rowid IN
        (SELECT rowid FROM results ORDER BY rowid LIMIT (SELECT (count(*) + 1) / 2 FROM results))
"""
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def key_of(pattern: Pattern, hints: Hints, request: Request) -> str:
    """All that a result depends on."""
    asked = f"{float(request.effort)} {request.wants_mechanism:d}{request.wants_certificate:d}"
    if hints.tile:
        asked += f" tile {hints.tile} {pattern.bounds}"
    if hints.marked:
        (left, top, _, _), (x, y, _, _) = pattern.bounds, hints.marked.bounds
        asked += f" marked {hints.marked.digest} {x - left} {y - top}"
    return f"{pattern.digest} {pattern.rule} {asked} {RESULTS_VERSION}"


class StoredResults:
    """With `reuse` off, results are stored but never found. After a failure, they are neither."""

    def __init__(self, reuse: bool = True) -> None:
        self._reuse, self._usable = reuse, True
        self._database: sqlite3.Connection | None = None

    def get(self, key: str) -> Result | None:
        if self._reuse:
            query = "SELECT CAST(result AS BLOB), checksum FROM results WHERE key = ?"
            for data, checksum in self._try(query, key):
                if data and crc32(data, crc32(key.encode())) == checksum:
                    row, census, certificate, mechanism = json.loads(data)
                    kinds = [CensusRow(*kind) for kind in census]
                    return Result(
                        PatternRow(*row), kinds, certificate, mechanism and MechanismRow(*mechanism)
                    )
        return None

    def put(self, results: Mapping[str, Result]) -> None:
        values: list[object] = []
        for key, result in results.items():
            data = _to_json(result).encode()
            values += key, data, crc32(data, crc32(key.encode()))
        if results:
            rows = ", ".join(["(?, ?, ?)"] * len(results))
            self._try(f"INSERT OR REPLACE INTO results VALUES {rows}", *values)

    def trim(self) -> None:
        """Drop the oldest results until the rest are within the limit."""
        while any(size > limits.STORED_BYTES for (size,) in self._try(_SIZE)):
            self._try(_DROP_OLDER_HALF)
            self._try("VACUUM")

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _try(self, statement: str, *values: object) -> list[Any]:
        if self._usable:
            with dispensable():
                return self._execute(statement, *values)
            self._usable = False
        return []

    def _execute(self, statement: str, *values: object, rebuild: bool = True) -> list[Any]:
        try:
            if not self._database:
                path = results_files()[0]
                # Two runs that turn on WAL at once do not wait for each other, but fail.
                with locked(path.parent, path.name):
                    self._database = sqlite3.connect(path, timeout=60, isolation_level=None)
                    self._database.executescript(_SET_UP)
            return self._database.execute(statement, values).fetchall()
        except sqlite3.DatabaseError as error:
            if not (rebuild and error.sqlite_errorname.startswith(_DAMAGE)):
                raise LifelexError(f"cannot write {results_files()[0]}: {error}") from error
        self.close()
        for file in results_files():
            file.unlink(missing_ok=True)
        notice(f"Rebuilding the damaged store of results in {results_files()[0]}")
        return self._execute(statement, *values, rebuild=False)
