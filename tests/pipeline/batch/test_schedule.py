"""Batches on threads, processes and a cluster, and the tables that they write."""

import itertools
import subprocess
import sys
import threading
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import closing

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifelex
from lifelex import Pattern, limits
from lifelex.batch import task
from lifelex.batch.cache import key_of
from lifelex.batch.schedule import finished
from lifelex.batch.workers import workers
from lifelex.sources.collections import Item
from lifelex.tables import parquet
from lifelex.tables.columns import column
from lifelex.tables.parquet import TABLES
from lifelex.tables.schemas import SCHEMAS

BLOCK = Pattern.from_array([[1, 1], [1, 1]])
SOUPS = [Pattern.random(8, 8, seed=seed) for seed in range(150)]


def read_ahead(monkeypatch, pattern, description=None):
    """How many items are read while the first is held up, with a megabyte allowed in flight."""
    slow, release, analyze = Pattern.random(9, 9, seed=1), threading.Event(), task.analyze

    def held(one, effort, stop):
        assert one is BLOCK or release.wait(60)
        return analyze(BLOCK, effort, stop)

    def wait_for_any(tasks):
        if len(tasks) == 1 or pattern is not BLOCK:  # only tasks that are held up are left
            release.set()
        wait(tasks, return_when=FIRST_COMPLETED)

    monkeypatch.setattr(task, "analyze", held)
    monkeypatch.setattr(limits, "BYTES_IN_FLIGHT", 1 << 20)
    places = itertools.count()
    items = (Item("", str(n), 1, description, pattern if n else slow) for n in places)
    with workers(2, None) as pool, closing(finished(items, pool, 1, None)) as stream:
        pool.wait_for_any = wait_for_any
        assert next(stream).key == ("", "0", 1)
    return next(places)


def test_a_slow_pattern_holds_up_no_other_until_memory_is_short(monkeypatch):
    assert 200 < read_ahead(monkeypatch, BLOCK) < 400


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
    analyze = task.analyze
    monkeypatch.setattr(task, "analyze", lambda p, *rest: analyze(p, 1 / (p.population - 4)))
    table = lifelex.analyze_all(["block", "glider"])
    assert table.fate.tolist() == ["error", "spaceship"]
    assert "ZeroDivisionError" in table.detail[0]


def test_a_broken_file_costs_one_row(tmp_path):
    (tmp_path / "cut.rle").write_text("x = 3, y = 3\nbo$2")
    table = lifelex.analyze_all([tmp_path / "cut.rle", "glider"])
    assert (table.name.tolist(), table.fate.tolist()) == (["cut", "glider"], ["error", "spaceship"])


def test_results_are_stored_by_cells_rule_effort_and_version(monkeypatch):
    glider = lifelex.pattern("glider")
    key = key_of(glider, 1)
    assert key == key_of(glider.moved(5, -9), 1.0)
    others = {
        key_of(glider, 2),
        key_of(glider.with_rule("B36/S23"), 1),
        key_of(glider.advance(1), 1),
    }
    monkeypatch.setattr("lifelex.batch.cache.ANALYSIS_VERSION", -1)
    assert len({key, key_of(glider, 1), *others}) == 5


def test_the_table_is_the_same_however_it_is_computed():
    table = lifelex.analyze_all(SOUPS, jobs=1)
    assert table.name.tolist() == list(map(str, range(len(SOUPS))))
    for _ in ("analysed", "stored"):
        assert lifelex.analyze_all(iter(SOUPS), jobs=3, cache=True).equals(table)


def test_tables_open_without_lifelex(tmp_path):
    lifelex.analyze_all({"ship": "glider", "nothing": "o!"}, folder=tmp_path)
    path = tmp_path / "patterns.parquet"
    assert pd.read_parquet(path).period.tolist() == [4, pd.NA]
    assert duckdb.sql(f"SELECT name FROM '{path}' WHERE fate = 'dies'").fetchall() == [("nothing",)]
    for table in TABLES:
        schema = pq.read_schema(tmp_path / f"{table}.parquet")
        assert schema.equals(SCHEMAS[table])
        assert all(field.metadata[b"description"] for field in schema)
        assert parquet.metadata(table, tmp_path)["format_version"] == 1


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.data())
def test_columns_equal_arrows_own(data):
    kinds = {
        pa.string(): st.text(),
        pa.int64(): st.integers(-(2**63), 2**63 - 1),
        pa.float64(): st.floats(allow_nan=False),
        pa.list_(pa.string()): st.lists(st.text()),
    }
    for kind, one in kinds.items():
        values = data.draw(st.lists(st.none() | one, max_size=10))
        built = column(values, kind)
        built.validate(full=True)
        assert built.equals(pa.array(values, kind))


def test_rows_longer_than_a_row_group(tmp_path):
    texts = ["é" * (3 << 20), None, "short"]
    with closing(parquet.Draft("patterns", tmp_path)) as draft:
        for text in texts:
            draft.extend([{"description": text}])
        parquet.publish({"patterns": draft.pieces()}, tmp_path, {"format_version": 1})
    assert parquet.read("patterns", tmp_path)["description"].to_pylist() == texts


def test_an_empty_batch_has_the_columns():
    assert lifelex.analyze_all([]).columns.tolist() == SCHEMAS["patterns"].names


def test_a_number_too_large_for_its_column_is_spelt_out():
    row = task._storable({"period": 2**63, "dx": -(2**63), "detail": "Far."}, explain=True)
    assert row == {"dx": -(2**63), "detail": "Far; period is 9223372036854775808"}


def test_only_objects_of_life_get_its_names(tmp_path):
    block = lifelex.pattern("block")
    lifelex.analyze_all([block, block.with_rule("B36/S23")], folder=tmp_path)
    assert lifelex.load("census", tmp_path).object.notna().tolist() == [True, False]


def test_load_says_what_is_wrong(tmp_path):
    pd.DataFrame({"a": [1]}).to_parquet(tmp_path / "census.parquet")
    (tmp_path / "claims.parquet").write_text("half")
    causes = {"patterns": "lifelex analyze", "census": "format 1", "claims": "cannot read"}
    for table, cause in (causes | {"fates": "the tables are"}).items():
        with pytest.raises(lifelex.LifelexError, match=cause):
            lifelex.load(table, tmp_path)


def test_loading_needs_no_engine(tmp_path):
    lifelex.analyze_all(["block"], folder=tmp_path / "output")
    script = "import lifelex, sys; print(len(lifelex.load()), 'numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path) == b"1 False\n"
