"""Wicks, fuses and agars."""

import pytest

import lifelex
from drawings import drawn, together, turned
from lifecore import agar_of, analyze, mechanism_of


def mechanism(pattern):
    return mechanism_of(analyze(lifelex.pattern(pattern)))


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
    assert (agar_of(tile, 4, 4).period, agar_of(tile, 40, 40)) == (2, None)
    on_torus = mechanism(tile.fitted_to("B3/S23:T4,4"))
    assert (on_torus.kind, on_torus.period, on_torus.unit_dx) == ("agar", 2, 4)
    assert mechanism(lifelex.pattern("blinker", rule="B3/S23:T9,9")) is None
