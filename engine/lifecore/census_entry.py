"""A row of a census."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class CensusEntry:
    """One kind of object that a pattern leaves, flying one way."""

    apgcode: str
    period: int
    dx: int
    dy: int
    count: int | None  # None for what fills a breeder's areas
    per_period: Fraction | None = None  # how many more a growing pattern makes in its period
