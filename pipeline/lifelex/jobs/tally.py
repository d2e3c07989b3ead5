"""What a run counts as it goes, for its summary. None of it grows with the number of patterns."""

from collections import Counter
from heapq import heappush, heappushpop

from lifelex.tables.row_types import ChangeRow
from lifelex.tables.rows import Done

LISTED = 10
_CHANGES_LISTED = 1000


class Tally:
    def __init__(self) -> None:
        self.fates: Counter[str] = Counter()
        self.reused = 0
        self.errors: list[str] = []  # the first few

    def count(self, done: Done) -> None:
        row = done.row
        self.fates[row.fate] += 1
        self.reused += done.was_stored
        if row.fate == "error" and len(self.errors) < LISTED:
            is_one_of_many = done.is_diagram or row.diagram > 1
            within = f", {row.name}, diagram {row.diagram}" if is_one_of_many else ""
            self.errors.append(f"{row.source}{within}: {row.detail}")


class SoupTally(Tally):
    """Also the totals of each kind of object, and the soups that are worth a look."""

    def __init__(self) -> None:
        super().__init__()
        self.objects: dict[str, int] = {}
        self.first_soups: dict[str, str] = {}  # by apgcode
        self.growing: list[tuple[str, str]] = []  # the first few names, each with its fate or kind
        self._longest: list[tuple[int, int, str]] = []
        self._counted = self.exploded = 0

    def count(self, done: Done) -> None:
        super().count(done)
        row, objects = done.row, self.objects
        self._counted += 1
        self.exploded += row.trend == "explosive"
        for kind in done.census:
            if kind.apgcode in objects:
                objects[kind.apgcode] += kind.count or 0
            elif kind.count:
                objects[kind.apgcode], self.first_soups[kind.apgcode] = kind.count, row.name
        if row.fate.endswith(("_growth", "sawtooth", "aperiodic", "unsettled")):
            if len(self.growing) < LISTED:
                self.growing.append((row.name, row.growth_kind or row.trend or row.fate))
        elif row.stabilizes_at is not None:
            keep = heappush if len(self._longest) < LISTED else heappushpop
            keep(self._longest, (row.stabilizes_at, -self._counted, row.name))

    def longest_lived(self) -> list[tuple[str, int]]:
        return [(name, life) for life, _, name in sorted(self._longest, reverse=True)]


class Changes:
    """How many rows a run added, removed and changed, and the first of them."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.listed: list[ChangeRow] = []

    def count(self, row: ChangeRow) -> None:
        self.counts[row.change] += 1
        if self.counts[row.change] <= _CHANGES_LISTED:
            self.listed.append(row)
