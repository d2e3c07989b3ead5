"""An analysis says what a pattern ends as, and gives the figures of that ending."""

import json
import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

from lifecore.display.words import speed
from lifecore.pattern import Pattern
from lifecore.results.census import CensusEntry
from lifecore.results.mechanism import Kind, Mechanism

Fate = Literal[
    "dies",
    "still_life",
    "oscillator",
    "spaceship",
    "disperses",
    "linear_growth",
    "quadratic_growth",
    "sawtooth",
    "aperiodic",
    "unsettled",
]
GrowthKind = Literal["gun", "puffer", "rake", "stretcher", "filler", "breeder"]
Category = Literal[
    "still_life",
    "oscillator",
    "spaceship",
    Kind,
    GrowthKind,
    "grower",
    "sawtooth",
    "aperiodic",
    "spark",
    "methuselah",
    "predecessor",
    "assortment",
    "empty",
    "other",
]

CERTIFICATE_VERSION = 1
# The attributes that a certificate vouches for.
CLAIMS = "fate", "stabilizes_at", "final_population", "period", "dx", "dy"
CLAIMS_OF_GROWTH = "fate", "stabilizes_at", "final_population", "growth_rate"
CLAIMS_OF_CYCLES = *CLAIMS, "expansion_factor", "min_population"


def claims_of(fate: object) -> tuple[str, ...]:
    """Returns the names of the attributes that a certificate vouches for, given the fate."""
    if fate in ("sawtooth", "aperiodic"):
        return CLAIMS_OF_CYCLES
    if fate in ("linear_growth", "quadratic_growth"):
        return CLAIMS_OF_GROWTH
    return CLAIMS


@dataclass(frozen=True)
class PlacedObject:
    """A placed object is one object of an ending, with where and when it appears.

    At the generation `stabilizes_at` it is `pattern`, whose corner is (x, y).
    """

    apgcode: str
    x: int
    y: int
    dx: int
    dy: int
    period: int
    appears_at: int | None  # None if it takes too much work to find
    pattern: Pattern = field(repr=False)


@dataclass(frozen=True)
class Analysis:
    """An analysis holds a pattern's fate and the figures of its ending.

    The attributes are the columns of the same names in the patterns table.
    """

    pattern: Pattern = field(repr=False)
    fate: Fate
    evidence: Literal["proved"] | None = None
    stabilizes_at: int | None = None
    period: int | None = None
    dx: int | None = None
    dy: int | None = None
    final_population: int | None = None
    growth_rate: Fraction | None = None
    growth_kind: GrowthKind | None = None
    growth_exponent: float | None = None
    generations_run: int | None = None
    apgcode: str | None = None
    heat: Fraction | None = None
    volatility: Fraction | None = None
    strict_volatility: Fraction | None = None
    mod: int | None = None
    min_population: int | None = None
    max_population: int | None = None
    detail: str | None = None
    census: tuple[CensusEntry, ...] = ()
    population_law: Callable[[int], int | None] | None = field(
        default=None, repr=False, compare=False
    )
    envelope_width: int | None = None
    envelope_height: int | None = None
    rotor: int | None = None
    stator: int | None = None
    temperature: Fraction | None = None
    symmetry: str | None = None
    min_rule: str | None = None
    max_rule: str | None = None
    # What a notebook shows, from a caller that has more to add than lifecore knows.
    html: "Callable[[Analysis], str] | None" = field(default=None, repr=False, compare=False)
    # Gives the proof in a certificate, which most callers never ask for.
    proof: Callable[[], dict[str, Any]] | None = field(default=None, repr=False, compare=False)
    barrels: int | None = None
    output_period: int | None = None
    whereabouts: Callable[[], tuple[PlacedObject, ...]] | None = field(
        default=None, repr=False, compare=False
    )
    expansion_factor: int | None = None
    trend: Literal["level", "growing", "explosive"] | None = None
    # `identify` fills in these two.
    category: Category | None = field(default=None, compare=False)
    mechanism: Mechanism | None = field(default=None, repr=False, compare=False)

    @cached_property
    def objects(self) -> tuple[PlacedObject, ...] | None:
        """Returns the objects that the census counts, earliest first, or None if not known."""
        return self.whereabouts() if self.whereabouts else None

    @property
    def certificate(self) -> str | None:
        """Returns the JSON from which `verify` checks the ending, or None if it is unsettled."""
        if not self.proof:
            return None
        claims = {name: getattr(self, name) for name in claims_of(self.fate)}
        data = {"version": CERTIFICATE_VERSION, "claims": claims, "proof": self.proof()}
        return json.dumps(data, separators=(",", ":"), default=_json_value)

    @property
    def canonical_digest(self) -> str:
        """Returns the canonical digest of the pattern at generation 0."""
        return self.pattern.canonical_digest

    @property
    def speed(self) -> str | None:
        """Returns the speed in lowest terms, such as `c/4`, `2c/5` or `(2,1)c/6`.

        Returns None for a pattern that does not move as one.
        """
        return speed(self.dx or 0, self.dy or 0, self.period) if self.period else None

    @property
    def direction(self) -> Literal["orthogonal", "diagonal", "oblique"] | None:
        """Returns the kind of line along which the pattern moves, or None if it does not.

        For a growing pattern, this is the motion of the parts that produce.
        """
        if not (self.dx or self.dy):
            return None
        if not (self.dx and self.dy):
            return "orthogonal"
        return "diagonal" if abs(self.dx) == abs(self.dy) else "oblique"

    def population_at(self, generation: int) -> int:
        """Returns the population at any generation.

        It is worked out from the ending if that has begun, and otherwise the pattern is run.
        """
        known = self.population_law(generation) if self.population_law else None
        return self.pattern.advance(generation).population if known is None else known

    def _repr_html_(self) -> str:
        from lifecore.results.notebook import analysis_html

        return (self.html or analysis_html)(self)


def _json_value(value: Any) -> Any:
    return str(value) if isinstance(value, Fraction) else operator.index(value)
