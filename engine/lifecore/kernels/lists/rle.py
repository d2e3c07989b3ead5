"""RLE's runs, to and from cells."""

from lifecore.compiler.jit import brief, helper
from lifecore.compiler.signatures import Bytes, OutBytes, OutRows, Rows

# What the bytes of the text have been translated to. 0 to 9 are the digits.
DEAD, LIVE, ROW_END, SPACE = range(10, 14)
TOO_WIDE = -1
_LINE = 70
_ZERO, _NEWLINE, _B, _O, _DOLLAR, _BANG = b"0\nbo$!"


@brief
def decode(symbols: Bytes, most_span: int, out: OutRows) -> int:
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


@helper
def _put(out: OutBytes, length: int, column: int, count: int, tag: int) -> tuple[int, int]:
    """Append a run, if it is not empty and fits. Returns the new length and column."""
    digits, rest = 0, count if count > 1 else 0
    while rest:
        digits, rest = digits + 1, rest // 10
    size = digits + 1 if count else 0
    if column + size > _LINE:
        if length < len(out):
            out[length] = _NEWLINE
        length, column = length + 1, 0
    if count and length + size <= len(out):
        out[length + digits] = tag
        for place in range(length + digits - 1, length - 1, -1):
            out[place], count = _ZERO + count % 10, count // 10
    return length + size, column + size


@brief
def encode(cells: Rows, out: OutBytes) -> int:
    """Write the runs of cells in reading order, from (0, 0). Returns the length that they need."""
    x = y = length = column = first = 0
    for i in range(len(cells)):
        if (
            i + 1 == len(cells)
            or cells[i + 1, 1] != cells[i, 1]
            or cells[i + 1, 0] != cells[i, 0] + 1
        ):
            rows = cells[i, 1] - y
            length, column = _put(out, length, column, rows, _DOLLAR)
            length, column = _put(out, length, column, cells[first, 0] - (0 if rows else x), _B)
            length, column = _put(out, length, column, i + 1 - first, _O)
            x, y, first = cells[i, 0] + 1, cells[i, 1], i + 1
    return _put(out, length, column, 1, _BANG)[0]
