"""This module makes Catagolue's soups.

A soup is the 256 bits of its name's SHA-256 hash, laid out as a 16 x 16 square. A symmetric soup
adds turned or mirrored copies of that square.
"""

import hashlib
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.building.turning import FLIPS
from lifecore.errors import PatternError
from lifecore.rule import Rule
from lifecore.rule.neighbourhoods import OF_HEXAGON
from lifecore.shapes.cells import Cells, in_order

# The copies that join the square: to its north, west and north-west. Then how far to the west and
# north they lie; at 15 they share a line with it.
_LAYOUTS = {
    "C1": ((), 0, 0),
    "C2_1": (("nw",), 15, 15),
    "C2_2": (("nw",), 16, 15),
    "C2_4": (("nw",), 16, 16),
    "C4_1": (("n", "w", "nw"), 15, 15),
    "C4_4": (("n", "w", "nw"), 16, 16),
    "D2_+1": (("n",), 0, 15),
    "D2_+2": (("n",), 0, 16),
    "D2_x": ((), 0, 0),
    "D4_+1": (("n", "w", "nw"), 15, 15),
    "D4_+2": (("n", "w", "nw"), 16, 15),
    "D4_+4": (("n", "w", "nw"), 16, 16),
    "D4_x1": (("n", "w", "nw"), 15, 15),
    "D4_x4": (("n", "w", "nw"), 16, 16),
    "D8_1": (("n", "w", "nw"), 15, 15),
    "D8_4": (("n", "w", "nw"), 16, 16),
}


class _Hexagonal(NamedTuple):
    """This says how a soup for a hexagonal rule is made from one of the square layouts."""

    layout: str
    is_upside_down: bool
    shift: tuple[int, int]  # by which it is then moved
    copies: int  # that go round the origin


_ON_HEXAGONS = {
    "D2_xo": _Hexagonal("D2_x", True, (0, 0), 1),
    "C3_1": _Hexagonal("C1", False, (-7, 8), 3),
    "C6": _Hexagonal("C2_1", False, (-15, 0), 6),
    "D6_1": _Hexagonal("D2_x", False, (-7, 8), 3),
    "D6_1o": _Hexagonal("D2_x", True, (-15, 0), 3),
    "D12": _Hexagonal("D2_x", False, (-7, 8), 6),
}
_ROTATIONS = np.reshape(OF_HEXAGON[::2], (6, 2, 2))
_ROWS_OF_LONG_SOUPS = {f"{rows}x{256 // rows}": rows for rows in (8, 4, 2, 1)}
SYMMETRIES = *_LAYOUTS, *_ON_HEXAGONS, *_ROWS_OF_LONG_SOUPS


def soup(name: str, symmetry: str, rule: Rule) -> Cells:
    """Returns a soup's cells in reading order. In a square soup, the hash is at x and y of 0 to 15.

    lifelib runs the mirror image of the hash as it is written. That is the same soup only if the
    rule has that mirror, so for other rules the image is returned. Hexagonal and long soups are
    always as lifelib has them.
    """
    if symmetry in _ROWS_OF_LONG_SOUPS:
        picture = _bits(name).reshape(_ROWS_OF_LONG_SOUPS[symmetry], -1)[:, ::-1]
        return np.ascontiguousarray(np.argwhere(picture)[:, ::-1])
    if symmetry in _ON_HEXAGONS:
        layout, is_upside_down, shift, copies = _ON_HEXAGONS[symmetry]
        cells = _mirrored(_as_written(name, layout)) * (1, -1 if is_upside_down else 1) + shift
        return in_order(np.concatenate([cells @ turn.T for turn in _ROTATIONS[:: 6 // copies]]))
    cells = _as_written(name, symmetry)
    return cells if _has_mirror(rule) else in_order(_mirrored(cells))


def _mirrored(cells: Cells) -> Cells:
    return np.asarray(cells * (-1, 1) + (15, 0))


@lru_cache(maxsize=64)
def _has_mirror(rule: Rule) -> bool:
    return list(FLIPS["x"]) in rule.symmetries.tolist()


def _bits(name: str) -> NDArray[np.uint8]:
    digest = hashlib.sha256(name.encode(errors="surrogateescape")).digest()
    return np.unpackbits(np.frombuffer(digest, np.uint8))


def _as_written(name: str, symmetry: str) -> Cells:
    bits = _bits(name)
    # Catagolue transposes these, unless the name begins as those of one version of apgsearch do.
    cells, sources = _plan(symmetry, symmetry == "C2_2" and not name.startswith("l_"))
    return cells.compress(bits if symmetry == "C1" else bits.take(sources).any(axis=0), axis=0)


@cache
def _plan(symmetry: str, is_transposed: bool) -> tuple[Cells, NDArray[np.int64]]:
    """Returns the cells that may be alive in a soup, and for each a column of the hash's bits.

    A cell is alive if any of the bits that its column indexes is set.
    """
    if symmetry not in _LAYOUTS:
        raise PatternError(f"a soup's symmetry is one of {', '.join(SYMMETRIES)}, not {symmetry!r}")
    copies, west, north = _LAYOUTS[symmetry]
    square = np.arange(256).reshape(16, 16)
    square, beside = (square.T, square) if is_transposed else (square, square.T)
    if symmetry.startswith(("D2_x", "D4_x", "D8")):  # each half makes a square of its own
        square, beside = np.minimum(square, beside), np.maximum(square, beside)
    if not symmetry.startswith(("C4", "D4_x")):
        beside = square
    images = {
        "": (square, 0, 0),
        "n": (beside[::-1], 0, north),
        "w": (beside[:, ::-1], west, 0),
        "nw": (square[::-1, ::-1], west, north),
    }
    bits: dict[tuple[int, int], list[int]] = {}
    for direction in ("", *copies):
        image, dx, dy = images[direction]
        for y, x in np.ndindex(16, 16):
            bits.setdefault((y - dy, x - dx), []).append(image.item(y, x))
    places = sorted(bits)
    most = max(map(len, bits.values()))
    # Shorter lists are repeated, so that all the columns have the same length.
    sources = np.array([(bits[place] * most)[:most] for place in places])
    return np.array([(x, y) for y, x in places], np.int64), sources.T.copy()
