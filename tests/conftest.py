"""Fixtures for the pipeline: a private cache, a web server on loopback, and the command line."""

import os
import threading
from contextlib import suppress
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from click.testing import CliRunner
from urllib3.util import Retry

from lifelex.cli import main

# A lexicon in the real one's layout, small enough to edit in a test.
LEXICON = """\
LIFE LEXICON
  Release 7, 2001 May 4
  ASCII version

-----------------------------------------------------------------------

:blinker: (p2)  Three in a row, unlike a
   {block}.
     It can also stand:
\t***
   And upright, with a cell marked for this
   sentence.
\t.*
\t.a
\t.*

:block: (p1)  A {still
   life}.
\t**
\t**

:flyer:  = {glider}

:glider: (c/4 diagonally, p4)  It can hit a {Block}.
\t.*.
\t..*
\t***

:still life:  Counts:
\t--------------
\tBits    Number
\t--------------
\t4       2
\t--------------

-----------------------------------------------------------------------

Bibliography.
"""


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") == "true" and reporter.stats.get("skipped"):
        reporter.write_line("\nIn CI a skipped test is a failure.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    """No test sees the user's cache, or knows the Lexicon's real addresses."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("LIFELEX_CACHE", str(folder))
    monkeypatch.setattr("lifelex.sources.fetch.ADDRESSES", ())
    return folder


@pytest.fixture(autouse=True)
def naps(monkeypatch):
    """The waits between retries, which are noted instead of taken."""
    waits = []
    monkeypatch.setattr(
        Retry, "_sleep_backoff", lambda retry: waits.append(retry.get_backoff_time())
    )
    return waits


@pytest.fixture
def lexicon_text():
    return LEXICON


@pytest.fixture
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "lexicon").is_dir():
        pytest.skip("the reference files are not here")
    return folder


@pytest.fixture
def golly_patterns():
    folder = Path("/usr/share/golly/Patterns")
    if not folder.is_dir():
        pytest.skip("Golly's patterns are not here")
    return folder


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, input=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.asked.append(self.headers)
        tag = f'"{sha256(server.body).hexdigest()}"'
        if server.script and callable(server.script[0]):
            with suppress(ConnectionError):
                server.script.pop(0)(self.wfile)
            return
        if server.script:
            status, headers, body = server.script.pop(0)
        elif self.headers["If-None-Match"] == tag:
            status, headers, body = 304, {}, b""
        else:
            status, headers, body = 200, {"ETag": tag}, server.body
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    """Serves `body` at `url`, after any replies in `script`.

    A reply is (status, headers, body), or a function that writes to the connection.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/lexicon.txt"
        server.body, server.script, server.asked = LEXICON.encode(), [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
