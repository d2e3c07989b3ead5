"""`--split`: each exhibit of a file as a diagram of its own."""

from typing import NamedTuple

from lifecore import PatternError
from lifecore.formats import PatternFile


class Split(NamedTuple):
    gap: int | None = None  # None if it is chosen from each drawing

    def __str__(self) -> str:
        """Returns how the tables record it."""
        return "auto" if self.gap is None else str(self.gap)

    def exhibits(self, file: PatternFile) -> list[PatternFile | PatternError]:
        """Returns the file's exhibits. One with no cells is still a diagram."""
        try:
            return [*file.exhibits(self.gap)] or [file]
        except PatternError as error:
            return [error]
