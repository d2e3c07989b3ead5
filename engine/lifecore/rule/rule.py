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

    A pattern's cells are those that differ from the *background*. That is dead unless the rule has
    B0. With S8 too it is alive for ever, and without, it *blinks*: dead in even generations.
    """

    table: bytes  # 1 for alive and 0 for dead, in the order of `neighbourhoods`
    spelling: str = field(compare=False)  # without the grid
    grid: BoundedGrid | None = None
    is_odd: bool = False  # whether a blinking background starts alive, which no spelling says

    @classmethod
    def parse(cls, text: "str | Rule") -> "Rule":
        """Read a rule as Golly spells it: `B3/S23`, `23/3`, `B2-a/S12`, `Seeds`, `Life:T8,8`."""
        return text if isinstance(text, Rule) else parse_with_states(text)[0]

    @cached_property
    def blinks(self) -> bool:
        return self.table[0] > self.table[-1]

    @cached_property
    def background_period(self) -> int:
        """The generations after which the background is back. It divides every period."""
        return 2 if self.blinks else 1

    def is_in_step(self, *times: int) -> bool:
        """Whether the background is back after each of those times."""
        return not any(time % self.background_period for time in times)

    def background(self, generation: int) -> int:
        """1 for alive and 0 for dead."""
        return (generation + self.is_odd) % 2 if self.blinks else self.table[0]

    @cached_property
    def outcomes(self) -> Table:
        """The table as it acts on a pattern's cells, from generation 0 to 1."""
        table = np.frombuffer(self.table, np.uint8)
        return table[:: -1 if self.background(0) else 1] ^ np.uint8(self.background(1))

    def after(self, generations: int) -> "Rule":
        """The rule of a pattern that is that much older. It differs only in `is_odd`."""
        return self._a_generation_on if self.blinks and generations % 2 else self

    @cached_property
    def _a_generation_on(self) -> "Rule":
        return replace(self, is_odd=not self.is_odd)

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
        return np.array(among, np.int64)[[(one == self.outcomes).all() for one in tables]]

    def unbounded(self) -> "Rule":
        """The same table on the endless plane."""
        return replace(self, grid=None)

    def __str__(self) -> str:
        return f"{self.spelling}:{self.grid}" if self.grid else self.spelling

    def __repr__(self) -> str:
        return f"Rule.parse('{self}')" + ".after(1)" * self.is_odd

    def __reduce__(self) -> tuple[Any, ...]:
        return (Rule.after, (self.after(1), 1)) if self.is_odd else (Rule.parse, (str(self),))


@lru_cache(maxsize=64)
def parse_with_states(text: str) -> tuple[Rule, int]:
    """A rule, and how many states its cells are written in. The odd ones are alive."""
    if len(text) > _LONGEST_SPELLING:
        raise PatternError(f"rule {text[:60]!r} is longer than any that is known")
    name, _, suffix = "".join(text.split()).partition(":")
    name, states = split_states(name)
    try:
        table, canonical = read(name)
        return Rule(table.tobytes(), canonical, BoundedGrid.parse(suffix)), states
    except PatternError as error:
        raise PatternError(f"rule {text!r} is not supported: {error}") from None


LIFE = Rule.parse("B3/S23")
