"""Life-like rules."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from lifecore.errors import PatternError

_NAMES = {"life": "b3/s23", "conway": "b3/s23", "highlife": "b36/s23"}
_STATES = {"history": 7, "super": 26}  # Golly's variants, whose extra states only mark cells

_B, _S = "(?P<birth>[0-8]*b?[0-8]*)", "(?P<survival>[0-8]*s?[0-8]*)"
_SPELLINGS = (
    r"b(?P<birth>[0-8]*)_?s(?P<survival>[0-8]*)",
    r"s(?P<survival>[0-8]*)_?b(?P<birth>[0-8]*)",
    rf"{_S}/{_B}",  # before its mirror, since survival comes first where no letter says
    rf"{_B}/{_S}",
    rf"(?=.*b){_B}(?P<survival>)",
    rf"(?=.*s){_S}(?P<birth>)",
)
_LONGEST_SPELLING = 200
_UNBOUNDED_GRID = re.compile(r"[skc]?|[tp]0*(?:,0*)?")  # a side of 0 is endless
# How the spellings of all families begin, including those that we cannot run.
_ANY_FAMILY = re.compile(
    r"[bsw]\d|\d+[bs/]|[bs]?/[bs\d/]|[bs]/$|r\d+,|(?-i:MAP)\S{6}"
    rf"|(?:{'|'.join(_NAMES)}|.+(?:{'|'.join(_STATES)}))(?::|$)",
    re.I,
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
        """Read a rule as Golly spells it: `B3/S23`, `b3s23`, `23/3`, `B234`, `Life`."""
        return text if isinstance(text, Rule) else parse_with_states(text)[0]

    @cached_property
    def mask(self) -> int:
        """Bit n is birth on n neighbours, and bit 9 + n is survival on n."""
        return sum(1 << n for n in self.birth) + sum(1 << 9 + n for n in self.survival)

    def __str__(self) -> str:
        birth, survival = ("".join(map(str, sorted(n))) for n in (self.birth, self.survival))
        return f"B{birth}/S{survival}"

    def __repr__(self) -> str:
        return f"Rule.parse('{self}')"


@lru_cache(maxsize=64)
def parse_with_states(text: str) -> tuple[Rule, int]:
    """A rule, and how many states its cells are written in. The odd ones are alive."""
    if len(text) > _LONGEST_SPELLING:
        raise PatternError(f"rule {text[:60]!r} is longer than any that is known")
    spelling, _, grid = "".join(text.lower().split()).partition(":")
    if not _UNBOUNDED_GRID.fullmatch(grid):
        raise PatternError(f"rule {text[:60]!r} asks for a bounded grid; ours is unbounded")
    variant = next(filter(spelling.endswith, _STATES), "")
    spelling = spelling.removesuffix(variant)
    for form in _SPELLINGS:
        if found := re.fullmatch(form, _NAMES.get(spelling, spelling)):
            birth, survival = (
                frozenset(map(int, filter(str.isdigit, part)))
                for part in found.group("birth", "survival")
            )
            return Rule(birth, survival), _STATES.get(variant, 2)
    raise PatternError(f"rule {text[:60]!r} is not a two-state Life-like rule such as B3/S23")


def looks_like_rule(text: str) -> bool:
    """Whether the text is meant as a rule, be it one that `Rule.parse` refuses."""
    return bool(_ANY_FAMILY.match(text.replace(" ", "")))


LIFE = Rule.parse("B3/S23")
