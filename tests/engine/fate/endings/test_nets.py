"""The check of nets, against witnesses that are false or only just true."""

import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import lifelex
from drawings import BLOCK, GLIDER, GUN, PENTADECATHLON, together, turned
from lifecore import Pattern
from lifecore.engines.light_cones import RADIUS
from lifecore.fate.checking.knot import Knot
from lifecore.fate.endings.nets.check import FRAME, Net, earliest, sides
from witnesses import history_of, net_of

FAR = 1 << 24
REST, FLIGHT = Knot(0, 0, 30), Knot(1, 1, 4)


def fan(knot):
    return [(a, b, knot) for a, b in sides(FRAME)]


def gun_net(rest=REST, flight=FLIGHT, generation=FAR):
    """The stream lies along the side from `rest` to `flight`."""
    se, sw, nw, ne = FRAME
    behind = [(sw, nw, rest), (nw, ne, rest)]
    ahead = [(se, sw, flight), (ne, se, flight), (sw, rest, flight), (rest, ne, flight)]
    return Net(behind + ahead, generation, 1)


@cache
def gun():
    return history_of(GUN)


def test_a_true_witness():
    assert gun_net().holds(gun())
    assert gun_net(Knot(0, 0, 90), Knot(5, 5, 20), FAR + 7).holds(gun())
    assert Net(fan(Knot(0, 0, 15)), FAR, 0).holds(history_of(PENTADECATHLON))


@pytest.mark.parametrize(
    "false",
    [
        gun_net(rest=Knot(0, 0, 15)),
        gun_net(rest=Knot(0, 0, 31)),
        gun_net(rest=Knot(1, 1, 30)),
        gun_net(flight=Knot(1, 1, 5)),
        gun_net(flight=Knot(2, 1, 4)),
        Net(fan(REST), FAR, 0),
        Net(fan(FLIGHT), FAR, 0),
        replace(gun_net(), degree=0),
        replace(gun_net(), degree=2),
    ],
)
def test_a_false_motion_or_degree(false):
    assert not false.holds(gun())


@pytest.fixture
def accepted(monkeypatch):
    """For its geometry alone."""
    monkeypatch.setattr("lifecore.fate.endings.nets.check.repeats", lambda *_: True)
    monkeypatch.setattr(Net, "degree_in", lambda *_: 0)
    return lambda triangles: Net(triangles, FAR, 0).holds(history_of(BLOCK))


def test_a_motion_must_take_time(accepted):
    """Triangles all round the origin of space and time cancel each other's sides."""
    equator = Knot(1, 0, 0), Knot(0, 1, 0), Knot(-1, 0, 0), Knot(0, -1, 0)
    sphere = [(a, b, Knot(0, 0, 1)) for a, b in sides(equator)]
    sphere += [(b, a, Knot(0, 0, -1)) for a, b in sides(equator)]
    assert accepted(fan(REST))
    assert not accepted(fan(REST) + sphere)


def test_a_true_witness_too_early():
    first = earliest(gun_net().triangles)
    assert gun_net(generation=first).holds(gun())
    assert not gun_net(generation=first - 1).holds(gun())
    long = gun_net(rest=Knot(0, 0, 3000))
    assert earliest(long.triangles) > 90 * first
    assert not replace(long, generation=90 * first).holds(gun())


def test_thin_triangles_must_wait_longer():
    """Light takes a period to show what a head does, so heads must be well over that apart."""
    for speed in (4, 40, 400):
        assert earliest(gun_net(flight=Knot(1, 1, speed)).triangles) >= 32 * 30 * speed


@pytest.mark.parametrize("share", [0.001, 0.02, 0.1, 0.24, 0.7, 1.7, 1.8, 50])
def test_a_block_that_the_stream_has_yet_to_reach(share):
    distance = FAR // 4 + int(share * FAR)
    assert not gun_net().holds(history_of(together(GUN, BLOCK.moved(distance + 13, distance))))


