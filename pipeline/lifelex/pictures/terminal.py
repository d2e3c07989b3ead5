"""Patterns as text: plain for a pipe, and fine-grained and moving for a terminal."""

import shutil
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from colorama import just_fix_windows_console
from numpy.typing import NDArray

from lifecore.display.drawing import Box, View, padded
from lifecore.display.words import counted, number
from lifelex.pictures.film import AT_REST, Film, Frame

_PLAIN_SIZE = 300, 300
_LINES_OF_TEXT = 5  # kept in sight around an animation

# A character shows a small grid of dots. Each dot has a weight, and their sum picks the character.
Font = tuple[NDArray[np.int64], str]
_PLAIN: Font = np.array([[1]]), ".O"
_BLOCKS: Font = np.array([[1], [2]]), " ▀▄█"
_BRAILLE: Font = (
    np.array([[1, 8], [2, 16], [4, 32], [64, 128]]),
    " " + "".join(chr(0x2800 + dots) for dots in range(1, 256)),
)
_HIDE_CURSOR, _SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"
_CLEAR_REST_OF_LINE, _CLEAR_BELOW = "\x1b[K", "\x1b[J"


def print_frames(film: Film) -> None:
    """Print the frames one under another."""
    view = View.of(film.box, *_PLAIN_SIZE)
    for frame in film:
        print("", *_lines(frame, view, _PLAIN), sep="\n")


def play(film: Film) -> None:
    """Animate in place, below what has been printed, and leave the last frame standing."""
    just_fix_windows_console()  # whose older kind shows these codes unless told to obey them
    size = shutil.get_terminal_size()
    screen = max(size.columns - 1, 2), max(size.lines - _LINES_OF_TEXT, 1)
    passing = replace(film, velocity=AT_REST)  # with no grid, only this shows that a ship moves
    if film.velocity != AT_REST and _layout(passing.box, *screen)[1] is _BLOCKS:
        film = passing
    back_to_top = "\n" + _HIDE_CURSOR
    try:
        for shot in _shots(film, *screen):
            lines = [f"{line[: screen[0]]}{_CLEAR_REST_OF_LINE}\n" for line in _lines(*shot)]
            print(back_to_top, *lines, _CLEAR_BELOW, sep="", end="", flush=True)
            back_to_top = f"\x1b[{len(lines)}F"
            time.sleep(film.milliseconds_a_frame / 1000)
    finally:
        print(_SHOW_CURSOR, end="", flush=True)


def _shots(film: Film, columns: int, rows: int) -> Iterator[tuple[Frame, View, Font]]:
    """A pattern that spreads is seen from close by at first, and from further as it needs."""
    whole, whole_font = _layout(film.box, columns, rows)
    view, font = None, _BLOCKS
    for frame in film:
        bounds = frame.from_camera().bounds
        if view is None or (frame.pattern.population and not view.holds(bounds)):
            view, font = _layout(padded(bounds, 2), columns, rows)
            if whole_font is _BLOCKS or (font is _BRAILLE and view.zoom >= whole.zoom):
                view, font = whole, whole_font
            else:
                down, across = font[0].shape
                view = view.widened(across * columns, down * rows)
        yield frame, view, font


def _layout(box: Box, columns: int, rows: int) -> tuple[View, Font]:
    view = View.of(box, columns, 2 * rows)
    return (View.of(box, 2 * columns, 4 * rows), _BRAILLE) if view.zoom else (view, _BLOCKS)


def _lines(frame: Frame, view: View, font: Font) -> Iterator[str]:
    pattern = frame.from_camera()
    scale = f" (a dot is {number(1 << view.zoom)} cells wide)" if view.zoom else ""
    yield f"Generation {number(frame.generation)}: {counted(pattern.population, 'cell')}{scale}"
    weights, characters = font
    down, across = weights.shape
    dots = np.pad(view.density(pattern) > 0, ((0, -view.height % down), (0, -view.width % across)))
    codes = np.einsum("yixj,ij->yx", dots.reshape(len(dots) // down, down, -1, across), weights)
    for row in codes.tolist():
        yield "".join([characters[code] for code in row])
