"""The check of parts, against witnesses that are false or only just true."""

import numpy as np
import pytest

from drawings import BLINKER, BLOCK, GLIDER, LWSS, drawn, relay, together, turned
from lifecore import TooLargeError
from lifecore.engines.work import Meter
from lifecore.fate.endings.parts.check import Parts
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from witnesses import history_of, orbit_of


def holds(*placed, real=None, generation=0):
    """Whether the (orbit, x, y) are accepted as the ending of their own cells, or of `real`."""
    whole = Constellation([p[0] for p in placed], np.array([p[1:] for p in placed]))
    return Parts(whole, generation).holds(history_of(real or whole.draw(0)))


block, blinker = orbit_of(BLOCK, 1), orbit_of(BLINKER, 2)
glider, lwss = orbit_of(GLIDER, 4, 1, 1), orbit_of(LWSS, 4, 2, 0)


@pytest.mark.parametrize("direction", [(1, 0), (0, 1), (1, 1), (-1, 1)])
def test_still_parts_need_two_dead_cells_between_them(direction):
    x, y = direction
    assert holds((block, 0, 0), (block, 4 * x, 4 * y))
    assert not holds((block, 0, 0), (block, 3 * x, 3 * y))


def test_parts_that_are_near_in_another_phase():
    assert holds((blinker, 0, 0), (block, 1, 4))
    assert not holds((blinker, 0, 0), (block, 1, 3))


@pytest.mark.parametrize("distance", [30, 10**12])
def test_a_glider_that_is_aimed_at_a_far_block(distance):
    assert not holds((glider, 0, 0), (block, distance, distance))
    assert holds((glider, 0, 0), (block, -distance, -distance))


@pytest.mark.parametrize("way", range(8))
def test_a_ship_whose_box_just_touches_on_the_way_past(way):
    ship = turned(LWSS, way)
    dx, dy = turned(drawn("..O"), way).cells[0].tolist()
    orbit, across = orbit_of(ship, 4, dx, dy), dy == 0
    left, top, right, bottom = orbit.box
    for gap, expected in ((2, False), (3, True)):
        for side in (bottom + gap, top - gap - 1) if across else (right + gap, left - gap - 1):
            x, y = (50 * dx, side) if across else (side, 50 * dy)
            assert holds((orbit, 0, 0), (block, x, y)) == expected


def test_a_ship_that_has_only_just_left():
    left = lwss.box[0]
    assert not holds((lwss, 0, 0), (block, left - 3, 1))
    assert holds((lwss, 0, 0), (block, left - 4, 1))


def test_a_fast_ship_behind_a_slow_one():
    assert not holds((lwss, -300, 100), (glider, -200, 0))
    assert holds((lwss, 0, 100), (glider, -200, 0))


def test_times_that_might_overflow_are_refused():
    with pytest.raises(TooLargeError, match="too slow and far apart"):
        Constellation([glider, block], np.array([(0, 0), (2**60, 2**60)])).meetings(2, Meter())


@pytest.mark.parametrize("seed", range(4))
def test_lanes_hide_no_meeting(seed, monkeypatch):
    chance = np.random.default_rng(seed)
    kinds = [block, blinker, orbit_of(together(BLOCK, BLOCK.moved(90, 30)), 1)]
    for way in range(8):
        for ship, shift in ((GLIDER, ".. .O"), (LWSS, "..O")):
            kinds.append(
                orbit_of(turned(ship, way), 4, *turned(drawn(shift), way).cells[0].tolist())
            )
    orbits = [kinds[kind] for kind in chance.integers(len(kinds), size=300)]
    corners = chance.integers(-400, 400, (300, 2))
    of_all_pairs = Constellation(orbits, corners).meetings(2, Meter())
    monkeypatch.setattr("lifecore.objects.constellation._FEW_PAIRS", -(10**9))
    assert sorted(Constellation(orbits, corners).meetings(2, Meter())) == sorted(of_all_pairs) != []


def test_many_ships_take_no_look_at_every_pair():
    places = np.indices((200, 200)).reshape(2, -1).T * 9
    Constellation([glider] * len(places), places).meetings(2, meter := Meter())
    assert meter.spent < 50 * len(places)


def test_parts_that_use_more_cells_than_there_is_room_for_at_first():
    shuttle = orbit_of(relay(20), 2460)
    assert len(np.unique(shuttle.cells, axis=0)) > 4 * (shuttle.most_cells + 4)
    x, y = shuttle.cells[-1].tolist()
    for dy, is_apart in ((0, False), (999, True)):
        whole = Constellation([shuttle, block], np.array([(0, 0), (x, y + dy)]))
        assert whole.keeps_apart(2, Meter()) == is_apart


def test_ships_in_company():
    assert holds((glider, 0, 0), (glider, 5, -5))
    assert not holds((glider, 0, 0), (glider, 4, 0))


def test_a_ships_box_holds_all_its_phases():
    for orbit in (glider, lwss):
        left, top, right, bottom = orbit.box
        for time in range(orbit.period):
            x, y = (orbit.phase(time) - np.array([orbit.dx, orbit.dy]) * time / orbit.period).T
            assert left <= x.min() <= x.max() <= right
            assert top <= y.min() <= y.max() <= bottom


@pytest.mark.parametrize(("period", "dx", "dy"), [(4, 1, 0), (4, 2, 1), (4, 0, 0), (2, 1, 1)])
def test_a_shift_or_period_that_is_off(period, dx, dy):
    assert not holds((orbit_of(GLIDER, period, dx, dy), 0, 0))


def test_a_phase_that_is_made_up():
    made_up = np.concatenate([BLINKER.cells, BLINKER.moved(0, 1).cells])
    assert not holds((Orbit(BLINKER.rule, made_up, np.array([0, 3, 6]), 0, 0), 0, 0))


def test_an_orbit_of_another_rule():
    assert not holds((block, 0, 0), real=BLOCK.with_rule("B2/S"))


def test_parts_that_are_not_the_pattern():
    assert holds((glider, 1, 1), real=GLIDER, generation=4)
    assert not holds((glider, 0, 0), real=GLIDER, generation=4)
    assert not holds((block, 0, 0), real=together(BLOCK, BLOCK.moved(9, 0)))
    assert not holds((block, 0, 0), (block, 9, 0), real=BLOCK)
