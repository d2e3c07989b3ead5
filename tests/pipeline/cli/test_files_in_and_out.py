"""Files that hold several patterns, and what `run -o` keeps of a file."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import lifelex
from lifecore import formats
from support import GLIDER, write, zipped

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


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23"])
def test_converting_to_cells_and_back(cli, rule):
    Path("in.rle").write_text(f"#N a ship\n#C rule: B2/S\nx = 3, y = 4, rule = {rule}\nbo2$2bo$3o!")
    cli("run", "in.rle", "-o", "out.cells")
    assert Path("out.cells").read_text().endswith("!rule: B2/S\n.O.\n...\n..O\nOOO\n")
    cli("run", "out.cells", "-o", "back.rle")
    assert lifelex.pattern("back.rle") == lifelex.pattern("in.rle")
    assert "#N a ship" in Path("back.rle").read_text()
    assert (
        "cannot hold" in cli("run", "in.rle", "--rule", "Life:T9", "-o", "t.cells", status=1).output
    )
    cli("run", "in.rle", status=2)
    cli("run", "x = 0, y = 0\n!", "-o", "none.cells")
    assert lifelex.pattern("none.cells").population == 0


def test_an_svg_has_the_cells(cli):
    cli("show", "acorn", "-g", 30, "-o", "acorn.svg")
    path = ElementTree.parse("acorn.svg").getroot()[1].get("d")
    runs = [map(int, run) for run in re.findall(r"M(\d+) (\d+)\.5h(\d+)", path)]
    cells = [[x + n - 1, y - 1] for x, y, length in runs for n in range(length)]
    assert cells == lifelex.pattern("acorn").advance(30).cells_in_box().tolist()


def test_an_entry_of_a_lexicon_file_opens_by_its_source_and_name(cli, lexicon_text):
    text = lexicon_text.replace(":glider:", ":c/4 glider:").encode()
    write(".", {"terms.txt": text, "all.zip": zipped({"in/terms.txt": text})})
    cli("analyze", "terms.txt", "all.zip", "-o", "out")
    rows = lifelex.load(folder="out")
    assert rows.source.nunique() == 2
    for row in rows.itertuples():
        found = lifelex.pattern(f"{row.source}/{row.name}", row.diagram)
        assert found.digest == lifelex.pattern(row.rle).digest
    cli("show", "terms.txt/nothing", status=1)
