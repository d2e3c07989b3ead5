"""Batches: their order, their memory and their faults."""

import itertools
import threading
from concurrent.futures import ALL_COMPLETED, FIRST_COMPLETED, wait
from contextlib import closing

import pytest

import lifecore
import lifelex
from lifecore import Hints
from lifelex import Pattern, limits
from lifelex.batch import task
from lifelex.batch.cache import key_of
from lifelex.batch.schedule import finished
from lifelex.batch.task import Request
from lifelex.batch.workers import workers
from lifelex.sources.collections import Item
from lifelex.system import all_cores
from lifelex.tables.schemas import SCHEMAS

BLOCK = Pattern.from_array([[1, 1], [1, 1]])
SOUPS = [Pattern.random(8, 8, seed=seed) for seed in range(150)]


@pytest.fixture(autouse=True)
def all_in_this_process(monkeypatch):
    """Where `analyze` can be replaced."""
    monkeypatch.setattr(all_cores, "_WORTH_PROCESSES", 3600)


def read_ahead(monkeypatch, pattern, description=None):
    """How many items are read while the first is held up, with a megabyte allowed in flight."""
    slow, release, analyze = Pattern.random(9, 9, seed=1), threading.Event(), lifecore.analyze

    def held(one, effort, stop):
        assert one is BLOCK or release.wait(60)
        return analyze(BLOCK, effort, stop)

    def wait_for_any(tasks):
        if len(tasks) == 1 or pattern is not BLOCK:  # only tasks that are held up are left
            release.set()
        wait(tasks, return_when=ALL_COMPLETED if release.is_set() else FIRST_COMPLETED)

    monkeypatch.setattr(task, "analyze_each", lambda ps, *rest: (held(p, *rest) for p in ps))
    monkeypatch.setattr(limits, "BYTES_IN_FLIGHT", 1 << 20)
    places = itertools.count()
    items = (Item("", str(n), 1, description, pattern if n else slow) for n in places)
    with workers(2, None) as pool, closing(finished(items, pool, Request(1), None)) as stream:
        pool.wait_for_any = wait_for_any
        assert next(stream).row.name == "0"
    return next(places)


def test_a_slow_pattern_holds_up_no_other_until_memory_is_short(monkeypatch):
    assert 200 < read_ahead(monkeypatch, BLOCK) < 600


@pytest.mark.parametrize(
    ("pattern", "description"),
    [
        (lambda: lifelex.pattern("70000o!"), None),
        (lambda: Pattern.from_tree(lifelex.pattern("70000o!").tree), None),
        (lambda: BLOCK, "x" * 600_000),
        (lambda: "why it cannot be read " * 30_000, None),
    ],
    ids=["cells", "a tree's RLE", "description", "result"],
)
def test_large_items_are_not_read_far_ahead(monkeypatch, pattern, description):
    assert read_ahead(monkeypatch, pattern(), description) <= 3


def test_a_fault_in_one_analysis_costs_one_row(monkeypatch):
    def faulty(patterns, *_):
        return (lifecore.analyze(one, 1 / (one.population - 4)) for one in patterns)

    monkeypatch.setattr(task, "analyze_each", faulty)
    table = lifelex.analyze_all(["block", "glider"])
    assert table.fate.tolist() == ["error", "spaceship"]
    assert "ZeroDivisionError" in table.detail[0]


def test_a_broken_file_costs_one_row(tmp_path):
    (tmp_path / "cut.rle").write_text("x = 3, y = 3\nbo$2")
    table = lifelex.analyze_all([tmp_path / "cut.rle", "glider"])
    assert (table.name.tolist(), table.fate.tolist()) == (["cut", "glider"], ["error", "spaceship"])


def test_results_are_stored_by_cells_rule_effort_and_version(monkeypatch):
    glider = lifelex.pattern("glider")
    key = key_of(glider, Hints(), Request(1))
    assert key == key_of(glider.moved(5, -9), Hints(), Request(1.0))
    others = {
        key_of(glider, Hints(), Request(2)),
        key_of(glider.with_rule("B36/S23"), Hints(), Request(1)),
        key_of(glider.advance(1), Hints(), Request(1)),
    }
    monkeypatch.setattr("lifelex.batch.cache.RESULTS_VERSION", "another")
    assert len({key, key_of(glider, Hints(), Request(1)), *others}) == 5


def test_the_table_is_the_same_however_it_is_computed():
    table = lifelex.analyze_all(SOUPS, jobs=1)
    assert table.name.tolist() == list(map(str, range(len(SOUPS))))
    for _ in ("analysed", "stored"):
        assert lifelex.analyze_all(iter(SOUPS), jobs=3, cache=True).equals(table)


def test_an_empty_batch_has_the_columns():
    assert lifelex.analyze_all([]).columns.tolist() == SCHEMAS["patterns"].names


def test_a_number_too_large_for_its_column_is_spelt_out():
    given = {"period": 2**63, "dx": -(2**63), "detail": "Far."}
    row = task._row([given.get(name) for name in task._COLUMNS])
    assert (row.period, row.dx) == (None, -(2**63))
    assert row.detail == "Far; period is 9223372036854775808"


def test_what_is_missing_or_is_no_pattern_costs_one_row(tmp_path):
    given = [tmp_path / "gone.rle", "gone.mc", "no such entry", None, float("nan"), "block"]
    table = lifelex.analyze_all(given)
    assert table.name.tolist() == ["gone", "gone", "no such entry", "3", "4", "block"]
    assert table.fate.tolist() == ["error"] * 5 + ["still_life"]
    assert "gone.rle: no such file" in table.detail[0]
    for call in (lifelex.pattern, lifelex.analyze):
        with pytest.raises(TypeError):
            call(None)


def test_every_pattern_of_a_file_gets_a_row(tmp_path):
    (file := tmp_path / "three.rle").write_text("2o$2o!\nx = 1, y = 1\n?!\n3o$!")
    for given, name in (([file], "three"), ({"mine": file.read_text("utf-8")}, "mine")):
        table = lifelex.analyze_all(given)
        assert list(zip(table.name, table.diagram, table.fate, strict=True)) == [
            (name, 1, "still_life"),
            (name, 2, "error"),
            (name, 3, "oscillator"),
        ]
