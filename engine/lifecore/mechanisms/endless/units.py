"""Finding the unit that a piece of a wick, fuse or agar repeats."""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from lifecore.kernels.lists.keys import Keys, absent
from lifecore.kernels.lists.rows import keep_common, steps_from_pivots
from lifecore.objects.cell_sets import to_cells, to_keys, vector
from lifecore.shapes.cells import Cells, bounds

_FEWEST_COPIES, _SHORTEST = 4, 8  # the latter in cells
_LEAST_SHARE = 1 / 3  # of the cells
_PIVOTS = 5  # cells along the pattern, of which one is likely to lie in the row
_PIVOT_NUMBERS = np.arange(1, _PIVOTS + 1)
_MOST_STEPS = 16


class Row(NamedTuple):
    """Copies of one unit, a `step` apart. A cell's *place* is its product with the step.

    The row holds all the cells whose places are from `low` and below `high`.
    """

    step: Cells
    low: int
    high: int

    @property
    def length(self) -> int:
        """The number of places in one unit."""
        return int(self.step @ self.step)

    def unit(self, cells: Cells) -> Cells:
        along = cells @ self.step
        return cells[(along >= self.low) & (along < self.low + self.length)]

    def copies(self, unit: Cells, low: int, high: int) -> Cells:
        """Returns the endless pattern's cells in another range of places."""
        numbers = np.arange((low - self.low) // self.length, (high - self.low) // self.length + 1)
        many = (unit + numbers[:, None, None] * self.step).reshape(-1, 2)
        along = many @ self.step
        return many.compress((along >= low) & (along < high), axis=0)

    def folded(self, cells: Cells) -> Cells:
        """Moves each cell by whole steps into the first unit."""
        return np.asarray(
            cells - ((cells @ self.step - self.low) // self.length)[:, None] * self.step
        )

    def reversed(self) -> "Row":
        return Row(-self.step, 1 - self.high, 1 - self.low)


def rows_in(cells: Cells) -> Iterator[Row]:
    """Yields the rows that go right across the pattern and hold much of it, shortest step first."""
    _, _, width, height = bounds(cells)
    if max(width, height) < _SHORTEST:
        return
    keys = to_keys(cells)
    for key in _steps(keys, axis=0 if width > height else 1):
        step = np.array(vector(key))
        length, along = int(step @ step), cells @ step
        # A cell with no copy one step on ends a row at that copy, and likewise backwards.
        ends, starts = (to_cells(absent(keys, sign * key, keys)) @ step for sign in (1, -1))
        breaks = np.unique(np.append(ends + length, starts))
        lows, highs = breaks[:-1] + 1 - length, breaks[1:]
        counts = np.diff(np.sort(along).searchsorted([lows, highs]), axis=0)[0]
        if len(counts) and counts.max() >= _LEAST_SHARE * len(cells):
            best = counts.argmax()
            low, high = int(lows[best]), int(highs[best])
            if high - low >= length * _step_of(key).fewest_copies:
                yield Row(step, low, high)


def _steps(keys: Keys, axis: int) -> list[int]:
    """Returns the shortest steps along which enough of the cells have enough copies in a row.

    The steps are those that some pivots suggest, which are spread along an axis.
    """
    along = to_cells(keys)[:, axis].copy()
    places = np.sort(along)[_PIVOT_NUMBERS * len(keys) // (_PIVOTS + 1)]
    scratch = np.empty(_PIVOTS * len(keys), np.int64)
    found = set(scratch[: steps_from_pivots(keys, along, places, scratch)].tolist())
    shortest = sorted(map(_step_of, found))[: 8 * _MOST_STEPS]
    steps = np.array([step.key for step in shortest], np.int64)
    copies = np.array([int(step.fewest_copies) for step in shortest], np.int64)
    fewest = ceil(_LEAST_SHARE * len(keys))
    common: list[int] = steps[
        : keep_common(keys, steps, copies, fewest, _MOST_STEPS, scratch)
    ].tolist()
    return common


class _Step(NamedTuple):
    length: int  # squared
    key: int
    fewest_copies: float  # in a row


@lru_cache(maxsize=4096)
def _step_of(key: int) -> _Step:
    x, y = vector(key)
    return _Step(x * x + y * y, key, max(_FEWEST_COPIES, _SHORTEST / max(abs(x), abs(y))))
