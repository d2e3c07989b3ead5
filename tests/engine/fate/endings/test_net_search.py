"""Growth that is seen from afar, against the proof by families and against the engine."""

from dataclasses import replace
from fractions import Fraction

import pytest

import lifelex
from drawings import BLOCK, BLOCK_LAYER, GLIDER, GUN, PUFFER_TRAIN, together, turned
from lifecore import analyze
from lifecore.display.words import facts_of, fate_in_words
from lifecore.engines.work import OutOfWorkError
from lifecore.fate.checking.knot import Knot
from lifecore.fate.columns import describe
from lifecore.fate.endings.nets.describe import _lies_among
from lifecore.fate.finding import Search
from lifecore.fate.searching.candidates import Candidate
from pattern_files import GOLLY, needs_golly
from witnesses import net_of


def by_a_net(pattern, later=0):
    net, history = net_of(pattern)
    net = replace(net, generation=net.generation + later)
    return describe(pattern, net, history, Candidate(net.generation, net.degree, 0, -1, 4), 10**8)


def output_of(found):
    return {(row.apgcode, row.dx, row.dy, row.per_period) for row in found.census if row.per_period}


@pytest.mark.parametrize(
    "pattern",
    [
        GUN,
        BLOCK_LAYER,
        PUFFER_TRAIN,
        lifelex.pattern("space rake"),
        together(GUN, turned(GUN, 1).moved(-50, 0), BLOCK.moved(1013, 1000)),
        together(GUN, turned(BLOCK_LAYER, 1).moved(0, -300)),
        together(GUN, GUN.moved(5000, 0)),
    ],
)
def test_a_net_tells_what_families_tell(pattern):
    found, known = by_a_net(pattern), analyze(pattern)
    for column in ("fate", "stabilizes_at", "final_population", "growth_rate", "growth_kind"):
        assert getattr(found, column) == getattr(known, column)
    assert (found.period, found.dx, found.dy) == (known.period, known.dx, known.dy)
    assert output_of(found) == output_of(known)
    assert found.population_at(10**12 + 1) == known.population_at(10**12 + 1)


@pytest.mark.parametrize("name", ["tubstretcher", "spacefiller"])
def test_wicks_and_agars(name):
    found, known = by_a_net(lifelex.pattern(name)), analyze(lifelex.pattern(name))
    assert (found.growth_kind, found.growth_rate) == (known.growth_kind, known.growth_rate)
    assert found.period in (known.period, None)


def test_a_net_may_have_more_cells_than_64_bits_can_count():
    pattern = lifelex.pattern("spacefiller")
    found, known = by_a_net(pattern, later=1 << 42), analyze(pattern)
    assert (found.stabilizes_at, found.growth_rate) == (known.stabilizes_at, known.growth_rate)


def test_the_rate_does_not_depend_on_the_phase_in_which_a_net_was_proved():
    pattern = lifelex.pattern("p44 MWSS gun")  # whose ships have 11 or 15 cells
    rates = {by_a_net(pattern, later).growth_rate for later in (0, 1)}
    assert rates == {analyze(pattern).growth_rate}


def test_only_the_outermost_corners_of_areas_are_surely_heads():
    corners = [Knot(0, 0, 1), Knot(1, 0, 2), Knot(0, 2, 4)]
    assert _lies_among(Knot(1, 1, 8), corners) and _lies_among(Knot(1, 1, 4), corners)
    assert not _lies_among(Knot(1, 1, 3), corners)
    assert not _lies_among(Knot(1, 0, 1), [*corners[:2], Knot(1, 0, 4)])


def test_an_oscillator_beside_a_gun_does_not_lengthen_its_period():
    found = by_a_net(together(GUN, lifelex.pattern("burloaferimeter").moved(-40, -40)))
    assert (found.growth_kind, found.period, found.census) == ("gun", None, ())
    assert "No period or census" in found.detail


def test_a_stream_that_passes_a_puffer_does_not_lengthen_its_period():
    """Seen from the puffer, the gun's gliders come every 45 generations."""
    bomb = lifelex.pattern("time bomb")
    puffer = next(
        one for way in range(4) if analyze(one := turned(bomb, way)).dx == analyze(one).dy > 0
    )
    pattern = together(GUN, puffer.moved(900, 0))
    assert by_a_net(pattern).period in (analyze(pattern).period, None)


def test_a_net_keeps_its_fate_when_nothing_can_be_described():
    net, history = net_of(PUFFER_TRAIN)
    found = describe(
        PUFFER_TRAIN, net, history, Candidate(net.generation, 1, 0, -1, 4), allowance=0
    )
    assert (found.fate, found.growth_rate, found.stabilizes_at) == ("linear_growth", None, None)
    assert "No growth_rate" in found.detail
    assert "gains cells at a steady rate" in fate_in_words(facts_of(found))


def test_a_sawtooth_has_no_net():
    assert net_of(lifelex.pattern("sawtooth"))[0] is None


@pytest.fixture
def watched_in_vain(monkeypatch):
    def give_up(_):
        raise OutOfWorkError

    monkeypatch.setattr(Search, "_while_watching", give_up)


def test_a_net_gives_way_to_an_ending_that_tells_more(watched_in_vain):
    gun = analyze(together(GUN, BLOCK.moved(-20, 0)))
    assert {row.apgcode: row.count for row in gun.census} == {"xq4_153": 0, "xs4_33": 1}
    apart = analyze(together(GLIDER, BLOCK.moved(-9, 0)))
    assert (apart.fate, apart.stabilizes_at, len(apart.census)) == ("disperses", 0, 2)


@needs_golly
def test_a_breeder_whose_heads_share_no_short_period():
    pattern = lifelex.pattern(GOLLY / "Life/Breeders/pi-blink-breeder1.rle")
    found = by_a_net(pattern)
    assert (found.fate, found.growth_kind, found.stabilizes_at) == (
        "quadratic_growth",
        "breeder",
        0,
    )
    (gliders,) = found.census
    assert (gliders.apgcode, found.period) == ("xq4_153", 2720)
    assert found.growth_rate == 5 * gliders.per_period / Fraction(found.period) ** 2
    assert found.population_at(2**33 + 1) == pattern.advance(2**33 + 1).population
