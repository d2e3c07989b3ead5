"""Endings that are large, slow or have no common period, against the engine far away."""

import random
import zipfile
from math import lcm

import numpy as np
import pytest

import lifelex
from drawings import BLINKER, BLOCK, BLOCK_LAYER, GLIDER, GUN, LWSS, drawn, relay, together, turned
from lifecore import Pattern, analyze
from lifecore.fate.endings.collections.check import Collection
from lifecore.fate.endings.collections.search.gaps import pieces_apart
from lifecore.fate.searching.trends import Trend
from lifecore.fate.searching.watchers import Watch
from lifecore.formats import read
from pattern_files import GOLLY, needs_golly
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
    history = history_of(relay(1001))
    watch = Watch(history, Trend(history))
    repeat = next(filter(None, watch.for_a_repeat(0, 1)))
    assert 2 * repeat.period % (60 + 120 * 1001) == 0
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


@pytest.mark.parametrize("way", [0, 7])
def test_a_long_oscillator_that_ships_have_escaped_from(way):
    ships = together(GLIDER.moved(9000, 9000), turned(LWSS, 1).moved(-99, 50))
    pattern = turned(together(relay(400), ships), way)
    found = analyze(pattern, effort=3)
    assert (found.fate, found.period, found.stabilizes_at) == ("disperses", 48_060, 0)
    assert follows_its_law(pattern, found)


def test_a_ship_on_its_way_to_a_long_oscillator_has_not_escaped():
    machine = relay(71)
    x, y = machine.cells[0].tolist()
    found = analyze(pattern := together(machine, GLIDER.moved(x - 20_000, y - 20_000)), effort=3)
    assert found.stabilizes_at > 79_000
    assert follows_its_law(pattern, found)


def test_gaps_do_not_part_pieces_that_need_each_other():
    pattern = together(relay(5), GUN.moved(900, 0), BLOCK.moved(0, 2000))
    pieces = pieces_apart(history_of(pattern), 0, 8)
    assert sorted(np.bincount(pieces.labels)) == [4, relay(5).population, 36]
    assert pieces_apart(history_of(relay(5)), 0, 8) is None
    assert pieces_apart(history_of(Pattern.from_cells([(0, 0)])), 1, 8) is None


@needs_golly
def test_a_machine_is_watched_afresh_once_hashlife_has_learnt_it():
    pattern = lifelex.pattern(GOLLY / "Life/Signal-Circuitry/Turing-Machine-3-state.rle")
    found = analyze(pattern)
    assert (found.fate, found.period, found.stabilizes_at) == ("disperses", 240, 177_220)
    assert found.population_at(FAR[0]) == pattern.advance(FAR[0]).population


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
    assert "exploding" in chaos.detail
    large = analyze(Pattern.random(900, 900, seed=1), effort=0.02)
    assert (large.growth_exponent, "too soon to show a trend" in large.detail) == (None, True)


def test_a_replicator_is_seen_to_grow_though_it_is_small_at_powers_of_two():
    found = analyze(drawn("..OOO .O..O O...O O..O. OOO..", "B36/S23"), effort=0.3)
    assert (found.trend, found.growth_exponent > 0.3) == ("growing", True)
    assert analyze(Pattern.soup("a1", rule="Replicator"), effort=0.3).trend == "growing"


@pytest.mark.shared
def test_level_samples_are_reported_and_promise_nothing(shared):
    with zipfile.ZipFile(shared / "sawtooths.zip") as archive:
        found = analyze(lifelex.pattern(archive.read("parabolicsawtooth.rle").decode()), 0.2)
    assert found.trend != "level"
    assert found.detail.endswith("More effort will help only if it settles later.")
