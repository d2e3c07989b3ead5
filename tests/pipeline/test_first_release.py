"""Tables and a cache that release 0.1.0 wrote go on working. Never remake the zip.

It holds two nights of `refresh`, the second on conftest's lexicon, `analyze a/pats`, and the
report of each.
"""

import zipfile
from pathlib import Path

import pytest

import lifelex
from lifelex.sources.lookup import find
from lifelex.tables.parquet import RESULTS
from support import BLOCK, OUTPUT, TUB, state, write


@pytest.fixture(autouse=True)
def first_release(cli, monkeypatch):
    with zipfile.ZipFile(Path(__file__).with_name("written-by-0.1.0.zip")) as archive:
        archive.extractall()
    monkeypatch.setenv("LIFELEX_CACHE", "cache")


def test_the_tables_and_the_cached_lexicon_open():
    assert [len(lifelex.load(table)) for table in (*RESULTS, "changes")] == [4, 4, 5, 5, 5]
    assert lifelex.load("claims", "output/pats").empty
    assert "Three in a row" in find("blinker").description


@pytest.mark.parametrize("first", ["analyze", "refresh"])
def test_the_history_goes_on(cli, server, first):
    history = lifelex.load("changes")
    result = cli(first, *(["--offline"] if first == "analyze" else ["--url", server.url]))
    assert "cache" not in result.stderr
    assert lifelex.load("changes")[history.columns].equals(history)
    server.body = server.body.replace(b":still life:", f"{TUB}:still life:".encode())
    assert "4 from stored results" in cli("refresh", "--url", server.url).stdout
    assert lifelex.load("changes")[history.columns][:5].equals(history)
    assert lifelex.load("changes").name[5:].tolist() == ["tub"]


def test_a_source_finds_its_folder_and_leaves_anothers(cli, tmp_path):
    write("b/pats", {"block.rle": BLOCK})
    assert f"{OUTPUT / 'pats'}-" in cli("analyze", "b/pats").stdout
    assert str(OUTPUT / "pats/patterns.parquet") in cli("analyze", tmp_path / "a/pats").stdout


def test_a_collection_is_refreshed_with_no_change_for_new_columns_or_spellings(cli):
    write("a/pats", {"block.rle": BLOCK})
    assert "1 added, 0 removed, 0 changed" in cli("refresh", "a/pats").stdout
    assert lifelex.load("changes", "output/pats").name.tolist() == ["block"]


def test_a_site_stays_until_it_is_moved_away_and_is_then_built_from_the_same_tables(cli):
    before = state(site := OUTPUT / "report")
    assert "move away" in cli("report", status=1).stderr
    assert state(site) == before
    site.rename("old")
    cli("report")
    assert "How 4 patterns end" in (site / "index.html").read_text("utf-8")


def test_verify_asks_for_a_new_analysis(cli):
    assert "run `lifelex analyze`" in cli("verify", status=1).stderr
    cli("analyze", "--offline")
    assert "all hold" in cli("verify").stdout
