"""Work is counted the same way on every machine. A unit is about one pass over one tile.

Kernels count their own. The costs here are those of what Python and NumPy do between kernels.
"""

import math
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

from lifecore.errors import PatternError

ROUND_TRIP = 150  # a few calls from Python to kernels or NumPy, however little they do
BLOCKS_LISTED = 4  # in one unit, out of either engine
CELLS_LISTED = 8  # in one unit, with a sort
CELLS_MERGED = 16  # in one unit, from two sorted lists
CELLS_SCANNED = 32  # in one unit, in order

MEMORY = 640 << 20  # bytes for one pattern at effort 1


class OutOfWorkError(Exception):
    """A meter raises this when its budget is spent."""


def check_effort(effort: float) -> float:
    """Returns `effort`, or raises PatternError unless it is positive and finite."""
    if not 0 < effort < math.inf:
        raise PatternError(f"the effort must be a positive number, not {effort}")
    return effort


def memory_for(effort: float) -> int:
    """Returns the bytes that one pattern may hold at an effort."""
    return int(MEMORY * math.sqrt(max(effort, 1)))


class Meter:
    """A meter holds one job's limits: the work that it may do, and the bytes that it may hold.

    The job charges its work here, and is stopped when it has had its budget or `stop` is set.
    """

    def __init__(
        self, budget: float = math.inf, stop: threading.Event | None = None, memory: int = MEMORY
    ) -> None:
        self.budget = budget
        self.memory = memory
        self.spent = 0
        self.spent_aside = 0
        self._stop = stop

    def charge(self, work: int) -> None:
        """Counts some work, and raises an error if the job is cancelled or over its budget."""
        self.spent += work
        if self._stop and self._stop.is_set():
            raise CancelledError
        if self.spent > self.budget:
            raise OutOfWorkError

    def foresee(self, work: float) -> None:
        """Raises OutOfWorkError now if so much more work would exceed the budget."""
        if self.spent + work > self.budget:
            raise OutOfWorkError

    @contextmanager
    def within(self, budget: float) -> Iterator[None]:
        """Uses another budget for a while. Work that it refuses is not done, so not counted."""
        usual = self.budget
        self.budget = budget
        try:
            yield
        except OutOfWorkError:
            self.spent = min(self.spent, math.ceil(self.budget))
            raise
        finally:
            self.budget = usual

    @contextmanager
    def aside(self, budget: float) -> Iterator[None]:
        """Gives some work a budget of its own, so that it takes nothing from the job's."""
        before = self.spent
        try:
            with self.within(before + budget):
                yield
        finally:
            self.spent_aside += self.spent - before
            self.spent = before

    @property
    def total(self) -> int:
        """All the work that has been done, aside or not."""
        return self.spent + self.spent_aside

    def another(self) -> "Meter":
        """Returns a meter with the same limits, on which nothing has been spent."""
        return Meter(self.budget, self._stop, self.memory)

    def free(self) -> "Meter":
        """Returns a meter with no limit on work, which can still be cancelled.

        It is for work that is paid for in another way.
        """
        return Meter(math.inf, self._stop, self.memory)
