"""Work, counted the same way on every machine. A unit is about one pass over one tile."""

import threading
from concurrent.futures import CancelledError


class OutOfWorkError(Exception):
    """The budget is spent."""


class Meter:
    """Counts the work of a job, and stops it when it has had its budget or is cancelled."""

    def __init__(self, budget: float = float("inf"), stop: threading.Event | None = None) -> None:
        self.budget = budget
        self.spent = 0
        self._stop = stop

    def charge(self, work: int) -> None:
        self.spent += work
        if self._stop and self._stop.is_set():
            raise CancelledError
        if self.spent > self.budget:
            raise OutOfWorkError

    def free(self) -> "Meter":
        """A meter for work that is already paid for, which can still be cancelled."""
        return Meter(stop=self._stop)
