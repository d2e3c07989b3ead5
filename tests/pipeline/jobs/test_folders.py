"""lifelex replaces only tables that it wrote, for the same purpose."""

import gzip
import os
import shutil
import threading
from pathlib import Path

import pandas as pd
import pytest

import lifelex
from lifelex import LifelexError
from lifelex.jobs.coverage import Job
from lifelex.jobs.folders import reserved_within
from lifelex.sources.collections import PatternFiles
from lifelex.system.atomic import locked
from lifelex.tables import parquet
from support import BLOCK, GLIDER, OUTPUT, needs_posix, state, write


@pytest.fixture(autouse=True)
def patterns(cli):
    write(".", {"a/pats/glider.rle": GLIDER, "b/pats/block.rle": BLOCK})


def folder_of(result):
    return Path(result.stdout.split("Tables: ")[1].split(", with")[0]).parent.name


@pytest.mark.parametrize(
    "make",
    [
        lambda path: pd.DataFrame({"name": ["mine"]}).to_parquet(path),
        lambda path: path.write_text("mine"),
        lambda path: write(path, {"part-0.parquet": b"mine"}),
        lambda path: path.symlink_to("../output/pats/census.parquet"),
        lambda path: shutil.copy("output/pats/patterns.parquet", path),
    ],
    ids=["table", "text", "folder", "link to ours", "another of ours"],
)
def test_a_file_that_is_not_our_table_is_not_replaced(cli, server, make):
    cli("analyze", "a/pats")
    Path("mine").mkdir()
    make(Path("mine/census.parquet"))
    before = state(".")
    for command in (["analyze", "b/pats"], ["refresh", "--url", server.url]):
        said = cli(*command, "-o", "mine", status=1).stderr
        assert f"{Path('mine/census.parquet')} is not" in said
    assert state(".") == before


def test_a_file_that_appears_during_the_run_is_not_replaced():
    def patterns():
        yield "block"
        pd.DataFrame({"name": ["mine"]}).to_parquet("out/census.parquet")

    with pytest.raises(LifelexError, match=r"census\.parquet is not"):
        lifelex.analyze_all(patterns(), folder="out")
    assert pd.read_parquet("out/census.parquet").name.tolist() == ["mine"]


def test_a_damaged_table_is_written_again_and_kept(cli):
    cli("analyze", "a/pats")
    for content in (b"first", b"second"):
        write("output/pats", {"census.parquet": content})
        assert "is kept as" in cli("analyze", "a/pats").stderr
    assert lifelex.load("census", "output/pats").object.tolist() == ["glider"]
    assert {path.read_bytes() for path in OUTPUT.rglob("*.damaged")} == {b"first", b"second"}


def test_other_peoples_locks_and_drafts_stay(cli):
    names = (".lock", ".census.parquet.20260101.part", "changes.parquet")
    write("out", dict.fromkeys(names, b"mine"))
    for source in ("a/pats", "b/pats"):
        cli("analyze", source, "-o", "out")
    assert lifelex.load(folder="out").name.tolist() == ["block"]
    assert {Path("out", name).read_bytes() for name in names} == {b"mine"}


def test_sources_with_one_name_get_a_folder_each(cli, tmp_path, server):
    server.body = GLIDER
    url = server.url.replace("lexicon.txt", "pats.rle")
    sources = (["a/pats"], ["b/pats"], ["a/pats", "b/pats"], [url])
    found, again = ([folder_of(cli("analyze", *one)) for one in sources] for _ in range(2))
    assert (found[0], len(set(found)), again) == ("pats", 4, found)
    assert lifelex.load(folder="output/pats").name.tolist() == ["glider"]
    shutil.rmtree("output/pats")
    Path("link").symlink_to("b/pats")
    for typed in ("./b/pats/", tmp_path / "b/pats", "a/../b/pats", "link"):
        assert folder_of(cli("analyze", typed)) == found[1]


