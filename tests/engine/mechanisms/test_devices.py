"""Eaters, reflectors, conduits and syntheses."""

from dataclasses import replace

import pytest

import lifelex
from drawings import BLOCK, EATER, GLIDER, LWSS, R_PENTOMINO, drawn, together, turned
from lifecore import analyze, identify
from lifecore.engines import reference


def mechanism(pattern):
    return identify(analyze(lifelex.pattern(pattern))).mechanism


def figures(found, names):
    return tuple(getattr(found, name) for name in names.split())


@pytest.mark.parametrize(
    ("name", "columns", "published"),
    [
        ("p4 bumper", "kind turn changes_colour repeat_time", ("reflector", 90, False, 36)),
        ("p8 bouncer", "changes_colour parts_period repeat_time ships", (True, 8, 24, 2)),
        ("rectifier", "kind turn repeat_time ships", ("reflector", 180, 106, 1)),  # one flies away
        ("syringe", "kind outputs repeat_time", ("conduit", ("Herschel",), 78)),
        ("L156", "ticks dx dy turn flipped repeat_time", (156, 17, -41, -90, False, 62)),
        ("Lx200", "ticks dx dy flipped repeat_time", (200, 17, -40, True, 90)),  # dependent
        ("Bx125", "ticks dx dy repeat_time", (125, -9, -17, 166)),  # needs its output's glider
        ("Fx77", "variants ticks dx dy repeat_time", (2, 77, 25, -8, None)),
        ("RF28B", "variants inputs ticks", (4, ("R-pentomino",), 28)),  # its outputs are drawn
        ("BFx59H", "inputs outputs ticks", (("B-heptomino",), ("Herschel",), 59)),  # unmarked
        ("CP semi-Snark", "inputs outputs repeat_time", (("xq4_153",) * 2, ("xq4_153",), 48)),
        ("7x9 eater", "kind outputs", ("eater", ())),
        ("glider synthesis", "kind ships outputs", ("synthesis", 3, ("xp15_4r4z4r4",))),
        ("kickback reaction", "kind ships outputs", ("collision", 2, ("xq4_153",))),
        ("block pull", "kind ships outputs", ("move", 1, ("xs4_33",))),
        ("Fx158", "repeat_time repeat_time_with_glider", (90, 176)),
        ("PF35W", "outputs ticks", (("wing",), 35)),
        ("Heisenburp device", "kind ships consumed steps", ("synthesis", 3, (), 1)),
        ("catch and throw", "kind ships", ("collision", 6)),
        ("hammer", "kind outputs", ("synthesis", ("xq4_27dee6",))),
        ("beehive stopper", "kind outputs repeat_time", ("factory", ("xs6_696",), None)),
        ("period multiplier", "kind outputs", ("factory", ("xq4_153", "xs4_33"))),
        ("turner", "steps ships", (9, 9)),
    ],
)
def test_published_figures_however_it_is_drawn(name, columns, published):
    pattern = lifelex.pattern(name)
    found = mechanism(pattern)
    assert figures(found, columns) == published
    as_drawn = dict.fromkeys(["dx", "dy"] if found.kind == "move" else [])
    for way in (1, 3, 6):
        other = mechanism(turned(pattern, way).moved(-1000, 77))
        assert replace(other, **as_drawn) == replace(found, **as_drawn)


def test_the_phase_does_not_matter():
    pattern = lifelex.pattern("p7 bumper")
    earlier = (pattern.rewound(time) for time in (1, 2, 9, 10**6 + 3))
    assert {mechanism(one) for one in earlier} == {mechanism(pattern)}


@pytest.mark.parametrize("name", ["eater", "p7 bumper", "buckaroo", "boojum reflector"])
def test_a_repeat_time_against_the_reference(name):
    whole = lifelex.pattern(name)
    found = mechanism(whole)
    (ship,) = (one for one in whole.components() if analyze(one).fate == "spaceship")

    def works(delay):
        real = reference.step((whole | ship.rewound(delay)).cells, whole.rule, 500 + delay)
        wanted = whole.advance(500 + delay) | whole.advance(500)
        return lifelex.Pattern.from_cells(real) == wanted

    step = found.parts_period
    delays = range(found.repeat_time, found.repeat_time + 4 * step, step)
    assert all(map(works, delays))
    assert found.repeat_time == step or not works(found.repeat_time - step)


def test_ships_that_must_have_come_through_something():
    synthesis = lifelex.pattern("glider synthesis")
    ship = synthesis.components()[0]
    for time in (60, 10**7):
        obstacle = BLOCK.moved(*ship.rewound(time).bounds[:2])
        assert figures(mechanism(synthesis | obstacle), "ships from_infinity") == (3, False)
        assert mechanism(synthesis | obstacle.moved(0, 40)).from_infinity is True


def test_a_ship_that_only_flies_by_is_no_input():
    assert mechanism(lifelex.pattern("glider synthesis") | LWSS.moved(200, 0)).ships == 3
    assert mechanism(lifelex.pattern("eater") | LWSS.moved(200, 0)).ships == 1


@pytest.mark.parametrize(
    "pattern",
    [GLIDER, EATER, R_PENTOMINO, "acorn", "gosper", together(GLIDER, BLOCK.moved(40, 0)), "o!"],
)
def test_most_patterns_show_none(pattern):
    assert mechanism(pattern) is None


def test_a_conduit_that_is_broken_is_none():
    conduit = lifelex.pattern("F117")
    parts = [one for one in conduit.components() if analyze(one).apgcode == "xs7_178c"]
    assert parts
    assert mechanism(conduit - parts[-1]) is None


def test_an_eater_in_another_rule():
    assert mechanism(lifelex.pattern("eater", rule="B38/S238")) == mechanism("eater")
    assert mechanism(lifelex.pattern("eater", rule="B36/S23")) is None  # it is wrecked there


def test_too_little_effort_gives_no_wrong_figure():
    analysis = analyze(lifelex.pattern("boojum reflector"))
    found = [identify(analysis, effort).mechanism for effort in (1e-6, 1e-4, 1e-3, 3e-3, 1e-2, 1)]
    assert {one and one.kind for one in found} == {None, "reflector"}
    assert all(one.repeat_time == 202 or one.detail for one in found if one)
    assert "The search for a mechanism gave up" in identify(analysis, 1e-6).detail


def test_marks_must_die_untouched():
    assert mechanism(lifelex.pattern("eater") | drawn("O").moved(30, 0)).kind == "eater"
    assert mechanism(lifelex.pattern("eater") | R_PENTOMINO.moved(300, 0)) == mechanism("eater")
    assert mechanism(lifelex.pattern("eater") | lifelex.pattern("acorn").moved(300, 0)) is None
