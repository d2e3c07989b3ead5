"""Placed objects, histories, and what guns fire."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifelex
from drawings import BLOCK, GLIDER, GUN, R_PENTOMINO, together, turned
from lifecore import Pattern, PatternError, analyze
from lifecore.engines import reference
from strategies import seeded, seeds, soups


@settings(seeded, max_examples=8)
@given(seeds)
def test_objects_appear_when_they_first_stand_alone_for_good(seed):
    start = Pattern.random(6, 6, seed=seed)
    found = analyze(start)
    assert together(start - start, *(o.pattern for o in found.objects)) == start.advance(
        found.stabilizes_at
    )
    counts = Counter()
    for kind in found.census:
        counts[kind.apgcode] += kind.count
    assert Counter(one.apgcode for one in found.objects) == counts

    def is_there(one, time):
        own = one.pattern.rewound(found.stabilizes_at - time)
        return own.bounds[:2] in start.advance(time).find(own)

    for one in found.objects[:: 1 + len(found.objects) // 4]:
        assert (one.x, one.y) == one.pattern.bounds[:2]
        last = min(found.stabilizes_at, one.appears_at + 20)
        assert all(is_there(one, time) for time in range(one.appears_at, last))
        assert not (one.appears_at and is_there(one, one.appears_at - 1))


def test_the_r_pentominos_first_glider_escapes_at_69():
    ships = [one for one in analyze(R_PENTOMINO).objects if one.dx]
    assert (len(ships), ships[0].appears_at) == (6, 69)


@settings(seeded, max_examples=15)
@given(soups(), st.sampled_from([1, 3, 4, 16]))
def test_a_history_against_the_reference(soup, step):
    table, cells = lifelex.history(soup, 40, step), soup.cells
    assert table.generation.tolist() == list(range(0, 41, step))
    for row in table.itertuples(index=False):
        assert row[1:] == (len(cells), *Pattern.from_cells(cells).bounds)
        cells = reference.step(cells, soup.rule, step)


def test_a_history_far_out_and_on_a_torus():
    assert lifelex.history(GLIDER, 4 * 10**30, 10**30).left.tolist()[-1] == 10**30
    on_torus = GLIDER.fitted_to("B3/S23:T8,8")
    sizes = [on_torus.advance(time).bounds[2] for time in range(41)]
    assert lifelex.history(on_torus, 40).width.tolist() == sizes
    with pytest.raises(lifelex.TooLargeError):
        lifelex.history(GLIDER, 10**9)


def test_run_prints_each_step(cli):
    assert cli("run", "3o!", "-g", 5, "--step", 2).stdout == "0: 3\n2: 3\n4: 3\n5: 3\n"
    assert cli("run", "3o!", "-g", 1, "--box").stdout == "1: 3 in 1 -1 1 3\n"


def test_finding_any_phase_and_orientation():
    scene = together(
        GLIDER, turned(GLIDER.advance(1), 5).moved(20, 0), GLIDER.advance(2).moved(9, 9)
    )
    found = [scene.find(GLIDER, *flags) for flags in ((0, 0), (1, 0), (1, 1))]
    assert list(map(len, found)) == [1, 2, 3]


def test_running_backwards():
    assert GLIDER.rewound(4 * 10**9 + 1).advance(1) == GLIDER.moved(-(10**9), -(10**9))
    with pytest.raises(PatternError, match="would have met"):
        (GLIDER | BLOCK.moved(-10, -10)).rewound(100)
    with pytest.raises(PatternError, match="does not repeat"):
        R_PENTOMINO.rewound(1)


@pytest.mark.parametrize(
    ("name", "barrels", "output_period"),
    [
        ("gosper", 1, 30),
        ("Simkin glider gun", 1, 120),
        ("p256 gun", 1, 256),
        ("double-barrelled", 2, 46),
        ("space rake", 1, 20),
    ],
)
def test_barrels(name, barrels, output_period):
    for way, time in ((0, 0), (5, 7)):
        found = analyze(turned(lifelex.pattern(name), way).advance(time))
        assert (found.barrels, found.output_period) == (barrels, output_period)


def test_a_guns_machinery_is_the_same_in_any_phase():
    def figures(pattern):
        found = analyze(pattern)
        return found.heat, found.envelope_width, found.envelope_height, found.max_rule

    assert {figures(GUN.advance(time)) for time in (0, 11, 200)} == {figures(GUN)}
    assert figures(GUN)[1] == 36
    assert analyze(GUN.with_rule(figures(GUN)[3])).heat == figures(GUN)[0]
