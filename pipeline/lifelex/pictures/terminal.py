"""Patterns as text: plain for a pipe, and fine-grained and moving for a terminal."""

import shutil
import time
from collections.abc import Iterator
from math import floor

import numpy as np
from numpy.typing import NDArray

from lifecore.drawing import Box, View
from lifecore.words import counted, number
from lifelex.pictures.film import Film, Frame

_PLAIN_SIZE = 300, 300
_LOOP_MILLISECONDS = 4000  # a loop repeats until it has run about this long

# A character shows a small grid of dots. Each dot has a weight, and their sum picks the character.
Font = tuple[NDArray[np.int64], str]
_PLAIN: Font = np.array([[1]]), ".O"
_BLOCKS: Font = np.array([[1], [2]]), " ▀▄█"
_BRAILLE: Font = (
    np.array([[1, 8], [2, 16], [4, 32], [64, 128]]),
    " " + "".join(chr(0x2800 + dots) for dots in range(1, 256)),
)
_HIDE_CURSOR, _SHOW_CURSOR, _CLEAR_REST_OF_LINE = "\x1b[?25l", "\x1b[?25h", "\x1b[K"


def print_frames(film: Film, on_terminal: bool) -> None:
    """Print the frames one under another."""
    view, font = _layout(film.box, on_terminal)
    for frame in film:
        print("", *_lines(frame, view, font), sep="\n")


def play(film: Film) -> None:
    """Animate in place, below what has been printed, and leave the last frame standing."""
    view, font = _layout(film.box, on_terminal=True)
    columns = shutil.get_terminal_size().columns
    length = film.milliseconds_a_frame * len(film.generations)
    rounds = max(_LOOP_MILLISECONDS // length, 1) if film.is_loop else 1
    back_to_top = "\n" + _HIDE_CURSOR
    try:
        for frame in (frame for _ in range(rounds) for frame in film):
            lines = [line[: columns - 1] for line in _lines(frame, view, font)]
            screen = "".join(f"{line}{_CLEAR_REST_OF_LINE}\n" for line in lines)
            print(back_to_top, screen, sep="", end="", flush=True)
            back_to_top = f"\x1b[{len(lines)}F"
            time.sleep(film.milliseconds_a_frame / 1000)
    finally:
        print(_SHOW_CURSOR, end="", flush=True)


def _layout(box: Box, on_terminal: bool) -> tuple[View, Font]:
    if not on_terminal:
        return View.of(box, *_PLAIN_SIZE), _PLAIN
    size = shutil.get_terminal_size()
    columns, rows = max(size.columns - 1, 2), max(size.lines - 3, 1)
    view = View.of(box, columns, 2 * rows)
    return (View.of(box, 2 * columns, 4 * rows), _BRAILLE) if view.zoom else (view, _BLOCKS)


def _lines(frame: Frame, view: View, font: Font) -> Iterator[str]:
    pattern = frame.pattern
    scale = f" (a dot is {number(1 << view.zoom)} cells wide)" if view.zoom else ""
    yield f"Generation {number(frame.generation)}: {counted(pattern.population, 'cell')}{scale}"
    if frame.x or frame.y:
        pattern = pattern.moved(-floor(frame.x), -floor(frame.y))
    weights, characters = font
    down, across = weights.shape
    dots = np.pad(view.density(pattern) > 0, ((0, -view.height % down), (0, -view.width % across)))
    codes = np.einsum("yixj,ij->yx", dots.reshape(len(dots) // down, down, -1, across), weights)
    for row in codes.tolist():
        yield "".join([characters[code] for code in row])
