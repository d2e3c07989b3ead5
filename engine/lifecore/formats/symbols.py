"""This module turns the symbols in which a format draws cells into a list of cells."""

import string
from functools import cache
from typing import NamedTuple

import numpy as np

from lifecore.errors import PatternError
from lifecore.formats.common import MAX_SPAN, check_population, check_span
from lifecore.shapes.cells import MAX_CELLS, Cells

BLANKS = " \t\v\f"
STATE_LETTERS = string.ascii_uppercase[:24]  # for states 1 to 24
BOUNDARY = 6  # the one state of History and Super rules that is neither dead nor alive
BOUNDARY_FAULT = (
    "the boundary state 6, which kills its neighbours as no Life-like cell does; give a rule to"
    " read it as dead, or split the file where it divides exhibits"
)

_STRAY = 255  # the code for a symbol that is not in the alphabet
_WIDE_SPACES = dict.fromkeys([0x85, 0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000], " ")


class Alphabet(NamedTuple):
    """An alphabet says what each symbol stands for in one format.

    With `has_counts`, a number repeats the symbol after it.
    """

    dead: str
    live: str
    row_end: str
    ignored: str
    has_counts: bool


def state_letters(states: int) -> tuple[str, str]:
    """Returns the dead letters and the live letters of a rule with that many states."""
    letters = STATE_LETTERS[: states - 1]
    return letters[1::2], letters[::2]


def plain_spaces(text: str) -> str:
    """Returns text with ASCII spaces for the Unicode ones that come with copying a web page."""
    return text if text.isascii() else text.translate(_WIDE_SPACES)


def cells(text: str, alphabet: Alphabet) -> Cells:
    """Returns the live cells that some text draws, in reading order."""
    from lifecore.kernels.lists import rle  # loads the kernels

    text = plain_spaces(text)
    symbols = text.encode("ascii", "replace").translate(_translation(alphabet))
    at = symbols.find(_STRAY)
    if at >= 0:
        raise PatternError(_stray_message(text, at, alphabet))
    codes = np.frombuffer(symbols, np.uint8)
    # Most patterns have fewer cells than characters, and take one pass.
    population = min(len(symbols), MAX_CELLS)
    while True:
        listed = np.empty((population, 2), np.int64)
        population = rle.decode(codes, MAX_SPAN, listed)
        if population == rle.TOO_WIDE:
            check_span(MAX_SPAN)
        check_population(population)
        if population <= len(listed):
            return listed[:population]


@cache
def _translation(alphabet: Alphabet) -> bytes:
    """Returns the table that takes each byte to its code for the decoding kernel."""
    from lifecore.kernels.lists import rle

    codes = {str(digit): digit for digit in range(10) if alphabet.has_counts}
    codes |= dict.fromkeys(alphabet.ignored, rle.SPACE) | {alphabet.row_end: rle.ROW_END}
    codes |= dict.fromkeys(alphabet.live, rle.LIVE) | dict.fromkeys(alphabet.dead, rle.DEAD)
    return bytes(codes.get(chr(byte), _STRAY) for byte in range(256))


def _stray_message(text: str, at: int, alphabet: Alphabet) -> str:
    if alphabet.row_end == "\n":
        row = text.count("\n", 0, at) + 1
        return f"row {row} of the cells has {text[at]!r}, which is not '.', 'O' or '*'"
    context = "".join(text[max(at - 12, 0) : at + 13].split())
    return f"the runs have {text[at]!r}, which is no cell of their rule, in {context!r}"
