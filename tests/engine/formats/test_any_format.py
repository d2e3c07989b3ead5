"""What holds for every format."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drawings import GLIDER
from lifecore import Pattern, PatternError
from lifecore.formats import NotAPatternError, read
from pattern_files import AS_IN_GOLLY, GLIDERS, TIMELINE, at_origin, seeded

SAVINGS = {
    "as is": str,
    "upper case": str.upper,
    "lower case": str.lower,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "indented": lambda text: " \t" + text.replace("\n", "\n \t"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "blank lines": lambda text: "\n\n" + text.replace("a ship\n", "a ship\n\n") + "\n \n",
    "no last line end": str.rstrip,
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("form", GLIDERS)
def test_every_format_reads_alike_however_it_was_saved(form, saving):
    if (form, saving) == ("mcell", "lower case"):  # where `a` is half of a state's name
        with pytest.raises(PatternError, match="'a'"):
            read(GLIDERS[form].lower())
        return
    text = SAVINGS[saving](GLIDERS[form])
    for data in (text, text.encode()):
        file = read(data)
        assert at_origin(file.pattern) == GLIDER
        assert file.comments.lower() == "a ship"


@pytest.mark.parametrize(("text", "cells", "rule"), AS_IN_GOLLY)
def test_cells_place_and_rule_are_gollys(text, cells, rule):
    assert read(text).pattern == Pattern.from_cells(cells, rule)


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("x = 1, y = 1\n999999999999999998bo!", [(10**18 - 2, 0)]),
        ("#P 4 5\nx = 1, y = 1\no!", [(4, 5)]),
        ("!a comment\nx = 1, y = 1\no!", [(0, 0)]),
        ("x = 2, y = 1\n2\xa0o!", [(0, 0), (1, 0)]),
        ("x = 6, y = 1, rule = LifeSuper\nMNOPXpA!", [(0, 0), (2, 0), (5, 0)]),
        ("!c\n   O\n  O O", [(1, 0), (0, 1), (2, 1)]),
        ("!c\n.*\nx", [(1, 0), (0, 1)]),
        ("!c\n.#\n#", [(1, 0), (0, 1)]),
        (".O\n\tO.", [(1, 0), (0, 1)]),
        ("*\n#P 5 5\n*", [(0, 0), (5, 5)]),
        ("[M2] (lifelex)\n#R B3/S23\n#CXRLE Pos=-9,4\n.*$\n4 1 0 0 0\n5 2 0 0 0\n", [(-8, 4)]),
    ],
)
def test_files_that_golly_refuses_or_garbles(text, cells):
    assert read(text).pattern == Pattern.from_cells(cells)


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        (
            b"#N name\n#O caf\xe9\n#CXRLE Pos=0,0\nx = 1, y = 1\no! 2o\nmore",
            ("name\ncafé\n2o\nmore", "name", "café", 0),
        ),
        (
            "#CXRLE Gen=12\n#Cword\n#R pentomino\no!\n#r 2/2",
            ("word\nR pentomino\nr 2/2", "", "", 12),
        ),
        ("!Name: dot\n!Author: me\nO", ("Name: dot\nAuthor: me", "dot", "me", 0)),
        (TIMELINE, ("", "", "", 1)),
    ],
)
def test_comments_title_author_and_generation(text, notes):
    file = read(text)
    assert (file.comments, file.title, file.author, file.generation) == notes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = 3, y = 3\nbo$2bo$3", "cut off"),
        ("x = 3, y = 3\nbo$2bo$\n", "cut off"),
        ("x = 3, y = 3, rule = B3/S2", "cut off"),
        ("bo$2bo$3o", "cut off"),
        ("x = 3, y = 3\nbo$2b<br>o$3o!", "'<'"),
        ("x = 3, y = 3, B36/S23\no!", "header"),
        ("x = 1, y = 1, rule = B3/S23:T8,8\n9bo!", "outside the grid T8,8"),
        ("#CXRLE Pos=0,4\nx = 1, y = 1, rule = LifeHistory:T8,8\no!", "y from -4 to 3"),
        ("x = 1, y = 1, rule = /2/3\nAB!", "Generations"),
        (".O.\n..O\nO?O", "row 3"),
        ("#Life 1.06\n1 2\n3", "line 3"),
        ("#Life 1.05\n#P 1\n*", "#P"),
        ("x = 3, y = 3, rule = B3/S23 bo$2bo$\n3o!", "header"),
        ("x = 1, y = 1\npA!", "'pA'"),
        ("x = 2, y = 1, rule = LifeHistory\nAF!", "state 6"),
        ("x = 2, y = 1, rule = LifeSuper\nAF!", "state 6"),
        ("x = 2, y = 1, rule = LifeHistory\nAG!", "'G'"),
        ("x = 2, y = 1, rule = LifeSuper\npB!", "'pB'"),
        ("o$o$o", "cut off"),
        (".O\n..O\nOOO\nglider", "row 4"),
        ("#C c\n.#\n##", "'#'"),
        (". O .\nO O O", "spaces"),
        ("!c\n2O\nO3\nO", "row 2"),
        ("#MCell 4.20\n#GAME Generations\n#RULE 23/3\n#L A", "Generations"),
        ("#MCell 4.20\n#RULE 345/2/4\n#L A", "345/2/4"),
        ("#MCell 4.20\n#BOARD 60x40\n#WRAP 1\n#L 61A", "outside the grid T60,40"),
        ("#MCell 4.20\n#RULE 23/3", "cut off"),
        ("#MCell 4.20\n#L A$3", "no cell after"),
        ("#MCell 4.20\n#L A$\n3A", "without '#'"),
        ("[M2]\n#R LifeHistory\n1 1 6 0 0", "state 6"),
        (TIMELINE.partition("#FRAME 1")[0], "cut off"),
        (TIMELINE + "**$\n4 0 0 0 5\n4 5 0 0 0", "cut off"),
        ("[M2]\n*$\n5 1 0 0 0", "line 3.*child"),
        ("[M2]\n4 1 0 0 0", "child"),
        ("[M2]\n*********$", "8 x 8"),
        ("[M2]\n1 2 0 0 0", "state"),
        ("[M2]\n*$\n4 1 0 0 0\n.*$", "cut off"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(PatternError, match=cause) as caught:
        read(text)
    assert not isinstance(caught.value, NotAPatternError)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"#C nothing else\n", "comments"),
        (b"<!DOCTYPE html><pre>\nx = 3, y = 3\nbo$2bo$3o!</pre>", "web page"),
        (b"\x89PNG\r\n\x1a\n\0\0", "binary"),
        (b"# Patterns\n\nFor example:\n\nx = 3, y = 3\nbo$2bo$3o!", "For example"),
        (b"*****\nRead me\n*****\nSome patterns.", "does not begin"),
        (b"#!/bin/sh\n$HOME/run", "HOME"),
        (b"x = 3\ny = 4\nprint(x)", "does not begin"),
        (b"1 2\n3 4\n", "does not begin"),
    ],
)
def test_other_files_are_not_patterns(data, cause):
    with pytest.raises(NotAPatternError, match=cause):
        read(data)


@settings(seeded, max_examples=600)
@given(
    st.sampled_from(list(GLIDERS.values())),
    st.lists(
        st.tuples(
            st.integers(0, 80),
            st.integers(0, 4),
            st.text("0189 \n#!$.*obP-=,\0\x0c\x1c\u0663\u017f\ud800", max_size=4),
        ),
        max_size=4,
    ),
)
def test_a_damaged_file_gives_a_pattern_or_a_clear_error(text, edits):
    for at, removed, added in edits:
        text = text[:at] + added + text[at + removed :]
    try:
        pattern = read(text).pattern
    except PatternError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert pattern.population == len(pattern.cells)
