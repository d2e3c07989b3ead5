"""The check of collections, against witnesses that are false or only just true."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from drawings import (
    BLINKER,
    BLOCK,
    BLOCK_LAYER,
    GLIDER,
    GUN,
    LWSS,
    PENTADECATHLON,
    together,
    turned,
)
from lifecore.fate.endings.collections.check import Collection, Member
from lifecore.fate.endings.growth.check import Growth, Shift
from lifecore.fate.endings.growth.check.families import Family
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.objects.cell_sets import to_keys
from lifecore.objects.constellation import Constellation
from witnesses import ending_of, history_of, orbit_of

COMPASS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y])


def recurring(pattern, *motion):
    return pattern, Member(Recurrence(0, *motion), history_of(pattern), 4)


def part(pattern, *motion, generation=0):
    orbit = orbit_of(pattern.advance(generation), *motion)
    whole = Constellation([orbit], np.zeros((1, 2), np.int64))
    return pattern, Member(Parts(whole, generation), history_of(pattern))


@cache
def growing(pattern):
    return pattern, Member(*ending_of(pattern), 16)


def holds(*members, generation=0, real=None, origin=0):
    history = history_of(real or together(*(pattern for pattern, _ in members)))
    return Collection([m for _, m in members], origin, generation).holds(history)


@pytest.mark.parametrize("kind", [recurring, part])
@pytest.mark.parametrize(("x", "y"), COMPASS.tolist())
def test_members_need_two_dead_cells_between_them(kind, x, y):
    for distance, expected in ((4, True), (3, False)):
        other = kind(BLOCK.moved(distance * x, distance * y), 1, 0, 0)
        assert holds(recurring(BLOCK, 1, 0, 0), other) == expected


@pytest.mark.parametrize("way", range(8))
def test_a_member_that_is_not_measured_is_given_all_that_light_could_reach(way):
    blinker = turned(BLINKER, way)
    unmeasured = blinker, Member(Recurrence(0, 2, 0, 0), history_of(blinker), slices=0)
    for y, expected in ((5, True), (4, False), (3, False)):
        assert holds(unmeasured, part(turned(BLOCK.moved(1, y), way), 1)) == expected


def test_members_that_are_near_only_in_the_last_phase():
    assert holds(recurring(BLINKER, 2, 0, 0), part(BLOCK.moved(1, 4), 1))
    assert not holds(recurring(BLINKER, 2, 0, 0), part(BLOCK.moved(1, 3), 1))


def test_a_member_may_lie_around_another():
    ring = together(*(PENTADECATHLON.moved(x, y) for x in (-40, 40) for y in (-40, 40)))
    assert holds(recurring(ring, 15, 0, 0), part(BLOCK, 1))


@pytest.mark.parametrize("kind", [recurring, part])
def test_a_ship_that_is_aimed_at_a_far_block(kind):
    assert not holds(kind(GLIDER, 4, 1, 1), part(BLOCK.moved(10**9, 10**9), 1))
    assert holds(kind(GLIDER, 4, 1, 1), part(BLOCK.moved(10**9, 10**9 + 12), 1))


def test_members_that_have_not_parted_yet():
    chasing = recurring(LWSS, 4, 2, 0), part(GLIDER.moved(40, -30), 4, 1, 1)
    assert (holds(*chasing, generation=1000), holds(*chasing)) == (True, False)


def test_members_that_are_not_the_pattern():
    members = recurring(BLOCK, 1, 0, 0), part(GLIDER.moved(9, 9), 4, 1, 1)
    assert not holds(*members, real=together(BLOCK, GLIDER.moved(10, 9)))
    assert not holds(*members, real=together(BLOCK, GLIDER.moved(9, 9)).with_rule("B36/S23"))
    assert holds(*members, real=together(BLOCK, GLIDER.moved(8, 8)), origin=4, generation=8)


def test_a_member_that_is_false_or_has_not_begun():
    far = part(BLOCK.moved(-50, 0), 1)
    assert not holds(recurring(GLIDER, 4, 0, 0), far)
    late = part(GLIDER, 4, 1, 1, generation=8)
    assert (holds(late, far, generation=8), holds(late, far, generation=7)) == (True, False)


def test_a_stream_that_is_aimed_at_a_far_block():
    gun = growing(GUN)
    base = gun[1].ending.generation
    assert not holds(gun, part(BLOCK.moved(10**6 + 13, 10**6), 1), generation=base)
    assert holds(gun, part(BLOCK.moved(10**6 + 60, 10**6), 1), generation=base)
    assert holds(gun, part(BLOCK.moved(20, -9), 1), generation=base)


@pytest.mark.parametrize(
    "member",
    [
        lambda: growing(GUN),
        lambda: growing(turned(GUN, 3)),
        lambda: growing(BLOCK_LAYER),
        lambda: recurring(turned(LWSS, 1), 4, -2, 0),
        lambda: recurring(LWSS, 8, 4, 0),
        *(lambda n=n: recurring(LWSS.advance(n), 4, 2, 0) for n in (1, 2, 3)),
        lambda: part(turned(GLIDER, 1), 4, -1, 1, generation=5),
    ],
)
@pytest.mark.parametrize("slices", [1, 16])
def test_every_cell_stays_in_a_hull(member, slices):
    pattern, member = member()
    reach, rate, time = replace(member, slices=slices, _hulls={}).hulls(COMPASS)
    first = 3 * member.ending.generation + 7
    for generation in range(first, first + 300, 7):
        limits = (reach + rate * generation).astype(np.int64)
        extents = pattern.advance(generation).cells @ COMPASS.T * time
        assert (extents[:, None] <= limits).all(axis=2).any(axis=1).all()


def test_a_hull_is_measured_over_all_the_periods_of_a_shift():
    head = Family((0,), to_keys(BLINKER.cells), np.zeros(3, np.int64))
    ending = Growth([head], 0, 1, [{"": Shift(0, 0, 2)}])
    reach, _, _ = Member(ending, history_of(BLINKER)).hulls(COMPASS)
    assert (reach >= BLINKER.advance(1).cells @ COMPASS.T).all()
