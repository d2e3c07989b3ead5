"""Taking sheets apart."""

import zipfile
from functools import reduce
from operator import or_

import pytest

import lifelex
from drawings import BLINKER, BLOCK, GLIDER, PENTADECATHLON, drawn, relay, together, turned
from lifecore import Pattern, PatternError, formats

NAMES = "pulsar", "queen bee shuttle", "Snark", "glider synthesis", "twin bees shuttle", "block"


def test_each_exhibit_is_whole_in_place_and_in_reading_order():
    exhibits = [
        lifelex.pattern(name).moved(90 * (n % 3) - 500, 90 * (n // 3) + 7 - n)
        for n, name in enumerate(NAMES)
    ]
    sheet = together(*exhibits)
    assert sheet.exhibits() == sheet.exhibits(gap=1) == exhibits
    assert {turned(one, 5) for one in exhibits} == set(turned(sheet, 5).exhibits())
    assert sheet.exhibits(gap=1000) == [sheet]


@pytest.mark.parametrize(
    "pattern",
    [
        relay(30),
        GLIDER | BLOCK.moved(10**6, 10**6),
        lifelex.pattern("L156"),
        lifelex.pattern("slow glider construction"),
    ],
)
def test_no_object_or_reaction_is_cut(pattern):
    assert pattern.exhibits(gap=1) == [pattern]


def test_a_gap_counts_dead_cells():
    pair = BLOCK | BLOCK.moved(12, 0)
    assert [len(pair.exhibits(gap)) for gap in (10, 11)] == [2, 1]
    assert Pattern.from_cells([]).exhibits() == []
    with pytest.raises(PatternError, match="at least 1"):
        pair.exhibits(0)


def test_lines_and_labels_of_dots_join_nothing_and_come_last():
    dots = Pattern.from_cells([(x, y) for x in range(-6, 40, 2) for y in (-5, 8)])
    dots |= drawn("O.O ... .O.").moved(60, 0)
    found = (dots | BLINKER | PENTADECATHLON.moved(20, 0)).exhibits(gap=6)
    assert found == [BLINKER, PENTADECATHLON.moved(20, 0), dots]


def test_a_divider_parts_what_is_near():
    text = "x = 7, y = 4, rule = LifeHistory\n3.F$2A.F.2A$2A.F.2A$3.F!"
    with pytest.raises(PatternError, match="boundary state 6"):
        formats.read(text)
    (file,) = formats.read_all(text, dividers=True)
    assert file.pattern == formats.read(text, "Life").pattern
    assert (len(file.exhibits(gap=9)), len(file.pattern.exhibits(gap=9))) == (2, 1)


def test_gollys_sheets(golly_patterns):
    collisions = lifelex.pattern(golly_patterns / "Life/Syntheses/two-glider-collisions.rle")
    *found, labels = collisions.exhibits()
    assert len(found) == 71 and reduce(or_, found, labels) == collisions
    hasslers = lifelex.pattern(golly_patterns / "Life/Oscillators/honey-farm-hasslers.rle")
    analyses = [lifelex.analyze(one) for one in hasslers.exhibits()]
    assert {one.category for one in analyses} == {"oscillator", "still_life"}
    assert max(one.period for one in analyses) < 200
    counter = lifelex.pattern(golly_patterns / "Life/Oscillators/p103079214841.rle")
    assert counter.exhibits() == [counter]


@pytest.mark.shared
def test_a_long_ship_keeps_the_exhaust_that_never_touches_it_again(shared):
    with zipfile.ZipFile(shared / "jslife.zip") as archive:
        (name,) = (name for name in archive.namelist() if name.endswith("p900-2.rle"))
        ship = lifelex.pattern(archive.read(name).decode())
    assert ship.exhibits() == [ship]
