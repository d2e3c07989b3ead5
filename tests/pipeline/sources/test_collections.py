"""Files, folders, archives and URLs, and the limits on them."""

import gzip
import os
from hashlib import sha256
from pathlib import Path

import pytest

import lifelex
from lifelex import limits
from lifelex.sources.collections import PatternFiles
from lifelex.tables import parquet
from support import GLIDER, write, zipped


def test_a_mixed_folder(cli, tmp_path):
    inner = zipped({"in/d.cells": b"OO\nOO\n", "__MACOSX/._d.cells": b"\0", "run.lua": b"local g"})
    files = {"a.RLE": GLIDER, "b/a.rle.gz": gzip.compress(GLIDER), "c.zip": inner}
    files |= {"cut.rle": GLIDER[:-8], "empty.mc": b"", "half.zip": inner[:99], "no suffix": GLIDER}
    files |= {"README": b"Some patterns.\n", "z.png": b"\x89PNG\0", ".git/x.rle": b""}
    write(tmp_path / "mine", files)
    if os.name == "posix":
        os.mkfifo(tmp_path / "mine/pipe")
    (tmp_path / "mine/loop").symlink_to(tmp_path / "mine")
    result = cli("analyze", "mine", "mine/a.RLE", "mine/", status=3)
    table = lifelex.load(folder="output/mine")
    table["source"] = [Path(one).relative_to(tmp_path).as_posix() for one in table.source]
    assert table[["source", "name", "fate"]].to_numpy().tolist() == [
        ["mine/a.RLE", "a", "spaceship"],
        ["mine/b/a.rle.gz", "a", "spaceship"],
        ["mine/c.zip/in/d.cells", "d", "still_life"],
        ["mine/cut.rle", "cut", "error"],
        ["mine/empty.mc", "empty", "error"],
        ["mine/half.zip", "half", "error"],
        ["mine/no suffix", "no suffix", "spaceship"],
    ]
    assert table.description[0] == "flies"
    assert "Skipped 3 files" in result.stdout
    assert "mine/empty.mc: not a pattern: it is empty" in result.stderr
    assert not Path("output/patterns.parquet").exists()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("half.zip", zipped({"a.rle": GLIDER})[:60], "damaged or cut short"),
        ("notes.txt", b"Some words.", "not a pattern"),
        ("nothing.zip", zipped({"README": b"Some words."}), "no patterns found"),
        ("absent.rle", None, "no such file"),
    ],
)
def test_a_source_that_gives_nothing_leaves_the_tables(cli, tmp_path, name, content, cause):
    write(tmp_path, {"good.rle": GLIDER} | ({name: content} if content else {}))
    cli("analyze", "good.rle", "-o", "out")
    before = Path("out/patterns.parquet").read_bytes()
    (line,) = cli("analyze", "good.rle", name, "-o", "out", status=1).stderr.splitlines()
    assert name in line
    assert cause in line
    assert Path("out/patterns.parquet").read_bytes() == before


def test_a_url(cli, server):
    server.body = zipped({"g.rle": GLIDER})
    url = server.url.replace("lexicon.txt", "my%20ships.zip?v=1")
    cli("analyze", url.replace("://", "://me:secret@"))
    assert lifelex.load(folder="output/my ships").name.tolist() == ["g"]
    (source,) = parquet.metadata("census", Path("output/my ships"))["sources"]
    digest = sha256(server.body).hexdigest()
    assert source == {"source": url, "origin": "download", "release": None, "sha256": digest}
    server.body = b"<html>Not found</html>"
    assert "web page" in cli("analyze", server.url + ".rle", status=1).stderr
    cli("analyze", server.url, "--offline", status=2)


def test_a_lexicon_as_a_file(cli, tmp_path, lexicon_text):
    write(tmp_path, {"old.txt": lexicon_text.encode()})
    assert "Release 7" in cli("analyze", "old.txt").stdout
    assert lifelex.load("entries", "output/old").diagrams.tolist() == [2, 1, 0, 1, 0]


def test_hostile_names_stay_text(cli, tmp_path):
    write(tmp_path / "in", {"\x1b[2Ja\nb.rle": b"", os.fsdecode(b"caf\xe9.rle"): GLIDER})
    assert cli("analyze", "in", status=3).stderr.startswith(f"{tmp_path}/in/\\x1b[2Ja b.rle: ")
    assert lifelex.load(folder="output/in").name.tolist() == ["\x1b[2Ja\nb", "caf\\xe9"]


def nested(depth):
    return gzip.compress(nested(depth - 1)) if depth else GLIDER


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("big.rle", b" " * (2 << 20), "limit of 1 MB for one file"),
        ("bomb.rle.gz", gzip.compress(b" " * (2 << 20)), "limit of 1 MB for one file"),
        ("many.zip", zipped({f"{n}.rle": b" " * 900_000 for n in range(5)}), "limit of 3 MB"),
        ("deep.gz", nested(9), "nested more than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setattr(limits, "FILE_BYTES", 1 << 20)
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 3 << 20)
    write(tmp_path, {name: content, "film.mp4": bytes(2 << 20)})
    (item,) = PatternFiles(str(tmp_path))
    assert cause in item.pattern


@pytest.mark.parametrize("declared", [None, 1 << 40])
def test_the_download_limit(cli, server, monkeypatch, declared):
    monkeypatch.setattr(limits, "DOWNLOAD_BYTES", 1000)
    server.script = [(200, {"Content-Length": declared}, bytes(5000))]
    assert "download limit" in cli("analyze", server.url, status=1).stderr


def test_a_damaged_archive_is_patterns_or_errors(tmp_path):
    whole = zipped({"a.rle": GLIDER, "b.rle.gz": gzip.compress(GLIDER)})
    for at in range(4, len(whole)):
        for byte in (b"\xff", b"\x01"):
            write(tmp_path, {f"{at}{byte.hex()}.zip": whole[:at] + byte + whole[at + 1 :]})
    found = [item.pattern for item in PatternFiles(str(tmp_path))]
    assert {one.population for one in found if not isinstance(one, str)} == {5}
    assert all(one for one in found if isinstance(one, str))
