"""This module lists a cell's 512 neighbourhoods, their symmetries, and their Hensel letters.

A neighbourhood is a number, with a bit for each live cell:

    256  128   64
     32   16    8
      4    2    1
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

Symmetry = tuple[int, int, int, int]  # a, b, c, d: it takes (x, y) to (ax + by, cx + dy)

NW, N, NE, W, CENTRE, E, SW, S, SE = BITS = (256, 128, 64, 32, 16, 8, 4, 2, 1)
OFFSETS = {bit: (place % 3 - 1, place // 3 - 1) for place, bit in enumerate(BITS)}
ALL = np.arange(512)

VON_NEUMANN = N | W | E | S
HEXAGONAL = VON_NEUMANN | NW | SE
MOORE = HEXAGONAL | NE | SW

# One neighbourhood for each letter, by the number of live neighbours. Where more than half of the
# neighbours are alive, the same examples give the dead ones.
_SQUARE_EXAMPLES: tuple[dict[str, int], ...] = (
    {"": 0},
    {"c": NE, "e": N},
    {"a": N | NE, "c": NE | SE, "e": N | E, "i": N | S, "k": N | SE, "n": NE | SW},
    {
        **{"a": N | NE | E, "c": NE | SE | SW, "e": N | E | S, "i": NW | N | NE},
        **{"j": N | NE | W, "k": N | E | SW, "n": N | NE | SE, "q": N | NE | SW},
        **{"r": N | NE | S, "y": N | SE | SW},
    },
    {
        **{"a": N | NE | E | SE, "c": NE | SE | SW | NW, "e": N | E | S | W},
        **{"i": N | NE | SE | S, "j": N | NE | S | W, "k": N | NE | SE | W},
        **{"n": N | NE | SE | NW, "q": N | NE | E | SW, "r": N | NE | E | S},
        **{"t": NW | N | NE | S, "w": N | NE | SW | W, "y": N | NE | SE | SW},
        **{"z": N | NE | S | SW},
    },
)
_HEXAGONAL_EXAMPLES: tuple[dict[str, int], ...] = (
    {"": 0},
    {"": N},
    {"m": N | SE, "o": N | E, "p": N | S},
    {"m": N | E | S, "o": N | E | SE, "p": N | SE | W},
)


def _with_mirrors(turn: Symmetry, order: int) -> tuple[Symmetry, ...]:
    """Returns each power of a rotation, followed by its mirror image."""
    symmetries = []
    for power in range(order):
        rotation = np.linalg.matrix_power(np.reshape(turn, (2, 2)), power)
        symmetries.append(tuple(rotation.ravel().tolist()))
        symmetries.append(tuple(rotation[::-1].ravel().tolist()))
    return tuple(symmetries)


OF_SQUARE = _with_mirrors((0, -1, 1, 0), 4)
OF_HEXAGON = _with_mirrors((1, -1, 1, 0), 6)


@cache
def images(symmetry: Symmetry, neighbours: int) -> NDArray[np.int64]:
    """Returns the image of each neighbourhood under a symmetry, keeping only some `neighbours`."""
    a, b, c, d = symmetry
    bit_at = {offset: bit for bit, offset in OFFSETS.items()}
    moved = ALL & CENTRE
    for bit, (x, y) in OFFSETS.items():
        if bit & neighbours:
            moved |= (ALL & bit != 0) * bit_at[a * x + b * y, c * x + d * y]
    return moved


@cache
def kinds(count: int, neighbours: int = MOORE) -> dict[str, NDArray[np.int64]]:
    """Returns a dead cell's neighbourhoods that have `count` live neighbours, by letter.

    The letters are in alphabetical order. Where there are none, all are under the empty string.
    """
    if neighbours == VON_NEUMANN:
        return {"": ALL[(np.bitwise_count(ALL & neighbours) == count) & (ALL & CENTRE == 0)]}
    examples = _SQUARE_EXAMPLES if neighbours == MOORE else _HEXAGONAL_EXAMPLES
    turns = OF_SQUARE if neighbours == MOORE else OF_HEXAGON
    dead = neighbours.bit_count() - count
    counted = images(turns[0], neighbours)  # each neighbourhood, less the cells that do not count
    flip = neighbours if count > dead else 0
    return {
        letter: ALL[np.isin(counted, [images(turn, neighbours)[example ^ flip] for turn in turns])]
        for letter, example in examples[min(count, dead)].items()
    }
