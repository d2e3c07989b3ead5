"""A census lists the objects that a pattern leaves, with a row for each species."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from lifecore.objects.census import Species


@dataclass(frozen=True)
class CensusEntry:
    """A census entry counts the objects that share an apgcode and fly the same way."""

    apgcode: str
    period: int
    dx: int
    dy: int
    count: int | None  # None for what fills a breeder's areas
    per_period: Fraction | None = None  # how many more a growing pattern makes in its period


def census(
    counts: Mapping[Species, int] | None, output: Mapping[Species, Fraction] | None = None
) -> tuple[CensusEntry, ...]:
    """Returns the rows of a census, with the commonest species first.

    `output` is what a growing pattern adds in each period. If `counts` is None, the rows have no
    counts.
    """
    known = {**dict.fromkeys(output or (), 0), **(counts or {})}
    rows = sorted([(-count, species) for species, count in known.items()])
    if counts is not None and not output:
        return tuple(map(_entry, rows))
    made = output or {}
    return tuple(
        CensusEntry(*species, None if counts is None else -minus_count, made.get(species))
        for minus_count, species in rows
    )


@lru_cache(maxsize=4096)
def _entry(row: tuple[int, Species]) -> CensusEntry:
    minus_count, species = row
    return CensusEntry(*species, -minus_count)
