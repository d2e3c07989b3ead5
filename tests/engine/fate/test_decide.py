"""Proved endings against the engine, cell for cell, and cases that tempt an early answer."""

import csv
import gc
import random
import threading
from collections import Counter
from concurrent.futures import CancelledError
from fractions import Fraction

import pytest

import lifelex
from drawings import (
    BLINKER,
    BLOCK,
    BLOCK_LAYER,
    EATER,
    GLIDER,
    GUN,
    LWSS,
    PENTADECATHLON,
    PUFFER_TRAIN,
    R_PENTOMINO,
    drawn,
    together,
    turned,
)
from lifecore import Pattern, PatternError, analyze
from lifecore.fate import decide
from lifecore.fate.endings.growth.check import Growth
from lifecore.fate.endings.growth.search.fitting import fit
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.finding import Search
from lifecore.fate.searching.history import History
from lifecore.objects.cell_sets import to_keys
from support import ANSWERS
from witnesses import ending_of


def run_back(ending, history, generation):
    """The cells of a growing ending, run backwards, from the first cycles in the same phase."""
    cycles, phase = divmod(generation - ending.generation, ending.cycle)
    scale = ending.cycle // ending.period
    velocities = sorted({v * scale for family in ending.families for v in family.velocities})
    for wait in (0, 1, 4):  # a chance alignment can spoil a fit
        times = (ending.generation + phase + (wait + k) * ending.cycle for k in range(3))
        snapshots = [to_keys(history.cells(time)) for time in times]
        if families := fit(snapshots, velocities, ending.degree, history.meter):
            break
    counts = Counter()
    for family in (family.after(cycles - wait) for family in families):
        step = [0, *family.steps][-1]
        for corner, size in zip(family.corners.tolist(), family.sizes.tolist(), strict=True):
            last = size if step else 0
            counts.update(corner + i * step for i in range(last + 1))
            counts.subtract(corner + i * step for i in range(last + 1, 0))  # yet to be made
    return {key: count for key, count in counts.items() if count}


