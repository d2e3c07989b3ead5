"""Ships are taken off the tiles only while nothing can touch them."""

from itertools import product

import numpy as np
import pytest

from drawings import GLIDER, LWSS, R_PENTOMINO, drawn, together, turned
from lifecore import Pattern
from lifecore.engines.tiles import Grid
from lifecore.engines.work import Meter
from lifecore.kernels.grids.tiles import PASS, SIDE
from lifecore.kernels.lists.blocks import to_cells

MOON = drawn("..O O.. O.. ..O", "B2/S")  # flies west
# With births on two neighbours, things spread as fast as light, which leaves the margins no slack.
CASTS = {
    "B3/S23": [GLIDER, GLIDER.advance(1), LWSS, LWSS.advance(1), R_PENTOMINO, drawn("OO")],
    "B2/S": [MOON, MOON, MOON, drawn("OO"), drawn("O")],
    "B2ac/S1": [
        *[drawn("..O OO. ... O..", "B2ac/S1")] * 3,
        drawn("OO"),
        drawn("OO OO"),
        drawn("O"),
    ],
}


def scene(rule, seed):
    chance, cast, cells = np.random.default_rng(seed), CASTS[rule], []
    reach = chance.choice([40, 80])
    for _ in range(chance.integers(2, 7)):
        one = turned(cast[chance.integers(len(cast))], chance.integers(8))
        cells.append(one.cells + chance.integers(-reach, reach, 2))
    return Pattern.from_cells(np.concatenate(cells), rule)


def run(pattern, generations, length):
    """The cells after passes of that length, and how many of those left a ship in the air."""
    grid, flights = Grid.of(pattern.cells, pattern.rule, 1 << 28), 0
    while grid.generation < generations:
        grid.state.since_look = 1 << 40  # so that ships leave at the first chance
        grid.run(1, length, Meter())
        flights += bool(grid.state.flying)
    return Pattern.from_cells(to_cells(grid.blocks())), flights


def flights_in(patterns, generations):
    """Ships fly only in whole passes, so half passes are the plain run."""
    in_all = 0
    for pattern in patterns:
        flown, flights = run(pattern, generations, PASS)
        assert (flown, 0) == run(pattern, generations, PASS // 2), pattern.to_rle()
        in_all += flights
    return in_all


@pytest.mark.parametrize("rule", CASTS)
def test_ships_that_fly_end_as_those_that_are_stepped(rule):
    assert flights_in((scene(rule, seed) for seed in range(200)), 120) > 500


@pytest.mark.parametrize(
    ("ship", "way", "start"),
    [
        (MOON, 4, (-72, 72)),
        (turned(LWSS, 1).advance(1), 1, (-72, 0)),
        (turned(LWSS, 1), 3, (-72, 0)),
    ],
)
def test_ships_that_graze_each_other_between_passes_stay_on_the_tiles(ship, way, start):
    places = product(*(range(middle - 12, middle + 12) for middle in start))
    assert flights_in((together(ship, turned(ship, way).moved(*place)) for place in places), 100)


@pytest.mark.parametrize("way", [0, 3])
def test_a_ship_is_put_back_before_light_can_reach_it(way):
    ship = CASTS["B2ac/S1"][0]  # which flies north-west at c/2
    front = together(*(drawn("O O").moved(0, y) for y in range(-99, 20, 5)))
    places = product(range(SIDE), range(2 * SIDE, 2 * SIDE + 8))
    scenes = (together(ship.moved(x, 0), front.moved(x + gap, 0)) for x, gap in places)
    assert flights_in((turned(one, way) for one in scenes), 120)
