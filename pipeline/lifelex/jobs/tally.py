"""What a run counts as it goes, for its summary. None of it grows with the number of patterns."""

from collections import Counter

from lifelex.tables.row_types import ChangeRow
from lifelex.tables.rows import Done
from lifelex.tables.totals import Totals

LISTED = 10
WORDING = {"title", "description", "detail"}  # the columns that hold only words
# The sorts of change, the most important first.
_CHANGES_LISTED = {"fates": 1000, "figures": 100, "removed": 20, "added": 20, "wording": 0}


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
    def __init__(self) -> None:
        super().__init__()
        self.totals = Totals()

    def count(self, done: Done) -> None:
        super().count(done)
        self.totals.add_row(done.row, done.census)


class Changes:
    """How many rows a run added, removed and changed, and the first of each sort."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()  # by their `change`
        self.sorts: Counter[str] = Counter()
        self.listed: dict[str, list[ChangeRow]] = {sort: [] for sort in _CHANGES_LISTED}

    def count(self, row: ChangeRow) -> None:
        sort = _sort_of(row)
        self.counts[row.change] += 1
        self.sorts[sort] += 1
        if self.sorts[sort] <= _CHANGES_LISTED[sort]:
            self.listed[sort].append(row)


def _sort_of(row: ChangeRow) -> str:
    if row.change != "changed":
        return row.change
    if "fate" in row.columns:
        return "fates"
    return "wording" if WORDING.issuperset(row.columns) else "figures"
