"""This module lets other threads help with one pattern."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

T = TypeVar("T")
_PAUSE_PER_SECOND_LOST = 16  # more suits a busy machine, but is slower to use a freed core


@cache
def _threads() -> ThreadPoolExecutor:
    """Returns the one pool. It is kept, since a new thread is slow to leave its maker's core."""
    return ThreadPoolExecutor(thread_name_prefix="lifecore")


@contextmanager
def helped(task: Callable[[T], object], arguments: Iterable[T]) -> Iterator[None]:
    """Offers `task` to a thread for each argument, and on leaving waits for those that began."""
    futures = [_threads().submit(task, argument) for argument in arguments]
    try:
        yield
    finally:
        for future in futures:
            if not future.cancel():
                future.result()


class ThreadGovernor:
    """A governor sends helper threads away for a while when they slow things down.

    Threads that share a pass wait for each other, which is costly if they turn out to share a core,
    as on a busy or virtual machine. Only the clock can tell; no result depends on it.
    """

    def __init__(self) -> None:
        self._seconds_per_work = 0.0  # seconds for a unit of work on one thread
        self._pause = 0.0  # seconds for which to stay on one thread

    def jobs(self, wanted: int) -> int:
        """Returns the number of threads to use next, which is either `wanted` or 1."""
        return wanted if self._seconds_per_work and self._pause <= 0 else 1

    def record(self, jobs: int, work: int, seconds: float) -> None:
        """Notes that so many threads took `seconds` to do some work."""
        if jobs == 1:
            self._seconds_per_work = seconds / max(work, 1)
            self._pause = max(self._pause - seconds, 0)
        else:
            self._pause = _PAUSE_PER_SECOND_LOST * (seconds - self._seconds_per_work * work)
