"""A folder's tables, kept in Arrow's form, since they may hold far more patterns than get pages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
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
        """How many patterns have each combination of values."""
        return Counter(zip(*map(self.column, columns), strict=True))

    def rows(self, numbers: Sequence[int]) -> tuple[list[Row], list[Row]]:
        """Those patterns, and their census."""
        chosen = pa.array(numbers, pa.int32())
        census = self.census.filter(pc.is_in(self.census["pattern"], chosen))
        return self.patterns.take(chosen).to_pylist(), census.to_pylist()


def read_tables(folder: Path) -> Tables:
    """The tables of one run, with nulls for the columns that an earlier release did not write."""
    parquet.metadata("patterns", folder)  # fails before a lock makes the folder
    with locked(folder, "*.parquet"):
        stamp, *others = (parquet.metadata(table, folder) for table in parquet.RESULTS)
        if any(other != stamp for other in others):
            raise LifelexError(
                f"the tables in {folder} are from more than one run; run `lifelex analyze` again"
            )
        patterns, census, claims, entries = (
            pa.concat_tables(
                [parquet.read(table, folder), SCHEMAS[table].empty_table()],
                promote_options="default",
            )
            for table in parquet.RESULTS
        )
    numbers = pc.index_in(_keys(census), _keys(patterns))
    census = census.drop_columns(list(KEY)).append_column("pattern", numbers)
    return Tables(stamp, patterns, census, claims.to_pylist(), entries.to_pylist())


def _keys(table: pa.Table) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(*(table[column].cast(pa.string()) for column in KEY), "\0")
