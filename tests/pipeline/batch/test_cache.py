"""The cache is only a convenience."""

import shutil
from pathlib import Path

import lifelex
from lifecore import Hints
from lifelex import Pattern, limits
from lifelex.batch import version
from lifelex.batch.cache import StoredResults, key_of
from lifelex.batch.task import Request
from lifelex.system.cache_folder import results_files
from support import needs_posix, start, state, with_files_up_to


def test_a_cache_that_cannot_be_made_costs_one_notice(cli, server, private_cache):
    private_cache.rmdir()
    private_cache.touch()  # unlike permissions, this stops root too
    notices = cli("analyze", "--url", server.url).stderr
    assert notices.count("without the cache") == notices.count(str(private_cache)) == 1
    assert "4 analysed" in cli("analyze", "--url", server.url, "--no-cache").stdout
    server.body = server.body.replace(b"It can hit", b"It may hit")
    assert "1 changed" in cli("refresh", "--url", server.url).stdout


def test_a_user_without_a_home(cli, server, monkeypatch):
    monkeypatch.setenv("LIFELEX_CACHE", "~nobody-by-this-name/cache")
    assert "without the cache" in cli("analyze", "--url", server.url).stderr


@needs_posix
def test_a_full_cache_costs_one_notice(cli, server):
    cli("analyze", "--url", server.url)
    server.body += b"More bibliography.\n" * 2000
    room = 30_000  # enough for a table, but not for this Lexicon or SQLite's index
    process = start("refresh", "--url", server.url, **with_files_up_to(room))
    said, notices = process.communicate()
    assert (process.returncode, notices.count("without the cache")) == (0, 1)
    assert "4 analysed" in said


def test_the_oldest_results_make_room(private_cache, monkeypatch):
    monkeypatch.setattr(limits, "STORED_BYTES", 40_000)
    soups = [Pattern.random(8, 8, seed=seed) for seed in range(200)]
    for batch in (soups[:-1], soups[-1:]):
        lifelex.analyze_all(batch, cache=True)
    assert state(private_cache).keys() == {results_files()[0]}
    assert results_files()[0].stat().st_size <= 40_000
    stored = StoredResults()
    assert [bool(stored.get(key_of(soups[n], Hints(), Request(1, True)))) for n in (0, -1)] == [
        False,
        True,
    ]
    stored.close()


def test_the_version_follows_the_code_that_shapes_a_row(tmp_path, monkeypatch):
    package = shutil.copytree(Path(lifelex.__file__).parent, tmp_path / "lifelex")
    (package / "report/site.py").write_text("edited")
    versions = [version._hash_of(package)]
    assert versions == [version.RESULTS_VERSION]
    for name in ("batch/task.py", "limits.py", "tables/rows.py", "lexicon/data/objects.jsonl"):
        (package / name).write_text("edited")
        versions.append(version._hash_of(package))
    monkeypatch.setattr(version, "analysis_version", lambda: "another engine")
    assert len({*versions, version._hash_of(package)}) == 6


def test_another_version_reuses_nothing(cli, server, monkeypatch):
    cli("refresh", "--url", server.url)
    for module in ("batch.cache", "jobs.analyze"):
        monkeypatch.setattr(f"lifelex.{module}.RESULTS_VERSION", "another")
    assert "4 analysed" in cli("refresh", "--url", server.url).stdout
