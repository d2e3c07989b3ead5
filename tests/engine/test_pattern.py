"""Patterns as values."""

import pickle

import numpy as np
import pytest
from hypothesis import given

from drawings import GLIDER, turned
from lifecore import Pattern, PatternError
from strategies import seeded, soups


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


def test_moves_add_up_past_what_a_list_of_cells_holds():
    assert GLIDER.moved(2**59, 0).moved(2**59, 0) == GLIDER.moved(2**60, 0)
    far = GLIDER
    for _ in range(40):
        far = far.moved(np.int64(2**58), -(2**58))
    assert far.advance(4).bounds == (40 * 2**58 + 1, -40 * 2**58 + 1, 3, 3)


@pytest.mark.parametrize("wrong", [{"jobs": -1}, {"jobs": 0}, {"memory": 0}, {"memory": -5}])
@pytest.mark.parametrize("generations", [0, 4])
def test_threads_and_memory_are_positive(generations, wrong):
    with pytest.raises(PatternError):
        GLIDER.advance(generations, **wrong)
