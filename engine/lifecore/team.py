"""Other threads that help with one pattern."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def helped(task: Callable[[T], R], arguments: Iterable[T]) -> Iterator[list[Future[R]]]:
    """Run `task` on a thread for each argument, and wait for them all on the way out."""
    arguments = list(arguments)
    with ThreadPoolExecutor(max(len(arguments), 1)) as threads:
        yield [threads.submit(task, argument) for argument in arguments]