def test_a_folder_that_another_run_takes_first_is_left_to_it(cli, monkeypatch):
    def locked_late(folder, files):
        monkeypatch.setattr("lifelex.jobs.folders.locked", locked)
        cli("analyze", "a/pats")
        return locked(folder, files)

    monkeypatch.setattr("lifelex.jobs.folders.locked", locked_late)
    with reserved_within(OUTPUT, Job([PatternFiles("b/pats")])) as folder:
        assert folder.name.startswith("pats-")


@pytest.mark.parametrize("name", ["report", "census.parquet"])
def test_no_source_takes_a_place_of_the_lexicons(cli, name):
    write(name, {"glider.rle": GLIDER})
    assert folder_of(cli("analyze", name)).startswith(f"{name}-")


def test_the_lexicon_replaces_other_tables_only_in_a_folder_that_is_named(cli, server):
    cli("analyze", "a/pats", "-o", OUTPUT)
    before = state(OUTPUT)
    for command in ("analyze", "refresh"):
        said = cli(command, "--url", server.url, status=1).stderr
        assert f"come from {Path.cwd().as_posix()}/a/pats" in said
    assert state(OUTPUT) == before
    cli("analyze", "--url", server.url, "-o", OUTPUT)
    assert set(lifelex.load().source) == {"lexicon"}


@pytest.mark.parametrize("analysed_first", [False, True])
def test_a_folder_that_refresh_keeps_takes_no_other_source(cli, server, analysed_first):
    if analysed_first:
        cli("analyze", "--url", server.url)
    assert ("Unchanged" in cli("refresh", "--url", server.url).stdout) == analysed_first
    write("lexicon", {"glider.rle": GLIDER})
    before = state(OUTPUT)
    for source in ("a/pats", "lexicon"):
        assert "`lifelex refresh` keeps" in cli("analyze", source, "-o", OUTPUT, status=1).stderr
    with pytest.raises(LifelexError, match="`lifelex refresh` keeps"):
        lifelex.analyze_all(["block"], folder=OUTPUT)
    assert state(OUTPUT) == before


def test_our_own_files_are_no_input(cli, server, monkeypatch):
    monkeypatch.setenv("LIFELEX_CACHE", "cache")
    cli("refresh", "--url", server.url)
    write(".", {"wide.rle": b"2o99999999b2o$2o99999999b2o!", "out/report/patterns/mine.rle": BLOCK})
    hashes = []
    for _ in range(2):
        assert "Skipped" not in cli("analyze", ".", "-o", "out").stdout
        assert lifelex.load(folder="out").name.tolist() == ["glider", "block", "mine", "wide"]
        hashes.append(parquet.metadata("patterns", Path("out"))["sources"][0]["sha256"])
        cli("report", "-o", "out")
    assert list(Path("out/report").rglob("wide-*.rle"))
    assert hashes[0] == hashes[1]


def test_each_input_from_a_pipe_has_its_own_folder_but_refresh_follows_the_pipe(cli):
    first, second, again = (
        folder_of(cli("analyze", "-", input=one)) for one in (GLIDER, BLOCK, GLIDER)
    )
    assert (first, second[:6], again) == ("stdin", "stdin-", "stdin")
    assert lifelex.load(folder=OUTPUT / second).population.tolist() == [4]
    assert "1 changed" in cli("refresh", "-", input=b"3o!").stdout


@needs_posix
def test_a_named_pipe_is_like_standard_input(cli):
    os.mkfifo("pipe")
    folders = set()
    for content in (GLIDER, BLOCK):
        threading.Thread(target=Path("pipe").write_bytes, args=(content,), daemon=True).start()
        folders.add(folder_of(cli("analyze", "pipe")))
    assert len(folders) == 2


def test_fewer_soups_do_not_replace_more(cli):
    folders = [folder_of(cli("soups", count, "--seed", "a")) for count in (4, 9, 9, 5)]
    assert (folders[:3], folders[3][:8]) == (["soups-a"] * 3, "soups-a-")
    assert len(lifelex.load(folder="output/soups-a")) == 9


