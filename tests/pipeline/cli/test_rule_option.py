"""`--rule` and `pattern(rule=)`, and bounded grids from a file to the tables and pictures."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import lifelex
from lifelex import Pattern
from support import write

UNREADABLE = b"x = 3, y = 3, rule = Mystery\nbo$2bo$3o!"


def test_a_rule_overrides_even_an_unreadable_one(cli):
    write(".", {"glider.rle": UNREADABLE})
    assert "Mystery" in cli("run", "glider.rle", "-g", 4, status=1).output
    assert cli("run", "glider.rle", "-g", 4, "--rule", "tlife").stdout == "4: 5\n"
    assert "oscillator of period 32" in cli("show", "glider.rle", "--rule", "Life:T8,8").stdout
    cli("analyze", "--offline", "glider.rle", "--rule", "life:t8", "-o", "out")
    (row,) = lifelex.load(folder="out").itertuples()
    assert (row.rule, row.fate, row.period) == ("B3/S23:T8,8", "oscillator", 32)
    assert lifelex.pattern(row.rle) == lifelex.pattern(Path("glider.rle"), rule="Life:T8,8")


@pytest.mark.parametrize(
    "command", [["analyze", "--offline"], ["show"], ["run", "glider", "-g", 1]]
)
def test_a_rule_that_cannot_be_run_is_wrong_usage(cli, command):
    assert "Generations" in cli(*command, "--rule", "/2/3", status=2).output


def test_names_and_patterns_take_a_rule_and_are_fitted_to_its_grid():
    assert str(lifelex.pattern("pulsar", rule="B38/S23").rule) == "B38/S23"
    fitted = lifelex.pattern("pulsar", rule="Life:P17,17")
    assert fitted.bounds == (-6, -6, 13, 13)
    assert lifelex.pattern(lifelex.pattern("pulsar"), rule="Life:P17,17") == fitted


def test_two_placements_on_a_plane_never_share_a_result(cli):
    glider = lifelex.pattern("bo$2bo$3o!").with_rule("Life:P30,30")
    placed = [glider, glider.moved(-8, -8)]
    for pattern in placed:
        table = lifelex.analyze_all([pattern], cache=True)
        assert table.stabilizes_at[0] == lifelex.analyze(pattern).stabilizes_at
    assert len(set(lifelex.analyze_all(placed, cache=True).stabilizes_at)) == 2


def test_the_lexicon_in_another_rule_claims_nothing_and_is_no_nightly_table(cli, server):
    cli("analyze", "--url", server.url, "--rule", "HighLife")
    assert (set(lifelex.load().rule), len(lifelex.load("claims"))) == ({"B36/S23"}, 0)
    assert "in B36/S23" in cli("refresh", "--url", server.url, status=1).stderr
    cli("refresh", "--url", server.url, "-o", "nightly")
    refused = cli("analyze", "--offline", "--rule", "HighLife", "-o", "nightly", status=1)
    assert "another folder" in refused.output


def test_a_picture_shows_the_grid_and_its_edges(cli):
    write(".", {"dot.rle": Pattern.from_cells([(0, 0)], "Life:P9,5").to_rle().encode()})
    assert "\n".join(["." * 9] * 2 + ["....O...."]) in cli("show", "dot.rle").stdout
    cli("show", "dot.rle", "-o", "dot.png")
    dots = np.array(Image.open("dot.png"))[16::32, 16::32]
    assert np.count_nonzero(dots != dots[0, 0]) == 9 * 5
