"""changes.parquet stays true, whatever else is run or lost."""

import shutil
from pathlib import Path

import pytest

import lifelex
from support import OUTPUT, TUB, state, write

NEW = [("glider", "changed", ["description"]), ("tub", "added", [])]


@pytest.fixture(autouse=True)
def first_night(cli, server):
    cli("refresh", "--url", server.url)


def release(server):
    text = server.body.decode().replace("It can hit", "It may hit")
    server.body = text.replace(":still life:", TUB + ":still life:").encode()


def logged():
    later = lifelex.load("changes")[4:]
    return [(row.name, row.change, list(row.columns)) for row in later.itertuples()]


def test_analyze_records_changes_as_refresh_does(cli, server):
    release(server)
    assert "  added tub\n" in cli("analyze", "--url", f"{server.url}?new").stdout
    assert "Unchanged" in cli("refresh", "--url", server.url).stdout
    cli("analyze", "--offline")
    assert logged() == NEW


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[data.index(b"glider")] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("half"), flip_a_byte])
def test_lost_patterns_log_no_false_change(cli, server, damage):
    table = lifelex.load()
    damage(OUTPUT / "patterns.parquet")
    assert "is lost" in cli("refresh", "--url", server.url).stderr
    assert (logged(), lifelex.load().equals(table)) == ([], True)
    damage(OUTPUT / "patterns.parquet")
    release(server)
    cli("refresh", "--url", server.url)
    assert logged() == NEW


def test_a_kill_between_renames_logs_nothing_twice(cli, server):
    shutil.copytree(OUTPUT, "before", ignore=shutil.ignore_patterns("changes.parquet"))
    release(server)
    cli("refresh", "--url", server.url)
    shutil.copytree("before", OUTPUT, dirs_exist_ok=True)
    cli("refresh", "--url", server.url)
    assert (logged(), len(lifelex.load())) == (NEW, 5)


def test_a_damaged_history_stops_every_run(cli, server):
    write(OUTPUT, {"changes.parquet": b"half"})
    before = state(OUTPUT)
    for command in ("refresh", "analyze"):
        assert "move it away" in cli(command, "--url", server.url, status=1).stderr
    assert state(OUTPUT) == before


def test_a_change_has_its_old_and_new_values(cli):
    for cells in (b"3o!", b"2o$2o!"):
        write("in", {"find.rle": cells})
        cli("refresh", "in", "-o", "out")
    added, changed = lifelex.load("changes", "out").itertuples()
    values = dict(zip(changed.columns, zip(changed.old, changed.new, strict=True), strict=True))
    assert (values["fate"], values["period"]) == (("oscillator", "still_life"), ("2", "1"))
    assert values["volatility"] == ("0.8", None)
    assert list(added.old) == list(added.new) == []
