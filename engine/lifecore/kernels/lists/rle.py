"""These kernels convert between the runs of the RLE format and cells, which are rows of (x, y)."""

from lifecore.compiler.jit import brief, helper
from lifecore.compiler.signatures import Bytes, OutBytes, OutRows, Rows

# What the bytes of the text have been translated to. 0 to 9 are the digits.
DEAD, LIVE, ROW_END, SPACE = range(10, 14)
TOO_WIDE = -1
_LINE_LENGTH = 70
_ZERO, _NEWLINE, _B, _O, _DOLLAR, _BANG = b"0\nbo$!"


@brief
def decode(symbols: Bytes, most_span: int, out: OutRows) -> int:
    """Lists as many live cells as `out` holds. Returns how many there are, or TOO_WIDE.

    The count stops at `most_span`.
    """
    x = y = count = population = 0
    for i in range(len(symbols)):
        symbol = symbols[i] + 0  # adding makes the byte a 64-bit integer
        if symbol < DEAD:
            if count >= most_span // 10:
                return TOO_WIDE
            count = 10 * count + symbol
        elif symbol != SPACE:
            count = max(count, 1)
            live = count if symbol == LIVE else 0
            for step in range(min(live, len(out) - population)):
                out[population + step, 0], out[population + step, 1] = x + step, y
            if symbol == ROW_END:
                x, y = 0, y + count
            else:
                x += count
            population = min(population + live, most_span)
            count = 0
            if max(x, y) >= most_span:
                return TOO_WIDE
    return population


@helper
def _append_run(out: OutBytes, length: int, column: int, count: int, tag: int) -> tuple[int, int]:
    """Appends a run, if it is not empty and fits. Returns the new length and column."""
    digits = 0
    rest = count if count > 1 else 0
    while rest:
        digits += 1
        rest //= 10
    size = digits + 1 if count else 0
    if column + size > _LINE_LENGTH:
        if length < len(out):
            out[length] = _NEWLINE
        length += 1
        column = 0
    if count and length + size <= len(out):
        out[length + digits] = tag
        for place in range(length + digits - 1, length - 1, -1):
            out[place] = _ZERO + count % 10
            count //= 10
    return length + size, column + size


@brief
def encode(cells: Rows, out: OutBytes) -> int:
    """Writes the runs of cells that are in reading order, starting from (0, 0).

    Returns the length that the text needs, which may be more than `out` holds.
    """
    x = y = length = column = first = 0
    for i in range(len(cells)):
        if (
            i + 1 == len(cells)
            or cells[i + 1, 1] != cells[i, 1]
            or cells[i + 1, 0] != cells[i, 0] + 1
        ):
            rows = cells[i, 1] - y
            length, column = _append_run(out, length, column, rows, _DOLLAR)
            length, column = _append_run(
                out, length, column, cells[first, 0] - (0 if rows else x), _B
            )
            length, column = _append_run(out, length, column, i + 1 - first, _O)
            x, y = cells[i, 0] + 1, cells[i, 1]
            first = i + 1
    return _append_run(out, length, column, 1, _BANG)[0]
