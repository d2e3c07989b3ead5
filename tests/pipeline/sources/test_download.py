"""Servers that answer badly."""

import gzip
import time

import pytest

import lifelex
from lifelex import LifelexError, limits
from lifelex.sources import download
from support import GLIDER


def test_a_gzip_content_encoding_must_be_whole(cli, server):
    packed = gzip.compress(b".O\n..O\nOOO\n")
    server.script = [(200, {"Content-Encoding": "gzip"}, body) for body in (packed[:-9], packed)]
    assert "cut short" in cli("analyze", server.url, "-o", "out", status=1).stderr
    cli("analyze", server.url, "-o", "out")
    assert lifelex.load(folder="out").population.tolist() == [5]


def test_a_repeated_content_length(server):
    server.script = [(200, {"Content-Length": lengths}, b"3o!") for lengths in ("3, 3", "3, 4")]
    assert download.download(server.url).body == b"3o!"
    with pytest.raises(LifelexError, match="Content-Length"):
        download.download(server.url)


def drip(start, seconds):
    """A reply that never ends."""

    def reply(stream):
        stream.write(start)
        while True:
            time.sleep(seconds)
            stream.write(b"1")

    return reply


def test_a_body_that_stalls_or_is_dropped_is_asked_for_again(server, monkeypatch):
    monkeypatch.setattr(download, "_TIMEOUT", (10, 0.5))
    stalled = drip(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n", 5)
    server.script, server.body = [stalled, (200, {"Content-Length": 99}, b"3o")], GLIDER
    assert download.download(server.url).body == GLIDER


@pytest.mark.parametrize("start", [b"Slow-Header: ", b"Content-Length: 99999\r\n\r\n"])
def test_a_slow_drip_ends_at_the_deadline(server, monkeypatch, start):
    monkeypatch.setattr(limits, "DOWNLOAD_SECONDS", 0.1)
    server.script = [drip(b"HTTP/1.1 200 OK\r\n" + start, 0.02)]
    with pytest.raises(LifelexError, match=r"took more than 0\.1 s"):
        download.download(server.url)


@pytest.mark.parametrize("wait", ["soon", "1.5", "-1", "Thu, 01 Jan 99999999999 00:00:00 GMT"])
def test_a_malformed_retry_after_leaves_the_usual_retries(server, wait):
    server.script, server.body = [(503, {"Retry-After": wait}, b"")] * 3, GLIDER
    assert download.download(server.url).body == GLIDER
