"""A growing pattern, seen once a period, is modelled as *families*: heads, streams and areas.

Cells and shifts are *keys*: (x, y) is the number x + y * 2**32. So keys add as vectors do, and sort
in reading order. A *velocity* here is a shift per period. A family has up to three of them,
A < B < C. After k more periods, a corner c of size n stands for the cells

    head     c + k A
    stream   c + k A + i (B - A)                  0 <= i <= n + k
    area     c + k A + i (B - A) + j (C - A)      0 <= i, j  and  i + j <= n + k

so a stream's ends, and an area's three corners, each move with one of the velocities.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import comb

import numpy as np
from numpy.typing import NDArray

from lifecore.kernels.lists.keys import Keys


@dataclass(frozen=True, eq=False)
class Family:
    """A family is some points, lines or triangles of cells, each with a corner and a size."""

    velocities: tuple[int, ...]
    corners: Keys
    sizes: NDArray[np.int64]

    @property
    def dimension(self) -> int:
        """Returns 0 for a head, 1 for a stream and 2 for an area."""
        return len(self.velocities) - 1

    @property
    def steps(self) -> list[int]:
        """Returns the shifts from a cell to its next copies: B - A, and for an area also C - A."""
        return [velocity - self.velocities[0] for velocity in self.velocities[1:]]

    def after(self, periods: int) -> "Family":
        """Returns the family as it is so many periods later."""
        corners = self.corners + periods * self.velocities[0]
        return Family(self.velocities, corners, self.sizes + periods)

    def tips(self) -> list[Keys]:
        """Returns, for each velocity, the cells at the end or corner that moves with it."""
        return [self.corners, *(self.corners + self.sizes * step for step in self.steps)]

    def tips_at(self, velocity: int) -> Keys:
        """Returns the cells at the end or corner that moves with one of the velocities."""
        return self.tips()[self.velocities.index(velocity)]

    def members(self, top: int, bottom: int) -> Keys:
        """Returns the family's cells in the rows from `top` to `bottom`, in no particular order."""
        starts, sizes, step = self._as_lines()
        # Keys are in reading order, so those of a band of rows are a range.
        low = (top << 32) - (1 << 31)
        high = (bottom << 32) + (1 << 31) - 1
        firsts = np.maximum(-((starts - low) // step), 0)
        lasts = np.minimum((high - starts) // step, sizes)
        return _along_lines(starts, firsts, lasts, step)[0]

    def _as_lines(self) -> tuple[Keys, NDArray[np.int64], int]:
        """Returns the family as parallel lines: their first cells, their sizes and their step."""
        if self.dimension == 0:
            return self.corners, np.zeros_like(self.sizes), 1
        if self.dimension == 2:  # an area is a stream for each i
            zeros = np.zeros_like(self.sizes)
            starts, taken = _along_lines(self.corners, zeros, self.sizes, self.steps[0])
            return starts, np.repeat(self.sizes, self.sizes + 1) - taken, self.steps[1]
        return self.corners, self.sizes, self.steps[-1]

    def count(self) -> int:
        """Returns exactly how many cells the family has, counting any repeats."""
        sizes, copies = np.unique(self.sizes, return_counts=True)
        pairs = zip(sizes.tolist(), copies.tolist(), strict=True)
        return sum(n * comb(size + self.dimension, self.dimension) for size, n in pairs)

    def population(self, periods: int) -> float:
        """Returns roughly how many cells there are so many periods later, to size up a proof."""
        total = float(((self.sizes + periods + 1.0) ** self.dimension).sum())
        return total / max(self.dimension, 1)  # a triangle is half a square


def merged(families: Iterable[Family]) -> list[Family]:
    """Joins the families that have the same velocities into one."""
    by_velocities: dict[tuple[int, ...], list[Family]] = {}
    for family in families:
        by_velocities.setdefault(family.velocities, []).append(family)
    joined = []
    for velocities, same in by_velocities.items():
        corners = np.concatenate([family.corners for family in same])
        sizes = np.concatenate([family.sizes for family in same])
        joined.append(Family(velocities, corners, sizes))
    return joined


def _along_lines(keys: Keys, firsts: Keys, lasts: Keys, step: int) -> tuple[Keys, Keys]:
    """Returns key + i * step for each key and each i from its first to its last, and those i."""
    counts = np.maximum(lasts - firsts + 1, 0)
    earlier = counts.cumsum() - counts  # how many cells the lines before each one have
    places = np.arange(counts.sum()) + np.repeat(firsts - earlier, counts)
    return np.repeat(keys, counts) + places * step, places
