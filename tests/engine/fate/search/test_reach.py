"""Endings that are large, slow or have no common period, against the engine far away."""

import random
from math import lcm

import pytest

import lifelex
from drawings import BLINKER, BLOCK, BLOCK_LAYER, GLIDER, GUN, LWSS, relay, together, turned
from lifecore import Pattern, analyze
from lifecore.fate.proofs.collection import Collection
from lifecore.fate.search.hunches import Watch
from lifecore.formats import read
from witnesses import ending_of, history_of

FAR = (2**24, 10**9 + 7)


def follows_its_law(pattern, found):
    return all(found.population_at(n) == pattern.advance(n).population for n in FAR)


def test_a_ship_of_more_cells_than_could_be_listed():
    doublings = [f"{level}{f' {level - 3}' * 4}" for level in range(4, 30)]
    found = analyze(read("\n".join(["[M2]", ".*$..*$***$", *doublings])).pattern)
    assert (found.fate, found.period, found.dx, found.dy, found.stabilizes_at) == (
        "spaceship",
        4,
        1,
        1,
        0,
    )
    assert found.population_at(10**30) == 5 * 4**26
    assert (found.census, found.apgcode, "too many cells" in found.detail) == ((), None, True)


@pytest.mark.parametrize("distance", [100, 10**6 + 1])
def test_a_period_too_long_to_step_through(distance):
    found = analyze(relay(distance), effort=3)
    assert (found.fate, found.period, found.stabilizes_at) == ("oscillator", 60 + 120 * distance, 0)


def test_baby_steps_and_giant_steps_find_a_period():
    watch = Watch(history_of(relay(1001)), 1)
    twin = next(filter(None, watch._for_a_twin(0, 1)))
    assert 2 * twin.period % (60 + 120 * 1001) == 0
    assert len(watch._seen) < 8 * (120 * 1001) ** 0.5


def test_a_fingerprint_ignores_only_position():
    def fingerprint(pattern):
        return history_of(pattern).at(0).fingerprint()

    soup = Pattern.random(40, 40, seed=1)
    assert fingerprint(soup) == fingerprint(soup.moved(-12345, 10**12 + 7))
    assert len({fingerprint(other) for other in (soup, turned(soup, 1), soup.advance(1))}) == 3


def test_guns_that_fire_side_by_side_need_no_common_period():
    names = "Gosper glider gun", "new gun", "p22 gun", "Simkin glider gun"
    alone, placed = [], []
    for place, name in enumerate(names):
        ways = (turned(lifelex.pattern(name), way) for way in range(8))
        gun = next(
            g for g in ways if {(c.dx, c.dy) for c in analyze(g).census if c.per_period} == {(1, 1)}
        )
        alone.append(analyze(gun))
        placed.append(gun.moved(150 * place, -150 * place))
    found = analyze(pattern := together(*placed))
    assert isinstance(ending_of(pattern)[0], Collection)
    assert (found.growth_kind, found.period) == ("gun", lcm(*(one.period for one in alone)))
    assert found.growth_rate == sum(one.growth_rate for one in alone)
    assert found.stabilizes_at == max(one.stabilizes_at for one in alone)
    assert sum(5 * (c.per_period or 0) for c in found.census) == found.growth_rate * found.period
    assert follows_its_law(pattern, found)


def test_long_oscillators_with_a_ship_that_leaves():
    soup = Pattern.random(6, 6, seed=4).moved(-2000, 0)
    pattern = together(
        relay(71), relay(89).moved(0, 90_000), turned(GLIDER, 3).moved(-99, -99), soup
    )
    found = analyze(pattern, effort=3)
    assert (found.fate, found.period % lcm(60 + 120 * 71, 60 + 120 * 89)) == ("disperses", 0)
    assert found.stabilizes_at == analyze(soup).stabilizes_at
    assert follows_its_law(pattern, found)


def mixture(seed):
    chance = random.Random(seed)
    makers = [
        GUN,
        lifelex.pattern("new gun"),
        lifelex.pattern("B-52 bomber"),
        BLOCK_LAYER.advance(700),
    ]
    things = [*chance.sample(makers, 3), *chance.sample([GLIDER, LWSS, BLOCK, BLINKER], 2)]
    return together(
        *(
            turned(thing, chance.randrange(8)).moved(chance.randrange(900), chance.randrange(900))
            for thing in things
        )
    )


def test_random_mixtures():
    for pattern in map(mixture, range(7)):
        assert (found := analyze(pattern)).evidence == "proved"
        assert found.population_at(2**22 + 1) == pattern.advance(2**22 + 1).population


def test_an_unsettled_row_says_what_was_seen():
    chaos = analyze(Pattern.random(8, 8, seed=1, rule="B2/S"), effort=0.1)
    assert f"After {chaos.generations_run:,} generations" in chaos.detail
    assert "growing by no visible law" in chaos.detail
    large = analyze(Pattern.random(900, 900, seed=1), effort=0.02)
    assert (large.growth_exponent, "too soon to show a trend" in large.detail) == (None, True)
