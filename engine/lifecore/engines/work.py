"""Work, counted the same way on every machine. A unit is about one pass over one tile.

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
    """The budget is spent."""


def check_effort(effort: float) -> float:
    """`effort`, if it is a factor by which a budget can be multiplied."""
    if not 0 < effort < math.inf:
        raise PatternError(f"the effort must be a positive number, not {effort}")
    return effort


def memory_for(effort: float) -> int:
    return int(MEMORY * math.sqrt(max(effort, 1)))


class Meter:
    """The limits of one job: the work that it may do, and the bytes of `memory` that it may hold.

    The job charges its work here, and is stopped when it has had its budget or `stop` is set.
    """

    def __init__(
        self, budget: float = math.inf, stop: threading.Event | None = None, memory: int = MEMORY
    ) -> None:
        self.budget = budget
        self.memory = memory
        self.spent = 0
        self._stop = stop

    def charge(self, work: int) -> None:
        self.spent += work
        if self._stop and self._stop.is_set():
            raise CancelledError
        if self.spent > self.budget:
            raise OutOfWorkError

    def foresee(self, work: float) -> None:
        """Give up now on what will plainly run out of work later."""
        if self.spent + work > self.budget:
            raise OutOfWorkError

    @contextmanager
    def within(self, budget: float) -> Iterator[None]:
        """Use another budget for a while. Work that it refuses is not done, and so not counted."""
        usual, self.budget = self.budget, budget
        try:
            yield
        except OutOfWorkError:
            self.spent = min(self.spent, math.ceil(self.budget))
            raise
        finally:
            self.budget = usual

    def another(self) -> "Meter":
        """One with the same budget, of which nothing is spent."""
        return Meter(self.budget, self._stop, self.memory)

    def free(self) -> "Meter":
        """A meter for work that is paid for in another way, which can still be cancelled."""
        return Meter(math.inf, self._stop, self.memory)
