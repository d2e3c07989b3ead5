"""Finding the unit that a piece of a wick, fuse or agar repeats."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from lifecore.kernels.lists.keys import Keys, absent, present
from lifecore.objects.cell_sets import to_cells, to_keys, vector
from lifecore.shapes.cells import Cells, bounds

_FEWEST_COPIES, _SHORTEST = 4, 8  # the latter in cells
_LEAST_SHARE = 1 / 3  # of the cells
_PIVOTS = 5  # cells along the pattern, of which one is likely to lie in the row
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
    if max(bounds(cells)[2:]) < _SHORTEST:
        return
    keys = to_keys(cells)
    for key, step in _steps(keys):
        length, along = int(step @ step), cells @ step
        # A cell with no copy one step on ends a row at that copy, and likewise backwards.
        ends, starts = (to_cells(absent(keys, sign * key, keys)) @ step for sign in (1, -1))
        breaks = np.unique(np.append(ends + length, starts))
        lows, highs = breaks[:-1] + 1 - length, breaks[1:]
        counts = np.diff(np.sort(along).searchsorted([lows, highs]), axis=0)[0]
        if len(counts) and counts.max() >= _LEAST_SHARE * len(cells):
            best = counts.argmax()
            low, high = int(lows[best]), int(highs[best])
            if high - low >= length * _fewest_copies(key):
                yield Row(step, low, high)


def _steps(keys: Keys) -> list[tuple[int, Cells]]:
    """Returns the steps along which some pivot has enough copies in a row."""
    found: set[int] = set()
    for pivot in _pivots(keys):
        both_ways = present(pivot - keys[::-1], pivot, keys)
        found.update(np.abs(present(2 * both_ways, pivot, keys) // 2).tolist())
    steps = np.array(sorted(found - {0}), np.int64)
    vectors = to_cells(steps)
    shortest = (vectors**2).sum(axis=1).argsort(kind="stable")[: 8 * _MOST_STEPS].tolist()
    often = (n for n in shortest if _repeats_often(keys, int(steps[n])))
    return [(int(steps[n]), vectors[n]) for n in islice(often, _MOST_STEPS)]


def _pivots(keys: Keys) -> Iterator[int]:
    """Yields cells that are spread along the pattern's longer side, each half-way across it."""
    cells = to_cells(keys)
    width, height = bounds(cells)[2:]
    along = cells[:, 0 if width > height else 1]
    for place in np.sort(along)[np.arange(1, _PIVOTS + 1) * len(keys) // (_PIVOTS + 1)]:
        across = keys[along == place]
        yield int(across[len(across) // 2])


def _fewest_copies(step: int) -> float:
    return max(_FEWEST_COPIES, _SHORTEST / max(map(abs, vector(step))))


def _repeats_often(keys: Keys, step: int) -> bool:
    """Tells whether as many cells begin a row of copies as would in the least row."""
    firsts, copies = keys, int(_fewest_copies(step))
    for count in range(1, copies):
        firsts = present(firsts, count * step, keys)
        if len(firsts) * copies < _LEAST_SHARE * len(keys) * (copies - count):
            return False
    return True
