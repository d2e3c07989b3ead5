"""This module says how Golly's bounded grids are spelt, placed, and joined at their edges."""

import re
from dataclasses import dataclass

import numpy as np

from lifecore.errors import PatternError
from lifecore.shapes.cells import Cells

MAX_SIDE = 2_000_000_000

_SIDE = r"(\d*)(\*?)([-+]\d*)?"
_SUFFIX = re.compile(rf"([PTKCS]){_SIDE}(?:,(?=.){_SIDE}|,?)")


@dataclass(frozen=True)
class BoundedGrid:
    """A bounded grid is a plane, torus, Klein bottle, cross-surface or sphere.

    Its `topology` is the initial of one of those words, and a side of 0 is endless. What crosses
    the top or bottom edge has its x mirrored if `twists[0]`, and moved by `shifts[0]`. `twists[1]`
    and `shifts[1]` do the same to y at the left and right edges.
    """

    topology: str
    width: int
    height: int
    twists: tuple[bool, bool] = (False, False)
    shifts: tuple[int, int] = (0, 0)

    @classmethod
    def parse(cls, suffix: str) -> "BoundedGrid | None":
        """Returns the grid that follows a rule's colon, or None if that text sets no bounds."""
        suffix = suffix.upper()
        if suffix in ("", "K", "C", "S"):
            return None
        found = _SUFFIX.fullmatch(suffix)
        if not found:
            raise PatternError("its grid is not spelt like T30,20, P30,0, K30*,20, C30,20 or S30")
        topology = found[1]
        width = int(found[2] or 0)
        height = width if found[5] is None else int(found[5] or 0)
        twists = bool(found[3]), bool(found[6])
        x, y = (int(shift) if shift and shift[1:] else 0 for shift in found.group(4, 7))
        fault = _fault(topology, width, height, twists, (x, y))
        if fault:
            raise PatternError(fault)
        x = int(np.fmod(x, width)) if x else 0
        y = int(np.fmod(y, height)) if y else 0
        if topology == "K":  # where all shifts are alike, and one along an odd side is none
            twists = twists[0], not twists[0]
            x, y = int(x and width % 2 == 0), int(y and height % 2 == 0)
        elif topology == "C":
            twists = True, True
        return cls(topology, width, height, twists, (x, y)) if width or height else None

    def __str__(self) -> str:
        if self.topology == "S":
            return f"S{self.width}"
        return f"{self.topology}{self._spelt_side(0)},{self._spelt_side(1)}"

    def _spelt_side(self, axis: int) -> str:
        text = str(self.sides[axis])
        if self.twists[axis] and self.topology == "K":
            text += "*"
        if self.shifts[axis]:
            text += f"{self.shifts[axis]:+}"
        return text

    @property
    def sides(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def corner(self) -> tuple[int, int]:
        """Returns the grid's top left cell, with 0 along an endless side."""
        return -(self.width // 2), -(self.height // 2)

    @property
    def endless_axis(self) -> int | None:
        """Returns 0 for a grid that is endless along x, 1 along y, and None for a finite one."""
        return self.sides.index(0) if 0 in self.sides else None

    def holds(self, box: tuple[int, int, int, int]) -> bool:
        """Tells whether the box with this left, top, width and height is on the grid."""
        return all(
            not side or first <= start <= first + side - length
            for first, side, start, length in zip(
                self.corner, self.sides, box[:2], box[2:], strict=True
            )
        )

    def check(self, box: tuple[int, int, int, int]) -> None:
        """Raises PatternError unless a pattern's bounding box is on the grid."""
        if not self.holds(box):
            raise PatternError(
                f"cells lie outside the grid {self}: they have {_extent(box)}, "
                f"and it has {_extent((*self.corner, *self.sides))}"
            )

    def seams(self, length: int = 0) -> tuple[Cells, Cells]:
        """Returns the cells just off the grid that stand for cells on it, and then those cells.

        Both are counted from the corner. An endless side is cut to `length`, with nothing past its
        ends.
        """
        width, height = self.width or length, self.height or length
        across, down = np.arange(-1, width + 1), np.arange(height)
        x = np.concatenate([across, across, np.repeat([-1, width], height)])
        y = np.concatenate([np.repeat([-1, height], width + 2), down, down])
        off_x, off_y = x // width, y // height  # -1 before the grid, 0 on it and 1 after it
        if self.topology == "S":
            nearest = np.stack([x - off_x, y - off_y], axis=1)
            sources = np.where((off_x * off_y != 0)[:, None], nearest, nearest[:, ::-1])
        else:
            sources = np.stack([self._over(0, x, off_y, width), self._over(1, y, off_x, height)], 1)
        is_joined = ((off_x == 0) | (self.width > 0)) & ((off_y == 0) | (self.height > 0))
        is_joined &= self.topology != "P"
        return np.stack([x, y], axis=1)[is_joined], sources[is_joined]

    def _over(self, axis: int, places: Cells, crossings: Cells, side: int) -> Cells:
        """Returns where places along an edge end up, given which way each crosses that edge."""
        if self.twists[axis]:
            return np.where(crossings, side - 1 - places - self.shifts[axis], places) % side
        return (places + crossings * self.shifts[axis]) % side


def _extent(box: tuple[int, ...]) -> str:
    return " and ".join(
        f"{axis} from {first} to {first + length - 1}" if length else f"any {axis}"
        for axis, first, length in zip("xy", box[:2], box[2:], strict=True)
    )


def _fault(
    topology: str, width: int, height: int, twists: tuple[bool, bool], shifts: tuple[int, int]
) -> str:
    """Returns the reason why no grid has these measures, or an empty string if one does."""
    if max(width, height, *map(abs, shifts)) > MAX_SIDE:
        return f"its grid is past the limit of {MAX_SIDE:,} cells a side"
    if not (width and height) and (topology in "KCS" or any(shifts)):
        return "only a plane, or a torus without a shift, can have an endless side"
    if topology == "S" and width != height:
        return "a sphere is as high as it is wide"
    if sum(twists) > (1 if topology == "K" else 0):
        return "only a Klein bottle has a twist, and only one"
    may_shift = twists if topology == "K" else (topology == "T",) * 2
    if all(shifts) or any(n and not may for n, may in zip(shifts, may_shift, strict=True)):
        return "only one side of a torus, or a Klein bottle's twisted side, can have a shift"
    return ""
