"""Spellings of rules, and the lines that give them."""

from itertools import product

import pytest

from lifecore import Pattern, PatternError, Rule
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


@pytest.mark.parametrize("spelling", ["23", "B3/B3", "B3S2/", "2B3S2", "23/3:K0,0"])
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


FORMS = ["#r{} (a note)\no!", "#Life 1.05\n#R {}\n*", "[M2]\n#R{}", "!Rule: {} (note)\nO"]
FORMS += ["#Rule: {}\no!", "x = 1, y = 1, rule = {}\no!"]
MAP = "MAPAAD/+w"


@pytest.mark.parametrize("rule", ["B2a/S12", "B2/S34H", "W22", "23/3:T8,8", "Day & Night", MAP])
@pytest.mark.parametrize("form", [*FORMS, "#R {}\no!"])
def test_any_rule_may_stand_in_any_such_line(form, rule):
    assert read(form.format(rule)).pattern.rule == Rule.parse(rule)


@pytest.mark.parametrize("rule", ["345/2/4", "W31", "WireWorld"])
@pytest.mark.parametrize("form", FORMS)
def test_a_rule_that_we_cannot_run_is_never_taken_for_life_but_can_be_overridden(form, rule):
    with pytest.raises(PatternError, match=rule):
        read(form.format(rule))
    assert read(form.format(rule), rule="Seeds").pattern.rule == Rule.parse("B2/S")


@pytest.mark.parametrize("words", ["Pentomino", "Seeds of doubt", "Prehistory", "Maze, by me"])
def test_other_words_after_a_capital_r_are_a_comment_in_rle(words):
    file = read(f"#R {words}\nx = 1, y = 1\no!")
    assert (str(file.pattern.rule), file.comments) == ("B3/S23", f"R {words}")


def test_an_override_leaves_the_files_states_their_meaning():
    file = read("x = 3, y = 1, rule = LifeHistory\nABC!", rule="HighLife")
    assert file.pattern == Pattern.from_cells([(0, 0), (2, 0)], "B36/S23")


@pytest.mark.parametrize("name", ["Conway--", "Conway++", "Life-", "HighLife--"])
@pytest.mark.parametrize("form", ["x = 1, y = 1, rule = {}\no!", "#R {}\no!", "!Rule: {}\nO"])
def test_marks_after_a_name_make_another_rule(name, form):
    with pytest.raises(PatternError, match="no rule has that name"):
        read(form.format(name))
