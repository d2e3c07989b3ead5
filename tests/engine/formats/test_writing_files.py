"""Writing RLE and macrocells."""

import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from drawings import GLIDER
from lifecore import Pattern, PatternError, TooLargeError
from lifecore.formats import (
    PatternFile,
    read,
    write_macrocell,
    write_rle,
)
from pattern_files import (
    seeded,
)


def test_what_is_written():
    assert GLIDER.to_rle() == "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
    centred = "[M2] (lifelex)\n#R B3/S23\n.*$\n4 0 0 0 1\n5 2 0 0 2\n"
    assert read(centred).pattern.to_macrocell() == centred


coordinates = st.integers(-20, 20) | st.integers(-(10**15), 10**15)
patterns = st.builds(
    lambda cells, rule, shift: Pattern.from_cells(cells, rule).moved(shift, -shift),
    st.lists(st.tuples(coordinates, coordinates), max_size=40),
    st.sampled_from(["B3/S23", "B2/S", "B3678/S34678"]),
    st.sampled_from([0, 2**100]),
)


@seeded
@given(patterns)
def test_round_trips(pattern):
    assert read(pattern.to_rle()).pattern == pattern
    assert read(pattern.to_macrocell()).pattern == pattern
    assert "Pos" not in pattern.to_macrocell()


def test_round_trip_of_a_file_of_many_pieces():
    soup = Pattern.random(1200, 900, density=0.4, seed=1)
    text = soup.to_rle()
    assert max(map(len, text.splitlines())) == 70
    assert read(text).pattern == soup
    row = Pattern.from_array(np.tile([[1, 1, 0]], 200_000))
    assert read(row.to_rle()).pattern == row


@pytest.mark.parametrize("seed", range(5))
def test_no_part_of_an_rle_passes_for_another_pattern(seed):
    soup = Pattern.random(14, 6, density=0.5, seed=seed)
    text = soup.to_rle()
    for end in range(len(text)):
        with contextlib.suppress(PatternError):
            assert read(text[:end]).pattern == soup


def test_a_tree_too_large_to_list_is_saved_in_place():
    nodes = [f"{level} {level - 3} 0 {level - 3} {level - 3}" for level in range(4, 70)]
    pattern = read("\n".join(["[M2]", "*.*$.**$", *nodes])).pattern.moved(3**40, -12345)
    saved = read(pattern.to_macrocell()).pattern
    assert saved.population == 4 * 3**66
    assert saved == pattern


def test_a_place_past_the_widest_macrocell():
    with pytest.raises(TooLargeError, match="origin"):
        GLIDER.moved(2**1023, 0).to_macrocell()


def test_the_notes_that_are_written():
    file = PatternFile(GLIDER.moved(0, 2), "a ship", "glider", "Guy", 8)
    assert write_rle(file).startswith("#CXRLE Pos=0,2 Gen=8\n#N glider\n#O Guy\n#C a ship\nx = 3")
    assert "\n#G 8\n#C#N glider\n#C#O Guy\n#C a ship\n" in write_macrocell(file)
    assert write_rle(PatternFile(GLIDER)) == GLIDER.to_rle()


@pytest.mark.parametrize("write", [write_rle, write_macrocell])
def test_notes_come_back_and_are_never_obeyed(write):
    lines = [
        "me",
        "dot",
        "",
        "#r 2/2",
        "r 2/2",
        "XRLE Pos=1,1",
        "#N no",
        "x = 1, y = 1",
        "o!",
        "G 5",
    ]
    file = PatternFile(GLIDER.moved(-3, 2**70), "\n".join(lines), "dot", "me", 10**30)
    assert read(write(file)) == file
    odd = read(write(PatternFile(GLIDER, "a\r#r 2/2", "b\n#r 2/2", "c\r\n#G 5")))
    assert (odd.pattern, odd.title, odd.author, odd.generation) == (GLIDER, "b #r 2/2", "c #G 5", 0)
