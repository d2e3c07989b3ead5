"""Analysing a stream of items on many workers, in bounded memory, with results in order."""

import pickle
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future
from queue import SimpleQueue
from tempfile import SpooledTemporaryFile
from typing import NamedTuple, TypeVar

from lifecore import ANALYSIS_VERSION, Pattern
from lifelex.errors import LifelexError
from lifelex.results import Result, failure, work
from lifelex.sources import Item
from lifelex.stored import StoredResults, key_of
from lifelex.workers import Workers

_TASKS_PER_WORKER = 3
_TASK_PATTERNS, _TASK_CELLS = 200, 30_000
_BACKLOG_BYTES = 4 << 20

T = TypeVar("T")
_Task = Future[tuple[list[Result], float]]


class Done(NamedTuple):
    key: tuple[str, str, int]
    description: str | None
    is_diagram: bool
    result: Result
    was_stored: bool


def finished(
    items: Iterable[Item], workers: Workers, effort: float, stored: StoredResults | None
) -> Generator[tuple[int, Done], None, None]:
    """Each item's place in the stream and its result, as soon as that is known."""
    tasks = _Tasks(workers, effort, stored)
    try:
        for place, item in enumerate(items):
            if isinstance(item.pattern, str):
                yield place, _done(item, failure(item.pattern))
            elif stored and (result := stored.get(key_of(item.pattern, effort))):
                yield place, _done(item, result, was_stored=True)
            else:
                tasks.add(place, item, item.pattern)
            yield from tasks.collect(leaving=_TASKS_PER_WORKER * workers.count)
        tasks.submit()
        yield from tasks.collect(leaving=0)
    finally:
        tasks.cancel()


def in_order(placed: Iterable[tuple[int, T]]) -> Iterator[T]:
    """The values by place. Those that overtake a slow one wait on disk, so no worker has to."""
    offsets: dict[int, int] = {}
    due = end = 0
    with SpooledTemporaryFile(_BACKLOG_BYTES) as backlog:
        for place, value in placed:
            if place != due:
                offsets[place] = backlog.seek(end if offsets else 0)
                pickle.dump(value, backlog)
                end = backlog.tell()
                continue
            yield value
            while (due := due + 1) in offsets:
                backlog.seek(offsets.pop(due))
                yield pickle.load(backlog)


def _done(item: Item, result: Result, was_stored: bool = False) -> Done:
    key = (item.source, item.name, item.diagram)
    return Done(key, item.description, item.is_diagram, result, was_stored)


class _Tasks:
    """The work in flight. Quick patterns travel together, and slow ones alone."""

    def __init__(self, workers: Workers, effort: float, stored: StoredResults | None) -> None:
        self._workers, self._effort, self._stored = workers, effort, stored
        self._next: list[tuple[int, Item, Pattern]] = []
        self._next_cells = 0
        self._size = 1
        self._running: dict[_Task, list[tuple[int, Item, Pattern]]] = {}
        self._ended: SimpleQueue[_Task] = SimpleQueue()

    def add(self, place: int, item: Item, pattern: Pattern) -> None:
        self._next.append((place, item, pattern))
        self._next_cells += pattern.population
        if len(self._next) >= self._size or self._next_cells >= _TASK_CELLS:
            self.submit()

    def submit(self) -> None:
        if self._next:
            patterns = [pattern for _, _, pattern in self._next]
            task = self._workers.executor.submit(
                work, patterns, self._effort, ANALYSIS_VERSION, self._workers.stop
            )
            self._running[task], self._next, self._next_cells = self._next, [], 0
            task.add_done_callback(self._ended.put)

    def collect(self, leaving: int) -> Iterator[tuple[int, Done]]:
        """The results that are ready, waiting until no more than `leaving` tasks run."""
        while len(self._running) > leaving or not self._ended.empty():
            task = self._ended.get()
            members = self._running.pop(task)
            try:
                results, seconds = task.result()
            except Exception as error:
                first = members[0][1].name
                raise LifelexError(f"the workers failed at {first}: {error!r}") from error
            fitting = int(len(results) * self._workers.task_seconds / (seconds + 1e-9))
            self._size = max(1, min(fitting, 2 * self._size, _TASK_PATTERNS))
            for (place, item, pattern), result in zip(members, results, strict=True):
                if self._stored and result.row["fate"] != "error":
                    self._stored.put(key_of(pattern, self._effort), result)
                yield place, _done(item, result)
            if self._stored:
                self._stored.trim()

    def cancel(self) -> None:
        for task in self._running:
            task.cancel()