def test_another_rule_has_another_folder(cli):
    rules = [], ["--rule", "B36/S23"], ["--rule", "B3/S12"]
    found, again = (
        [folder_of(cli("analyze", "a/pats", *rule)) for rule in rules] for _ in range(2)
    )
    assert (len(set(found)), again) == (3, found)
    assert lifelex.load(folder="output/pats").rule.tolist() == ["B3/S23"]
    assert "Unchanged" in cli("refresh", "a/pats").stdout
    assert "in B3/S12" in cli("refresh", "a/pats", "-o", OUTPUT / found[2]).stderr


def test_the_lexicon_in_another_rule_does_not_replace_lifes(cli, server):
    cli("analyze", "--url", server.url)
    cli("analyze", "--offline", "--rule", "Life")
    before = state(OUTPUT)
    assert (
        "come from the Lexicon, so"
        in cli("analyze", "--offline", "--rule", "23/36", status=1).stderr
    )
    assert state(OUTPUT) == before


def test_other_results_in_a_named_folder_are_not_replaced_in_silence(cli):
    assert not cli("analyze", "a/pats", "-o", "out", "--effort", 2).stderr
    assert "tables of effort 2" in cli("analyze", "a/pats", "-o", "out").stderr
    assert not cli("analyze", "a/pats", "-o", "out").stderr
    assert "Replaced other" in cli("analyze", "a/pats", "-o", "out", "--rule", "23/36").stderr


def test_no_patterns_replace_no_tables():
    assert lifelex.analyze_all([], folder="out").empty
    lifelex.analyze_all(["block"], folder="out")
    before = state("out")
    with pytest.raises(LifelexError, match="no patterns"):
        lifelex.analyze_all(iter([]), folder="out")
    assert state("out") == before


@pytest.mark.parametrize(
    "command",
    [
        "analyze a/pats -o",
        "refresh a/pats -o",
        "soups 1 --seed a -o",
        "report -o",
        "run glider -g 1 -o",
        "show glider -o",
        "analyze --offline --url",
        "analyze a/pats --scheduler",
    ],
)
def test_an_empty_name_is_refused(cli, command):
    before = state(".")
    assert "it is empty" in cli(*command.split(), "", status=2).stderr
    with pytest.raises(LifelexError, match="empty"):
        lifelex.analyze_all(["block"], folder="")
    assert state(".") == before


@pytest.mark.parametrize(("name", "folder"), [("a%3Ab%5C..%3F", "a-b-..-"), ("CON", "_CON")])
def test_an_address_gives_a_name_that_windows_allows(cli, server, name, folder):
    server.body = GLIDER
    assert folder_of(cli("analyze", server.url.replace("lexicon.txt", f"{name}.rle"))) == folder


@needs_posix
def test_a_rewritten_file_keeps_its_permissions(cli):
    commands = ("refresh", "a/pats"), ("run", "glider", "-g", 1, "-o", "output/pats/out.rle")
    for command in commands:
        cli(*command)
    for file in state(OUTPUT):
        file.chmod(0o600)
    write("a/pats", {"block.rle": BLOCK})
    for command in commands:
        cli(*command)
    assert {file.stat().st_mode & 0o777 for file in state(OUTPUT)} == {0o600}


@pytest.mark.parametrize("name", ["two.rle", "two.rle.gz"])
def test_one_pattern_is_not_saved_over_several(cli, name):
    write(".", {name: (gzip.compress if name.endswith("gz") else bytes)(GLIDER + GLIDER)})
    before = state(".")
    for pattern in (name, "block"):
        assert "several patterns" in cli("run", pattern, "-g", 1, "-o", name, status=1).stderr
    assert state(".") == before
    cli("run", "a/pats/glider.rle", "-g", 1, "-o", "a/pats/glider.rle")
