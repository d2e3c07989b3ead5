"""These functions say how many cores there are, and how many threads to use."""

import operator
import os

from lifecore.errors import PatternError


def cores() -> int:
    """Returns the number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def thread_count(jobs: int | None, most: int | None = None) -> int:
    """Returns `jobs` if it is given, and otherwise the number of cores, up to `most`."""
    if jobs is None:
        return min(cores(), most or cores())
    if operator.index(jobs) < 1:
        raise PatternError(f"jobs must be at least 1, not {jobs}")
    return jobs
