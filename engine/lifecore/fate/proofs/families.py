"""The model of a growing pattern, seen once a period: heads, streams and areas of cells.

A *velocity* here is a shift per period, as a key. A family has up to three of them, A < B < C.
After k more periods, a corner c of size n stands for the cells

    head     c + k A
    stream   c + k A + i (B - A)                  0 <= i <= n + k
    area     c + k A + i (B - A) + j (C - A)      0 <= i, j  and  i + j <= n + k

so a stream's ends, and an area's three corners, each move with one of the velocities.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lifecore.cells import Cells
from lifecore.errors import TooManyCellsError
from lifecore.kernels.keys import Keys

REACH = 1 << 30  # of the coordinates that keys can hold, with room to spare


def to_keys(cells: Cells) -> Keys:
    """Sorted."""
    if len(cells) and max(cells.max(), -cells.min()) >= REACH:
        raise TooManyCellsError("it is over 2^30 wide")
    keys = cells[:, 1] << 32
    keys += cells[:, 0]
    keys.sort()
    return keys


def to_cells(keys: Keys | Sequence[int]) -> Cells:
    keys = np.asarray(keys, np.int64)
    y = keys + (1 << 31) >> 32
    return np.stack([keys - (y << 32), y], axis=1)


def vector(key: int) -> tuple[int, int]:
    y = key + (1 << 31) >> 32
    return key - (y << 32), y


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

    def members(self) -> tuple[Keys, Keys]:
        """The cells that the family adds, and those that it takes away.

        Run back past its start, a stream has a negative length: it takes from the head the cells
        that the head has yet to make. Sums from 0 to n < -1 are minus the sums from n + 1 to -1.
        """
        keys, sizes, adds = self.corners, self.sizes, np.ones(len(self.sizes), np.bool_)
        for number, step in enumerate(self.steps, 1):
            counts = np.abs(sizes + 1)
            firsts = counts.cumsum() - counts - np.minimum(sizes + 1, 0)  # where each i is 0
            places = np.arange(counts.sum())
            keys = np.repeat(keys - firsts * step, counts) + places * step
            adds = np.repeat(adds == (sizes >= 0), counts)
            if number < self.dimension:
                sizes = np.repeat(sizes + firsts, counts) - places
        return (keys, keys[:0]) if adds.all() else (keys[adds], keys[~adds])

    def population(self, periods: int) -> float:
        """Roughly, for sizing up a proof."""
        return float(((self.sizes + periods + 1.0) ** self.dimension).sum()) / max(
            self.dimension, 1
        )


def is_union(keys: Keys, families: Sequence[Family], periods: int) -> bool:
    """Whether the families, that many periods on, have each of `keys` just once and no more."""
    added, taken = zip(*(family.after(periods).members() for family in families), strict=True)
    if sum(map(len, added)) != len(keys) + sum(map(len, taken)):
        return False
    if any(map(len, taken)):
        keys = np.sort(np.concatenate([keys, *taken]))
    return np.array_equal(np.sort(np.concatenate(added)), keys)
