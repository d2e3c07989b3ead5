"""Fetching and refreshing against a real server, and surviving what goes wrong at night."""

import os
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import pytest
from filelock import FileLock

import lifelex
from lifelex.sources import fetch
from lifelex.tables import parquet
from lifelex.tables.parquet import TABLES
from support import BLOCK, OUTPUT, TUB, needs_posix, start, state, with_files_up_to, write


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}/"


def origin():
    return parquet.metadata("patterns", OUTPUT)["sources"][0]["origin"]


@pytest.fixture
def small_snapshot(monkeypatch):
    whole = fetch.bundled()
    monkeypatch.setattr(fetch, "bundled", lambda: replace(whole, entries=whole.entries[:5]))


def test_analyze_downloads_once_and_then_uses_the_cache(cli, server):
    assert "downloaded" in cli("analyze", "--url", server.url).stdout
    assert origin() == "download"
    again = cli("analyze", "--url", server.url).stdout
    assert "from the cache" in again
    assert "0 analysed, 4 from stored results" in again
    assert "4 analysed" in cli("analyze", "--offline", "--no-cache").stdout
    assert (origin(), len(server.asked)) == ("cache", 1)
    assert lifelex.load("census").object.tolist() == ["blinker", "blinker", "block", "glider"]
    assert lifelex.load("claims").verdict.tolist() == ["confirmed"] * 5
    assert lifelex.load("entries").links[3].tolist() == ["block"]


def test_the_mirror_is_next(cli, server, closed_port, monkeypatch):
    monkeypatch.setattr("lifelex.sources.fetch.ADDRESSES", (closed_port, server.url))
    cli("analyze")
    assert origin() == "download"


@pytest.mark.usefixtures("small_snapshot")
def test_with_no_server_the_snapshot_serves_but_replaces_no_download(
    cli, server, closed_port, monkeypatch
):
    result = cli("analyze", "--url", closed_port)
    assert "bundled snapshot" in result.stdout
    assert "Connection refused" in result.stderr
    assert origin() == "bundled"
    assert lifelex.load().description.isna().all()
    cli("refresh", "--url", server.url)
    before = state(OUTPUT)
    monkeypatch.setenv("LIFELEX_CACHE", "another cache")
    assert "bundled snapshot lacks" in cli("analyze", "--offline", status=1).stderr
    assert state(OUTPUT) == before


def test_a_changed_fate_comes_first(cli):
    write(Path("in"), {"a.rle": BLOCK, "b.rle": BLOCK})
    cli("refresh", "in", "-o", "out")
    write(Path("in"), {"a.rle": b"2o$obo$bo!", "b.rle": b"3o!", "0.rle": BLOCK})
    lines = cli("refresh", "in", "-o", "out").stdout.splitlines()
    assert lines[1].startswith("  changed b: fate still_life -> oscillator, ")
    assert lines[2].startswith("  changed a: ") and "population 4 -> 5" in lines[2]
    assert lines[3] == "  added 0"


def test_refresh_records_what_changed(cli, server, lexicon_text):
    assert cli("refresh", "--url", server.url).stdout.startswith("4 added, 0 removed, 0 changed\n")
    edited = lexicon_text.replace("\t.*\n\t.a\n\t.*\n", "").replace("It can hit", "It may hit")
    server.body = edited.replace(":still life:", TUB + ":still life:").encode()
    said = cli("refresh", "--url", server.url).stdout
    for line in ("added tub", "removed blinker (diagram 2)"):
        assert f"  {line}\n" in said
    assert "changed glider" not in said and "  1 row changed only in wording" in said
    assert "1 analysed, 3 from stored results" in said
    changes = lifelex.load("changes")
    assert changes.time.nunique() == 2
    assert [(row.name, row.change, list(row.columns)) for row in changes[4:].itertuples()] == [
        ("glider", "changed", ["description"]),
        ("tub", "added", []),
        ("blinker", "removed", []),
    ]


def test_an_unchanged_night_writes_nothing(cli, server, private_cache):
    cli("refresh", "--url", server.url)
    before = state(OUTPUT, private_cache)
    assert "Unchanged" in cli("refresh", "--url", server.url).stdout
    assert server.asked[-1]["If-None-Match"]
    assert state(OUTPUT, private_cache) == before
    server.script = [(200, {}, server.body)]  # a server that knows no conditional requests
    assert "Unchanged" in cli("refresh", "--url", server.url).stdout
    (OUTPUT / "census.parquet").unlink()
    assert "0 added" in cli("refresh", "--url", server.url).stdout
    assert len(lifelex.load("census")) == 4


