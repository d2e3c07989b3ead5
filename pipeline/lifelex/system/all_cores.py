"""An executor that starts at once, on threads, and hands its work to processes once they are up."""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from threading import Lock, Semaphore, Timer
from typing import Any

_WORTH_PROCESSES = 0.03  # seconds for which the work must have gone on
_FEW_CORES = 4  # with more, this process has enough to do in feeding the others


class AllCores:
    """Processes start only when there have been more tasks than cores, and import `module`.

    If one dies, the tasks that they all had raise BrokenExecutor, and no later task is done here.
    """

    def __init__(self, count: int, module: str) -> None:
        share = 1 if count <= _FEW_CORES else 0
        self._threads, self._here = ThreadPoolExecutor(count), Semaphore(share)
        self._count, self._others, self._module = count, count - share, module
        self._timer = Timer(_WORTH_PROCESSES, self._start)
        self._pool: Any = None
        self._lock, self._submitted = Lock(), 0
        self._is_ready = self._is_wary = self._is_closed = False

    def submit(self, task: Callable[..., Any], *arguments: Any, **only_here: Any) -> Future[Any]:
        if not self._submitted:
            import_module(self._module)  # which may compile, and only this thread can be stopped
        if self._others and self._submitted == self._count:
            self._timer.start()
        self._submitted += 1
        return self._threads.submit(self._run, task, arguments, only_here)

    def close(self) -> None:
        self._timer.cancel()
        with self._lock:
            self._is_closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._pool:
            self._pool.shutdown(kill_workers=True)

    def _run(self, task: Callable[..., Any], arguments: Any, only_here: dict[str, Any]) -> Any:
        if not self._is_wary and self._here.acquire(blocking=False):
            try:
                return task(*arguments, **only_here)
            finally:
                self._here.release()
        if not self._is_ready:
            return task(*arguments, **only_here)
        pool = self._pool
        try:
            return pool.submit(task, *arguments).result()
        except BrokenExecutor:
            self._is_wary = True
            self._replace(pool)
            raise

    def _start(self) -> None:
        """Where there can be no processes, as in a daemon, the threads just go on."""
        with suppress(Exception):
            self._replace(None)
            for started in [self._pool.submit(_load, self._module) for _ in range(self._others)]:
                started.result()
            self._is_ready = True

    def _replace(self, pool: Any) -> None:
        from lifecore.system.processes import process_pool

        with self._lock:
            if self._pool is pool and not self._is_closed:
                self._pool = process_pool(self._others)


def _load(module: str) -> None:
    import_module(module)
