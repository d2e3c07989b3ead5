"""The 512 neighbourhoods of a cell, their symmetries, and the letters that name them.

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

# One neighbourhood of each kind with up to four neighbours. With more, these are the dead ones.
_EXAMPLES: tuple[dict[str, int], ...] = (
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
_ON_HEXAGONS: tuple[dict[str, int], ...] = (
    {"": 0},
    {"": N},
    {"m": N | SE, "o": N | E, "p": N | S},
    {"m": N | E | S, "o": N | E | SE, "p": N | SE | W},
)


def _with_mirrors(turn: Symmetry, order: int) -> tuple[Symmetry, ...]:
    turns = [np.linalg.matrix_power(np.reshape(turn, (2, 2)), n) for n in range(order)]
    return tuple(tuple(m.ravel().tolist()) for turned in turns for m in (turned, turned[::-1]))


OF_SQUARE, OF_HEXAGON = _with_mirrors((0, -1, 1, 0), 4), _with_mirrors((1, -1, 1, 0), 6)


@cache
def images(symmetry: Symmetry, neighbours: int) -> NDArray[np.int64]:
    """What a symmetry makes of each neighbourhood, of which only these `neighbours` count."""
    a, b, c, d = symmetry
    bit_at = {offset: bit for bit, offset in OFFSETS.items()}
    moved = ALL & CENTRE
    for bit, (x, y) in OFFSETS.items():
        if bit & neighbours:
            moved |= (ALL & bit != 0) * bit_at[a * x + b * y, c * x + d * y]
    return moved


@cache
def kinds(count: int, neighbours: int = MOORE) -> dict[str, NDArray[np.int64]]:
    """A dead cell's neighbourhoods with so many live neighbours, by letter in alphabetical order.

    Where there are no letters, all are under the empty one.
    """
    if neighbours == VON_NEUMANN:
        return {"": ALL[(np.bitwise_count(ALL & neighbours) == count) & (ALL & CENTRE == 0)]}
    examples, turns = (_EXAMPLES, OF_SQUARE) if neighbours == MOORE else (_ON_HEXAGONS, OF_HEXAGON)
    dead, counted = neighbours.bit_count() - count, images(turns[0], neighbours)
    flip = neighbours if count > dead else 0
    return {
        letter: ALL[np.isin(counted, [images(turn, neighbours)[example ^ flip] for turn in turns])]
        for letter, example in examples[min(count, dead)].items()
    }
