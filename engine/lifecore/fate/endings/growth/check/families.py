"""The model of a growing pattern, seen once a period: heads, streams and areas of cells.

A *velocity* here is a shift per period, as a key. A family has up to three of them, A < B < C.
After k more periods, a corner c of size n stands for the cells

    head     c + k A
    stream   c + k A + i (B - A)                  0 <= i <= n + k
    area     c + k A + i (B - A) + j (C - A)      0 <= i, j  and  i + j <= n + k

so a stream's ends, and an area's three corners, each move with one of the velocities.
"""

from dataclasses import dataclass
from math import comb

import numpy as np
from numpy.typing import NDArray

from lifecore.kernels.lists.keys import Keys


@dataclass(frozen=True, eq=False)
class Family:
    velocities: tuple[int, ...]
    corners: Keys
    sizes: NDArray[np.int64]

    @property
    def dimension(self) -> int:
        return len(self.velocities) - 1

    @property
    def steps(self) -> list[int]:
        return [velocity - self.velocities[0] for velocity in self.velocities[1:]]

    def after(self, periods: int) -> "Family":
        corners = self.corners + periods * self.velocities[0]
        return Family(self.velocities, corners, self.sizes + periods)

    def tips(self) -> list[Keys]:
        """For each velocity, the cells that move with it."""
        return [self.corners, *(self.corners + self.sizes * step for step in self.steps)]

    def tips_at(self, velocity: int) -> Keys:
        return self.tips()[self.velocities.index(velocity)]

    def members(self, top: int, bottom: int) -> Keys:
        """Its cells in the rows from `top` to `bottom`."""
        keys, sizes = self.corners, self.sizes
        if self.dimension == 2:  # an area is a stream for each i
            keys, taken = _runs(keys, np.zeros_like(sizes), sizes, self.steps[0])
            sizes = np.repeat(sizes, sizes + 1) - taken
        if not self.dimension:
            sizes = np.zeros_like(sizes)
        # Keys are in reading order, so those of a band of rows are a range.
        low, high, step = (
            (top << 32) - (1 << 31),
            (bottom << 32) + (1 << 31) - 1,
            [1, *self.steps][-1],
        )
        firsts, lasts = (
            np.maximum(-((keys - low) // step), 0),
            np.minimum((high - keys) // step, sizes),
        )
        return _runs(keys, firsts, lasts, step)[0]

    def count(self) -> int:
        sizes, copies = np.unique(self.sizes, return_counts=True)
        pairs = zip(sizes.tolist(), copies.tolist(), strict=True)
        return sum(n * comb(size + self.dimension, self.dimension) for size, n in pairs)

    def population(self, periods: int) -> float:
        """Roughly, for sizing up a proof."""
        return float(((self.sizes + periods + 1.0) ** self.dimension).sum()) / max(
            self.dimension, 1
        )


def _runs(keys: Keys, firsts: Keys, lasts: Keys, step: int) -> tuple[Keys, Keys]:
    """Each key + i step, for i from its first to its last; and each i."""
    counts = np.maximum(lasts - firsts + 1, 0)
    places = np.arange(counts.sum()) + np.repeat(firsts + counts - counts.cumsum(), counts)
    return np.repeat(keys, counts) + places * step, places
