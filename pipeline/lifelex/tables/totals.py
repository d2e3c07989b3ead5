"""The exact totals of a search of soups, and which soups stand out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from heapq import heappush, heappushpop
from typing import TYPE_CHECKING, NamedTuple

from lifecore import Rule
from lifelex.lexicon.objects import object_name
from lifelex.tables.parquet import Row
from lifelex.tables.row_types import CensusRow, PatternRow, TotalRow
from lifelex.tables.stamp import SearchRecord

if TYPE_CHECKING:
    from lifecore.fate.outlines import Outlines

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

    def add_outlines(self, soups: "Outlines") -> None:
        """The next soups, which all have a fate."""
        for apgcode, counts in soups.objects.items():
            having = counts.nonzero()[0]
            if len(having):
                first = (self.end + having[:FIRST_FEW]).tolist()
                self.objects[apgcode].take_in(
                    Total(int(counts.sum()), len(having), first), FIRST_FEW
                )
        for fate, lifespan in zip(soups.fates, soups.stabilizes_at, strict=True):
            self._add_ending(Outcome(str(fate)), lifespan)

    def add_row(self, row: PatternRow, census: Iterable[CensusRow]) -> None:
        """The next soup."""
        objects: Counter[str] = Counter()
        for kind in census:
            objects[kind.apgcode] += kind.count or 0
        for apgcode, count in (+objects).items():
            self.objects[apgcode].take_in(Total(count, 1, [self.end]), FIRST_FEW)
        period = row.period if row.growth_kind else None
        self._add_ending(Outcome(row.fate, row.growth_kind, period, row.trend), row.stabilizes_at)

    def _add_ending(self, ending: Outcome, lifespan: int | None) -> None:
        number, self.end = self.end, self.end + 1
        self.endings[ending].take_in(Total(1, 1, [number]), _most_of(ending))
        if lifespan is not None and ending.is_usual:
            self._rank(lifespan, number)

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
