"""A pattern *explodes* if it fills an area with disorder. This is an observation, not a proof.

It is judged by the 8 x 8 blocks that have cells. Streams leave most of the area around them empty,
and an agar or a replicator has the same few blocks again and again. An explosion does neither.
"""

from math import pi, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# A pattern is plainly, or fairly, disordered if both its fill and its variety are above these.
_PLAINLY_DISORDERED = 0.5
_FAIRLY_DISORDERED = 0.15
_SAMPLE_SIZE = 4000  # blocks; a plain explosion has as many
_BLOCK_SIDE = 8


class Disorder(NamedTuple):
    """These figures measure how widely and how variously a pattern's 8 x 8 blocks are spread."""

    blocks: int  # that have cells
    radius: float  # in cells, of the disc in which they would be spread as widely
    fill: float  # their share of that disc, which is near 0 for streams
    variety: float  # the share that differ, which is near 0 for an agar or a replicator

    @classmethod
    def of(cls, blocks: NDArray[np.int64]) -> "Disorder":
        """Measures some blocks by medians, so that a few ships far out make no difference."""
        stride = max(len(blocks) // _SAMPLE_SIZE, 1)
        x, y, cells = blocks[::stride].T  # a place counted in blocks, and a bitmap of 64 cells
        squared_distances = (x - np.median(x)) ** 2 + (y - np.median(y)) ** 2
        # The median distance from a disc's centre encloses half of its area.
        area = 2 * pi * max(float(np.median(squared_distances)), 1)
        variety = len(np.unique(cells)) / len(cells)
        return cls(len(blocks), _BLOCK_SIDE * sqrt(area / pi), len(blocks) / area, variety)

    def is_explosive(self, side: int) -> bool:
        """Tells whether a pattern that began in a box of that side seems to be exploding.

        It must have outgrown the box, which it might only fill and then stop.
        """
        return self.radius > side and min(self.fill, self.variety) > _FAIRLY_DISORDERED

    def is_plainly_exploding(self, side: int) -> bool:
        """Tells whether a pattern that began in a box of that side is exploding beyond doubt."""
        is_large = self.blocks >= _SAMPLE_SIZE and self.radius > 2 * side
        return is_large and min(self.fill, self.variety) > _PLAINLY_DISORDERED
