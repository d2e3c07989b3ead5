"""Well-known objects, and ways to place them."""

import numpy as np

import lifelex
from lifecore import Pattern


def drawn(picture, rule="Life"):
    rows = picture.split()
    cells = [(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "O"]
    return Pattern.from_cells(cells, rule)


def together(*patterns):
    return Pattern.from_cells(np.concatenate([p.cells for p in patterns]), patterns[0].rule)


def turned(pattern, way):
    """One of the eight orientations, about the origin."""
    cells = pattern.cells * (1 - 2 * (way & 1), 1 - (way & 2))
    return Pattern.from_cells(cells[:, ::-1] if way & 4 else cells, pattern.rule)


def relay(distance):
    """A glider that two pentadecathlons send back and forth, in 60 + 120 `distance` generations."""
    pattern = lifelex.pattern("relay")
    left, _, width, _ = pattern.bounds
    cells = pattern.cells
    far = cells[:, 0] >= left + width - 12
    for dy in (1, -1):
        longer = Pattern.from_cells(cells + far[:, None] * (15 * distance, 15 * distance * dy))
        if longer.advance(60 + 120 * distance) == longer:
            return longer
    raise AssertionError("the relay is not as expected")


BLOCK = drawn("OO OO")
BLINKER = drawn("OOO")
EATER = drawn("OO.. O... .OOO ...O")
GLIDER = drawn(".O. ..O OOO")  # flies south-east
LWSS = drawn("O..O. ....O O...O .OOOO")  # flies east
PENTADECATHLON = drawn("..O....O.. OO.OOOO.OO ..O....O..")
R_PENTOMINO = drawn(".OO OO. .O.")
# Gosper's gun fires south-east.
GUN = drawn(
    """
    ........................O...........
    ......................O.O...........
    ............OO......OO............OO
    ...........O...O....OO............OO
    OO........O.....O...OO..............
    OO........O...O.OO....O.O...........
    ..........O.....O.......O...........
    ...........O...O....................
    ............OO......................
    """
)
# Paul Callahan's ten cells become a switch engine that lays blocks towards the north-west.
BLOCK_LAYER = drawn("......O. ....O.OO ....O.O. ....O... ..O..... O.O.....")
# Gosper's puffer train: a B-heptomino between two lightweight spaceships, heading east.
PUFFER_TRAIN = together(LWSS, drawn("O.. .OO ..O ..O .O.").moved(0, 7), LWSS.moved(0, 14))
