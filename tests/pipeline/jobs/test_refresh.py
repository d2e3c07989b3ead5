"""`lifelex refresh` on folders, archives and URLs."""

import shutil
from pathlib import Path

import pytest

import lifelex
from lifelex.tables import parquet
from support import BLOCK, GLIDER, OUTPUT, state, write, zipped

FILES = {"glider.rle": GLIDER, "sub/block.rle": BLOCK, "README": b"Two patterns."}


@pytest.fixture(params=["folder", "zip", "url"])
def source(request, cli, server):
    """Puts files in a source, or with none takes it away, and gives its location."""

    def put(files):
        if request.param == "folder":
            shutil.rmtree("pats", ignore_errors=True)
            write("pats", files)
            return "pats"
        if request.param == "zip":
            Path("pats.zip").write_bytes(zipped(files) if files else zipped(FILES)[:99])
            return "pats.zip"
        server.body, server.script = zipped(files), [] if files else [(404, {}, b"")]
        return server.url.replace("lexicon.txt", "pats.zip")

    return put


def logged(folder="output/pats"):
    changes = lifelex.load("changes", folder)
    return [(row.name, row.change, list(row.columns)) for row in changes.itertuples()]


def test_changes_are_logged(cli, source):
    assert "2 added" in cli("refresh", source(FILES)).stdout
    edited = {"glider.rle": GLIDER.replace(b"flies", b"glides"), "sub/square.rle": BLOCK}
    assert "0 analysed" in cli("refresh", source(edited)).stdout
    assert logged()[2:] == [
        ("glider", "changed", ["description"]),
        ("square", "added", []),
        ("block", "removed", []),
    ]


def test_a_night_with_no_news_or_no_source_writes_nothing(cli, source, private_cache):
    location = source(FILES)
    cli("refresh", location)
    before, cache = state(OUTPUT), state(private_cache)
    assert "Unchanged" in cli("refresh", location).stdout
    assert state(private_cache) == cache
    assert "Unchanged" in cli("refresh", source(FILES | {"README": b"Edited."})).stdout
    assert location in cli("refresh", source({}), status=1).stderr
    assert state(OUTPUT) == before


def test_a_server_is_asked_only_for_what_has_changed(cli, server):
    server.body = GLIDER
    for _ in range(2):
        cli("refresh", server.url)
    assert ["If-None-Match" in headers for headers in server.asked] == [False, True]


def test_a_renamed_file_is_a_change(cli):
    write("pats", {"a.rle": BLOCK})
    cli("refresh", "pats")
    Path("pats/a.rle").rename("pats/b.rle")
    assert "1 added, 1 removed" in cli("refresh", "pats").stdout


def test_neither_typing_nor_moving_the_project_is_a_change(cli, monkeypatch, tmp_path):
    write("project/pats", FILES)
    cli("refresh", "project/pats", "-o", "project/pats/out")
    monkeypatch.chdir("project/pats")
    for typed in (".", "../pats/", Path.cwd()):
        assert "Unchanged" in cli("refresh", typed, "-o", "out").stdout
    (tmp_path / "project").rename(tmp_path / "moved")
    assert "0 added, 0 removed, 0 changed" in cli("refresh", ".", "-o", "out").stdout
    assert lifelex.pattern(lifelex.load(folder="out").source[0]).population == 5


def test_a_watched_folder_takes_more_sources_but_not_just_others(cli):
    write(".", {"a/glider.rle": GLIDER, "b/block.rle": BLOCK})
    cli("refresh", "a", "-o", "out")
    for command in ("refresh", "analyze"):
        assert "`lifelex refresh` keeps" in cli(command, "b", "-o", "out", status=1).stderr
    cli("refresh", "b", "a", "-o", "out")
    write("a", {"more.rle": BLOCK})
    cli("analyze", "a", "b", "-o", "out")
    assert [name for name, _, _ in logged("out")] == ["glider", "block", "more"]


def test_lost_patterns_log_no_false_change(cli):
    write("pats", FILES)
    cli("refresh", "pats")
    for table in OUTPUT.rglob("patterns.parquet"):
        table.unlink()
    assert "no changes are logged" in cli("refresh", "pats").stderr
    assert (len(logged()), len(lifelex.load(folder="output/pats"))) == (2, 2)


@pytest.mark.parametrize("first", ["analyze", "refresh"])
def test_damaged_patterns_cost_the_history_nothing(cli, first):
    write("pats", FILES)
    cli(first, "pats")
    cli("refresh", "pats")
    write(".", {"output/pats/patterns.parquet": b"half", "pats/new.rle": BLOCK})
    write("pats", {"glider.rle": GLIDER.replace(b"flies", b"glides")})
    Path("pats/sub/block.rle").unlink()
    cli("refresh", "pats")
    assert logged()[-3:] == [
        ("glider", "changed", ["description"]),
        ("new", "added", []),
        ("block", "removed", []),
    ]


@pytest.mark.parametrize("length", [0, 2, 99])
def test_a_cut_archive_in_a_folder_is_no_removal(cli, length):
    write("pats", {"all.zip": zipped(FILES), "all.zip.rle": BLOCK})
    cli("refresh", "pats")
    before = state(OUTPUT)
    write("pats", {"all.zip": zipped(FILES)[:length]})
    assert "all.zip: " in cli("refresh", "pats", status=1).stderr
    assert state(OUTPUT) == before
    cli("analyze", "pats", "-o", "elsewhere", status=3)
    Path("pats/all.zip").unlink()
    assert "2 removed" in cli("refresh", "pats").stdout


TOKEN = "hunter2/Zm9vYmFy0123456789"


@pytest.mark.parametrize("query", ["token=", "raw=true&X-Amz-Signature=", "id=", "", "a=1#"])
def test_a_token_is_neither_printed_nor_kept(cli, server, private_cache, query):
    url, said = f"{server.url}?{query}{TOKEN}", ""
    for command in (["refresh", url, "-o", "out"], ["refresh", "--url", url]):
        said += cli(*command).output
        server.script = [(403, {}, b"")]
        said += cli(*command, status=1).output
    server.script = [(403, {}, b"")] * 2
    said += cli("show", url, status=1).output + lifelex.analyze_all([url]).to_csv()
    for table in ("patterns", "changes"):
        said += lifelex.load(table, "out").to_csv() + str(parquet.metadata(table, Path("out")))
    said += str(state(private_cache / "lexicon"))
    assert "hunter2" not in said and "Zm9v" not in said


def test_a_new_token_is_no_change_and_another_query_is_another_source(cli, server):
    server.body = GLIDER
    cli("refresh", f"{server.url}?id={TOKEN}&token=1")
    assert "Unchanged" in cli("refresh", f"{server.url}?id={TOKEN}&token=2").stdout
    assert "1 added" in cli("refresh", f"{server.url}?id={TOKEN}0&token=2").stdout
    assert len(list(OUTPUT.iterdir())) == 2


def test_a_token_that_was_kept_leaves_the_history(cli, server, monkeypatch):
    server.body, url = zipped(FILES), f"{server.url}?token=hunter2"
    with monkeypatch.context() as as_before:
        as_before.setattr("lifelex.sources.collections.without_secrets", str)
        cli("refresh", url, "-o", "out")
    assert lifelex.load("changes", "out").source[0] == f"{url}/glider.rle"
    assert "0 added, 0 removed, 0 changed" in cli("refresh", url, "-o", "out").stdout
    assert lifelex.load("changes", "out").source[0] == f"{server.url}/glider.rle"
