"""Sharing a build among the cores."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from lifecore.system.cores import cores
from lifelex.errors import LifelexError
from lifelex.system.all_cores import AllCores
from lifelex.system.waiting import any_is_done

Job = Callable[[Any], Any]

_PAGES_PER_WORKER = 8  # with fewer, starting it takes longer than its share
_LARGEST_CHUNK, _CHUNKS_AHEAD = 8, 16  # for each worker


@contextmanager
def sharing(pages: int, module: str) -> Iterator[Callable[[Job, Sequence[Any]], Iterator[Any]]]:
    """Yields a `map` for the functions of a module. It runs only a little ahead of its reader."""
    if (count := min(cores(), pages // _PAGES_PER_WORKER)) < 2:
        yield map
        return
    try:
        with closing(AllCores(count, module)) as pool:
            yield partial(_map, pool, count * _CHUNKS_AHEAD)
    except BrokenExecutor as error:
        raise LifelexError("a process that draws pages died, perhaps for want of memory") from error


def _map(pool: AllCores, ahead: int, job: Job, items: Sequence[Any]) -> Iterator[Any]:
    pending: deque[Future[list[Any]]] = deque()
    size = min(len(items) // ahead + 1, _LARGEST_CHUNK)  # a few pages may all be heavy
    for start in range(0, len(items), size):
        pending.append(pool.submit(_each, job, items[start : start + size]))
        if len(pending) > ahead:
            yield from _result(pending.popleft())
    for future in pending:
        yield from _result(future)


def _result(future: Future[list[Any]]) -> list[Any]:
    any_is_done([future])
    return future.result()


def _each(job: Job, items: Sequence[Any]) -> list[Any]:
    return list(map(job, items))
