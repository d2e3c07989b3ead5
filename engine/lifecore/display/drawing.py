"""Pictures of patterns. What is too large to draw cell by cell is drawn zoomed out."""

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
_OFF_GRID, _FIRST_SHADE = 2, 3  # in the palette, after the board and the grid
_PALETTE = np.vstack(
    [BOARD, _GRID, _BEYOND, BOARD + np.outer(np.linspace(0.55, 1, _SHADES), CELL - BOARD)]
)
_LARGEST_DOT, _SMALLEST_DOT_WITH_GRID = 32, 5  # pixels
_LONGEST_SIDE_SHOWN = 100  # cells of a bounded grid; with more, a small pattern is lost in it


class Drawable(Protocol):
    """What a picture needs of a `Pattern`."""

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
    """`box` with room on every side: `cells`, and an eighth of its length."""
    left, top, width, height = box
    room = cells + max(width, height) // 8
    return left - room, top - room, width + 2 * room, height + 2 * room


def scene(pattern: Drawable) -> Box:
    """The pattern's box, stretched to take in a bounded grid's short sides."""
    left, top, width, height = pattern.bounds
    if grid := pattern.rule.grid:
        if 0 < grid.width <= _LONGEST_SIDE_SHOWN:
            left, width = grid.corner[0], grid.width
        if 0 < grid.height <= _LONGEST_SIDE_SHOWN:
            top, height = grid.corner[1], grid.height
    return left, top, width, height


@dataclass(frozen=True)
class View:
    """A rectangle of dots, each 2**zoom cells a side. All four measures are in dots."""

    left: int
    top: int
    width: int
    height: int
    zoom: int

    @classmethod
    def of(cls, box: Box, width: int, height: int, margin: int = 0) -> "View":
        """The closest view of `box`, with a margin of dots, in at most `width` x `height`."""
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
        """The view with the same centre and at least this many dots."""
        across, down = max(width - self.width, 0), max(height - self.height, 0)
        left, top = self.left - across // 2, self.top - down // 2
        return View(left, top, self.width + across, self.height + down, self.zoom)

    def holds(self, box: Box) -> bool:
        """Whether every cell of `box` is in view."""
        right, bottom = box[0] + box[2] - 1, box[1] + box[3] - 1
        columns = range(self.left << self.zoom, self.left + self.width << self.zoom)
        rows = range(self.top << self.zoom, self.top + self.height << self.zoom)
        return all(x in columns and y in rows for x, y in (box[:2], (right, bottom)))

    def density(self, pattern: Drawable) -> NDArray[np.float64]:
        return pattern.density(self.left, self.top, self.width, self.height, self.zoom)


@dataclass(frozen=True)
class Camera:
    """A view, and how many pixels each of its dots takes."""

    view: View
    scale: int

    @classmethod
    def on(cls, box: Box, width: int, height: int, fill: bool = False) -> "Camera":
        """Frame `box` in at most `width` x `height` pixels, or with `fill` in about that many."""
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
        """A picture taken from `x` and `y` cells further on, to the nearest pixel."""
        view, scale = self.view, self.scale
        (right, pixel_x), (down, pixel_y) = (
            divmod(s * scale // 2**view.zoom, scale) for s in (x, y)
        )
        wider = View(view.left + right, view.top + down, view.width + 1, view.height + 1, view.zoom)
        density = wider.density(pattern)
        shades = np.sqrt(density / (density.max() or 1)) * (_SHADES - 1) + _FIRST_SHADE
        dots = np.where(density > 0, shades, 0).astype(np.uint8)
        if grid := pattern.rule.grid:
            for lines, first, side, start in zip(
                (dots.T, dots), grid.corner, grid.sides, (wider.left, wider.top), strict=True
            ):
                if side:
                    lines[: max((first >> view.zoom) - start, 0)] = _OFF_GRID
                    lines[max((first + side - 1 >> view.zoom) + 1 - start, 0) :] = _OFF_GRID
        pixels = dots.repeat(scale, axis=1).repeat(scale, axis=0)
        if scale >= _SMALLEST_DOT_WITH_GRID and not view.zoom:
            pixels[::scale] = pixels[:, ::scale] = 1
        image = Image.fromarray(
            pixels[pixel_y:, pixel_x:][: view.height * scale, : view.width * scale]
        )
        image.putpalette(_PALETTE.astype(np.uint8).tobytes())
        return image


def png(pattern: Drawable, width: int, height: int, fill: bool = False) -> bytes:
    """A PNG file of the whole pattern. The other arguments are those of `Camera.on`."""
    file = io.BytesIO()
    Camera.on(scene(pattern), width, height, fill).picture(pattern).save(file, "PNG")
    return file.getvalue()