def test_refresh_backs_off_and_honours_retry_after(cli, server, naps, monkeypatch):
    monkeypatch.setattr("urllib3.util.retry.time.sleep", naps.append)
    server.script = [(429, {"Retry-After": 7}, b""), (503, {}, b""), (500, {}, b"")]
    cli("refresh", "--url", server.url)
    assert naps[:3] == [7, 1, 2]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (lambda text: (403, {}, b"<html>Are you human?</html>"), "HTTP 403"),
        (lambda text: (500, {}, b""), "HTTP 500"),
        (lambda text: (200, {}, b"<html>Are you human?</html>"), "not the Lexicon"),
        (lambda text: (200, {}, b""), "empty body"),
        (lambda text: (200, {"Content-Length": len(text)}, text[:99]), "dropped"),
        (lambda text: (200, {}, b"PK\x03\x04" + bytes(99)), "damaged or cut short"),
        (lambda text: (200, {}, text[:400]), "stops before its end"),
    ],
)
def test_a_bad_reply_loses_nothing(cli, server, private_cache, reply, cause):
    cli("refresh", "--url", server.url)
    before = state(OUTPUT, private_cache)
    server.script = [reply(server.body)] * 4
    (line,) = cli("refresh", "--url", server.url, status=1).stderr.splitlines()
    assert server.url in line
    assert cause in line
    assert state(OUTPUT, private_cache) == before


@needs_posix
@pytest.mark.parametrize("room", [100, 5000])
def test_a_full_disk_loses_nothing(cli, server, private_cache, room):
    cli("refresh", "--url", server.url)
    server.body = server.body.replace(b"It can hit", b"It may hit")
    before = state(OUTPUT, private_cache / "lexicon")
    process = start("refresh", "--url", server.url, **with_files_up_to(room))
    line = process.communicate()[1].splitlines()[-1]
    assert process.returncode == 1
    assert line.startswith("Error: cannot write output")
    assert state(OUTPUT, private_cache / "lexicon") == before


def test_an_unwritable_folder(cli, server, private_cache):
    Path("file").touch()
    (line,) = cli("refresh", "--url", server.url, "-o", "file/out", status=1).stderr.splitlines()
    assert "cannot write file/out" in line
    assert not state(private_cache)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: os.urandom(999),
        lambda data: data.replace(b"spaceship", b"spaceshop").replace(b"..*", b".**"),
    ],
)
def test_a_damaged_cache_is_rebuilt(cli, server, private_cache, damage):
    cli("analyze", "--url", server.url)
    table = lifelex.load()
    for path in state(private_cache):
        path.write_bytes(damage(path.read_bytes()))
    cli("analyze", "--url", server.url)
    assert lifelex.load().equals(table)
    assert "0 analysed" in cli("analyze", "--offline").stdout


@pytest.fixture
def soups(tmp_path):
    folder = tmp_path / "soups"
    folder.mkdir()
    for seed in range(300):
        (folder / f"{seed}.rle").write_text(lifelex.Pattern.random(32, 32, seed=seed).to_rle())
    return folder


def stored_count(cache):
    for path in cache.rglob("*.sqlite"):
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as store:
            return store.execute("SELECT count(*) FROM results").fetchone()[0]
    return 0


@needs_posix
@pytest.mark.parametrize(("stop", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_stopped_run_leaves_the_tables_and_resumes(cli, soups, private_cache, stop, status):
    cli("analyze", soups / "0.rle", "-o", OUTPUT)
    before = state(OUTPUT)
    # The pipe is never written to, so the run cannot end before it is stopped.
    os.mkfifo("pipe")
    default_sigint = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with start("analyze", soups, "pipe", "-o", OUTPUT, preexec_fn=default_sigint) as process:
        while stored_count(private_cache) < 20 and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.Signals[stop])
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == status
    assert state(OUTPUT) == before
    (OUTPUT / ".census.parquet.0badf00d.lifelex-part").touch()  # as a kill in mid-write leaves
    kept = stored_count(private_cache)
    assert f"{kept} from stored" in cli("analyze", soups, "-o", OUTPUT).stdout
    assert state(OUTPUT).keys() == before.keys()


def test_two_runs_at_once(cli, soups, server):
    commands = [("analyze", *source, "-o", OUTPUT) for source in ([soups], ["--url", server.url])]
    for process in [start(*command) for command in commands]:
        assert process.communicate()[0]
        assert process.returncode == 0
    assert len({parquet.metadata(table, OUTPUT)["time"] for table in TABLES}) == 1
    assert set(lifelex.load("census").name) <= set(lifelex.load().name)


FORK_AND_DIE = """
import os, pathlib, sys
from lifelex.system.atomic import locked
with locked(pathlib.Path("output"), "*.parquet"):
    if os.fork() == 0:
        print(flush=True)
        sys.stdin.read()
    os._exit(0)
"""


@needs_posix
def test_a_forked_worker_does_not_keep_a_killed_runs_lock(cli):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", FORK_AND_DIE], **pipes) as run:
        run.stdout.readline()
        run.wait()
        (path,) = OUTPUT.glob("*.lock")
        with FileLock(path, timeout=0) as lock:
            assert lock.is_locked


def test_a_run_with_every_result_stored_loads_neither_numba_nor_pandas(cli, server):
    cli("refresh", "--url", server.url)
    imports = start("analyze", "--offline", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    modules = {line.split("|")[-1].strip() for line in imports.communicate()[1].splitlines()}
    assert "pyarrow" in modules
    assert not modules & {"numba", "pandas", "requests", "scipy", "lifelex.report"}
