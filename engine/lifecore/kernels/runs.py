"""Decoding RLE's runs."""

from typing import Annotated

import numba
import numpy as np
from numpy.typing import NDArray

from lifecore.kernels.jit import OutRows, entry

_Text = Annotated[NDArray[np.uint8], numba.types.Array(numba.uint8, 1, "C", readonly=True)]

# What the bytes of the text have been translated to. 0 to 9 are the digits.
DEAD, LIVE, ROW_END, SPACE = range(10, 14)
TOO_WIDE = -1


@entry
def decode(symbols: _Text, most_span: int, out: OutRows) -> int:
    """List the live cells, as many as `out` holds. Returns how many there are, or TOO_WIDE."""
    x = y = count = population = 0
    for i in range(len(symbols)):
        symbol = symbols[i] + 0
        if symbol < DEAD:
            if count >= most_span // 10:
                return TOO_WIDE
            count = 10 * count + symbol
        elif symbol != SPACE:
            count = max(count, 1)
            live = count if symbol == LIVE else 0
            for step in range(min(live, len(out) - population)):
                out[population + step, 0], out[population + step, 1] = x + step, y
            x, y = (0, y + count) if symbol == ROW_END else (x + count, y)
            population, count = min(population + live, most_span), 0
            if max(x, y) >= most_span:
                return TOO_WIDE
    return population
