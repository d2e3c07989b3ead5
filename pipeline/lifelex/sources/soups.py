"""Catagolue's soups as a source."""

import re
from collections.abc import Iterator

from lifecore import LIFE, Pattern, Rule
from lifelex.sources.collections import Item, Source
from lifelex.sources.paths import SOUPS
from lifelex.tables.stamp import Provenance


class Soups(Source):
    """The soups whose names are the seed and a number from 0."""

    has_unique_keys = True
    in_full = False  # certificates would double the tables, and are quickly found again

    def __init__(self, count: int, seed: str, symmetry: str, rule: Rule | None) -> None:
        """Raises PatternError now if no such soup can be made."""
        self._count, self._seed, self._symmetry, self._rule = count, seed, symmetry, rule or LIFE
        Pattern.soup(seed, symmetry, self._rule)
        super().__init__(f"{SOUPS}/{symmetry}/{seed} in {self._rule}", "memory")
        self.size = count

    @property
    def names(self) -> list[str]:
        return [f"{SOUPS}-" + re.sub(r"[^\w-]+", "-", self._seed, flags=re.A)[:60]]

    def covers(self, earlier: list[Provenance], rows: int) -> bool:
        return rows <= self._count

    def __iter__(self) -> Iterator[Item]:
        source = f"{SOUPS}/{self._symmetry}"
        for number in range(self._count):
            name = f"{self._seed}{number}"
            yield Item(source, name, 1, None, Pattern.soup(name, self._symmetry, self._rule))
