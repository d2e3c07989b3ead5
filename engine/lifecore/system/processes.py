"""Worker processes start alike on every system, and end when their parent does.

Python's own pools either fork a process that has threads, or run the user's script again. loky's
does neither.
"""

import gc
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any

import loky
import psutil

_MOST_WORKERS = 60  # that Windows can wait for at once
_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # tasks make many objects, and hardly any cycles
_LOOK_SECONDS = 0.1  # between a worker's checks that its parent is alive

# loky replaces a worker that has grown by 300 MB, as one does that keeps a store. No task is lost.
warnings.filterwarnings("ignore", "A worker (was restarted|stopped) while", module="loky")


@contextmanager
def _shielded() -> Iterator[None]:
    """Keeps a terminal's signals from the processes that this thread starts meanwhile.

    Ctrl-C would otherwise reach a worker before it can ignore it, and a hang-up would kill the
    helper that frees semaphores. Windows has no such mask.
    """
    if sys.platform == "win32":
        yield
        return
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


class _Pool(loky.ProcessPoolExecutor):  # type: ignore[misc]
    def submit(self, *arguments: Any) -> Any:
        with _shielded():
            return super().submit(*arguments)

    def shutdown(self, wait: bool = True, kill_workers: bool = False) -> None:
        super().shutdown(wait, kill_workers)
        # This thread frees semaphores as it ends. If Python exits meanwhile, loky warns of a leak.
        for thread in threading.enumerate():
            if wait and thread.name == "QueueFeederThread":
                thread.join(_LOOK_SECONDS)


def process_pool(count: int) -> Any:
    """Returns an executor with up to `count` workers, which start with the first task.

    Its `shutdown` also takes `kill_workers`.
    """
    if sys.platform != "win32":
        with _shielded():  # loky would start this with the first worker, which lifts the mask
            resource_tracker.ensure_running()
    with _shielded():
        return _Pool(
            min(count, _MOST_WORKERS),
            context=loky.backend.get_context("loky"),
            initializer=serve,
            initargs=(os.getpid(),),
            env={"OPENBLAS_NUM_THREADS": "1", "PYTHONSAFEPATH": "1"},
        )


def serve(parent: int) -> None:
    """Makes this process a worker, which ignores Ctrl-C and ends when its parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # that is the parent's business
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_LOOK_SECONDS)
    os._exit(1)
