"""Wicks, fuses and agars."""

import pytest

import lifelex
from drawings import BLOCK, LWSS, PENTADECATHLON, drawn, together, turned
from lifecore import Hints, analyze, identify
from lifecore.mechanisms.endless import pieces


def mechanism(pattern):
    return identify(analyze(lifelex.pattern(pattern))).mechanism


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("ants", ("wick", 5, None)),
        ("turning toads", ("wick", 4, None)),
        ("baker", ("fuse", 4, "c")),
        ("cow", ("fuse", 8, "c")),
        ("washerwoman", ("fuse", 18, "2c/3")),
        ("bi-block fuse", ("fuse", 12, "2c/3")),
        ("lone dot agar", ("agar", 2, None)),
    ],
)
def test_published_figures_however_it_is_drawn(name, published):
    for way in (0, 3, 4, 6):
        found = mechanism(turned(lifelex.pattern(name), way).moved(-50, 1000))
        assert (found.kind, found.period, found.speed) == published


def test_a_wicks_unit_has_its_period_on_a_tube():
    found = mechanism("ants")
    assert (found.unit_dx, found.unit_dy) == (5, 0)
    assert analyze(lifelex.pattern(found.unit, rule="B3/S23:T5,0")).period == found.period


def test_a_long_fuse_burns_at_that_speed():
    fuse = lifelex.pattern("washerwoman")
    found, (left, top, width, height) = mechanism(fuse), fuse.bounds
    unit = fuse.cropped(left + width - found.unit_dx, top, found.unit_dx, height)
    longer = together(fuse, *(unit.moved(n * found.unit_dx, 0) for n in range(1, 100)))

    def front(time):
        x, _, length, _ = (longer.advance(time) ^ longer.advance(time + 2)).bounds
        return x + length

    assert front(100 + 20 * found.period) - front(100) == 20 * found.period * 2 // 3


def test_a_fuse_that_goes_out_is_no_fuse():
    blocks = together(*(drawn("OO OO").moved(9 * n, 0) for n in range(12)))
    assert mechanism(blocks | drawn("O O").moved(-1, 1)).kind == "wick"


def test_a_row_that_does_not_repeat_is_no_wick():
    assert mechanism(together(*(drawn(".OO OO. .O.").moved(9 * n, 0) for n in range(9)))) is None


def test_tiles():
    tile = lifelex.pattern("houndstooth agar")
    right, wrong = (identify(analyze(tile), hints=Hints((side, side))) for side in (4, 40))
    assert (right.category, right.mechanism.period, wrong.mechanism) == ("agar", 2, None)
    on_torus = mechanism(tile.fitted_to("B3/S23:T4,4"))
    assert (on_torus.kind, on_torus.period, on_torus.unit_dx) == ("agar", 2, 4)
    assert mechanism(lifelex.pattern("blinker", rule="B3/S23:T9,9")) is None


def test_a_ship_or_a_signal_that_passes_is_no_fuse():
    blocks = together(*(BLOCK.moved(30 + 4 * n, 0) for n in range(12)))
    assert mechanism(blocks | LWSS.moved(18, 10) | drawn("O")).kind == "wick"
    wire = mechanism("2c/3 wire")
    assert (wire.kind, wire.detail) == ("wick", "A signal of period 9 runs along it at 2c/3.")


@pytest.mark.parametrize("side", range(4, 14))
def test_a_square_of_blocks_is_a_still_life_and_a_piece_of_an_agar(side):
    square = together(*(BLOCK.moved(3 * x, 3 * y) for x in range(side) for y in range(side)))
    found = identify(analyze(square))
    assert (found.category, found.mechanism.kind) == ("still_life", "agar")


def test_ants_are_a_wick_in_every_phase():
    found = [mechanism(lifelex.pattern("ants").advance(time)) for time in range(6)]
    assert {(one.kind, one.period) for one in found} == {("wick", 5)}


def test_more_effort_allows_a_longer_period(monkeypatch):
    monkeypatch.setitem(pieces._LONGEST_PERIODS, 1, 8)
    row = analyze(together(*(PENTADECATHLON.moved(20 * n, 0) for n in range(8))))
    assert (identify(row).mechanism, identify(row, effort=2).mechanism.period) == (None, 15)
