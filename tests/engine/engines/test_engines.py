"""Both engines, and the switch between them, against the sparse reference."""

from functools import cache, partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drawings import BLOCK, GLIDER, LWSS, together, turned
from lifecore import LIFE, Pattern, TooLargeError
from lifecore.compiler.intrinsics import PRIME
from lifecore.engines import reference
from lifecore.engines.hashlife import HashLife
from lifecore.engines.tiles import Grid
from lifecore.engines.work import Meter
from lifecore.kernels.lists.blocks import to_blocks, to_cells
from lifecore.kernels.trees import checksum, nodes
from strategies import seeded, soups

MEMORY = 1 << 28


def by_hashlife(pattern, generations, memory=MEMORY, jobs=1):
    store = HashLife(pattern.rule, memory)
    store.load_blocks(to_blocks(pattern.cells))
    for log2 in range(generations.bit_length()):
        if generations >> log2 & 1:
            store.step(log2, Meter(), jobs=jobs)
    return Pattern.from_tree(store.tree(0, 0), pattern.rule)


def by_tiles(pattern, *stretches, jobs=1):
    grid = Grid.of(pattern.cells, pattern.rule, MEMORY)
    for generations in stretches:
        while generations:
            length = min(generations, 4)
            generations -= length * len(grid.run(generations // length, length, Meter(), jobs))
    cells = to_cells(grid.blocks())
    assert grid.population == len(cells)
    return Pattern.from_cells(cells, pattern.rule)


@seeded
@given(soups(), st.integers(0, 20), st.integers(0, 20))
def test_engines_agree_with_the_reference(soup, first, second):
    expected = Pattern(reference.step(soup.cells, soup.rule, first + second), soup.rule)
    assert by_hashlife(soup, first + second) == expected
    assert by_tiles(soup, first, second) == expected
    assert soup.advance(first).advance(second) == expected


@settings(seeded, max_examples=15)
@given(st.integers(0, 999), st.integers(0, 20_000))
def test_engines_agree_on_long_runs(seed, generations):
    soup = Pattern.random(60, 60, 0.35, seed)
    assert (
        by_hashlife(soup, generations) == by_tiles(soup, generations) == soup.advance(generations)
    )


@settings(seeded, max_examples=20)
@given(soups(), st.integers(0, 6))
def test_a_checksum_is_the_sum_over_cells_and_generations(soup, log2):
    store = HashLife(soup.rule, MEMORY)
    store.load_blocks(to_blocks(soup.cells))
    x, y, t = (cache(partial(pow, base, mod=PRIME)) for base in checksum.bases(log2 % 2))
    terms = (x(a) * y(b) * t(n) for n in range(2**log2) for a, b in soup.advance(n).cells.tolist())
    store.checksum(log2, Meter(), 2)  # whose sums the nodes then remember
    populations = sum(soup.advance(n).population for n in range(2**log2))
    assert store.checksum(log2, Meter(), log2 % 2) == (sum(terms) % PRIME, populations)


def test_sums_are_right_after_the_store_has_grown_or_been_collected():
    soup, stores = Pattern.random(128, 128, 0.35, seed=1), []
    for memory in (MEMORY, 1 << 20):
        stores.append(store := HashLife(LIFE, memory))
        store.load_blocks(to_blocks(soup.cells))
    roomy, tight = stores
    for log2 in (3, 9, 9):
        assert roomy.checksum(log2, Meter(), 0) == tight.checksum(log2, Meter(), 0)
        assert roomy.fingerprint(Meter()) == tight.fingerprint(Meter())
        assert roomy.step(log2, Meter()) and tight.step(log2, Meter())
    assert roomy.capacity > 1 << 14 and not roomy.collections and tight.collections


@pytest.mark.parametrize("jobs", [2, 3])
def test_threads_change_nothing(jobs):
    soup = Pattern.random(300, 300, 0.35, seed=jobs)
    expected = by_tiles(soup, 3001)
    assert by_tiles(soup, 3001, jobs=jobs) == by_hashlife(soup, 3001, jobs=jobs) == expected
    assert by_hashlife(soup, 3001, memory=1 << 22, jobs=jobs) == expected


@pytest.mark.parametrize("seed", range(8))
def test_ships_that_are_taken_out_come_back_in_time(seed, monkeypatch):
    monkeypatch.setattr("lifecore.stepping.choice._TRIAL_SHARE", 0)
    # Gliders fly out, collide far away, and are overtaken by faster ships.
    chance = np.random.default_rng(seed)
    ships = [
        turned(ship, way).moved(*chance.integers(-400, 400, 2).tolist())
        for ship in (GLIDER, GLIDER, GLIDER, LWSS)
        for way in range(8)
    ]
    pattern = together(Pattern.random(100, 100, 0.35, seed), *ships)
    assert pattern.advance(6001) == by_hashlife(pattern, 6001)


def test_a_ship_flies_off_the_tiles_until_something_comes_near():
    # A block is the rest; the glider leaves it, and a faster ship then passes through its path.
    for distance in range(200, 232):
        for way in range(8):
            chase = together(BLOCK, GLIDER.moved(50, 50), LWSS.moved(-distance, 300))
            grid, flown = Grid.of((chase := turned(chase, way)).cells, LIFE, MEMORY), 0
            while grid.generation < 1600:
                grid.run(400 - grid.generation // 4, 4, Meter(), work=100)
                flown += grid.state.flying > 0
            assert flown
            assert Pattern.from_cells(to_cells(grid.blocks())) == by_hashlife(chase, 1600)


def test_flying_ships_that_graze_each_other():
    for across in range(-24, 25):
        for phase in range(4):
            other = turned(GLIDER, 1).advance(phase).moved(700, 900 + across)
            pattern = together(BLOCK, GLIDER.moved(300, 900), other)
            assert by_tiles(pattern, 1000) == by_hashlife(pattern, 1000)


def test_a_ship_that_comes_nearer_is_not_left_out():
    """Sleeping tiles make the looks at ships rare."""
    field = together(*(BLOCK.moved(48 * x, 48 * y) for x in range(20) for y in range(20)))
    for distance in range(1500, 3000, 250):
        pattern = together(field, LWSS.moved(-distance, 0))
        assert by_tiles(pattern, 2 * distance + 200) == by_hashlife(pattern, 2 * distance + 200)


@pytest.mark.parametrize("rule", ["B3/S23", "B2-a/S12", "B2/S", "B3/S2-i34q"])
def test_small_soups_whose_ships_fly(rule):
    for seed in range(40):
        soup, time = Pattern.random(5, 5, seed=seed, rule=rule), 200
        if rule != "B2/S":
            soup, time = Pattern.random(20, 20, seed=seed, rule=rule), 1501
        assert by_tiles(soup, time) == by_hashlife(soup, time)


def test_collecting_garbage_changes_nothing():
    soup = Pattern.random(128, 128, 0.35, seed=1)
    assert by_hashlife(soup, 5000, memory=1 << 19) == by_tiles(soup, 5000)
    assert soup.advance(50_001, memory=1 << 20) == by_hashlife(soup, 50_001)


def test_a_pattern_that_cannot_fit_is_refused():
    with pytest.raises(TooLargeError, match="does not fit"):
        Pattern.random(8, 8, seed=1, rule="B2/S").advance(10**6, memory=1 << 19)


def test_results_are_kept_between_steps():
    store, first, again = HashLife(LIFE, MEMORY), Meter(), Meter()
    for meter in (first, again):
        store.load_blocks(to_blocks(Pattern.random(32, 32, seed=2).cells))
        store.step(12, meter)
    assert again.spent * 100 < first.spent


def test_nodes_may_outlive_their_results():
    """The last resort of garbage collection. Here the nodes that were stepped stay."""
    soup = Pattern.random(90, 90, 0.35, seed=2)
    store = HashLife(LIFE, MEMORY)
    store.load_blocks(to_blocks(soup.cells))
    store.saved[0] = store.root
    store.step(2, Meter())
    ids = np.arange(1, store.state.count)
    stepped = ids[(store._levels[ids] > 4) & (store._records[ids, nodes.PARTIAL] > 0)]
    store.root = store.saved[0]
    kept = store._reach([store.root[0], *stepped], with_results=False)
    assert len(kept) < len(ids)
    store._keep_only(np.sort(kept))
    store.step(2, Meter())
    assert Pattern.from_tree(store.tree(0, 0)) == by_tiles(soup, 4)
