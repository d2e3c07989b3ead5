"""A quadtree holds a pattern as a tree of distinct squares, as HashLife does.

It is a plain value that belongs to no engine's store. Its figures are found one level at a time, so
the cells are never listed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

LEAF_LEVEL = 4
MAX_LEVEL = 1024
MAX_NODES = 10_000_000  # so many real ones take over 200 MB as a macrocell
_PRIME = 2**255 - 19
_A, _B = 3**1001 % _PRIME + 1, 7**1003 % _PRIME + 1  # arbitrary, and unrelated

HalfPlane = tuple[int, int, int]  # a, b and c, for the points with ax + by + c >= 0


@dataclass(frozen=True, eq=False)
class Quadtree:
    """A quadtree is a square 2**level cells a side, with its corner at (`left`, `top`).

    `leaves` has 16 rows for each 16 x 16 leaf; bit i of a row is column i. `nodes` has rows of
    (level, nw, ne, sw, se). Id 0 is empty, the leaves count from 1, and the nodes follow them.
    Children come before their parents and are one level lower. The root is the last node.
    """

    leaves: NDArray[np.uint16]
    nodes: NDArray[np.int32]
    left: int
    top: int
    known_population: int | None = None

    @property
    def level(self) -> int:
        return int(self.nodes[-1, 0])

    def _levels(self) -> Iterator[tuple[int, NDArray[np.intp], NDArray[np.int32]]]:
        """Yields each level from the lowest up, with the ids of its nodes and their quadrants."""
        order = np.argsort(self.nodes[:, 0].astype(np.int16), kind="stable")
        levels, starts = np.unique(self.nodes[order, 0], return_index=True)
        for level, rows in zip(levels.tolist(), np.split(order, starts[1:]), strict=True):
            if level <= self.level:
                yield level, rows + 1 + len(self.leaves), self.nodes[rows, 1:]

    def _per_id(self, of_empty: int, of_leaves: NDArray[Any], fits_int64: bool) -> NDArray[Any]:
        """Returns an array with a value for each id, in which the nodes are yet to be filled in."""
        values = np.full(1 + len(self.leaves) + len(self.nodes), of_empty, np.int64)
        values[1 : 1 + len(self.leaves)] = of_leaves
        return values if fits_int64 else values.astype(object)

    @cached_property
    def _populations(self) -> NDArray[Any]:
        counts = self._per_id(0, np.bitwise_count(self.leaves).sum(axis=1), True)
        for _, ids, quadrants in self._levels():
            if counts.dtype != object and counts[quadrants].max() >> 61:
                counts = counts.astype(object)
            counts[ids] = counts[quadrants].sum(axis=1)
        return counts

    @property
    def population(self) -> int:
        return self.known_population or int(self._populations[-1])

    def _margin(self, lines: NDArray[np.bool_], near: list[int], far: list[int]) -> int:
        """Returns the number of empty lines between one side of the tree and its live cells.

        `lines` says which lines of each leaf are occupied, starting from that side. `near` lists
        the two quadrants on that side, and `far` the other two.
        """
        margins = self._per_id(0, lines.argmax(axis=1), self.level < 62)
        empty = self._populations == 0
        for level, ids, quadrants in self._levels():
            half = 1 << level - 1
            inner = np.where(empty[quadrants], 2 * half + 0 * margins[:1], margins[quadrants])
            margins[ids] = np.minimum(inner[:, near].min(axis=1), inner[:, far].min(axis=1) + half)
        return int(margins[-1])

    @cached_property
    def bounds(self) -> tuple[int, int, int, int]:
        """Returns the left, top, width and height of the live cells, or zeros if there are none."""
        if not self.population:
            return 0, 0, 0, 0
        rows = self.leaves != 0
        columns = np.bitwise_or.reduce(self.leaves, axis=1)[:, None] >> np.arange(16) & 1 != 0
        left = self._margin(columns, [0, 2], [1, 3])
        right = self._margin(columns[:, ::-1], [1, 3], [0, 2])
        top = self._margin(rows, [0, 1], [2, 3])
        bottom = self._margin(rows[:, ::-1], [2, 3], [0, 1])
        side = 1 << self.level
        return self.left + left, self.top + top, side - left - right, side - top - bottom

    def least(self, a: int, b: int) -> int:
        """Returns the least value of ax + by over the live cells. Both a and b are -1, 0 or 1."""
        left, top, width, height = self.bounds
        if not (a and b):
            return min(a * left + b * top, a * (left + width - 1) + b * (top + height - 1))
        nowhere = 8 << self.level  # for empty squares
        in_leaves = np.full(len(self.leaves), 2 << LEAF_LEVEL)
        for x, y in np.ndindex(16, 16):
            is_alive = (self.leaves[:, y] >> x) & 1 > 0
            np.minimum(in_leaves, a * x + b * y, out=in_leaves, where=is_alive)
        values = self._per_id(0, in_leaves, self.level < 58)
        for level, ids, quadrants in self._levels():
            steps = np.array([0, a, b, a + b], values.dtype) << level - 1
            inner = values[quadrants] + steps
            inner[self._populations[quadrants] == 0] = nowhere
            values[ids] = inner.min(axis=1)
        return int(values[-1]) + a * self.left + b * self.top

    def fingerprint(self, turn: Sequence[int] = (1, 0, 0, 1)) -> int:
        """Returns a hash of the cells that is the same however they are cut into squares.

        It is the sum of A**x B**y over the cells, counted from their box's corner, modulo a 255-bit
        prime. With a `turn` of a, b, c and d, each cell is first taken to (ax + by, cx + dy).
        """
        a, b, c, d = turn
        bases = _power(a, c), _power(b, d)
        rows, places = np.unique(self.leaves, return_inverse=True)
        across, down = (np.array([pow(n, i, _PRIME) for i in range(16)], object) for n in bases)
        of_rows = (rows[:, None] >> np.arange(16) & 1) @ across
        sums = self._per_id(0, np.zeros(len(self.leaves)), fits_int64=False)
        sums[1 : 1 + len(self.leaves)] = of_rows[places.reshape(-1, 16)] @ down % _PRIME
        for level, ids, quadrants in self._levels():
            east, south = (pow(n, 1 << level - 1, _PRIME) for n in bases)
            sums[ids] = sums[quadrants] @ np.array([1, east, south, east * south], object) % _PRIME
        x = a * self.left + b * self.top - self.least(a, b)
        y = c * self.left + d * self.top - self.least(c, d)
        return int(sums[-1]) * _power(x, y) % _PRIME

    def squares(
        self, level: int, window: tuple[int, int, int, int]
    ) -> tuple[NDArray[Any], NDArray[np.int32]]:
        """Returns the corners and ids of the live squares of `level` that meet a box of cells."""
        left, top, width, height = window
        fits_int64 = max(*map(abs, (*window, self.left, self.top)), 1 << self.level) < 1 << 61
        corners = np.array([(self.left, self.top)], np.int64 if fits_int64 else object)
        ids = np.array([len(self.leaves) + len(self.nodes)], np.int32)
        for below in range(self.level - 1, level - 1, -1):
            side = 1 << below
            steps = np.array([(0, 0), (side, 0), (0, side), (side, side)], corners.dtype)
            corners = (corners[:, None] + steps).reshape(-1, 2)
            ids = self.nodes[ids - 1 - len(self.leaves), 1:].ravel()
            x, y = corners.T
            keep = (x > left - side) & (x < left + width) & (y > top - side) & (y < top + height)
            keep &= self._populations[ids] != 0
            corners, ids = corners[keep], ids[keep]
        return corners, ids

    def may_meet(self, region: Sequence[HalfPlane], tolerance: int) -> bool:
        """Tells whether a live cell may lie in a region, which is an intersection of half-planes.

        If the answer is False, none does. If it is True, some live cell is in a square that meets
        every half-plane, and is no wider than `tolerance` or a leaf.
        """
        first_node = 1 + len(self.leaves)
        squares = [(first_node + len(self.nodes) - 1, self.left, self.top, 1 << self.level)]
        while squares:
            node, x, y, side = squares.pop()
            if node and all(
                a * (x + side * (a > 0)) + b * (y + side * (b > 0)) + c >= 0 for a, b, c in region
            ):
                if side > tolerance and node >= first_node:
                    side //= 2
                    for n, child in enumerate(self.nodes[node - first_node, 1:].tolist()):
                        squares.append((child, x + side * (n & 1), y + side * (n >> 1), side))
                elif self._populations[node]:
                    return True
        return False

    def samples(
        self, zoom: int, window: tuple[int, int, int, int]
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        """Returns points that stand for the cells in a window, and the population of each.

        The points are single cells or the corners of squares, fine enough for pixels 2**zoom cells
        a side. Some may lie just outside the window.
        """
        if zoom >= LEAF_LEVEL + 1:
            corners, ids = self.squares(min(zoom, self.level) - 1, window)
            return corners, self._populations[ids]
        corners, ids = self.squares(LEAF_LEVEL, window)
        bits = np.unpackbits(self.leaves[ids - 1].view(np.uint8), bitorder="little")
        leaf, y, x = np.nonzero(bits.reshape(-1, 16, 16))
        return corners[leaf] + np.stack([x, y], axis=1), np.ones(len(leaf), np.int64)


def _power(x: int, y: int) -> int:
    return pow(_A, x, _PRIME) * pow(_B, y, _PRIME) % _PRIME
