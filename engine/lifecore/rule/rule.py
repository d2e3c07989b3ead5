"""This is the one definition of a rule, which everything that steps or splits cells follows."""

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
    """A rule says what each of the 512 neighbourhoods makes of its middle cell, and on which grid.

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
        """Reads a rule as Golly spells it: `B3/S23`, `23/3`, `B2-a/S12`, `Seeds`, `Life:T8,8`."""
        return text if isinstance(text, Rule) else parse_with_states(text)[0]

    @cached_property
    def blinks(self) -> bool:
        """Tells whether the background changes state in every generation."""
        return self.table[0] > self.table[-1]

    @cached_property
    def background_period(self) -> int:
        """Returns the period of the background, which divides every pattern's period."""
        return 2 if self.blinks else 1

    def is_in_step(self, *times: int) -> bool:
        """Tells whether each of the times is a multiple of the background's period."""
        return not any(time % self.background_period for time in times)

    def background(self, generation: int) -> int:
        """Returns the state of the background in a generation: 1 for alive and 0 for dead."""
        return (generation + self.is_odd) % 2 if self.blinks else self.table[0]

    @cached_property
    def outcomes(self) -> Table:
        """Returns the table as it acts from generation 0 to 1 on a pattern's cells.

        Both its neighbourhoods and its results have a 1 for a cell that differs from the
        background.
        """
        table = np.frombuffer(self.table, np.uint8)
        if self.background(0):
            table = table[::-1]  # which complements every neighbourhood
        return table ^ np.uint8(self.background(1))

    def after(self, generations: int) -> "Rule":
        """Returns the rule for a pattern that many generations on. Only `is_odd` can differ."""
        return self._a_generation_on if self.blinks and generations % 2 else self

    @cached_property
    def _a_generation_on(self) -> "Rule":
        return replace(self, is_odd=not self.is_odd)

    @cached_property
    def neighbours(self) -> int:
        """Returns the bits of the rule's neighbours: HEXAGONAL, VON_NEUMANN or MOORE.

        It is one of the first two only if exactly those neighbours affect the outcome.
        """
        heeded = sum(bit for bit in BITS if (self.outcomes != self.outcomes[ALL ^ bit]).any())
        heeded &= ~CENTRE
        return heeded if heeded in (HEXAGONAL, VON_NEUMANN) else MOORE

    @cached_property
    def symmetries(self) -> NDArray[np.int64]:
        """Returns a row for each turn or reflection that preserves the rule, the identity first."""
        among = OF_HEXAGON if self.neighbours == HEXAGONAL else OF_SQUARE
        tables = (self.outcomes[images(symmetry, self.neighbours)] for symmetry in among)
        return np.array(among, np.int64)[[(one == self.outcomes).all() for one in tables]]

    def unbounded(self) -> "Rule":
        """Returns the same rule on the endless plane."""
        return replace(self, grid=None)

    def __str__(self) -> str:
        return f"{self.spelling}:{self.grid}" if self.grid else self.spelling

    def __repr__(self) -> str:
        text = f"Rule.parse('{self}')"
        return f"{text}.after(1)" if self.is_odd else text

    def __reduce__(self) -> tuple[Any, ...]:
        return (Rule.after, (self.after(1), 1)) if self.is_odd else (Rule.parse, (str(self),))


@lru_cache(maxsize=64)
def parse_with_states(text: str) -> tuple[Rule, int]:
    """Returns a rule, and the number of states in which a file of that rule writes its cells.

    There are more than two for a History or Super rule. The odd states are alive.
    """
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
