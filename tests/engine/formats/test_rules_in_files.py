"""Spellings of rules, and the lines that give them."""

from itertools import product

import pytest

from lifecore import PatternError, Rule
from lifecore.formats import read


@pytest.mark.parametrize(
    ("spelling", "rule"),
    [
        ("B234", "B234/S"),
        ("S23", "B/S23"),
        ("/", "B/S"),
        *product(["23/B3", "S23/3", "B3/23", "3/S23", "3b/23s", "b3_s23", "s32b33"], ["B3/S23"]),
        *product(["23/3:", "Life:T0,0", "23/3:P0", "23/3:K", "LifeSuper:T0"], ["B3/S23"]),
    ],
)
def test_spellings(spelling, rule):
    assert str(Rule.parse(spelling)) == rule


@pytest.mark.parametrize("spelling", ["23", "B3/B3", "B3S2/", "2B3S2", "23/3:T0,5", "23/3:K0,0"])
def test_other_spellings_are_refused(spelling):
    with pytest.raises(PatternError, match="rule"):
        Rule.parse(spelling)


@pytest.mark.parametrize(
    "text",
    [
        "x = 1, y = 1, rule = B36/S23History\nA!",
        "x = 1, y = 1, Rule = B36 / S23\no!",
        "x = 1, y = 1, rule = B36 S23\no!",
        "#R 23/36\n#R pentomino\nx = 1, y = 1\no!",
        "#Rule: HighLife\nx = 1, y = 1\no!",
        "!Rule: B36/S23\nO",
        "!Rule: B36/S23 (HighLife)\nO",
    ],
)
def test_the_rule_is_kept(text):
    assert read(text).pattern.rule == Rule.parse("B36/S23")


@pytest.mark.parametrize("rule", ["B2a/S12", "345/2/4", "B2/S34H", "W22", "23/3:T8,8", "Seeds"])
@pytest.mark.parametrize(
    "form",
    ["#R {}\no!", "#r{} (a note)\no!", "#Life 1.05\n#R {}\n*", "[M2]\n#R{}", "!Rule: {} (note)\nO"],
)
def test_a_rule_that_we_cannot_run_is_never_taken_for_life(form, rule):
    with pytest.raises(PatternError, match=rule):
        read(form.format(rule))