def test_a_block_behind_the_gun_must_be_clear_of_the_frame():
    def holds(share):
        distance = int(share * FAR)
        return gun_net().holds(history_of(together(GUN, BLOCK.moved(-distance, -distance))))

    assert (holds(0.2), holds(0.26)) == (True, False)


def test_a_glider_on_its_way_to_the_stream():
    for share in np.linspace(0.01, 0.24, 12):
        along = int(share * FAR)
        glider = turned(GLIDER, 1).moved(along + FAR // 4 + 1000, along - FAR // 4 - 1000)
        assert not gun_net().holds(history_of(together(GUN, glider)))


def test_the_triangles_must_fill_the_frame_just_once(accepted):
    triangles = gun_net().triangles
    assert accepted(triangles)
    assert not any(accepted(triangles[:n] + triangles[n + 1 :]) for n in range(len(triangles)))
    assert not accepted(2 * triangles)
    assert not accepted([*triangles, FRAME[:3], FRAME[2::-1]])
    # Each side is cancelled, but with the knots swapped some triangles lie over others.
    assert not accepted(gun_net(rest=FLIGHT, flight=REST).triangles)


def test_what_only_lies_far_out_is_no_stream():
    assert Net(fan(REST), FAR, 0).holds(history_of(BLOCK.moved(FAR // 5, FAR // 5)))
    still = fan(Knot(0, 0, 1))
    assert Net(still, earliest(still), 0).tolerance >= 16  # a tree's squares are no finer


def test_an_area_has_degree_two_and_nothing_else_has():
    filler, history = net_of(lifelex.pattern("spacefiller"))
    assert filler.degree == 2
    assert not replace(filler, degree=1).holds(history)
    assert net_of(together(GUN, turned(GUN, 1).moved(-50, 0)))[0].degree == 1
    assert net_of(together(GLIDER, BLOCK.moved(-9, 0)))[0].degree == 0


def as_set(cells):
    return set(map(tuple, cells.tolist()))


@pytest.mark.parametrize("seed", range(6))
def test_changes_and_glimpses_are_those_of_the_listed_cells(seed):
    chance = random.Random(seed)
    soup = together(Pattern.random(150, 150, seed=seed), turned(GUN, 3).moved(-60, -60))
    history, generation = history_of(soup), chance.randrange(200)
    for time in (0, 1, chance.randrange(40), chance.randrange(3000)):
        dx, dy = (chance.randrange(-50, 200) << 20 * (time == 1) for _ in "xy")
        now, later = soup.advance(generation), soup.advance(generation + time).moved(-dx, -dy)
        changes = Pattern.from_tree(history.changes(generation, (dx, dy, time)))
        assert as_set(changes.cells) == as_set(now.cells) ^ as_set(later.cells)
        near = later.cells[np.abs(later.cells).max(axis=1) <= RADIUS]
        assert history.cells_near(generation, time, dx, dy).tolist() == near.tolist()
        assert history.pattern(generation) == now


@pytest.mark.parametrize("seed", range(4))
def test_a_tree_meets_a_region_if_a_cell_does_and_only_if_one_nearly_does(seed):
    chance = np.random.default_rng(seed)
    cells = chance.integers(-3000, 3000, (12, 2))
    tree, answers = Pattern.from_cells(cells).tree, set()
    for _ in range(200):
        planes, tolerance = (
            chance.integers(-9, 10, (3, 3)) * (1, 1, 900),
            int(chance.choice([16, 200])),
        )
        margins = cells @ planes[:, :2].T + planes[:, 2]
        nearly = margins + tolerance * np.abs(planes[:, :2]).sum(axis=1)
        answers.add(meets := tree.may_meet(planes.tolist(), tolerance))
        assert (margins >= 0).all(axis=1).any() <= meets <= (nearly >= 0).all(axis=1).any()
    assert answers == {True, False}
