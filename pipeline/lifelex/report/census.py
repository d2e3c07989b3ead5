"""The census of a whole collection: each object, summed over the patterns that have it."""

from dataclasses import dataclass
from functools import cache
from hashlib import sha256

import pyarrow as pa
import pyarrow.compute as pc

from lifelex.lexicon import snapshot
from lifelex.tables.parquet import Row

_KINDS = {"s": "still_life", "p": "oscillator", "q": "spaceship"}
_MOST_LISTED = 2000


@dataclass(frozen=True)
class Total:
    apgcode: str
    name: str | None
    period: int | None
    count: int  # of those that are left once
    left_by: int  # patterns
    made_by: int
    first: int  # the row of the first pattern that has it

    @property
    def label(self) -> str:
        return self.name or self.apgcode

    @property
    def aliases(self) -> list[str]:
        """Its other names in the Lexicon."""
        return _aliases().get(self.name or "", [])

    @property
    def fate(self) -> str:
        return _KINDS.get(self.apgcode.removeprefix("ov_").removeprefix("x")[:1], "term")

    @property
    def slug(self) -> str:
        return sha256(self.apgcode.encode()).hexdigest()[:16]


@cache
def _aliases() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for synonym, name in snapshot.synonyms().items():
        found.setdefault(name, []).append(synonym)
    return found


def totals(census: pa.Table, of_search: list[Row]) -> dict[str, Total]:
    """By apgcode, the commonest first. A long search has counted more than its census."""
    counted = {
        row["apgcode"]: {"count_sum": row["count"], "leaver_count_distinct": row["soups"]}
        for row in of_search
    }
    patterns, nothing = census["pattern"], pa.scalar(None, pa.int32())
    is_made = pc.greater(census["per_period"], 0).fill_null(False)
    is_left = pc.or_(pc.greater(census["count"], 0).fill_null(False), pc.invert(is_made))
    columns = {
        **{name: census[name] for name in ("apgcode", "object", "period", "pattern")},
        "count": census["count"].cast(pa.decimal128(38)),  # whose sum may pass 64 bits
        "leaver": pc.if_else(is_left, patterns, nothing),
        "maker": pc.if_else(is_made, patterns, nothing),
    }
    least = [(name, "min") for name in ("object", "period", "pattern")]
    distinct = [(name, "count_distinct") for name in ("leaver", "maker")]
    sums = pa.table(columns).group_by("apgcode").aggregate([*least, *distinct, ("count", "sum")])
    rows = (row | counted.get(row["apgcode"], {}) for row in sums.to_pylist())
    found = (
        Total(
            row["apgcode"],
            row["object_min"],
            row["period_min"],
            int(row["count_sum"] or 0),
            row["leaver_count_distinct"],
            row["maker_count_distinct"],
            row["pattern_min"],
        )
        for row in rows
    )
    return {total.apgcode: total for total in sorted(found, key=_rarity)}


def _rarity(total: Total) -> tuple[object, ...]:
    """Of those that are as rare, what moves or is large is the greater find."""
    code = total.apgcode
    return -total.count, -total.made_by, total.fate != "still_life", len(code), code


def listed(objects: dict[str, Total]) -> dict[str, list[Total]]:
    """What the census page has room for, by fate: the commonest and the rarest of each."""
    by_fate: dict[str, list[Total]] = {fate: [] for fate in _KINDS.values()}
    for total in objects.values():
        by_fate.setdefault(total.fate, []).append(total)
    for some in by_fate.values():
        del some[_MOST_LISTED // 2 : -_MOST_LISTED // 2]
    return {fate: some for fate, some in by_fate.items() if some}
