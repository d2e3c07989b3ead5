"""Files with several RLEs in a row."""

import pytest

from drawings import BLOCK, GLIDER
from lifecore import PatternError
from lifecore.formats import NotAPatternError, PatternFile, read, read_all

FIRST = "#N first\nx = 2, y = 2, rule = B36/S23\n2o$2o!"
SECOND = "#CXRLE Pos=4,5\n#N second\nx = 3, y = 3\nbo$2bo$3o!"


@pytest.mark.parametrize("between", ["", "\n", "\r\n\r\n", "\n\ufeff"])
def test_each_has_its_own_notes_place_and_rule(between):
    assert list(read_all(FIRST + between + SECOND)) == [
        PatternFile(BLOCK.with_rule("HighLife"), "first", "first"),
        PatternFile(GLIDER.moved(4, 5), "second", "second"),
    ]


def test_prose_stays_with_the_pattern_above_it():
    files = read_all(f"{FIRST} a block\n#C still\nand so:\n{SECOND}\nthe end")
    assert [file.comments for file in files] == [
        "first\nstill\na block\n\nand so:",
        "second\nthe end",
    ]


@pytest.mark.parametrize("rest", ["x=3,y=3\nbo$2bo$3o!", "\nbo$2bo$3o!", "\nnext:\nbo$\n2bo$3o!"])
def test_read_drops_no_pattern(rest):
    assert [file.pattern for file in read_all("2o$2o!" + rest)] == [BLOCK, GLIDER]
    with pytest.raises(PatternError, match="more than one"):
        read("2o$2o!" + rest)


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ("x = 3, y = 3\nbo$2b", "cut off"),
        ("x = 3, y = 3", "cut off"),
        ("x = 3, y = 3\nb=o!", "'='"),
        ("x = 1, y = 1, rule = /2/3\no!", "Generations"),
        ("x = 1, y = 1\n99999999o!", "30,000,000"),
    ],
)
def test_a_broken_one_costs_only_itself(broken, cause):
    first, error, second = read_all(f"{FIRST}\n{broken}\n{SECOND}")
    assert (first, second) == (read(FIRST), read(SECOND))
    assert isinstance(error, PatternError) and cause in str(error)


def test_something_else_is_raised():
    with pytest.raises(NotAPatternError):
        read_all("<html>")
