"""Telling whether a pattern has filled an area with disorder. It is an observation, not a proof."""

from math import pi, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_PLAINLY, _FAIRLY = 0.5, 0.15  # of both the fill and the variety
_SAMPLE = 4000  # blocks; a plain explosion has as many
_BLOCK_SIDE = 8


class Disorder(NamedTuple):
    """Of the 8 x 8 blocks that have cells."""

    blocks: int
    radius: float  # in cells, of the disc in which they would be spread as widely
    fill: float  # their share of that disc, which is near 0 for streams
    variety: float  # the share that differ, which is near 0 for an agar or a replicator

    @classmethod
    def of(cls, blocks: NDArray[np.int64]) -> "Disorder":
        """By medians, so that a few ships far out make no difference."""
        x, y, cells = blocks[:: len(blocks) // _SAMPLE or 1].T
        squares = (x - np.median(x)) ** 2 + (y - np.median(y)) ** 2
        area = 2 * pi * max(float(np.median(squares)), 1)
        variety = len(np.unique(cells)) / len(cells)
        return cls(len(blocks), _BLOCK_SIDE * sqrt(area / pi), len(blocks) / area, variety)

    def is_explosive(self, side: int) -> bool:
        """For a pattern that began in a box of that side, which it may fill and then stop."""
        return self.radius > side and min(self.fill, self.variety) > _FAIRLY

    def is_plain(self, side: int) -> bool:
        is_large = self.blocks >= _SAMPLE and self.radius > 2 * side
        return is_large and min(self.fill, self.variety) > _PLAINLY
