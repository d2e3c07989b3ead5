"""Catagolue's soups as a source."""

import re
from collections.abc import Iterable, Iterator

from lifecore import LIFE, Pattern, Rule
from lifelex.sources.collections import Item, Source
from lifelex.sources.paths import SOUPS


class Soups(Source):
    """The soups whose names are the seed and a number from 0."""

    has_unique_keys = True
    in_full = False  # certificates would double the tables, and are quickly found again
    more_tables = ("totals",)

    def __init__(
        self, count: int, seed: str, symmetry: str, rule: Rule | None, is_long: bool = False
    ) -> None:
        """Raises PatternError now if no such soup can be made.

        A search that `is_long` keeps rows only for the soups that stand out.
        """
        self.is_long = is_long
        self.count, self.seed, self.symmetry, self.own_rule = count, seed, symmetry, rule or LIFE
        Pattern.soup(seed, symmetry, self.own_rule)
        super().__init__(f"{SOUPS}/{symmetry}/{seed} in {self.own_rule}", "memory")
        self.size = count

    @property
    def names(self) -> list[str]:
        return [f"{SOUPS}-" + re.sub(r"[^\w-]+", "-", self.seed, flags=re.A)[:60]]

    def __iter__(self) -> Iterator[Item]:
        return self.items(range(self.count))

    def items(self, numbers: Iterable[int]) -> Iterator[Item]:
        source = f"{SOUPS}/{self.symmetry}"
        for number in numbers:
            yield Item(source, f"{self.seed}{number}", 1, None, self.soup(number))

    def soup(self, number: int) -> Pattern:
        return Pattern.soup(f"{self.seed}{number}", self.symmetry, self.own_rule)
