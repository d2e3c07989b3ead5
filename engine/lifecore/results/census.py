"""A row of a census."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from lifecore.objects.census import Species


@dataclass(frozen=True)
class CensusEntry:
    """One kind of object that a pattern leaves, flying one way."""

    apgcode: str
    period: int
    dx: int
    dy: int
    count: int | None  # None for what fills a breeder's areas
    per_period: Fraction | None = None  # how many more a growing pattern makes in its period


def census(
    counts: Mapping[Species, int] | None, output: Mapping[Species, Fraction] | None = None
) -> tuple[CensusEntry, ...]:
    """The commonest first. `output` is what a growing pattern adds; None is no count at all."""
    known = {**dict.fromkeys(output or (), 0), **(counts or {})}
    rows = sorted([(-count, kind) for kind, count in known.items()])
    if output or counts is None:
        made = output or {}
        return tuple(
            CensusEntry(*kind, None if counts is None else -minus, made.get(kind))
            for minus, kind in rows
        )
    return tuple(map(_entry, rows))


@lru_cache(maxsize=4096)
def _entry(row: tuple[int, Species]) -> CensusEntry:
    return CensusEntry(*row[1], -row[0])
