"""Checking a folder's rows against their certificates, on all cores."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import closing
from pathlib import Path
from threading import Event
from typing import NamedTuple

from lifecore import CertificateError
from lifecore.results.certificate_text import check_size, most_characters
from lifecore.system.cores import cores
from lifelex import limits
from lifelex.batch.checking import COLUMNS, Row, faults, is_proved
from lifelex.errors import LifelexError
from lifelex.sources.paths import SOUPS
from lifelex.system.all_cores import AllCores
from lifelex.system.console import progress_bar
from lifelex.system.scratch import scratch_database
from lifelex.system.waiting import any_is_done
from lifelex.tables import parquet
from lifelex.tables.row_types import KEY

_CHECKS = "lifecore.fate.claims"  # the module that takes long to load
_TASK_ROWS, _TASK_BYTES = 8, 1 << 20
_TASKS_AHEAD = 16  # for each core, so that one slow row keeps none waiting


class Verdict(NamedTuple):
    source: str
    name: str
    diagram: int
    is_proved: bool  # as the row says
    fault: str | None


def verdicts(folder: Path, jobs: int | None, effort: float | None) -> Iterator[Verdict]:
    """One for each row, in order. Without an `effort`, it is the tables' own."""
    _check_folder(folder)
    stamp = parquet.stamps(folder).get("patterns")
    effort = effort or _effort_of(stamp and stamp.get("effort"))
    total = parquet.row_count("patterns", folder) if stamp else None
    with (
        closing(_Checker(jobs or cores(), effort)) as checker,
        progress_bar("Verifying", total, " patterns") as advance,
    ):
        for row, fault in checker.checked(_with_certificates(folder, effort)):
            advance(1)
            yield Verdict(row["source"], row["name"], row["diagram"], is_proved(row), fault)


def _check_folder(folder: Path) -> None:
    patterns, certificates = (parquet.path_of(one, folder) for one in ("patterns", "certificates"))
    if not patterns.is_file():
        raise LifelexError(f"{patterns} does not exist; `lifelex analyze` writes it")
    if not certificates.is_file():
        raise LifelexError(
            f"{certificates} does not exist, as in tables from an earlier release;"
            " run `lifelex analyze` on their sources again"
        )


def _effort_of(stated: object) -> float:
    """The tables may be anyone's, so they can ask for only so much."""
    if isinstance(stated, int | float) and stated > 1:
        return min(stated, limits.TRUSTED_EFFORT)
    return 1.0


def _with_certificates(folder: Path, effort: float) -> Iterator[Row]:
    """The patterns, each with its `certificate`, and a `fault` if that is plain already."""
    room = 2 * most_characters(effort)  # so that a row with one that is too long is still named
    with scratch_database("CREATE TABLE given (key PRIMARY KEY, certificate, fault)") as given:
        rows = parquet.unvetted("certificates", folder, [*KEY, "certificate"], room)
        values = ((_key(row), *_vetted(str(row["certificate"] or ""), effort)) for row in rows)
        count = given.executemany("INSERT OR REPLACE INTO given VALUES (?, ?, ?)", values).rowcount
        for row in parquet.unvetted("patterns", folder, COLUMNS, room):
            found = given.execute("SELECT certificate, fault FROM given WHERE key = ?", [_key(row)])
            certificate, fault = found.fetchone() or (None, None)
            may_lack = count <= 0 and str(row["source"]).startswith(f"{SOUPS}/")
            if certificate and not is_proved(row):
                fault = f"fate is {row['fate']}, but it has a certificate"
            elif is_proved(row) and not (certificate or fault or may_lack):
                fault = "it has no certificate"
            yield row | {"certificate": certificate, "fault": fault}


def _vetted(certificate: str, effort: float) -> tuple[str | None, str | None]:
    """Returns the certificate, or else its fault if it is too large to hand to a worker."""
    try:
        check_size(certificate, effort)
    except CertificateError as error:
        return None, f"its certificate fails: {error}"
    return certificate, None


def _key(row: Row) -> str:
    return ascii([row[name] for name in KEY])


class _Checker:
    def __init__(self, count: int, effort: float) -> None:
        self._cores, self._effort, self._stop = AllCores(count, _CHECKS), effort, Event()
        self._most, self._bytes = _TASKS_AHEAD * count, 0
        self._running: deque[tuple[list[Row], Future[list[str | None]]]] = deque()

    def checked(self, rows: Iterable[Row]) -> Iterator[tuple[Row, str | None]]:
        for some in _in_tasks(rows):
            self._running.append((some, self._submit(some)))
            self._bytes += _size(some)
            while len(self._running) > self._most or self._bytes > limits.BYTES_IN_FLIGHT:
                yield from self._oldest()
        while self._running:
            yield from self._oldest()

    def close(self) -> None:
        self._stop.set()
        self._cores.close()

    def _submit(self, rows: list[Row]) -> Future[list[str | None]]:
        due = list(filter(_is_due, rows))
        return self._cores.submit(faults, due, self._effort, stop=self._stop)

    def _oldest(self) -> Iterator[tuple[Row, str | None]]:
        rows, task = self._running.popleft()
        self._bytes -= _size(rows)
        any_is_done([task])  # which Ctrl-C can stop on any system
        try:
            found = iter(task.result())
        except BrokenExecutor:
            wait([other for _, other in self._running])
            found = map(self._alone, filter(_is_due, rows))
        for row in rows:
            yield row, next(found) if _is_due(row) else row["fault"]

    def _alone(self, row: Row) -> str | None:
        """A death takes other tasks with it, so only a row that dies alone is to blame."""
        try:
            return self._submit([row]).result()[0]
        except BrokenExecutor:
            return "the worker that checked it died, perhaps for lack of memory"


def _is_due(row: Row) -> bool:
    return not row["fault"]


def _size(rows: list[Row]) -> int:
    return sum(len(str(row[name])) for row in rows for name in ("rle", "certificate"))


def _in_tasks(rows: Iterable[Row]) -> Iterator[list[Row]]:
    some: list[Row] = []
    for row in rows:
        some.append(row)
        if len(some) == _TASK_ROWS or _size(some) > _TASK_BYTES:
            yield some
            some = []
    yield some
