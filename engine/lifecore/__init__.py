"""Life-like cellular automata: patterns, fast engines, and proofs of how patterns end."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any

from lifecore.analysis import Analysis, PlacedObject
from lifecore.census_entry import CensusEntry
from lifecore.errors import CertificateError, PatternError, TooLargeError
from lifecore.mechanism import Mechanism
from lifecore.pattern import Pattern
from lifecore.rule import LIFE, Rule

__all__ = [
    "LIFE",
    "Analysis",
    "CensusEntry",
    "CertificateError",
    "Mechanism",
    "Pattern",
    "PatternError",
    "PlacedObject",
    "Rule",
    "TooLargeError",
    "agar_of",
    "analyze",
    "analyze_each",
    "mechanism_of",
    "verify",
]


def analyze(pattern: Pattern, effort: float = 1.0, stop: threading.Event | None = None) -> Analysis:
    """Prove how `pattern` ends, or say `unsettled`. `effort` multiplies the work budget.

    Setting `stop` from another thread raises `concurrent.futures.CancelledError` here.
    """
    from lifecore.fate.decide import decide  # loads the kernels

    return decide(pattern, effort, stop)


def analyze_each(
    patterns: Sequence[Pattern], effort: float = 1.0, stop: threading.Event | None = None
) -> Iterator[Analysis]:
    """As `analyze`, but quicker for many small patterns. It ends at the first error."""
    from lifecore.fate.decide import decide_all

    return decide_all(patterns, effort, stop)


def mechanism_of(
    analysis: Analysis, effort: float = 1.0, stop: threading.Event | None = None
) -> Mechanism | None:
    """What the pattern is for, if it shows a mechanism."""
    from lifecore.mechanisms.recognising import recognise

    return recognise(analysis, effort, stop)


def agar_of(tile: Pattern, width: int, height: int) -> Mechanism | None:
    """The agar whose tile is that large and has its corner at the origin, if it repeats."""
    from lifecore.mechanisms import recognising

    return recognising.agar_of(tile, width, height)


def verify(
    pattern: Pattern, certificate: str, effort: float = 1.0, stop: threading.Event | None = None
) -> dict[str, Any]:
    """Check a certificate with no search. Returns its claims, or raises `CertificateError`."""
    from lifecore.fate.verify.claims import check

    return check(pattern, certificate, effort, stop)
