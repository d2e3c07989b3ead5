"""Taking values out of JSON that anyone may have written."""

import re
from typing import Any

import numpy as np

from lifecore.errors import CertificateError
from lifecore.fate.checking.run import LAST_GENERATION
from lifecore.formats.rle import cells_of
from lifecore.shapes.cells import Cells

FURTHEST = 4 * LAST_GENERATION  # of any coordinate or shift
_RUNS = re.compile(r"[0-9bo$]++!")


def require(condition: object, fault: str) -> None:
    if not condition:
        raise CertificateError(fault)


def fields(data: Any, what: str, names: str, optional: str = "") -> list[Any]:
    """The values of just these keys. The optional ones follow, as None if they are absent."""
    needed, known = names.split(), names.split() + optional.split()
    require(
        isinstance(data, dict) and set(needed) <= data.keys() <= set(known),
        f"{what} must have just these keys: {', '.join(needed)}",
    )
    return [data.get(name) for name in known]


def whole(value: Any, what: str, low: int = -FURTHEST, high: int = FURTHEST) -> int:
    is_right = type(value) is int and low <= value <= high
    require(is_right, f"{what} must be a whole number from {low} to {high}")
    return int(value)


def items(value: Any, what: str, fewest: int = 1, most: int | None = None) -> list[Any]:
    is_right = isinstance(value, list) and fewest <= len(value) <= (most or len(value))
    count = fewest if fewest == most else f"{fewest} to {most}" if most else f"{fewest} or more"
    require(is_right, f"{what} must be a list of {count} items")
    return list(value)


def numbers(value: Any, what: str, count: int, furthest: int = FURTHEST) -> list[int]:
    return [whole(one, what, -furthest, furthest) for one in items(value, what, count, count)]


def shape(rle: Any, most: int) -> Cells:
    """At least one cell, in reading order, with the corner of their box at 0, 0."""
    require(
        isinstance(rle, str) and _RUNS.fullmatch(rle), "an rle must be runs of b, o and $, then !"
    )
    cells = cells_of(rle[:-1])
    require(0 < len(cells) <= most, f"an rle must have 1 to {most:,} cells")
    require(not cells.min(axis=0).any() and cells.max() <= FURTHEST, "an rle must fill its box")
    return cells


def placed(rle: Any, at: Any, most: int) -> Cells:
    return np.add(shape(rle, most), numbers(at, "a place", 2))
