"""Finding the unit that a piece of a wick, fuse or agar repeats."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from lifecore.cells import Cells, bounds
from lifecore.fate.verify.families import to_cells, to_keys, vector
from lifecore.kernels.lists.keys import Keys, absent, present

_FEWEST_COPIES, _SHORTEST = 4, 8  # the latter in cells
_LEAST_SHARE = 1 / 3  # of the cells
_PIVOTS = 5  # cells along the pattern, of which one is likely to lie in the stretch
_MOST_STEPS = 16


class Stretch(NamedTuple):
    """The cells whose product with `step` is from `low` and below `high` repeat along it."""

    step: Cells
    low: int
    high: int

    @property
    def length(self) -> int:
        """Of one unit, in those products."""
        return int(self.step @ self.step)

    def unit(self, cells: Cells) -> Cells:
        along = cells @ self.step
        return cells[(along >= self.low) & (along < self.low + self.length)]

    def copies(self, unit: Cells, low: int, high: int) -> Cells:
        """The endless pattern's cells in another range of products."""
        numbers = np.arange((low - self.low) // self.length, (high - self.low) // self.length + 1)
        many = (unit + numbers[:, None, None] * self.step).reshape(-1, 2)
        along = many @ self.step
        return many.compress((along >= low) & (along < high), axis=0)

    def reversed(self) -> "Stretch":
        return Stretch(-self.step, 1 - self.high, 1 - self.low)


def stretches(cells: Cells) -> Iterator[Stretch]:
    """Those that go right across the pattern and hold much of it, the shortest step first."""
    if max(bounds(cells)[2:]) < _SHORTEST:
        return
    keys = to_keys(cells)
    for key, step in _steps(keys):
        length, along = int(step @ step), cells @ step
        # A cell with no copy one step on ends a stretch at that copy, and likewise backwards.
        ends, starts = (to_cells(absent(keys, sign * key, keys)) @ step for sign in (1, -1))
        breaks = np.unique(np.append(ends + length, starts))
        lows, highs = breaks[:-1] + 1 - length, breaks[1:]
        counts = np.diff(np.sort(along).searchsorted([lows, highs]), axis=0)[0]
        if len(counts) and counts[best := counts.argmax()] >= _LEAST_SHARE * len(cells):
            low, high = int(lows[best]), int(highs[best])
            if high - low >= length * _fewest_copies(key):
                yield Stretch(step, low, high)


def _steps(keys: Keys) -> list[tuple[int, Cells]]:
    """Those along which some pivot has enough copies in a row."""
    cells = to_cells(keys)
    width, height = bounds(cells)[2:]
    by_length = keys[cells[:, 0].argsort(kind="stable")] if width > height else keys
    found: set[int] = set()
    for pivot in by_length[np.arange(1, _PIVOTS + 1) * len(keys) // (_PIVOTS + 1)].tolist():
        both_ways = present(pivot - keys[::-1], pivot, keys)
        found.update(np.abs(present(2 * both_ways, pivot, keys) // 2).tolist())
    steps = np.array(sorted(found - {0}), np.int64)
    vectors = to_cells(steps)
    shortest = (vectors**2).sum(axis=1).argsort(kind="stable")[: 8 * _MOST_STEPS].tolist()
    often = (n for n in shortest if _repeats_often(keys, int(steps[n])))
    return [(int(steps[n]), vectors[n]) for n in islice(often, _MOST_STEPS)]


def _fewest_copies(step: int) -> float:
    return max(_FEWEST_COPIES, _SHORTEST / max(map(abs, vector(step))))


def _repeats_often(keys: Keys, step: int) -> bool:
    """Whether as many cells begin a row of copies as would in the least stretch."""
    firsts, copies = keys, int(_fewest_copies(step))
    for count in range(1, copies):
        firsts = present(firsts, count * step, keys)
        if len(firsts) * copies < _LEAST_SHARE * len(keys) * (copies - count):
            return False
    return True
