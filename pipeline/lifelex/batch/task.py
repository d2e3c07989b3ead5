"""What a worker does with a pattern: analyse it, and put the answer as plain table values."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from fractions import Fraction
from functools import lru_cache
from operator import attrgetter, itemgetter
from threading import Event
from time import perf_counter
from typing import Any, NamedTuple

from lifecore import Analysis, CensusEntry, Hints, Pattern, PatternError, analyze_each
from lifecore.formats.common import MAX_SPAN
from lifecore.mechanisms.categories import category_of
from lifelex import limits
from lifelex.batch.version import RESULTS_VERSION
from lifelex.errors import LifelexError
from lifelex.lexicon.mechanisms import identified
from lifelex.tables.row_types import KEY, CensusRow, MechanismRow, PatternRow

PATIENCE = 4
_OF_ITEM = (*KEY, "title", "description", "exhibit_x", "exhibit_y")
_OF_PATTERN = ("rule", "rle", "population", "width", "height", "category")
_OF_ANALYSIS = [name for name in PatternRow._fields if name not in (*_OF_ITEM, *_OF_PATTERN)]
_OF_OBJECT = [name for name in CensusRow._fields if name not in (*KEY, "object")]
_COLUMNS = (*_OF_PATTERN, *_OF_ANALYSIS)
_BLANK = attrgetter(*_OF_ITEM)(PatternRow())
_of_analysis = attrgetter(*_OF_ANALYSIS)
_in_row_order = itemgetter(*map((*_COLUMNS, *_OF_ITEM).index, PatternRow._fields))


class Result(NamedTuple):
    """The columns that depend only on a pattern's cells and rule."""

    row: PatternRow
    census: list[CensusRow]
    certificate: str | None = None
    mechanism: MechanismRow | None = None


class Request(NamedTuple):
    """What is asked about each pattern."""

    effort: float
    wants_mechanism: bool = False
    wants_certificate: bool = False


class Outcome(NamedTuple):
    results: list[Result]
    seconds: float


def failure(cause: str) -> Result:
    return Result(PatternRow(fate="error", detail=cause), [])


def check_version(version: str) -> None:
    if version != RESULTS_VERSION:
        raise LifelexError("a worker runs another version of lifelex; install the same one on all")


def work(
    subjects: list[tuple[Pattern, Hints]],
    request: Request,
    version: str,
    seconds: float,
    stop: Event | None = None,
) -> Outcome:
    """One task, here or on another machine. If it takes far longer than the `seconds` that were
    meant, it leaves the later patterns to be shared out again."""
    check_version(version)
    start, results = perf_counter(), list[Result]()
    patterns = [pattern for pattern, _ in subjects]
    analyses = analyze_each(patterns, request.effort, stop)
    for _, hints in subjects:
        results.append(next_result(analyses, hints, request, stop))
        if perf_counter() - start > PATIENCE * seconds:
            break
        if results[-1].row.fate == "error":
            analyses = analyze_each(patterns[len(results) :], request.effort, stop)
    return Outcome(results, perf_counter() - start)


def next_result(
    analyses: Iterator[Analysis], hints: Hints, request: Request, stop: Event | None
) -> Result:
    try:
        found = next(analyses)
        if request.wants_mechanism:
            found = identified(found, hints, request.effort, stop)
        return result_of(found, request.wants_certificate)
    except PatternError as error:
        return failure(str(error))
    except MemoryError:
        return failure("there is not enough memory to analyse it")
    except (CancelledError, OSError):
        raise
    except Exception as error:  # a fault of ours costs one row, not the other million
        return failure(f"lifelex failed on this pattern, which is a bug: {error!r}")


def result_of(found: Analysis, wants_certificate: bool) -> Result:
    pattern = found.pattern
    left, top, width, height = pattern.bounds
    # Unless the grid is bounded, a result is shared by these cells wherever they lie.
    if (left or top) and not pattern.rule.grid:
        pattern = pattern.moved(-left, -top)
    has_rle = pattern.population <= limits.RLE_CELLS and max(width, height) < MAX_SPAN
    rle = pattern.to_rle() if has_rle else None
    category = found.category or category_of(found, None)  # a soup is not identified
    values = (
        str(pattern.rule),
        rle,
        pattern.population,
        width,
        height,
        category,
        *_of_analysis(found),
    )
    certificate = found.certificate if wants_certificate else None
    if certificate and not has_rle:
        whole = json.loads(certificate) | {"macrocell": pattern.to_macrocell()}
        certificate = json.dumps(whole, separators=(",", ":"))
    mechanism = MechanismRow(**vars(found.mechanism)) if found.mechanism else None
    return Result(_row(values), list(map(_census_row, found.census)), certificate, mechanism)


def _row(values: Sequence[Any]) -> PatternRow:
    """From values for `_COLUMNS`. `detail` gets the digits of those that fit no column."""
    fitting, notes = storable(_COLUMNS, values)
    row = PatternRow._make(_in_row_order((*fitting, *_BLANK)))
    if notes:
        row = row._replace(detail="; ".join(filter(None, [(row.detail or "").rstrip("."), *notes])))
    return row


@lru_cache(maxsize=4096)
def _census_row(entry: CensusEntry) -> CensusRow:
    values, _ = storable(_OF_OBJECT, [getattr(entry, name) for name in _OF_OBJECT])
    return CensusRow(**dict(zip(_OF_OBJECT, values, strict=True)))


def storable(names: Sequence[str], values: Sequence[Any]) -> tuple[list[Any], list[str]]:
    """The values as their columns hold them, and notes of those that are too large."""
    fitting, notes = list(values), []
    for place, value in enumerate(values):
        if value is None:
            continue
        if type(value) is Fraction:
            fitting[place] = float(value)
        elif type(value) is int and not -(2**63) <= value < 2**63:
            fitting[place] = None
            notes.append(f"{names[place]} is {value}")
    return fitting, notes
