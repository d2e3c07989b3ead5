"""This module draws patterns. What is too large to draw cell by cell is drawn zoomed out.

A picture is made of *dots*. Each dot stands for a square of 2**zoom cells a side, and takes a
square of pixels.
"""

import io
from dataclasses import dataclass
from fractions import Fraction
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lifecore.rule import Rule

Box = tuple[int, int, int, int]  # left, top, width and height, in cells

BOARD, _GRID, CELL = np.array([(15, 23, 38), (28, 40, 60), (126, 232, 196)])
_BEYOND = 43, 58, 85  # what lies off a bounded grid
_SHADES = 12  # from a dot with one live cell, which must still be seen, to the fullest dot
_GRID_LINE, _OFF_GRID, _FIRST_SHADE = 1, 2, 3  # places in the palette, where the board is 0
_PALETTE = np.vstack(
    [BOARD, _GRID, _BEYOND, BOARD + np.outer(np.linspace(0.55, 1, _SHADES), CELL - BOARD)]
)
_LARGEST_DOT = 32  # pixels
_SMALLEST_DOT_WITH_GRID = 5  # pixels
_LONGEST_SIDE_SHOWN = 100  # cells of a bounded grid; with more, a small pattern is lost in it


class Drawable(Protocol):
    """This is all that a picture needs of a `Pattern`."""

    @property
    def population(self) -> int: ...

    @property
    def bounds(self) -> Box: ...

    @property
    def rule(self) -> Rule: ...

    def density(
        self, left: int, top: int, width: int, height: int, zoom: int
    ) -> NDArray[np.float64]: ...


def padded(box: Box, cells: int) -> Box:
    """Returns a box with a margin on every side, of `cells` plus an eighth of its longer side."""
    left, top, width, height = box
    room = cells + max(width, height) // 8
    return left - room, top - room, width + 2 * room, height + 2 * room


def scene(pattern: Drawable) -> Box:
    """Returns the box to draw: the pattern's own, widened to any short side of a bounded grid."""
    left, top, width, height = pattern.bounds
    grid = pattern.rule.grid
    if grid:
        if 0 < grid.width <= _LONGEST_SIDE_SHOWN:
            left, width = grid.corner[0], grid.width
        if 0 < grid.height <= _LONGEST_SIDE_SHOWN:
            top, height = grid.corner[1], grid.height
    return left, top, width, height


@dataclass(frozen=True)
class View:
    """A view is a rectangle of dots, each 2**zoom cells a side. It is measured in dots."""

    left: int
    top: int
    width: int
    height: int
    zoom: int

    @classmethod
    def of(cls, box: Box, width: int, height: int, margin: int = 0) -> "View":
        """Returns the closest view of a box and its margin that fits in `width` x `height` dots."""
        left, top = box[:2]
        right, bottom = left + max(box[2], 1) - 1, top + max(box[3], 1) - 1
        zoom = max(max(box[2] // width, box[3] // height).bit_length() - 1, 0)
        while True:
            across = (right >> zoom) - (left >> zoom) + 1 + 2 * margin
            down = (bottom >> zoom) - (top >> zoom) + 1 + 2 * margin
            if across <= width and down <= height:
                return cls((left >> zoom) - margin, (top >> zoom) - margin, across, down, zoom)
            zoom += 1

    def widened(self, width: int, height: int) -> "View":
        """Returns a view with the same centre that is at least `width` x `height` dots."""
        across, down = max(width - self.width, 0), max(height - self.height, 0)
        left, top = self.left - across // 2, self.top - down // 2
        return View(left, top, self.width + across, self.height + down, self.zoom)

    def holds(self, box: Box) -> bool:
        """Tells whether every cell of a box is in view."""
        right, bottom = box[0] + box[2] - 1, box[1] + box[3] - 1
        columns = range(self.left << self.zoom, self.left + self.width << self.zoom)
        rows = range(self.top << self.zoom, self.top + self.height << self.zoom)
        return all(x in columns and y in rows for x, y in (box[:2], (right, bottom)))

    def density(self, pattern: Drawable) -> NDArray[np.float64]:
        return pattern.density(self.left, self.top, self.width, self.height, self.zoom)


@dataclass(frozen=True)
class Camera:
    """A camera is a view, with the number of pixels along the side of each dot."""

    view: View
    scale: int

    @classmethod
    def on(cls, box: Box, width: int, height: int, fill: bool = False) -> "Camera":
        """Returns a camera that frames a box in at most `width` x `height` pixels.

        With `fill`, the view is widened to take about that many.
        """
        view = View.of(box, width, height, margin=2)
        if view.zoom:  # lone cells need more than one pixel to be noticed
            view = View.of(box, width // 2, height // 2, margin=2)
        scale = min(width // view.width, height // view.height, _LARGEST_DOT)
        if fill:
            return cls(view.widened(width // scale, height // scale), scale)
        shortest = min(max(view.width, view.height) // 5, min(width, height) // scale)
        return cls(view.widened(shortest, shortest), scale)

    def picture(
        self, pattern: Drawable, x: Fraction | int = 0, y: Fraction | int = 0
    ) -> Image.Image:
        """Returns a picture taken with the camera moved by `x` and `y` cells, to a whole pixel."""
        view, scale = self.view, self.scale
        right, pixel_x = divmod(x * scale // 2**view.zoom, scale)
        down, pixel_y = divmod(y * scale // 2**view.zoom, scale)
        wider = View(view.left + right, view.top + down, view.width + 1, view.height + 1, view.zoom)
        density = wider.density(pattern)
        shades = np.sqrt(density / (density.max() or 1)) * (_SHADES - 1) + _FIRST_SHADE
        dots = np.where(density > 0, shades, 0).astype(np.uint8)
        grid = pattern.rule.grid
        if grid:
            for lines, first, side, start in zip(
                (dots.T, dots), grid.corner, grid.sides, (wider.left, wider.top), strict=True
            ):
                if side:
                    lines[: max((first >> view.zoom) - start, 0)] = _OFF_GRID
                    lines[max((first + side - 1 >> view.zoom) + 1 - start, 0) :] = _OFF_GRID
        pixels = dots.repeat(scale, axis=1).repeat(scale, axis=0)
        if scale >= _SMALLEST_DOT_WITH_GRID and not view.zoom:
            pixels[::scale] = pixels[:, ::scale] = _GRID_LINE
        image = Image.fromarray(
            pixels[pixel_y:, pixel_x:][: view.height * scale, : view.width * scale]
        )
        image.putpalette(_PALETTE.astype(np.uint8).tobytes())
        return image


def png(pattern: Drawable, width: int, height: int, fill: bool = False) -> bytes:
    """Returns a PNG file of the whole pattern. The other arguments are those of `Camera.on`."""
    file = io.BytesIO()
    Camera.on(scene(pattern), width, height, fill).picture(pattern).save(file, "PNG")
    return file.getvalue()


def strokes(cells: NDArray[np.int64]) -> str:
    """Returns an SVG path with a stroke for each run of some cells.

    The cells must be in reading order, with no coordinate below 0.
    """
    x, y = cells.T
    starts = np.flatnonzero((np.diff(x, prepend=-2) != 1) | (np.diff(y, prepend=-1) != 0))
    runs = zip(x[starts], y[starts], np.diff(starts, append=len(x)), strict=True)
    return "".join(f"M{x} {y}.5h{length}" for x, y, length in runs)
