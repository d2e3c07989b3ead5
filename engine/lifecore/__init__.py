"""Life-like cellular automata: patterns, fast engines, and proofs of how patterns end."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any

from lifecore.errors import CertificateError, PatternError, TooLargeError
from lifecore.pattern import Pattern
from lifecore.results.analysis import Analysis, PlacedObject
from lifecore.results.census import CensusEntry
from lifecore.results.mechanism import NO_HINTS, Hints, Mechanism
from lifecore.rule import LIFE, Rule

__all__ = [
    "LIFE",
    "Analysis",
    "CensusEntry",
    "CertificateError",
    "Hints",
    "Mechanism",
    "Pattern",
    "PatternError",
    "PlacedObject",
    "Rule",
    "TooLargeError",
    "analyze",
    "analyze_each",
    "identify",
    "verify",
]


def analyze(pattern: Pattern, effort: float = 1.0, stop: threading.Event | None = None) -> Analysis:
    """Proves how `pattern` ends, or says `unsettled`. `effort` multiplies the work budget.

    Setting `stop` from another thread raises `concurrent.futures.CancelledError` here.
    """
    from lifecore.fate.decide import decide  # loads the kernels

    return decide(pattern, effort, stop)


def analyze_each(
    patterns: Sequence[Pattern], effort: float = 1.0, stop: threading.Event | None = None
) -> Iterator[Analysis]:
    """Analyses many patterns, which is quicker if they are small. It ends at the first error."""
    from lifecore.fate.decide import decide_all

    return decide_all(patterns, effort, stop)


def identify(
    analysis: Analysis,
    effort: float = 1.0,
    stop: threading.Event | None = None,
    hints: Hints = NO_HINTS,
) -> Analysis:
    """Returns the analysis with what its pattern is: its `category`, and any `mechanism`."""
    from lifecore.mechanisms.identifying import identified

    return identified(analysis, hints, effort, stop)


def verify(
    pattern: Pattern, certificate: str, effort: float = 1.0, stop: threading.Event | None = None
) -> dict[str, Any]:
    """Checks a certificate with no search. Returns its claims, or raises `CertificateError`."""
    from lifecore.fate.claims import check

    return check(pattern, certificate, effort, stop)
