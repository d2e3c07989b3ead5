"""Other threads that help with one pattern."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

T = TypeVar("T")
_REST_PER_LOSS = 16  # more loses less on a busy machine, but is slower to use a freed core


@cache
def _threads() -> ThreadPoolExecutor:
    """Kept, since a new thread starts on its maker's core and takes a while to be moved."""
    return ThreadPoolExecutor(thread_name_prefix="lifecore")


@contextmanager
def helped(task: Callable[[T], object], arguments: Iterable[T]) -> Iterator[None]:
    """Offer `task` to a thread for each argument. On the way out, wait for those that began."""
    futures = [_threads().submit(task, argument) for argument in arguments]
    try:
        yield
    finally:
        for future in futures:
            if not future.cancel():
                future.result()


class Pacer:
    """Sends helpers away for a while when they slow things down.

    Threads that share a pass wait for each other, which is costly if they turn out to share a core,
    as on a busy or virtual machine. Only the clock can tell; no result depends on it.
    """

    def __init__(self) -> None:
        self._alone = 0.0  # seconds for a unit of work on one thread
        self._rest = 0.0  # seconds for which to stay on one thread

    def jobs(self, wanted: int) -> int:
        return wanted if self._alone and self._rest <= 0 else 1

    def record(self, jobs: int, work: int, seconds: float) -> None:
        if jobs == 1:
            self._alone, self._rest = seconds / max(work, 1), max(self._rest - seconds, 0)
        else:
            self._rest = _REST_PER_LOSS * (seconds - self._alone * work)
