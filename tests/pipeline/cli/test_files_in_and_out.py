"""Files that hold several patterns, and what `run -o` keeps of a file."""

from pathlib import Path

import pytest

import lifelex
from lifecore import formats
from support import GLIDER, write

THREE = GLIDER + b"x = 2, y = 1, rule = /2/3\n2o!\n#C blinks\nx = 3, y = 1\n3o!\n"


def test_each_pattern_of_a_file_has_its_own_row(cli):
    write(".", {"three.rle": THREE})
    cli("analyze", "three.rle", "-o", "out", status=3)
    table = lifelex.load(folder="out")
    assert table.diagram.tolist() == [1, 2, 3]
    assert table.fate.tolist() == ["spaceship", "error", "oscillator"]
    assert (table.description[0], table.description[2]) == ("flies", "blinks")


def test_a_diagram_of_a_file_can_be_named(cli):
    write(".", {"three.rle": THREE})
    assert cli("run", "three.rle", "-g", 1).stdout == "1: 5\n"
    assert cli("run", "three.rle", "-g", 1, "--diagram", 3).stdout == "1: 3\n"
    assert "Generations" in cli("run", "three.rle", "-g", 1, "--diagram", 2, status=1).output
    assert "3 diagrams" in cli("run", "three.rle", "-g", 1, "--diagram", 4, status=1).output
    assert lifelex.pattern("three.rle", diagram=3).population == 3


@pytest.mark.parametrize("saved", ["saved.rle", "saved.mc"])
def test_a_saved_run_keeps_its_notes_and_counts_on(cli, saved):
    write(".", {"in.rle": b"#N Glider\n#O Richard K. Guy\n" + GLIDER})
    cli("run", "in.rle", "-g", 8, "-o", saved)
    cli("run", saved, "-g", 4, "-o", "again.rle")
    file = formats.read(Path("again.rle").read_bytes())
    assert (file.title, file.author, file.generation) == ("Glider", "Richard K. Guy", 12)
    assert "flies" in file.comments
    assert file.pattern == lifelex.pattern("in.rle").moved(3, 3)
