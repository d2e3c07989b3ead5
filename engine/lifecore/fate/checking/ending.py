"""What every ending must be able to say of itself.

An *ending* is a statement of what a pattern is from some generation on, for ever. One that has yet
to pass its check is called a *witness*.
"""

from abc import ABC, abstractmethod
from collections.abc import Set
from typing import TYPE_CHECKING, Any, Self

from lifecore.fate.checking.checksums import Regular
from lifecore.fate.checking.hulls import Hulls
from lifecore.fate.checking.run import Run
from lifecore.shapes.cells import Cells

Columns = dict[str, Any]  # values by the names of their columns


class Ending(ABC):
    if TYPE_CHECKING:  # each subclass has this, as a field or a property

        @property
        def generation(self) -> int:
            """The generation from which the proof holds. The ending may have begun earlier."""

    @abstractmethod
    def holds(self, run: Run) -> bool:
        """Tells whether the run is proved to have this ending. The other methods assume so."""

    @abstractmethod
    def claims(self, run: Run, wanted: Set[str]) -> Columns:
        """Returns the fate and the other columns that a certificate may claim.

        A column that takes work to find may be left out if it is not `wanted`.
        """

    @abstractmethod
    def holds_from(self, start: int, run: Run) -> bool:
        """Tells whether the real cells are the ending's at `start` and in every later generation.

        Before its `generation`, an ending's cells are those of its objects, each run backwards on
        its own.
        """

    def begins_at(self, start: int, run: Run) -> bool:
        """Tells whether `start` is the first generation from which the ending holds."""
        if start > self.generation or not self.holds_from(start, run):
            return False
        return start == 0 or not self.holds_from(start - 1, run)

    def simplified(self, start: int, columns: Columns) -> Self:
        """Returns the same ending in the form that is quickest to check, now that its first
        generation and its columns are known."""
        return self


class SingleEnding(Ending):
    """An ending that can also be that of one member of a collection."""

    @abstractmethod
    def hulls(self, run: Run, directions: Cells, slices: int) -> Hulls:
        """Returns hulls that hold all its cells from its `generation` on.

        Where they are measured by running a period, that is done in so many `slices` of time. More
        slices fit a moving hull closer.
        """

    @abstractmethod
    def regular_runs(self, run: Run, origin: int) -> list[Regular]:
        """Returns its cells as runs whose checksums can be foretold.

        Its own generation 0 is generation `origin` of the whole pattern.
        """

    @property
    def fewest_slices(self) -> int:
        """The least number of slices for which `hulls` is sound."""
        return 1
