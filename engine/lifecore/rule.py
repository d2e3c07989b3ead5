"""Life-like rules."""

import re
from dataclasses import dataclass
from functools import cached_property

from lifecore.errors import PatternError

_NAMES = {"life": "b3/s23", "conway": "b3/s23", "highlife": "b36/s23"}
_SPELLINGS = (
    r"b(?P<birth>[0-8]*)[/_]?s(?P<survival>[0-8]*)",
    r"s(?P<survival>[0-8]*)[/_]?b(?P<birth>[0-8]*)",
    r"(?P<survival>[0-8]*)/(?P<birth>[0-8]*)",
)


@dataclass(frozen=True)
class Rule:
    """The neighbour counts at which a dead cell is born and a live cell survives."""

    birth: frozenset[int]
    survival: frozenset[int]

    def __post_init__(self) -> None:
        if not self.birth | self.survival <= set(range(9)):
            raise PatternError("a rule's neighbour counts run from 0 to 8")
        if 0 in self.birth:
            raise PatternError(f"rule {self} is not supported: B0 fills the infinite grid")

    @classmethod
    def parse(cls, text: "str | Rule") -> "Rule":
        """Read `B3/S23`, `b3s23`, `S23/B3`, `23/3` or `Life`."""
        if isinstance(text, Rule):
            return text
        spelling = "".join(text.lower().split())
        if ":" in spelling:
            raise PatternError(f"rule {text[:60]!r} asks for a bounded grid; ours is unbounded")
        for form in _SPELLINGS:
            if found := re.fullmatch(form, _NAMES.get(spelling, spelling)):
                birth, survival = found.group("birth", "survival")
                return cls(frozenset(map(int, birth)), frozenset(map(int, survival)))
        raise PatternError(f"rule {text[:60]!r} is not a two-state Life-like rule such as B3/S23")

    @cached_property
    def mask(self) -> int:
        """Bit n is birth on n neighbours, and bit 9 + n is survival on n."""
        return sum(1 << n for n in self.birth) + sum(1 << 9 + n for n in self.survival)

    def __str__(self) -> str:
        birth, survival = ("".join(map(str, sorted(n))) for n in (self.birth, self.survival))
        return f"B{birth}/S{survival}"

    def __repr__(self) -> str:
        return f"Rule.parse('{self}')"


LIFE = Rule.parse("B3/S23")
