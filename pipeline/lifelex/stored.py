"""Results from earlier runs, in SQLite. Each is committed as it comes, so a killed run resumes."""

import json
import sqlite3
from typing import Any
from zlib import crc32

from lifecore import ANALYSIS_VERSION, Pattern
from lifelex.errors import LifelexError
from lifelex.files import cache_folder, locked
from lifelex.results import Result
from lifelex.text import notice

# Without syncing, a power cut can damage the file; that is noticed, and costs only time.
_SET_UP = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, result BLOB, checksum INTEGER);
"""
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")


def key_of(pattern: Pattern, effort: float) -> str:
    """All that a result depends on."""
    return f"{pattern.digest} {pattern.rule} {float(effort)} {ANALYSIS_VERSION}"


class StoredResults:
    """With `reuse` off, results are stored but never found."""

    def __init__(self, reuse: bool = True) -> None:
        self._reuse = reuse
        self._path = cache_folder() / "results" / "results-1.sqlite"
        self._database: sqlite3.Connection | None = None

    def get(self, key: str) -> Result | None:
        if self._reuse:
            query = "SELECT CAST(result AS BLOB), checksum FROM results WHERE key = ?"
            for data, checksum in self._execute(query, key):
                if data and crc32(data, crc32(key.encode())) == checksum:
                    return Result(*json.loads(data))
        return None

    def put(self, key: str, result: Result) -> None:
        data = json.dumps(result).encode()
        checksum = crc32(data, crc32(key.encode()))
        self._execute("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", key, data, checksum)

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _execute(self, statement: str, *values: object, rebuild: bool = True) -> list[Any]:
        try:
            if not self._database:
                # Two runs that turn on WAL at once do not wait for each other, but fail.
                with locked(self._path.parent, self._path.name):
                    self._database = sqlite3.connect(self._path, timeout=60, isolation_level=None)
                    self._database.executescript(_SET_UP)
            return self._database.execute(statement, values).fetchall()
        except sqlite3.DatabaseError as error:
            if not (rebuild and error.sqlite_errorname.startswith(_DAMAGE)):
                raise LifelexError(f"cannot write {self._path}: {error}") from error
        notice(f"Rebuilding the damaged store of results in {self._path}")
        self.close()
        for file in self._path.parent.glob(f"{self._path.name}*"):
            file.unlink(missing_ok=True)
        return self._execute(statement, *values, rebuild=False)
