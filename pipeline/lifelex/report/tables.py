"""A folder's tables, kept in Arrow's form, since they may hold far more patterns than get pages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lifelex.errors import LifelexError
from lifelex.sources.paths import SOUPS
from lifelex.system.atomic import locked
from lifelex.tables import parquet
from lifelex.tables.parquet import Row
from lifelex.tables.row_types import KEY
from lifelex.tables.schemas import SCHEMAS
from lifelex.tables.stamp import Stamp


@dataclass(frozen=True)
class Tables:
    stamp: Stamp
    patterns: pa.Table
    census: pa.Table  # with the number of its pattern's row, in `pattern`
    claims: list[Row]
    entries: list[Row]
    mechanisms: pa.Table  # these two also have `pattern`
    certificates: pa.Table
    totals: list[Row]  # only of a long search, in which most soups have no row

    @cached_property
    def count(self) -> int:
        """Of all the patterns, with a row or without."""
        return sum(row["soups"] for row in self.totals if row["fate"]) or len(self.patterns)

    @property
    def are_soups(self) -> bool:
        return all(
            source["origin"] == "memory" and source["source"].startswith(f"{SOUPS}/")
            for source in self.stamp["sources"]
        )

    def column(self, name: str) -> list[Any]:
        values: list[Any] = self.patterns[name].to_pylist()
        return values

    def tally(self, *columns: str) -> Counter[tuple[Any, ...]]:
        """How many patterns have each combination of values. A long search knows that of few."""
        if not self.totals:
            return Counter(zip(*map(self.column, columns), strict=True))
        counts: Counter[tuple[Any, ...]] = Counter()
        for row in self.totals if set(columns) <= {"fate", "growth_kind"} else ():
            counts[tuple(map(row.get, columns))] += row["soups"] if row["fate"] else 0
        return +counts

    def rows(self, numbers: Sequence[int]) -> list[Row]:
        rows: list[Row] = self.patterns.take(pa.array(numbers, pa.int32())).to_pylist()
        return rows


def rows_about(table: pa.Table, numbers: Sequence[int]) -> list[Row]:
    """Those that belong to the patterns with these numbers."""
    chosen = pc.is_in(table["pattern"], pa.array(numbers, pa.int32()))
    rows: list[Row] = table.filter(chosen).to_pylist()
    return rows


def read_tables(folder: Path) -> Tables:
    """The tables of one run, with nulls for the columns that an earlier release did not write."""
    parquet.metadata("patterns", folder)  # fails before a lock makes the folder
    with locked(folder, "*.parquet"):
        stamp, *others = (parquet.metadata(table, folder) for table in parquet.RESULTS)
        search = stamp.get("search")
        if search:
            others.append(parquet.metadata("totals", folder))
        if any(other != stamp for other in others):
            raise LifelexError(
                f"the tables in {folder} are from more than one run; run `lifelex analyze` again"
            )
        stamps = parquet.stamps(folder)

        def read(table: str) -> pa.Table:
            found = [parquet.read(table, folder)] if stamps.get(table) == stamp else []
            return pa.concat_tables(
                [*found, SCHEMAS[table].empty_table()], promote_options="default"
            )

        patterns, claims, entries, totals = map(read, ("patterns", "claims", "entries", "totals"))
        census, mechanisms, certificates = (
            _numbered(read(table), patterns) for table in ("census", "mechanisms", "certificates")
        )
    counted = totals.to_pylist() if search and search["is_long"] else []
    listed = claims.to_pylist(), entries.to_pylist()
    return Tables(stamp, patterns, census, *listed, mechanisms, certificates, counted)


def _numbered(table: pa.Table, patterns: pa.Table) -> pa.Table:
    numbers = pc.index_in(_keys(table), _keys(patterns))
    return table.drop_columns(list(KEY)).append_column("pattern", numbers)


def _keys(table: pa.Table) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(*(table[column].cast(pa.string()) for column in KEY), "\0")
