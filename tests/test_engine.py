"""Both engines, and the switch between them, against the sparse reference."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drawings import GLIDER, LWSS, together, turned
from lifecore import LIFE, Pattern, PatternError, Rule, TooLargeError, sparse
from lifecore.engines.tiles import Grid
from lifecore.kernels import hashlife, nodes
from lifecore.kernels.blocks import to_blocks, to_cells
from lifecore.engines.work import Meter
from lifecore.engines.hashlife import Store

MEMORY = 1 << 28

seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)
rules = st.just(LIFE) | st.builds(
    Rule, st.frozensets(st.integers(1, 8)), st.frozensets(st.integers(0, 8))
)
offsets = st.integers(-70, 70)


@st.composite
def soups(draw):
    sides, density = st.integers(1, 50), draw(st.sampled_from([0.1, 0.4, 0.9]))
    soup = Pattern.random(draw(sides), draw(sides), density, draw(st.integers(0, 999)), draw(rules))
    return soup.moved(draw(offsets), draw(offsets))


def by_hashlife(pattern, generations, memory=MEMORY, jobs=1):
    store = Store(pattern.rule, memory)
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
    expected = sparse.step(soup, first + second)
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


@seeded
@given(soups(), st.integers(0, 6))
def test_tally_sums_the_populations(soup, log2):
    store = Store(soup.rule, MEMORY)
    store.load_blocks(to_blocks(soup.cells))
    weighted = sum(soup.advance(n).population * hashlife.WEIGHT**n for n in range(2**log2))
    assert store.tally(log2, Meter()) == weighted % 2**63


@pytest.mark.parametrize("jobs", [2, 3])
def test_threads_change_nothing(jobs):
    soup = Pattern.random(300, 300, 0.35, seed=jobs)
    expected = by_tiles(soup, 3001)
    assert by_tiles(soup, 3001, jobs=jobs) == by_hashlife(soup, 3001, jobs=jobs) == expected
    assert by_hashlife(soup, 3001, memory=1 << 22, jobs=jobs) == expected


@pytest.mark.parametrize("seed", range(8))
def test_ships_that_are_taken_out_come_back_in_time(seed, monkeypatch):
    monkeypatch.setattr("lifecore.stepping.escapees._FEE", 0)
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


def test_collecting_garbage_changes_nothing():
    soup = Pattern.random(128, 128, 0.35, seed=1)
    assert by_hashlife(soup, 5000, memory=1 << 19) == by_tiles(soup, 5000)
    assert soup.advance(50_001, memory=1 << 20) == by_hashlife(soup, 50_001)


def test_a_pattern_that_cannot_fit_is_refused():
    with pytest.raises(TooLargeError, match="does not fit"):
        Pattern.random(8, 8, seed=1, rule="B2/S").advance(10**6, memory=1 << 19)


def test_results_are_kept_between_steps():
    store, first, again = Store(LIFE, MEMORY), Meter(), Meter()
    for meter in (first, again):
        store.load_blocks(to_blocks(Pattern.random(32, 32, seed=2).cells))
        store.step(12, meter)
    assert again.spent * 100 < first.spent


def test_generations_coordinates_and_populations_pass_64_bits():
    assert GLIDER.advance(2**100 + 4) == GLIDER.moved(2**98 + 1, 2**98 + 1)
    # This rule adds its eight neighbours modulo 2, so each binary digit makes eight copies.
    dot = Pattern.from_cells([(0, 0)], "B1357/S1357")
    generations = int("100" * 30, 2)
    assert dot.advance(generations).population == 8**30
    assert dot.advance(generations).bounds[:3] == (-generations, -generations, 2 * generations + 1)


@seeded
@given(soups())
def test_a_tree_is_the_same_pattern(soup):
    tree = Pattern.from_tree(soup.tree, soup.rule)
    assert (tree, hash(tree), tree.digest) == (soup, hash(soup), soup.moved(3, 4).digest)
    assert np.array_equal(tree.cells, soup.cells)
    for zoom in (0, 2, 6):
        assert np.allclose(tree.density(-2, -3, 9, 7, zoom), soup.density(-2, -3, 9, 7, zoom))
    assert pickle.loads(pickle.dumps([tree, soup])) == [soup, soup]


def test_huge_patterns_are_equal_however_their_trees_are_cut():
    dot = Pattern.from_cells([(0, 0)], "B1357/S1357")
    huge, shifted = dot.advance(2**40 - 1), dot.moved(5, -3).advance(2**39).advance(2**39 - 1)
    assert huge == shifted.moved(-5, 3) != shifted
    skewed = Pattern.from_cells([(0, 0), (1, 0), (5, 3)], dot.rule)
    mirrored = turned(skewed, 1).moved(5, 0).advance(2**40 - 1)
    assert mirrored.population == skewed.advance(2**40 - 1).population
    assert mirrored != skewed.advance(2**40 - 1)


def test_arrays_round_trip():
    assert GLIDER.to_array().tolist() == [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    assert Pattern.from_array(GLIDER.to_array()) == Pattern.from_array(GLIDER.to_sparse()) == GLIDER


@pytest.mark.parametrize("spelling", ["B3/S23", "b3s23", "23/3", "S23/B3", " Life "])
def test_rule_spellings(spelling):
    assert Rule.parse(spelling) == LIFE


@pytest.mark.parametrize("rule", ["B03/S23", "B3/S23:T8,8", "/2/3", "B9/S", "B2a/S", "B2/S3H", ""])
def test_other_rules_are_refused(rule):
    with pytest.raises(PatternError):
        Rule.parse(rule)


def test_nodes_may_outlive_their_results():
    """The last resort of garbage collection. Here the nodes that were stepped stay."""
    soup = Pattern.random(90, 90, 0.35, seed=2)
    store = Store(LIFE, MEMORY)
    store.load_blocks(to_blocks(soup.cells))
    store.saved[0] = store.root
    store.step(2, Meter())
    ids = np.arange(1, store._state.count)
    stepped = ids[(store._levels[ids] > 4) & (store._records[ids, nodes.PARTIAL] > 0)]
    store.root = store.saved[0]
    kept = store._reach([store.root[0], *stepped], with_results=False)
    assert len(kept) < len(ids)
    store._keep_only(np.sort(kept))
    store.step(2, Meter())
    assert Pattern.from_tree(store.tree(0, 0)) == by_tiles(soup, 4)
