"""A history can be asked for any generation, in any order, whatever went wrong before."""

import math

import pytest

from drawings import GUN, R_PENTOMINO
from lifecore import Pattern
from lifecore.engines.work import OutOfWorkError
from witnesses import history_of


@pytest.mark.parametrize("pattern", [R_PENTOMINO, GUN, Pattern.random(60, 60, seed=1)])
def test_cells_are_right_after_the_work_ran_out(pattern):
    history, stops = history_of(pattern), 0
    for turn, work in enumerate([50, 300, 2000, 5000, 20_000]):
        history.meter.budget = history.meter.spent + work
        try:
            history.cells(10**5 * (turn + 1) + 3)
        except OutOfWorkError:
            stops += 1
        history.meter.budget = math.inf
        for generation in (700 * turn + 5, 700 * turn + 301):
            assert Pattern.from_cells(history.cells(generation)) == pattern.advance(generation)
    assert stops >= 2
