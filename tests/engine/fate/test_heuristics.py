"""Each of the search's heuristics, with a pattern that is lost or less well described without it.

Those that take longer are in tests/slow.
"""

import zipfile

import pytest

import lifelex
from drawings import BLOCK, GUN, relay, together
from lifecore.engines.work import Meter
from lifecore.fate.finding import Search
from lifecore.fate.searching.budgets import Budgets
from lifecore.fate.searching.history import History
from witnesses import kind_found


def test_long_flights_are_jumped_over():
    assert kind_found(relay(10**5 + 3)) == "Recurrence"


@pytest.mark.shared
def test_a_period_in_hand_is_followed_past_the_budget(shared):
    with zipfile.ZipFile(shared / "lifewiki.zip") as archive:
        (name,) = (name for name in archive.namelist() if name.endswith("50095m.rle"))
        assert kind_found(lifelex.pattern(archive.read(name).decode())) == "Parts"


def test_a_stream_may_pass_between_far_objects_of_one_velocity():
    far = 10**7
    blocks = BLOCK.moved(far, 0), BLOCK.moved(0, far), BLOCK.moved(far + 50, far - 5000)
    assert kind_found(together(GUN, *blocks)) == "Growth"


def test_ships_that_fly_close_together_are_one_part():
    assert kind_found(lifelex.pattern("clock insertion")) == "Parts"


@pytest.mark.shared
def test_the_cells_period_may_be_an_odd_multiple_of_the_populations(shared):
    with zipfile.ZipFile(shared / "growers.zip") as archive:
        pattern = lifelex.pattern(archive.read("grower-104.rle").decode())
    assert kind_found(pattern, 0.02) == "Growth"


def test_a_sawtooth_is_proved_before_watching_has_used_up_its_budget():
    sawtooth = lifelex.pattern("sawtooth")
    budgets = Budgets.of(sawtooth.population, 1)
    history = History.of(sawtooth, Meter())
    assert Search(history, budgets).ending().candidate.keeps_changing
    assert history.meter.spent < budgets.least < history.meter.total
