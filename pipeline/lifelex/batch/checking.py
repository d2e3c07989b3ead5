"""What a worker does with a row of someone's table: check it against its certificate."""

from concurrent.futures import CancelledError
from fractions import Fraction
from threading import Event
from typing import Any

import lifecore
from lifecore import CertificateError, Pattern, PatternError, formats
from lifecore.building.soups import SYMMETRIES
from lifecore.results.analysis import CLAIMS_OF_CYCLES, CLAIMS_OF_GROWTH
from lifecore.results.certificate_text import loaded
from lifelex.batch.task import storable
from lifelex.sources.paths import SOUPS
from lifelex.tables.row_types import KEY

Row = dict[str, Any]

_OF_PATTERN = "population", "width", "height", "canonical_digest"
_OF_PROOF = list(dict.fromkeys([*CLAIMS_OF_CYCLES, *CLAIMS_OF_GROWTH]))
COLUMNS = [*KEY, "rule", "rle", "evidence", *_OF_PATTERN, *_OF_PROOF]
UNPROVED = "unsettled", "error"


def faults(rows: list[Row], effort: float, stop: Event | None = None) -> list[str | None]:
    """Why each row fails, or None. A row whose `certificate` is None has one found for it."""
    return [_fault(row, effort, stop) for row in rows]


def is_proved(row: Row) -> bool:
    """Tells whether a row says that it is."""
    return row["fate"] not in UNPROVED or row["evidence"] is not None


def _fault(row: Row, effort: float, stop: Event | None) -> str | None:
    try:
        return _fault_in_proof(row, effort, stop) if is_proved(row) else _fault_without_proof(row)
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


def _fault_in_proof(row: Row, effort: float, stop: Event | None) -> str | None:
    pattern = _pattern(row, effort)
    if wrong := _fault_in_pattern(row, pattern):
        return wrong
    certificate = row["certificate"] or lifecore.analyze(pattern, effort, stop).certificate
    if not certificate:
        return "no certificate was found for it"
    claims = lifecore.verify(pattern, certificate, effort, stop)
    # A proof's column is null unless it is claimed, or belongs to the description of this fate.
    unchecked = _described(claims["fate"])
    facts = {name: claims.get(name) for name in _OF_PROOF if name not in unchecked}
    return _differences(row, facts | {"evidence": "proved"}, "its proof")


def _described(fate: str) -> tuple[str, ...]:
    """Returns the columns that this fate fills without a claim in its certificate."""
    if fate in ("linear_growth", "quadratic_growth"):
        return "period", "dx", "dy"
    return ("min_population",) if fate in ("still_life", "oscillator", "spaceship") else ()


def _fault_without_proof(row: Row) -> str | None:
    """An unsettled row has its pattern's columns, an error row not even those."""
    nulls = dict.fromkeys(name for name in _OF_PROOF if name != "fate")
    if row["fate"] == "error":
        nulls |= dict.fromkeys(["rule", *_OF_PATTERN])
    elif row["rle"] and (wrong := _fault_in_pattern(row, _pattern(row, 1))):
        return wrong
    return _differences(row, nulls, "a row with no proof")


def _fault_in_pattern(row: Row, pattern: Pattern) -> str | None:
    facts = {name: getattr(pattern, name) for name in _OF_PATTERN}
    if wrong := _differences(row, {"rule": str(pattern.rule), **facts}, "its pattern"):
        return wrong
    family, _, symmetry = str(row["source"]).partition("/")
    if family == SOUPS and symmetry in SYMMETRIES:
        soup = Pattern.soup(str(row["name"]), symmetry, pattern.rule)
        if soup.digest != pattern.digest:
            return "its rle is not the soup of that name"
    return None


def _pattern(row: Row, effort: float) -> Pattern:
    """One that is too large for the `rle` column is in the certificate."""
    try:
        text = row["rle"] or loaded(row["certificate"], effort)["macrocell"]
        data = str.encode(text)
    except (KeyError, TypeError, ValueError):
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
