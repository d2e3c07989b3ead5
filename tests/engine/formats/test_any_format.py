import contextlib
import csv
import gzip
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifecore import Pattern, PatternError, Rule, TooLargeError
from lifecore.formats import NotAPatternError, read

SHARED = Path(__file__).parents[2] / "shared"
GOLLY = Path("/usr/share/golly/Patterns")
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)

GLIDER = Pattern.from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
GLIDERS = {
    "rle": "#C a ship\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "history": "#C a ship\nx = 4, y = 3, rule = LifeHistory\nBA.D$2BC$AEAF!\n",
    "headless": "#C a ship\nbo$2bo$3o!\n",
    "plaintext": "!a ship\n.O\n..O\nOOO\n",
    "life 1.05": "#Life 1.05\n#D a ship\n#N\n#P 1 0\n*\n.*\n#P 0 2\n***\n",
    "life 1.06": "#Life 1.06\n#D a ship\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "macrocell": "[M2] (test)\n#C a ship\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "history macrocell": "[M2]\n#R LifeHistory\n#C a ship\n"
    "1 2 1 0 0\n1 0 4 3 0\n1 1 5 0 0\n1 1 6 0 0\n2 1 2 3 4\n",
}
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


def at_origin(pattern):
    return pattern.moved(-pattern.bounds[0], -pattern.bounds[1])


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("form", GLIDERS)
def test_every_format_reads_alike_however_it_was_saved(form, saving):
    text = SAVINGS[saving](GLIDERS[form])
    for data in (text, text.encode()):
        file = read(data)
        assert at_origin(file.pattern) == GLIDER
        assert file.comments.lower() == "a ship"


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("x = 0, y = 0\n!", []),
        ("[M2]\n", []),
        ("x=1,y=1\n1\n2bo2$\n# wait!\nx!", [(12, 0), (0, 2)]),
        ("x = 2, y = 2\n2o$o\n", [(0, 0), (1, 0), (0, 1)]),
        ("#CXRLE Pos=-5,7 Gen=3\nx = 1, y = 1\no!", [(-5, 7)]),
        ("x = 1, y = 1\n999999999999999998bo!", [(10**18 - 2, 0)]),
        ("O\n\n!between\n.O", [(0, 0), (1, 2)]),
        ("   O\n  O O", [(1, 0), (0, 1), (2, 1)]),
        ("#Life 1.05\n#P\n*\n\n.\n*", [(0, 0), (0, 2)]),
        ("#Life 1.06\n-3\t+4\n\n-3 4", [(-3, 4)]),
        ("[M2]\n*$\n4 0 0 0 1", [(0, 1)]),
    ],
)
def test_cells_land_where_the_file_puts_them(text, cells):
    assert read(text).pattern == Pattern.from_cells(cells)


@pytest.mark.parametrize(
    "text",
    [
        "x = 1, y = 1, rule = 23/36, fps = 5\no!",
        "x = 1, y = 1, rule = B36/S23History\nA!",
        "#r 23/36\nx = 1, y = 1\no!",
        "#Life 1.05\n#R 23/36\n#P 0 0\n*",
        "!Rule: B36/S23\nO",
    ],
)
def test_the_rule_is_kept(text):
    assert read(text).pattern.rule == Rule.parse("B36/S23")


def test_comments_include_what_follows_the_end():
    file = read(b"#N name\n#O caf\xe9\n#CXRLE Pos=0,0\nx = 1, y = 1\no! 2o\nmore")
    assert file.comments == "name\ncaf\ufffd\n2o\nmore"
    assert file.pattern.population == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = 3, y = 3\nbo$2bo$3", "cut off"),
        ("x = 3, y = 3\nbo$2bo$\n", "cut off"),
        ("x = 3, y = 3, rule = B3/S2", "cut off"),
        ("bo$2bo$3o", "cut off"),
        ("x = 3, y = 3\nbo$2b<br>o$3o!", "'<'"),
        ("x = 3, y = 3, B36/S23\no!", "header"),
        ("x = 1, y = 1, rule = B3/S23:T8,8\no!", "bounded"),
        ("x = 1, y = 1, rule = LifeHistory:T8,8\no!", "bounded"),
        ("x = 1, y = 1, rule = /2/3\nAB!", "two-state"),
        (".O.\n..O\nO?O", "row 3"),
        ("#Life 1.06\n1 2\n3", "line 3"),
        ("#Life 1.05\n#P 1\n*", "#P"),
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


@pytest.mark.parametrize(
    "text",
    [
        "x = 1, y = 1\n30000001o!",
        f"x = 1, y = 1\n{'9' * 5000}o!",
        f"x = 1, y = 1\n{'900000000000000000b' * 41}o!",
        f"x = 1, y = 1\n{'900000000000000000$' * 41}o!",
        f"#Life 1.06\n{2**64} 0",
        f"#Life 1.05\n#P 0 -{2**64}\n*",
        "[M2]\n1025 0 0 0 0",
    ],
    ids=range(7),
)
def test_limits(text):
    with pytest.raises(TooLargeError):
        read(text)


def test_a_macrocell_is_never_expanded():
    nodes = [f"{level}{f' {level - 3}' * 4}" for level in range(4, 101)]
    pattern = read("\n".join(["[M2]", "**$**$", *nodes])).pattern
    assert pattern.population == 4**98
    assert read(pattern.to_macrocell()).pattern.bounds == pattern.bounds
    with pytest.raises(TooLargeError, match="macrocell"):
        pattern.to_rle()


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


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the shared collections")
def test_populations_of_published_files():
    files = {path.stem: path.read_bytes() for path in (SHARED / "cases/files").iterdir()}
    with zipfile.ZipFile(SHARED / "lifewiki.zip") as archive:
        files |= {Path(name).stem: archive.read(name) for name in archive.namelist()}
    for answers in ("cases/files.csv", "answers/lifewiki.csv"):
        for row in csv.DictReader((SHARED / answers).read_text("utf-8").splitlines()):
            if row["fate"] == "error":
                with pytest.raises(PatternError):
                    read(files[row["name"]])
            elif row["population"]:
                assert read(files[row["name"]]).pattern.population == int(row["population"])


def bgolly_population(path, generation=0):
    command = ["bgolly", "-a", "HashLife", "-m", str(generation), path]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return int(re.findall(r"^[\d,]+: ([\d,]+)$", output, re.MULTILINE)[-1].replace(",", ""))


needs_golly = pytest.mark.skipif(not shutil.which("bgolly"), reason="needs Golly")


@needs_golly
def test_golly_reads_what_we_write(tmp_path):
    soup = Pattern.random(90, 50, density=0.4, seed=2, rule="B36/S23").moved(-7, 300)
    for name, text in (("soup.rle", soup.to_rle()), ("soup.mc", soup.to_macrocell())):
        (tmp_path / name).write_text(text)
        assert bgolly_population(tmp_path / name, 20) == soup.advance(20).population


@needs_golly
@pytest.mark.skipif(not GOLLY.is_dir(), reason="needs Golly's patterns")
def test_gollys_patterns_have_gollys_population():
    paths = [*GOLLY.glob("Life/**/*.*"), *GOLLY.glob("HashLife/*.*")]
    for path in (path for path in paths if path.suffix not in (".zip", ".lua")):
        data = path.read_bytes()
        try:
            pattern = read(gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data).pattern
        except PatternError as error:
            assert str(error).startswith("rule "), path
        else:
            assert pattern.population == bgolly_population(path), path
