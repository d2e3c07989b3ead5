"""What a worker does with a row of someone's table: check it against its certificate."""

import json
from concurrent.futures import CancelledError
from fractions import Fraction
from threading import Event
from typing import Any

import lifecore
from lifecore import CertificateError, Pattern, PatternError, formats
from lifecore.analysis import CLAIMS_OF_CYCLES, CLAIMS_OF_GROWTH
from lifelex.batch.task import storable
from lifelex.tables.row_types import KEY

Row = dict[str, Any]

_OF_PATTERN = "population", "width", "height", "canonical_digest"
COLUMNS = list(
    dict.fromkeys(
        [*KEY, "rule", "rle", "evidence", *_OF_PATTERN, *CLAIMS_OF_CYCLES, *CLAIMS_OF_GROWTH]
    )
)


def faults(rows: list[Row], effort: float, stop: Event | None = None) -> list[str | None]:
    """Why each row fails, or None. A row whose `certificate` is None has one found for it."""
    return [_fault(row, effort, stop) for row in rows]


def _fault(row: Row, effort: float, stop: Event | None) -> str | None:
    try:
        pattern = _pattern(row)
        facts = {"rule": str(pattern.rule), "evidence": "proved"}
        facts |= {name: getattr(pattern, name) for name in _OF_PATTERN}
        if wrong := _differences(row, facts, "its pattern"):
            return wrong
        certificate = row["certificate"] or lifecore.analyze(pattern, effort, stop).certificate
        if not certificate:
            return "no certificate was found for it"
        return _differences(row, lifecore.verify(pattern, certificate, effort, stop), "its proof")
    except CertificateError as error:
        return f"its certificate fails: {error}"
    except PatternError as error:
        return f"its pattern cannot be read: {error}"
    except MemoryError:
        return "there is not enough memory to check it"
    except (CancelledError, OSError):
        raise
    except Exception as error:  # a fault of ours must not pass for a proof, or stop the others
        return f"lifelex failed on it, which is a bug: {error!r}"


def _pattern(row: Row) -> Pattern:
    """One that is too large for the `rle` column is in the certificate."""
    try:
        text = row["rle"] or json.loads(row["certificate"])["macrocell"]
        data = str.encode(text)
    except (KeyError, RecursionError, TypeError, ValueError):
        raise PatternError("the row has no rle, and its certificate no macrocell") from None
    return formats.read(data).pattern


def _differences(row: Row, facts: Row, whose: str) -> str | None:
    wrong = []
    exact = [Fraction(one) if one and name == "growth_rate" else one for name, one in facts.items()]
    for (name, fact), stored in zip(facts.items(), storable([*facts], exact)[0], strict=True):
        if row[name] != stored:
            said, true = ("null" if one is None else str(one)[:80] for one in (row[name], fact))
            wrong.append(f"{name} is {said}, but {whose} gives {true}")
    return "; ".join(wrong) or None
