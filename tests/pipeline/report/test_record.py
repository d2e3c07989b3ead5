"""The report replaces and deletes only the files that it wrote."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import BLOCK, GLIDER, state, write

SITE = Path("out/report")


@pytest.fixture(autouse=True)
def tables(cli):
    write("in", {"glider.rle": GLIDER, "block.rle": BLOCK})
    cli("analyze", "in", "-o", "out")


def test_a_users_front_page_stops_the_build(cli):
    write(SITE, {"index.html": b"mine"})
    before = state(SITE)
    assert str(Path("out/report/index.html")) in cli("report", "-o", "out", status=1).stderr
    assert state(SITE) == before


def test_files_that_a_user_added_or_edited_stay(cli):
    cli("report", "-o", "out")
    edited, _, dropped = sorted(SITE.glob("patterns/block-*"))
    names = ("style.css", "patterns/soup-1700000000.rle", ".notes.part", edited.relative_to(SITE))
    write(SITE, dict.fromkeys(names, b"mine"))
    (link,) = SITE.glob("patterns/glider-*.html")
    link.rename("elsewhere.html")
    link.symlink_to("../../../elsewhere.html")
    linked = link.read_bytes()
    Path("in/block.rle").unlink()
    write("in", {"glider.rle": GLIDER.replace(b"flies", b"glides")})
    cli("analyze", "in", "-o", "out")
    for _ in range(2):
        assert f"Keeping {Path('out/report/style.css')}" in cli("report", "-o", "out").stderr
        assert {(SITE / name).read_bytes() for name in names} == {b"mine"}
    assert (link.is_symlink(), link.read_bytes(), dropped.exists()) == (True, linked, False)
    assert "glides" in (SITE / "gallery.html").read_text("utf-8")


KILLED_BUILD = """
import os, pathlib
from lifelex.report.record import updating
with updating(pathlib.Path("out/report")) as write:
    write("index.html", b"newer")
    write("patterns/gone.html", b"newer")
    os.replace = pathlib.Path.replace = lambda *_: os._exit(9)
    write("patterns/half.html", b"newer")
"""


def test_a_killed_build_is_finished_by_the_next(cli):
    cli("report", "-o", "out")
    whole = {path: content for path, (content, _) in state(SITE).items()}
    assert subprocess.run([sys.executable, "-c", KILLED_BUILD]).returncode == 9
    assert not cli("report", "-o", "out").stderr
    assert {path: content for path, (content, _) in state(SITE).items()} == whole


def test_tables_from_two_runs_are_refused(cli):
    cli("analyze", "in/block.rle", "-o", "other")
    shutil.copy("other/census.parquet", "out")
    assert "more than one run" in cli("report", "-o", "out", status=1).stderr
