"""Where a batch runs: on this machine's cores, on a given executor or on a Dask cluster."""

from collections.abc import Callable, Collection, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import closing, contextmanager
from threading import Event
from typing import TYPE_CHECKING, Any

from lifecore.system.cores import cores
from lifelex.batch.version import RESULTS_VERSION
from lifelex.errors import LifelexError
from lifelex.system.all_cores import AllCores
from lifelex.system.console import notice
from lifelex.system.waiting import any_is_done

if TYPE_CHECKING:
    from distributed import Client

Task = Future[Any]

_ENGINE = "lifecore.fate.decide"  # the module that takes long to load
_QUIET_SECONDS = 2.0  # without a result, before a cluster is asked whether it has workers


class Workers:
    """An executor. Subclasses know what the death of a worker looks like, and what to do then."""

    task_seconds = 0.2  # how long a task should last, to be worth the cost of handing it over
    _death: tuple[type[Exception], ...] = ()

    def __init__(self, executor: Executor, count: int) -> None:
        self._executor, self.count = executor, count

    def submit(self, task: Callable[..., object], *arguments: object) -> Task:
        """The task also gets our version, and how long it should last."""
        try:
            return self._executor.submit(task, *arguments, RESULTS_VERSION, self.task_seconds)
        except self._death as error:
            lost = Task()
            lost.set_exception(error)
            return lost

    def wait_for_any(self, tasks: Collection[Task]) -> None:
        any_is_done(tasks)

    def outcome(self, task: Task) -> Any:
        """What a task that has ended gave, or None if it was lost with a worker."""
        try:
            return task.result()
        except self._death:
            return None
        except Exception as error:
            raise LifelexError(f"the workers failed: {error!r}") from error

    def recover(self, tasks: Collection[Task]) -> None:
        """After a death, get ready for new tasks, with none of these still running."""
        for task in tasks:
            self.wait_for_any([task])

    def close(self) -> None:
        """Stop what we started. A caller's executor is the caller's to stop."""


@contextmanager
def workers(jobs: int | None, executor: "Executor | Client | str | None") -> Iterator[Workers]:
    """This machine's cores, unless given an executor, client or address."""
    if isinstance(executor, str):
        with _connect(executor) as client:
            yield _Cluster(client, jobs)
    elif executor is None:
        with closing(_ThisMachine(jobs or cores())) as here:
            yield here
    elif isinstance(executor, Executor):
        with closing(_Given(executor, jobs or cores())) as given:
            yield given
    else:
        yield _Cluster(executor, jobs)


class _ThisMachine(Workers):
    task_seconds = 0.04
    _death = (BrokenExecutor,)

    def __init__(self, count: int) -> None:
        self._cores, self.count, self._stop = AllCores(count, _ENGINE), count, Event()

    def submit(self, task: Callable[..., object], *arguments: object) -> Task:
        arguments += RESULTS_VERSION, self.task_seconds
        return self._cores.submit(task, *arguments, stop=self._stop)

    def close(self) -> None:
        self._stop.set()
        self._cores.close()


class _Given(Workers):
    """One death breaks a pool for good, so the batch goes on in a new one of ours."""

    _death = (BrokenExecutor,)
    _own: Any = None

    def recover(self, tasks: Collection[Task]) -> None:
        from lifecore.system.processes import process_pool

        self.close()
        self._executor = self._own = process_pool(self.count)

    def close(self) -> None:
        if self._own:
            self._own.shutdown(kill_workers=True)


class _Cluster(Workers):
    def __init__(self, client: Any, jobs: int | None) -> None:
        from distributed import KilledWorker

        self._client, self._death, self._said_empty = client, (KilledWorker,), False
        super().__init__(client.get_executor(pure=False), jobs or max(cores(), self._threads()))

    def wait_for_any(self, tasks: Collection[Task]) -> None:
        while not any_is_done(tasks, _QUIET_SECONDS):
            if not (self._said_empty or self._threads()):
                address = self._client.scheduler.address
                notice(f"Waiting: the scheduler has no workers; start `dask worker {address}`")
                self._said_empty = True

    def _threads(self) -> int:
        return sum(self._client.nthreads().values())


def _connect(address: str) -> "Client":
    try:
        from distributed import Client
    except ImportError as error:
        raise LifelexError("a scheduler needs Dask: pip install 'lifelex[dask]'") from error
    try:
        return Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise LifelexError(f"cannot reach the scheduler at {address}: {error}") from error
