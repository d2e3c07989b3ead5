"""What an unsettled pattern was seen to do."""

import numpy as np
import pytest

import lifelex
from drawings import PUFFER_TRAIN
from lifecore import Pattern, analyze
from lifecore.fate.searching.replicators import keeps_collapsing


@pytest.mark.parametrize("rule", ["Seeds", "B34/S34", "Maze", "B013568/S01", "B2/S2H"])
def test_an_explosion_is_given_up_early_unless_the_effort_is_raised(rule):
    found = analyze(soup := Pattern.soup("a1", rule=rule))
    assert (found.fate, found.trend, "exploding" in found.detail) == (
        "unsettled",
        "explosive",
        True,
    )
    assert 1.5 < found.growth_exponent < 2.5
    if rule == "Seeds":
        patient = analyze(soup, effort=1.1)
        assert patient.trend == "explosive"
        assert patient.generations_run > 3 * found.generations_run


@pytest.mark.parametrize("pattern", ["spacefiller", PUFFER_TRAIN])
def test_order_is_no_explosion(pattern):
    assert analyze(lifelex.pattern(pattern)).evidence == "proved"
    assert analyze(lifelex.pattern(pattern), effort=0.002).trend != "explosive"


def test_disorder_that_only_fills_its_own_box_is_not_given_up():
    corners = [(x, y) for x in range(600) for y in (x, x + 1, 600 - x, 601 - x)]
    found = analyze(Pattern.from_cells(corners, "B3/S23"))
    assert found.evidence == "proved"


@pytest.mark.parametrize(("grid", "trend"), [("T90,90", "level"), ("T0,20", "growing")])
def test_on_a_grid(grid, trend):
    assert analyze(Pattern.soup("a1", rule=f"Seeds:{grid}"), effort=0.2).trend == trend


@pytest.mark.parametrize("effort", [0.01, 0.03, 0.1])
def test_a_sawtooth_is_never_level(effort):
    assert analyze(lifelex.pattern("sawtooth"), effort).trend != "level"


def test_a_proved_pattern_has_none():
    assert analyze(lifelex.pattern("acorn")).trend is None


@pytest.mark.parametrize("name", ["h52", "h679"])
def test_a_replicator_is_given_up_early_unless_the_effort_is_raised(name):
    """The second keeps meeting the ash of its soup."""
    found = analyze(Pattern.soup(name, rule="HighLife"))
    assert (found.trend, "as a replicator" in found.detail) == ("growing", True)
    assert f"{found.pattern.advance(found.generations_run).population:,} cells" in found.detail
    if name == "h52":
        assert analyze(found.pattern, effort=1.01).generations_run > 10 * found.generations_run


def test_what_collapses_in_every_period_is_no_replicator():
    time = np.arange(4000)
    assert not keeps_collapsing(time * (1 + 3 * (time % 7 == 0)))
    assert keeps_collapsing(12 << np.bitwise_count(time // 3).astype(int))
