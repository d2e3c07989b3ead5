"""Splitting a pattern into its objects."""

import csv
import zipfile
from collections import Counter

import pytest

import lifelex
from drawings import BLOCK, GLIDER, GUN, LWSS, R_PENTOMINO, drawn, together
from lifecore import Pattern, analyze

GLIDERS = GLIDER.canonical(), GLIDER.advance(1).canonical()


def census(found):
    return sum((Counter({kind.apgcode: kind.count}) for kind in found.census), Counter())


@pytest.mark.parametrize("rule", ["Life", "B2/S34H", "B2-a/S12"])
def test_ash_splits_as_its_census_does(rule):
    for seed in range(6):
        found = analyze(Pattern.soup(f"ash{seed}", rule=rule))
        ash = found.pattern.advance(found.stabilizes_at)
        parts = ash.components()
        assert Counter(analyze(part).apgcode for part in parts) == census(found)
        assert sum(part.population for part in parts) == ash.population
        assert not parts or together(*parts) == ash


@pytest.mark.parametrize(
    ("name", "objects"),
    {
        **{"bi-block": 2, "quad pseudo": 4, "aircraft carrier": 1, "twin bees shuttle": 1},
        "Snark": 1,  # a glider's loop, among still lifes
        "2-engine Cordership": 1,  # which leaves sparks behind
    }.items(),
)
def test_distance_alone_does_not_decide(name, objects):
    assert len(lifelex.pattern(name).components()) == objects


@pytest.mark.parametrize(
    "parts",
    [
        [GLIDER, GLIDER.flipped("x").moved(12, 0)],
        [GLIDER, drawn(".O. O.. OOO").moved(6, 0)],
        [GLIDER, drawn(".O. O.. OOO").moved(4, 0)],
        [GLIDER, BLOCK.moved(4, 3), BLOCK.moved(7, 3)],
        [LWSS, R_PENTOMINO.moved(8, 0)],
        [GUN, R_PENTOMINO.moved(70, 0), GLIDER.moved(0, 40), BLOCK.moved(8, 48)],
        [BLOCK.moved(-(2**90), 0), GLIDER.moved(2**90, 0), drawn("O").moved(0, 5)],
        [Pattern.from_cells([(-4, -1), (-4, 0), (3, -1), (3, 0)], "Life:T8,8")],
        [drawn("OO"), drawn("OO").moved(3, 0)],
    ],
)
def test_what_has_not_settled_or_lies_far_apart(parts):
    whole = parts[0]
    for part in parts:
        whole |= part
    assert whole.components() == parts
    assert (whole - whole).components() == []


def test_sparks_that_keep_each_other_from_a_birth_stay_together():
    sparks = drawn("OO. O.. ..O", "B3a/S")
    assert sparks.advance(1).population == 0
    assert (len(sparks.components()), len(sparks.with_rule("B/S").components())) == (1, 2)


@pytest.mark.shared
def test_a_synthesis_has_a_piece_for_each_ship(shared):
    with (shared / "answers/syntheses.csv").open(encoding="utf-8") as file:
        answers = list(csv.DictReader(file))
    with zipfile.ZipFile(shared / "syntheses.zip") as archive:
        for answer in answers:
            parts = lifelex.pattern(archive.read(answer["name"] + ".rle").decode()).components()
            gliders = [part for part in parts if part.canonical() in GLIDERS]
            assert len(gliders) == int(answer["ships"]), answer["name"]
