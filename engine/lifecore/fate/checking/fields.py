"""The values in a certificate's JSON, which anyone may have written.

Every number that is read is held to the range in which the checks' arithmetic is exact. Anything
that is wrong raises CertificateError.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np

from lifecore.errors import CertificateError
from lifecore.fate.checking.run import LAST_GENERATION, Run
from lifecore.formats.rle import cells_of, runs_of
from lifecore.shapes.cells import Cells, bounds, in_order

T = TypeVar("T")
Data = dict[str, Any]  # a JSON object

FURTHEST = 4 * LAST_GENERATION  # the limit on any coordinate or shift
MOST_ITEMS = (
    1000  # members, families, triangles or sites, each of which is compared with every other
)
_RUNS = re.compile(r"[0-9bo$]++!")


def require(condition: object, fault: str) -> None:
    if not condition:
        raise CertificateError(fault)


def read_proof(data: Any, readers: Mapping[str, Callable[..., T]], run: Run) -> T:
    """Returns what the reader for a proof's "kind" makes of its other keys."""
    kind = data.get("kind") if isinstance(data, dict) else None
    require(kind in list(readers), f"the kind of a proof here must be one of {', '.join(readers)}")
    generation = whole(data.get("generation"), "a generation", 0, LAST_GENERATION)
    rest = {key: value for key, value in data.items() if key not in ("kind", "generation")}
    return readers[str(kind)](generation, rest, run)


def fields(data: Any, what: str, names: str, optional: str = "") -> list[Any]:
    """Returns the values of an object that must have just the keys in `names`.

    Those of the `optional` keys follow, as None where they are absent.
    """
    needed = names.split()
    known = needed + optional.split()
    require(
        isinstance(data, dict) and set(needed) <= data.keys() <= set(known),
        f"{what} must have just these keys: {', '.join(needed)}",
    )
    return [data.get(name) for name in known]


def whole(value: Any, what: str, low: int = -FURTHEST, high: int = FURTHEST) -> int:
    """Returns a value that must be a whole number from `low` to `high`."""
    is_right = type(value) is int and low <= value <= high
    require(is_right, f"{what} must be a whole number from {low} to {high}")
    return int(value)


def items(value: Any, what: str, fewest: int = 1, most: int | None = None) -> list[Any]:
    """Returns a value that must be a list of so many items."""
    if fewest == most:
        count = str(fewest)
    elif most:
        count = f"{fewest} to {most}"
    else:
        count = f"{fewest} or more"
    is_right = isinstance(value, list) and fewest <= len(value) <= (most or len(value))
    require(is_right, f"{what} must be a list of {count} items")
    return list(value)


def numbers(value: Any, what: str, count: int, furthest: int = FURTHEST) -> list[int]:
    """Returns a value that must be a list of `count` whole numbers."""
    return [whole(one, what, -furthest, furthest) for one in items(value, what, count, count)]


def read_period(value: Any, most: int = LAST_GENERATION) -> int:
    return whole(value, "a period", 1, most)


def read_motion(period: Any, dx: Any, dy: Any) -> tuple[int, int, int]:
    """Returns a period and a shift, which must be no faster than light."""
    period = read_period(period)
    return period, whole(dx, "dx", -period, period), whole(dy, "dy", -period, period)


def read_shape(rle: Any, most: int) -> Cells:
    """Returns from 1 to `most` cells, in reading order, with the corner of their box at 0, 0."""
    is_rle = isinstance(rle, str) and _RUNS.fullmatch(rle)
    require(is_rle, "an rle must be runs of b, o and $, then !")
    cells = cells_of(rle[:-1])
    require(0 < len(cells) <= most, f"an rle must have 1 to {most:,} cells")
    require(not cells.min(axis=0).any() and cells.max() <= FURTHEST, "an rle must fill its box")
    return cells


def read_placed_cells(rle: Any, at: Any, most: int) -> Cells:
    """Returns the cells of an "rle", with the corner of their box `at` some place."""
    return np.add(read_shape(rle, most), numbers(at, "a place", 2))


def write_placed_cells(cells: Cells) -> Data:
    """Returns the "rle" and "at" from which `read_placed_cells` gets these cells back."""
    corner = bounds(cells)[:2]
    return {"rle": runs_of(in_order(cells) - corner).replace("\n", ""), "at": corner}
