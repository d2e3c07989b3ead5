"""Other threads that help with one pattern."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

T = TypeVar("T")


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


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
