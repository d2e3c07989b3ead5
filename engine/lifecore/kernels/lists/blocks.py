"""These kernels convert between cells, rows of (x, y), and blocks, rows of (x // 8, y // 8, bits).

A block has 64 bits, and each of its bytes is a row of cells. A place may have several blocks, which
then share no cell.
"""

import numpy as np
from numpy.typing import NDArray

from lifecore.compiler.intrinsics import count_bits, lowest_bit
from lifecore.compiler.jit import brief, helper
from lifecore.compiler.signatures import OutRows, Rows

_EVERY_ROW = 0x0101010101010101


@brief
def pack(cells: Rows, out: OutRows) -> int:
    """Writes cells to `out` as blocks, and returns the number of blocks.

    Only consecutive cells share a block, so `out` needs a row for each cell.
    """
    last = -1
    for i in range(len(cells)):
        x, y = cells[i, 0], cells[i, 1]
        if last < 0 or out[last, 0] != x >> 3 or out[last, 1] != y >> 3:
            last += 1
            out[last, 0], out[last, 1], out[last, 2] = x >> 3, y >> 3, 0
        out[last, 2] |= 1 << 8 * (y & 7) + (x & 7)
    return last + 1


@brief
def _unpack(blocks: Rows, out: OutRows) -> None:
    count = 0
    for i in range(len(blocks)):
        bits = blocks[i, 2]
        while bits:
            bit = lowest_bit(bits)
            out[count, 0] = 8 * blocks[i, 0] + (bit & 7)
            out[count, 1] = 8 * blocks[i, 1] + (bit >> 3)
            bits &= bits - 1
            count += 1


def to_blocks(cells: NDArray[np.int64]) -> NDArray[np.int64]:
    out = np.empty((len(cells), 3), np.int64)
    return out[: pack(cells, out)]


@brief
def cell_count(blocks: Rows) -> int:
    count = 0
    for i in range(len(blocks)):
        count += count_bits(blocks[i, 2])
    return count


def to_cells(blocks: NDArray[np.int64]) -> NDArray[np.int64]:
    out = np.empty((cell_count(blocks), 2), np.int64)
    _unpack(blocks, out)
    return out


@helper
def _bits_from(first: int, last: int, width: int) -> int:
    """Returns the bits of those of eight places, each so many bits wide, in a range."""
    bits = 0
    for place in range(max(first, 0), min(last, 7) + 1):
        bits |= (1 << width) - 1 << width * place
    return bits


@brief
def _clip(blocks: Rows, box: Rows, out: OutRows) -> int:
    count = 0
    for i in range(len(blocks)):
        x, y = 8 * blocks[i, 0], 8 * blocks[i, 1]
        left, top, right, bottom = box[0, 0] - x, box[0, 1] - y, box[1, 0] - x, box[1, 1] - y
        bits = blocks[i, 2] if max(left, top) < 8 and min(right, bottom) >= 0 else 0
        if bits and (max(left, top) > 0 or min(right, bottom) < 7):
            bits &= _bits_from(left, right, 1) * _EVERY_ROW & _bits_from(top, bottom, 8)
        out[count, 0], out[count, 1], out[count, 2] = blocks[i, 0], blocks[i, 1], bits
        count += bits != 0
    return count


def clipped(blocks: NDArray[np.int64], box: NDArray[np.int64]) -> NDArray[np.int64]:
    """Returns the blocks with only their cells in a box, which is its low and high corner."""
    out = np.empty_like(blocks)
    return out[: _clip(blocks, box, out)]


@brief
def _unpack_by_rows(blocks: Rows, out: OutRows) -> None:
    """Writes the cells of some blocks to `out`. Both are in reading order."""
    count = first = 0
    while first < len(blocks):
        stop = first
        while stop < len(blocks) and blocks[stop, 1] == blocks[first, 1]:
            stop += 1
        for row in range(8):
            bits = 0
            for i in range(first, stop):
                bits |= blocks[i, 2] >> 8 * row & 255
                is_last_here = i + 1 == stop or blocks[i + 1, 0] != blocks[i, 0]
                while bits and is_last_here:
                    out[count, 0] = 8 * blocks[i, 0] + lowest_bit(bits)
                    out[count, 1] = 8 * blocks[i, 1] + row
                    bits &= bits - 1
                    count += 1
        first = stop


def to_cells_in_order(blocks: NDArray[np.int64]) -> NDArray[np.int64]:
    """Returns the blocks' cells in reading order. It sorts the blocks, which is quicker."""
    out = np.empty((cell_count(blocks), 2), np.int64)
    _unpack_by_rows(blocks[np.lexsort((blocks[:, 0], blocks[:, 1]))], out)
    return out
