"""The exact totals of a search of soups, and which soups stand out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from heapq import heappush, heappushpop
from typing import NamedTuple

from lifecore import Rule
from lifelex.lexicon.objects import object_name
from lifelex.tables.parquet import Row
from lifelex.tables.row_types import CensusRow, PatternRow, TotalRow
from lifelex.tables.stamp import SearchRecord

FIRST_FEW, LONGEST_LIVED, MOST_UNUSUAL = 5, 100, 10_000  # soups that stand out, of each kind
_USUAL = "dies", "still_life", "oscillator", "spaceship", "disperses"


class Outcome(NamedTuple):
    fate: str
    growth_kind: str | None = None
    period: int | None = None
    trend: str | None = None

    @property
    def is_usual(self) -> bool:
        return self.fate in _USUAL


@dataclass(slots=True)
class Total:
    count: int = 0
    soups: int = 0
    first: list[int] = field(default_factory=list)  # the numbers of some of those

    def take_in(self, later: "Total", most: int) -> None:
        self.count, self.soups = self.count + later.count, self.soups + later.soups
        self.first += later.first[: most - len(self.first)]


class Totals:
    """Of the soups before number `end`. They are the same however the soups were shared out."""

    def __init__(self, start: int = 0) -> None:
        self.end = start
        self.objects: defaultdict[str, Total] = defaultdict(Total)
        self.endings: defaultdict[Outcome, Total] = defaultdict(Total)
        self._longest: list[tuple[int, int]] = []  # a heap of lifespans, with minus their numbers

    def add(self, ending: Outcome, lifespan: int | None, objects: Mapping[str, int]) -> None:
        """The next soup."""
        number, self.end = self.end, self.end + 1
        self.endings[ending].take_in(Total(1, 1, [number]), _most_of(ending))
        for apgcode, count in objects.items():
            total = self.objects[apgcode]
            total.count += count
            total.soups += 1
            if total.soups <= FIRST_FEW:
                total.first.append(number)
        if lifespan is not None and ending.is_usual:
            self._rank(lifespan, number)

    def add_row(self, row: PatternRow, census: Iterable[CensusRow]) -> None:
        objects: dict[str, int] = {}
        for kind in census:
            if kind.count:
                objects[kind.apgcode] = objects.get(kind.apgcode, 0) + kind.count
        period = row.period if row.growth_kind else None
        self.add(Outcome(row.fate, row.growth_kind, period, row.trend), row.stabilizes_at, objects)

    def take_in(self, later: "Totals") -> None:
        """Those of the soups that come next."""
        self.end = later.end
        for apgcode, total in later.objects.items():
            self.objects[apgcode].take_in(total, FIRST_FEW)
        for ending, total in later.endings.items():
            self.endings[ending].take_in(total, _most_of(ending))
        for lifespan, number in later.longest_lived():
            self._rank(lifespan, number)

    def _rank(self, lifespan: int, number: int) -> None:
        keep = heappush if len(self._longest) < LONGEST_LIVED else heappushpop
        keep(self._longest, (lifespan, -number))

    def longest_lived(self) -> list[tuple[int, int]]:
        """Lifespans and numbers, the longest first."""
        return [(lifespan, -minus) for lifespan, minus in sorted(self._longest, reverse=True)]

    def outstanding(self) -> list[int]:
        """The numbers of the soups that stand out, in order."""
        totals = *self.objects.values(), *self.endings.values()
        first = {number for total in totals for number in total.first}
        return sorted(first.union(number for _, number in self.longest_lived()))

    def rows(self, seed: str, rule: Rule) -> Iterator[TotalRow]:
        """The objects and then the fates, each with the commonest first."""
        objects = [
            ((apgcode, object_name(apgcode, rule), None, None, None, None), total)
            for apgcode, total in self.objects.items()
        ]
        endings = [((None, None, *ending), total) for ending, total in self.endings.items()]
        for some in (objects, endings):
            for key, total in sorted(some, key=lambda one: (-one[1].count, repr(one[0]))):
                names = [f"{seed}{number}" for number in total.first]
                yield TotalRow._make((*key, total.count, total.soups, names))

    @classmethod
    def read(cls, rows: Iterable[Row], search: SearchRecord, seed: str) -> "Totals":
        totals, written = cls(search["soups"]), seed.encode(errors="backslashreplace").decode()
        for row in rows:
            first = [int(name.removeprefix(written)) for name in row["first_soups"]]
            total = Total(row["count"], row["soups"], first)
            if row["apgcode"]:
                totals.objects[row["apgcode"]] = total
            else:
                totals.endings[Outcome._make(row[name] for name in Outcome._fields)] = total
        for lifespan, number in search["longest"]:
            totals._rank(lifespan, number)
        return totals


def _most_of(ending: Outcome) -> int:
    return FIRST_FEW if ending.is_usual else MOST_UNUSUAL
