"""Prove how Game of Life patterns end, and keep the answers as tables.

>>> import lifelex
>>> lifelex.analyze(lifelex.pattern("acorn")).stabilizes_at
5206
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lifecore import (
        Analysis,
        CensusEntry,
        CertificateError,
        Mechanism,
        Pattern,
        PatternError,
        PlacedObject,
        Rule,
        TooLargeError,
    )
    from lifelex.api import analyze, analyze_all, history, pattern, verify
    from lifelex.errors import LifelexError
    from lifelex.lexicon.objects import object_name
    from lifelex.tables.parquet import load

__all__ = [
    "Analysis",
    "CensusEntry",
    "CertificateError",
    "LifelexError",
    "Mechanism",
    "Pattern",
    "PatternError",
    "PlacedObject",
    "Rule",
    "TooLargeError",
    "analyze",
    "analyze_all",
    "history",
    "load",
    "object_name",
    "pattern",
    "verify",
]

# Each name is imported on first use, so that nobody waits for libraries that they do not need.
_HOMES = dict.fromkeys(__all__, "lifecore") | {
    "LifelexError": "lifelex.errors",
    "analyze": "lifelex.api",
    "analyze_all": "lifelex.api",
    "history": "lifelex.api",
    "load": "lifelex.tables.parquet",
    "object_name": "lifelex.lexicon.objects",
    "pattern": "lifelex.api",
    "verify": "lifelex.api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'lifelex' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
