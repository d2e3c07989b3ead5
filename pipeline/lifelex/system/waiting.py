"""Waiting for other threads. On Windows, Ctrl-C is seen only between one wait and the next."""

from collections.abc import Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from math import inf
from time import monotonic
from typing import Any

_SLICE_SECONDS = 0.2


def any_is_done(futures: Collection[Future[Any]], seconds: float = inf) -> bool:
    """Wait until one of them is, or for that long."""
    end = monotonic() + seconds
    while not wait(futures, min(_SLICE_SECONDS, end - monotonic()), FIRST_COMPLETED).done:
        if not futures or monotonic() >= end:
            return False
    return True
