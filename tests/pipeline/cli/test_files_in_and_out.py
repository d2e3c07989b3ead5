"""Files that hold several patterns, and what `run -o` keeps of a file."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import lifelex
from lifecore import formats
from support import GLIDER, start, write, zipped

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


def test_converting_to_cells_and_back(cli):
    Path("in.rle").write_text("#N a ship\n#C rule: B2/S\nx = 3, y = 4, rule = B3/S23\nbo2$2bo$3o!")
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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["Ilkka Törmä", "José Muñoz", "Søren"])
def test_a_comment_keeps_its_letters(cli, encoding, name):
    Path("a.rle").write_bytes(f"#O {name}\nx = 3, y = 3\nbo$2bo$3o!".encode(encoding))
    cli("analyze", "a.rle")
    row = lifelex.load(folder="output/a").iloc[0]
    assert (row.description, row.fate) == (name, "spaceship")


def test_no_other_rule_is_saved_where_it_would_open_as_life(cli):
    said = cli("run", "glider", "--rule", "HighLife", "-o", "a.cells.gz", status=1).stderr
    assert "B36/S23" in said and ".rle" in said and ".mc" not in said
    assert not list(Path().iterdir())


def test_wildcards_are_expanded_in_the_names_of_files_and_nowhere_else(cli, monkeypatch):
    for name in ("a.rle", "b.rle", "c.cells"):
        cli("run", "glider", "-o", name)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(Path.cwd()))
    cli("analyze", "*.rle", "~/c.cells", "-o", "~/out")
    assert lifelex.load(folder="out").name.tolist() == ["a", "b", "c"]
    assert cli("run", "*.cells", "-g", 0).stdout == "0: 5\n"
    assert "fits 2 files" in cli("run", "*.rle", "-g", 0, status=2).stderr
    assert cli("run", "*.*", "-g", 0).stdout == "0: 2\n"
    assert "*.mc: no such file" in cli("analyze", "*.mc", status=1).stderr


def test_the_command_line_reaches_us_as_it_was_typed():
    """On Windows click would make one `$` of two."""
    with start("run", "3o$$3o!", "-g", 0, "--box") as process:
        assert process.communicate()[0].split()[-2:] == ["3", "3"]
