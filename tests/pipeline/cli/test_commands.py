"""Naming a pattern, `lifelex run`, and wrong usage."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import lifelex
from lifelex import LifelexError
from lifelex.cli import arguments
from lifelex.lexicon.snapshot import bundled
from lifelex.sources.lookup import find, random_entry


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("GLIDER", "glider"),
        ("r pentomino", "R-pentomino"),
        ("pentadec", "pentadecathlon"),
        ("lightweight spaceship", "LWSS"),
    ],
)
def test_names(query, name):
    assert find(query).name == name


def test_every_drawn_entry_is_found_by_its_name():
    names = [entry.name for entry in bundled().entries if entry.diagrams]
    assert [find(name.upper()).name for name in names] == names


@pytest.mark.parametrize(
    ("query", "diagram", "advice"),
    [
        ("beeh", 1, "beehive, beehive and dock"),
        ("pulsr", 1, "did you mean pulsar"),
        ("gun", 1, "no diagram; it refers to .*Gosper glider gun"),
        ("block", 99, "no diagram 99"),
        ("3o!", 2, "no diagram 2"),
        ("absent.rle", 1, "no such file"),
        ("", 1, "neither a file nor a name"),
    ],
)
def test_a_name_that_does_not_fit_gets_advice(query, diagram, advice):
    with pytest.raises(LifelexError, match=advice):
        lifelex.pattern(query, diagram=diagram)


def test_paths_text_and_random_entries(tmp_path):
    path = tmp_path / "g.cells"
    path.write_text(".O\n..O\nOOO\n")
    assert lifelex.pattern(path) == lifelex.pattern(str(path)) == lifelex.pattern("bo$2bo$3o!")
    assert lifelex.pattern(path.read_text("utf-8") * 999).population == 5 * 999
    found = random_entry(1, None)
    assert found.pattern == lifelex.pattern(found.name)
    path.write_text("x = 3, y = 3\nbo$2")
    with pytest.raises(lifelex.PatternError, match=r"g\.cells: "):
        lifelex.pattern(path)


def test_names_come_from_the_cached_lexicon(cli, server):
    cli("refresh", "--url", server.url)
    assert "Three in a row" in find("blinker").description
    assert lifelex.pattern("blinker", diagram=2).height == 3


@pytest.mark.parametrize(
    ("text", "count"),
    [("0", 0), ("2^100", 2**100), ("2**5", 32), ("1e30", 10**30), ("1.5E3", 1500), ("1,000", 1000)],
)
def test_generations_are_exact(text, count):
    assert arguments.generations(text) == count


def test_sizes():
    assert [arguments.size(text) for text in ("64", "64M", "64 MiB", "0.0625gb")] == [64 << 20] * 4


def test_run(cli):
    assert cli("run", "acorn", "--generations", "5206").stdout == "5206: 633\n"
    assert cli("run", "glider", "-g", "2^100", "--memory", "64M").stdout == f"{2**100}: 5\n"
    assert cli("run", "block", "-g", "1", "--rule", "B2/S").stdout == "1: 8\n"


@pytest.mark.parametrize("file", ["a.rle", "new/a.mc", "a.rle.gz"])
def test_run_saves_what_it_reached(cli, file):
    cli("run", "acorn", "-g", "200", "-o", file)
    assert lifelex.pattern(Path(file)).digest == lifelex.pattern("acorn").advance(200).digest


@pytest.mark.parametrize(
    "command",
    [
        *(
            f"run glider -g {count}"
            for count in ("-1", "1.5", "1,5", "x", "9^9^9", "2^99999999999")
        ),
        "run glider",
        "run glider -g 1 -o a.png",
        "run glider -g 1 --rule B9",
        "run glider -g 1 --memory lots",
        "show glider --step 0",
        "show glider -o a.jpg",
        "analyze --offline --effort nan",
        "analyze --offline --effort 0",
        "analyze --offline --jobs 0",
    ],
)
def test_wrong_usage(cli, command):
    assert "Error: " in cli(*command.split(), status=2).stderr


def test_help_loads_no_heavy_library():
    script = "import sys, lifelex.cli; print({'numpy', 'pyarrow', 'requests'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script]) == b"set()\n"


def test_the_version_is_the_projects(cli):
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text("utf-8"))
    assert cli("--version").stdout.split()[-1] == project["project"]["version"]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["run", "glider", "-g", "many"], "not a count"),
        (["run", "glider", "-g", 4, "--step", 0], "at least 1"),
        (["run", "glider", "-g", 4, "--memory", "lots"], "not a size"),
        (["show", "glider", "--effort", 0], "positive"),
    ],
)
def test_a_bad_value_is_refused_with_its_reason(cli, words, reason):
    assert reason in cli(*words, status=2).output
