"""Where a batch runs: on this machine's threads, on a given executor or on a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event
from typing import TYPE_CHECKING

from lifecore.engines.threads import cores
from lifelex.errors import LifelexError

if TYPE_CHECKING:
    from distributed import Client


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int
    task_seconds: float  # how long a task should last, to be worth the cost of handing it over
    stop: Event | None = None


@contextmanager
def workers(jobs: int | None, executor: "Executor | Client | str | None") -> Iterator[Workers]:
    """Threads, since the kernels release the GIL, unless given an executor, client or address."""
    count = jobs or cores()
    if executor is None:
        threads, stop = ThreadPoolExecutor(count), Event()
        try:
            yield Workers(threads, count, 0.005, stop)
        finally:
            stop.set()
            threads.shutdown(wait=False, cancel_futures=True)
    elif isinstance(executor, Executor):
        yield Workers(executor, count, 0.2)
    elif isinstance(executor, str):
        with _connect(executor) as client, workers(jobs, client) as cluster:
            yield cluster
    else:
        count = jobs or max(count, sum(executor.nthreads().values()))  # type: ignore[no-untyped-call]
        yield Workers(executor.get_executor(pure=False), count, 0.2)  # type: ignore[no-untyped-call]


def _connect(address: str) -> "Client":
    try:
        from distributed import Client
    except ImportError as error:
        raise LifelexError("a scheduler needs Dask: pip install 'lifelex[dask]'") from error
    try:
        return Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise LifelexError(f"cannot reach the scheduler at {address}: {error}") from error
