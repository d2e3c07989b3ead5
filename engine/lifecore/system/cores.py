"""How many cores there are, and how many are asked for."""

import operator
import os

from lifecore.errors import PatternError


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count(jobs: int | None, most: int | None = None) -> int:
    """`jobs`, or by default one for each core, up to `most`."""
    if jobs is None:
        return min(cores(), most or cores())
    if operator.index(jobs) < 1:
        raise PatternError(f"jobs must be at least 1, not {jobs}")
    return jobs
