"""The one definition of a rule, which everything that steps or splits cells follows."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import PatternError
from lifecore.rule.grids import BoundedGrid
from lifecore.rule.neighbourhoods import (
    ALL,
    BITS,
    CENTRE,
    HEXAGONAL,
    MOORE,
    OF_HEXAGON,
    OF_SQUARE,
    VON_NEUMANN,
    images,
)
from lifecore.rule.spelling import Table, read, split_states

_LONGEST_SPELLING = 200


@dataclass(frozen=True)
class Rule:
    """What each of the 512 neighbourhoods makes of its middle cell, and on which grid.

    Make one with `parse`. Rules with the same table and grid are equal, however they are spelt.
    """

    table: bytes  # 1 for alive and 0 for dead, in the order of `neighbourhoods`
    spelling: str = field(compare=False)  # without the grid
    grid: BoundedGrid | None = None

    @classmethod
    def parse(cls, text: "str | Rule") -> "Rule":
        """Read a rule as Golly spells it: `B3/S23`, `23/3`, `B2-a/S12`, `Seeds`, `Life:T8,8`."""
        return text if isinstance(text, Rule) else parse_with_states(text)[0]

    @property
    def outcomes(self) -> Table:
        """The table as an array."""
        return np.frombuffer(self.table, np.uint8)

    @cached_property
    def neighbours(self) -> int:
        """The bits of the hexagonal or von Neumann neighbours if just those matter, else of all."""
        heeded = sum(bit for bit in BITS if (self.outcomes != self.outcomes[ALL ^ bit]).any())
        return heeded & ~CENTRE if heeded & ~CENTRE in (HEXAGONAL, VON_NEUMANN) else MOORE

    @cached_property
    def symmetries(self) -> NDArray[np.int64]:
        """A row for each turn or reflection that leaves the table as it is, the identity first."""
        among = OF_HEXAGON if self.neighbours == HEXAGONAL else OF_SQUARE
        tables = (self.outcomes[images(symmetry, self.neighbours)] for symmetry in among)
        return np.array(among, np.int64)[[table.tobytes() == self.table for table in tables]]

    def unbounded(self) -> "Rule":
        """The same table on the endless plane."""
        return replace(self, grid=None)

    def __str__(self) -> str:
        return f"{self.spelling}:{self.grid}" if self.grid else self.spelling

    def __repr__(self) -> str:
        return f"Rule.parse('{self}')"

    def __reduce__(self) -> tuple[Any, ...]:
        return Rule.parse, (str(self),)


@lru_cache(maxsize=64)
def parse_with_states(text: str) -> tuple[Rule, int]:
    """A rule, and how many states its cells are written in. The odd ones are alive."""
    if len(text) > _LONGEST_SPELLING:
        raise PatternError(f"rule {text[:60]!r} is longer than any that is known")
    name, _, suffix = "".join(text.split()).partition(":")
    name, states = split_states(name)
    try:
        table, canonical = read(name)
        if table[0]:
            raise PatternError("B0 rules fill empty space")
        return Rule(table.tobytes(), canonical, BoundedGrid.parse(suffix)), states
    except PatternError as error:
        raise PatternError(f"rule {text!r} is not supported: {error}") from None


LIFE = Rule.parse("B3/S23")
