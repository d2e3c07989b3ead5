"""Patterns on bounded grids: stepping, places and limits."""

import numpy as np
import pytest

from drawings import BLOCK, GLIDER, LWSS
from lifecore import Pattern, PatternError, TooLargeError, analyze
from lifecore.engines import reference
from lifecore.formats import read
from strategies import ENDLESS, FINITE, grid_spelling, soup_on, spelling


@pytest.mark.parametrize("form", FINITE + ENDLESS)
def test_the_board_agrees_with_the_reference(form):
    for seed, rule in enumerate(["Life", "Life", spelling("MAP512", 1)], 10):
        soup = soup_on(f"{rule}:{grid_spelling(form, seed)}", seed)
        assert np.array_equal(soup.advance(12).cells, reference.step(soup.cells, soup.rule, 12))


@pytest.mark.parametrize("side", [27, 28, 29, 30, 58, 59])
def test_sleeping_patches_wake_in_time(side):
    soup = stepped = soup_on(f"Life:T{side},{side + 30}", side)
    for _ in range(150):
        stepped = stepped.advance(2)  # too short a run for anything to sleep
    assert soup.advance(300) == stepped


def test_a_run_skips_whole_periods():
    glider = GLIDER.with_rule("Life:T8,8")
    assert glider.advance(32 * 10**30 + 5) == glider.advance(5) != glider


def test_a_tube_has_room_for_a_long_flight():
    ship = LWSS.with_rule("Life:T0,20")
    assert np.array_equal(ship.advance(20_000).cells, LWSS.advance(20_000).cells)


def test_place_is_part_of_a_pattern():
    here = GLIDER.with_rule("Life:P20,20")
    assert here.digest != here.moved(1, 0).digest
    for text in (here.to_rle(), here.to_macrocell()):
        assert read(text).pattern == here


def test_cells_off_the_grid_are_refused_or_fitted():
    with pytest.raises(PatternError, match=r"outside the grid P4,4.*x from -2 to 1"):
        GLIDER.with_rule("Life:P4,4")
    assert GLIDER.fitted_to("Life:P4,4").bounds == (-1, -1, 3, 3)
    assert GLIDER.fitted_to("Life:P6,6").bounds == GLIDER.bounds
    with pytest.raises(PatternError, match="outside"):
        GLIDER.fitted_to("Life:P2,9")
    assert Pattern.random(5, 4, 1, rule="Life:T5,4").bounds == (-2, -2, 5, 4)


@pytest.mark.parametrize("use", [analyze, lambda pattern: pattern.advance(1)])
def test_a_grid_that_cannot_fit_is_refused(use):
    with pytest.raises(TooLargeError, match="T2000000000,2000000000 does not fit"):
        use(BLOCK.with_rule("Life:T2000000000"))
