"""What is measured on the tiles is what the reference gives, cell by cell."""

from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest

import lifelex
from drawings import GLIDER, LWSS, drawn, together, turned
from lifecore import Pattern
from lifecore.engines import reference
from lifecore.engines.work import Meter
from lifecore.objects.clusters import envelope
from lifecore.objects.measuring import measured
from lifecore.objects.ships import may_have_ships
from lifecore.rule import LIFE, ranges
from lifecore.rule.neighbourhoods import OFFSETS
from lifecore.shapes.cells import bounds


def phases(pattern, count):
    found = [pattern.cells]
    while len(found) < count:
        found.append(reference.step(found[-1], pattern.rule, 1))
    return found


def as_set(cells):
    return set(map(tuple, cells.tolist()))


@pytest.mark.parametrize("rule", ["Life", "B2-a/S12", "B2/S34H", "B2/S013V"])
@pytest.mark.parametrize("seed", range(3))
def test_boxes_survivors_and_transitions(rule, seed):
    soup = Pattern.random(5 + seed, 7, seed=seed, rule=rule).moved(20, -3 - seed)
    run = [cells for cells in phases(soup, 3 + 4 * seed) if len(cells)]
    found = measured(soup.cells, soup.rule, len(run) - 1, Meter())
    boxes = [(x, y, x + width, y + height) for x, y, width, height in map(bounds, run[1:])]
    assert found.edges.tolist() == list(map(list, boxes))
    births = sum(len(as_set(later) - as_set(cells)) for cells, later in pairwise(run))
    assert found.heat == Fraction(2 * births, len(run) - 1)
    seen = {0}
    for alive in map(as_set, run[:-1]):
        for (x, y), (a, b) in product(alive, OFFSETS.values()):
            seen.add(sum(n for n, (c, d) in OFFSETS.items() if (x + a + c, y + b + d) in alive))
    assert found.transitions == ranges.transitions(np.array(sorted(seen)), soup.rule)


@pytest.mark.parametrize("velocity", [(0, 0, 1), (-1, 0, 2), (1, -1, 12)])
@pytest.mark.parametrize("side", [12, 400])
def test_an_envelope_is_every_cell_as_seen_from_a_frame(velocity, side):
    soup = Pattern.random(side, side, 4 / side, seed=1) | Pattern.random(12, 12, seed=2)
    dx, dy, time = velocity
    start = time // 2, time - 1
    expected = set()
    for n, cells in enumerate(phases(soup, 40)):
        expected |= as_set(cells - ((start[0] + n * dx) // time, (start[1] + n * dy) // time))
    assert as_set(envelope(soup.cells, LIFE, 40, Meter(), velocity, start)) == expected


@pytest.mark.parametrize("turn", range(8))
def test_a_ship_is_never_ruled_out(turn):
    soup = Pattern.random(16, 16, seed=0).moved(-90, 0)
    assert not may_have_ships(soup.cells, 2, LIFE, Meter())
    without_its_spark = drawn(".O... O.... O...O OOOO.")
    for ship in (GLIDER, LWSS, without_its_spark, lifelex.pattern("weekender")):
        beside = together(soup, turned(ship.advance(turn % 4), turn))
        assert may_have_ships(beside.cells, 2, LIFE, Meter())
