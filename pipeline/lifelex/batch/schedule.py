"""Analysing a stream of items on many workers, in bounded memory, with results in order."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from sys import getsizeof
from typing import NamedTuple

from lifecore import Pattern
from lifecore.shapes.quadtree import Quadtree
from lifelex import limits
from lifelex.batch.cache import StoredResults, key_of
from lifelex.batch.task import Outcome, Request, Result, failure, storable, work
from lifelex.batch.workers import Task, Workers
from lifelex.sources.collections import Item
from lifelex.tables.row_types import PatternRow
from lifelex.tables.rows import Done

_TASKS_PER_WORKER = 3
_TASK_PATTERNS, _TASK_BYTES = 200, 2 << 20
# Generous guesses at the bytes of a row less its texts, of a census row, and of a cell as RLE.
_ROW_BYTES, _CENSUS_BYTES, _RLE_BYTES = 2000, 300, 24


def finished(
    items: Iterable[Item], workers: Workers, request: Request, stored: StoredResults | None
) -> Generator[Done, None, None]:
    """Each item's result. Items are read ahead only while those in flight are within the limit."""
    queue = _Queue(workers, request, stored)
    try:
        for item in items:
            queue.add(item)
            yield from queue.take(leaving=limits.BYTES_IN_FLIGHT)
        yield from queue.take(leaving=0)
    finally:
        queue.cancel()


def row_of(item: Item, result: Result) -> PatternRow:
    x, y = storable(("x", "y"), item.place or (None, None))[0]
    return result.row._replace(
        exhibit_x=x,
        exhibit_y=y,
        source=item.source,
        name=item.name,
        diagram=item.diagram,
        title=item.title,
        description=item.description,
    )


@dataclass(slots=True)
class _Place:
    size: int = 0
    done: Done | None = None


class _Waiting(NamedTuple):
    place: _Place
    item: Item
    pattern: Pattern
    key: str


class _Queue:
    """All that has been read and not yet taken. Quick patterns travel together, slow ones alone."""

    def __init__(self, workers: Workers, request: Request, stored: StoredResults | None) -> None:
        self._workers, self._request, self._stored = workers, request, stored
        self._places: deque[_Place] = deque()
        self._bytes = self._bytes_since_submitting = 0
        self._next: list[_Waiting] = []
        self._task_length = 1
        self._running: dict[Task, list[_Waiting]] = {}

    def add(self, item: Item) -> None:
        self._places.append(place := _Place())
        pattern, stored = item.pattern, self._stored
        key = (
            ""
            if not stored or isinstance(pattern, str)
            else key_of(pattern, item.hints, self._request)
        )
        if isinstance(pattern, str):
            self._fill(place, item, failure(pattern))
        elif stored and (result := stored.get(key)):
            self._fill(place, item, result, was_stored=True)
        else:
            self._weigh(place, item, _size_of_pattern(pattern))
            self._next.append(_Waiting(place, item, pattern, key))
        self._bytes_since_submitting += place.size
        if len(self._next) >= self._task_length or self._bytes_since_submitting >= _TASK_BYTES:
            self._submit()
            self._collect(wait=len(self._running) > _TASKS_PER_WORKER * self._workers.count)

    def take(self, leaving: int) -> Iterator[Done]:
        """The results that are due, waiting until no more than `leaving` bytes are in flight."""
        while self._places:
            if done := self._places[0].done:
                self._bytes -= self._places.popleft().size
                yield done
            elif self._bytes > leaving:
                self._submit()
                self._collect(wait=True)
            else:
                return

    def cancel(self) -> None:
        for task in self._running:
            task.cancel()

    def _submit(self) -> None:
        if self._next:
            self._start(self._next)
        self._next, self._bytes_since_submitting = [], 0

    def _start(self, members: list[_Waiting]) -> Task:
        task = self._workers.submit(
            work, [(one.pattern, one.item.hints) for one in members], self._request
        )
        self._running[task] = members
        return task

    def _collect(self, wait: bool) -> None:
        if wait:
            self._workers.wait_for_any(self._running)
        lost = [task for task in list(self._running) if task.done() and not self._accept(task)]
        if lost:
            self._find_the_killers()

    def _accept(self, task: Task) -> bool:
        """Take in the results of a task that has ended, unless it was lost with a worker."""
        if outcome := self._workers.outcome(task):
            self._settle(self._running.pop(task), outcome)
        return bool(outcome)

    def _find_the_killers(self) -> None:
        """A death takes other tasks with it, so only a pattern that dies alone is to blame."""
        self._workers.recover(self._running)
        lost = [task for task in list(self._running) if not (task.done() and self._accept(task))]
        for suspect in [one for task in lost for one in self._running.pop(task)]:
            task = self._start([suspect])
            self._workers.wait_for_any([task])
            if not self._accept(task):
                self._workers.recover([task])
                del self._running[task]
                cause = "the worker that analysed it died, perhaps for lack of memory"
                self._fill(suspect.place, suspect.item, failure(cause))

    def _settle(self, members: list[_Waiting], outcome: Outcome) -> None:
        count, keepers = len(outcome.results), {}
        fitting = int(count * self._workers.task_seconds / (outcome.seconds + 1e-9))
        self._task_length = max(1, min(fitting, 2 * self._task_length, _TASK_PATTERNS))
        for (place, item, _, key), result in zip(members, outcome.results, strict=False):
            self._fill(place, item, result)
            if result.row.fate != "error":
                keepers[key] = result
        for first in range(count, len(members), self._task_length):
            self._start(members[first : first + self._task_length])
        if self._stored:
            self._stored.put(keepers)
            self._stored.trim()

    def _fill(self, place: _Place, item: Item, result: Result, was_stored: bool = False) -> None:
        row = row_of(item, result)
        place.done = Done(
            row, result.census, result.certificate, result.mechanism, item.is_diagram, was_stored
        )
        self._weigh(place, item, _size_of_result(result))

    def _weigh(self, place: _Place, item: Item, content: int) -> None:
        size = _ROW_BYTES + len(item.source) + len(item.name) + getsizeof(item.description)
        self._bytes += size + content - place.size
        place.size = size + content


def _size_of_pattern(pattern: Pattern) -> int:
    """With room for its RLE, which a small tree can make long."""
    shape = pattern.shape
    held = shape.leaves.nbytes + shape.nodes.nbytes if isinstance(shape, Quadtree) else shape.nbytes
    return held + _RLE_BYTES * min(pattern.population, limits.RLE_CELLS)


def _size_of_result(result: Result) -> int:
    census = sum(_CENSUS_BYTES + len(kind.apgcode) for kind in result.census)
    row = result.row
    return census + sum(
        len(text or "") for text in (row.rle, row.apgcode, row.detail, result.certificate)
    )