def check_ending(pattern, effort=1):
    """The ending's cells are the engine's from `stabilizes_at` on, and not just before it."""
    found = analyze(pattern, effort)
    assert found.evidence == "proved"
    pattern = Pattern.from_cells(pattern.cells_in_box(), pattern.rule)
    ending, history = ending_of(pattern)

    def agrees(generation):
        real = pattern.advance(generation)
        if isinstance(ending, Parts):
            cells = ending.constellation.draw(generation - ending.generation)
            return real == Pattern.from_cells(cells, pattern.rule)
        return dict.fromkeys(to_keys(real.cells).tolist(), 1) == run_back(
            ending, history, generation
        )

    start = found.stabilizes_at
    if isinstance(ending, Parts | Growth):
        far = 10**15 + 1 if isinstance(ending, Parts) else 2 * ending.generation + 1
        assert start == 0 or not agrees(start - 1)
        assert all(map(agrees, [start, start + 1, (start + ending.generation) // 2, far]))
    assert found.final_population == pattern.advance(start).population
    for generation in (start + 2, 2**36 + 5):
        assert found.population_at(generation) == pattern.advance(generation).population
    return found


def scattered(seed, things, count, spread):
    chance = random.Random(seed)
    placed = (
        turned(chance.choice(things).advance(chance.randrange(30)), chance.randrange(8)).moved(
            chance.randrange(spread), chance.randrange(spread)
        )
        for _ in range(count)
    )
    return together(*placed)


@pytest.mark.parametrize("seed", range(30))
def test_soups(seed):
    check_ending(Pattern.random(12, 12, seed=seed))


@pytest.mark.parametrize("seed", range(30))
def test_collisions(seed):
    check_ending(scattered(seed, [GLIDER, GLIDER, LWSS, BLOCK, BLINKER, PENTADECATHLON], 6, 50))


@pytest.mark.parametrize("rule", ["B36/S125", "B3678/S34678", "B3/S2", "B36/S23", "B4/S1234"])
def test_other_rules(rule):
    for seed in range(4):
        check_ending(Pattern.random(7, 7, seed=seed, rule=rule))


@pytest.mark.parametrize("seed", range(12))
def test_guns_and_puffers_among_other_things(seed):
    growing = scattered(seed, [GUN, GUN, BLOCK_LAYER.advance(700)], 2, 300)
    check_ending(together(growing, scattered(seed, [GLIDER, BLOCK, BLINKER], 3, 300)), effort=4)


def test_published_lifespans():
    assert (analyze(R_PENTOMINO).stabilizes_at, analyze(R_PENTOMINO).final_population) == (
        1103,
        116,
    )
    train = analyze(PUFFER_TRAIN)
    assert (train.stabilizes_at, train.period, train.speed) == (5533, 140, "c/2")
    assert (train.growth_kind, train.growth_rate) == ("puffer", Fraction(22, 7))


def test_a_running_gun():
    gun = check_ending(GUN)
    assert (gun.fate, gun.growth_kind, gun.stabilizes_at) == ("linear_growth", "gun", 0)
    assert (gun.period, gun.dx, gun.dy, gun.growth_rate) == (30, 0, 0, Fraction(1, 6))
    assert [(c.apgcode, c.dx, c.dy, c.per_period) for c in gun.census] == [("xq4_153", 1, 1, 1)]
    assert gun.population_at(30 * 10**30) == 36 + 5 * 10**30


def test_ash_does_not_lengthen_a_guns_period():
    found = analyze(together(GUN, drawn("OOO").moved(-50, 0), turned(GLIDER, 1).moved(-90, 40)))
    assert (found.period, {(c.apgcode, c.count) for c in found.census}) == (
        30,
        {("xp2_7", 1), ("xq4_153", 1), ("xq4_153", 0)},
    )


def test_a_period_that_the_population_hides():
    ship = lifelex.pattern("25P3H1V0.1")
    assert len({ship.advance(t).population for t in range(3)}) == 1
    found = check_ending(together(lifelex.pattern("new gun"), ship.moved(-99, -99)))
    assert (found.fate, found.period) == ("linear_growth", 46)


def test_a_ship_at_the_speed_of_light():
    found = check_ending(drawn(".OO. O..O", "B2/S"))
    assert (found.fate, found.speed, found.dy) == ("spaceship", "c", -1)


def test_a_filled_plane():
    found = analyze(drawn("O", "B12345678/S012345678"))
    assert (found.fate, found.growth_kind, found.growth_rate) == ("quadratic_growth", "filler", 4)
    assert found.population_at(10**20) == (2 * 10**20 + 1) ** 2


@pytest.mark.parametrize("distance", [10**3, 10**6, 10**12])
def test_a_glider_reaches_a_far_block(distance):
    found = check_ending(together(GLIDER, BLOCK.moved(distance, distance + 3)))
    assert found.stabilizes_at > 4 * distance - 40


def test_the_last_disagreement_counts():
    """The ship passes the oscillator with a spark, and both go on as if nothing had happened."""
    other = PENTADECATHLON.advance(12).moved(20, -7)
    pair = together(LWSS, other)
    mismatches = [
        t for t in range(150) if pair.advance(t) != together(LWSS.advance(t), other.advance(t))
    ]
    assert 30 < mismatches[0] <= mismatches[-1] < 60
    assert analyze(pair).stabilizes_at == mismatches[-1] + 1
    assert (
        analyze(together(pair, turned(GUN, 3).moved(-99, -99))).stabilizes_at == mismatches[-1] + 1
    )


def test_a_gun_aimed_at_a_far_block_has_not_settled():
    assert check_ending(together(GUN, BLOCK.moved(20_013, 20_000))).stabilizes_at > 79_000
    assert analyze(together(GUN, BLOCK.moved(10**6 + 13, 10**6)), 2).stabilizes_at > 3_999_000
    assert analyze(together(GUN, BLOCK.moved(10**8 + 13, 10**8))).stabilizes_at > 399_999_000
    assert analyze(together(GUN, BLOCK.moved(10**12 + 13, 10**12)), 0.1).fate == "unsettled"


def test_a_gun_that_misses_a_far_block_has():
    assert analyze(together(GUN, BLOCK.moved(10**8, 0), BLOCK.moved(0, 10**8))).stabilizes_at == 0


def test_a_gun_with_a_far_eater_is_an_oscillator():
    found = check_ending(together(GUN, EATER.moved(3013, 3000)))
    assert (found.fate, found.period, len(found.census)) == ("oscillator", 30, 1)


def test_a_puffer_runs_into_a_far_block():
    engine = BLOCK_LAYER.advance(1000)
    ahead = engine.advance(120_000).cells[0]
    assert check_ending(together(engine, BLOCK.moved(*ahead))).stabilizes_at > 110_000


def test_streams_that_cross():
    gun = lifelex.pattern("new gun")  # its gliders are far enough apart to let others through
    other = next(
        other
        for other in (turned(gun.advance(wait), 1).moved(2000, 0) for wait in range(46))
        if together(gun, other).advance(5000) == together(gun.advance(5000), other.advance(5000))
    )
    assert check_ending(together(gun, other)).growth_rate == Fraction(10, 46)


@pytest.mark.parametrize("shift", range(0, 8, 2))
def test_streams_that_collide(shift):
    found = check_ending(together(GUN, turned(GUN, 1).moved(2000, shift)), effort=4)
    assert found.stabilizes_at > 3800


def test_streams_side_by_side_with_different_ends():
    east = together(
        turned(lifelex.pattern("pufferfish"), 6),
        turned(lifelex.pattern("blinker ship"), 1).moved(0, 99),
    )
    assert check_ending(east).growth_rate == Fraction(2, 3) + Fraction(1, 52)


def test_ships_reach_another_puffers_debris():
    found = check_ending(together(GUN, BLOCK_LAYER.advance(1000).moved(5000, 3000)), effort=4)
    assert found.fate == "linear_growth"


def test_an_explosion_is_unsettled_with_its_exponent():
    found = analyze(Pattern.random(8, 8, seed=1, rule="B2/S"), effort=0.1)
    assert (found.fate, found.evidence, found.stabilizes_at) == ("unsettled", None, None)
    assert found.generations_run > 100
    assert 1.7 < found.growth_exponent < 2.3


def test_a_pattern_too_large_to_list_still_runs():
    huge = Pattern.from_cells([(0, 0)], "B1357/S1357").advance(2**14 - 1)
    found = analyze(huge, effort=0.1)
    assert huge.population > 10**8
    assert (found.fate, found.generations_run > 0) == ("unsettled", True)


def test_work_depends_on_nothing_but_the_cells():
    soup = Pattern.random(200, 200, seed=3)
    first = analyze(soup, effort=0.005)
    analyze(soup)
    again = analyze(Pattern.from_tree(soup.moved(7, -1001).tree), effort=0.005)
    assert first.fate == "unsettled"
    assert (first.generations_run, first.growth_exponent) == (
        again.generations_run,
        again.growth_exponent,
    )


def test_nothing_dies_at_once():
    found = analyze(Pattern.from_cells([]))
    assert (found.fate, found.stabilizes_at, found.final_population) == ("dies", 0, 0)


def test_an_analysis_can_be_stopped():
    stop = threading.Event()
    stop.set()
    with pytest.raises(CancelledError):
        analyze(R_PENTOMINO, stop=stop)


@pytest.mark.parametrize("effort", [0, -1, float("nan"), float("inf")])
def test_effort_is_a_positive_number(effort):
    with pytest.raises(PatternError):
        analyze(GLIDER, effort)


def test_the_lexicons_answers():
    with (ANSWERS / "release-29.csv").open(encoding="utf-8") as file:
        answers = list(csv.DictReader(file))
    for answer in answers:
        found = analyze(lifelex.pattern(answer["name"], int(answer["diagram"])))
        assert (found.fate, found.evidence) == (answer["fate"], "proved"), answer
        for name in ("stabilizes_at", "period", "dx", "dy", "final_population", "growth_rate"):
            assert not answer[name] or getattr(found, name) == Fraction(answer[name]), answer
        if answer["population_2p30"]:
            assert found.population_at(2**30) == int(answer["population_2p30"]), answer
    assert len(answers) == 730


@pytest.mark.parametrize("name", ["parasite", "total aperiodic"])
def test_what_never_settles_is_unsettled(name):
    assert analyze(lifelex.pattern(name)).fate == "unsettled"


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B3/S2-i34q", "B2-a/S12", "B2/S34H"])
def test_the_short_way_gives_what_the_full_search_does(rule, monkeypatch):
    soups = [Pattern.random(14, 14, seed=seed, rule=rule) for seed in range(60)]
    with monkeypatch.context() as patches:
        patches.setattr("lifecore.fate.decide.MOST_CELLS", -1)
        expected = [analyze(soup, 0.05) for soup in soups]
    searches = []
    monkeypatch.setattr(decide, "Search", lambda *all: searches.append(all) or Search(*all))
    assert [analyze(soup, 0.05) for soup in soups] == expected
    assert len(searches) < len(soups) // 4


@pytest.mark.parametrize("name", ["Gosper glider gun", "sawtooth", "switch engine"])
def test_an_analysis_frees_its_memory_without_the_collector(name):
    def histories():
        return sum(isinstance(thing, History) for thing in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before = histories()
        analyze(lifelex.pattern(name), 0.1)
        assert histories() == before
    finally:
        gc.enable()
