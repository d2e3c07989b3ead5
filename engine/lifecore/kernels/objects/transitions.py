"""This kernel finds which of the 512 neighbourhoods occur among some cells.

A *key* is y * width + x, with two dead columns in every width. Keys are sorted, and end with END.
A neighbourhood is numbered as in `rule.neighbourhoods`.
"""

from lifecore.compiler.jit import brief
from lifecore.compiler.signatures import Numbers, OutNumbers

END = 1 << 62
_WEST_AND_MIDDLE = 0b110_110_110


@brief
def mark_neighbourhoods(keys: Numbers, width: int, seen: OutNumbers) -> None:
    """Sets `seen[n]` for each neighbourhood n that occurs beside or on a live cell.

    A window slides along the rows, from each column of three that has a live cell to the next.
    """
    above = level = below = window = 0
    last = keys[0] - width
    while True:
        place = min(keys[above] + width, keys[level], keys[below] - width)
        for _ in range(min(place - last - 1, 2)):
            window = window << 1 & _WEST_AND_MIDDLE
            seen[window] = 1
        if keys[above] == END:
            return
        north, middle = keys[above] + width == place, keys[level] == place
        south = keys[below] - width == place
        window = window << 1 & _WEST_AND_MIDDLE | 64 * north | 8 * middle | 1 * south
        seen[window] = 1
        above += north
        level += middle
        below += south
        last = place
