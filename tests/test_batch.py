"""Batches on threads, processes and a cluster, and the tables that they write."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifelex
from lifelex import Pattern, results, tables
from lifelex.batch import finished, in_order
from lifelex.columns import column
from lifelex.schemas import SCHEMAS
from lifelex.sources import Item
from lifelex.stored import key_of
from lifelex.tabulate import TABLES
from lifelex.workers import workers

SOUPS = [Pattern.random(8, 8, seed=seed) for seed in range(150)]


@settings(deadline=None)
@given(st.permutations(range(12)))
def test_results_are_put_back_in_order(places):
    assert list(in_order((place, str(place)) for place in places)) == list(map(str, range(12)))


def test_a_slow_pattern_holds_up_no_other_and_input_is_read_as_needed(monkeypatch):
    slow, release, analyze = Pattern.random(9, 9, seed=1), threading.Event(), results.analyze

    def held(pattern, effort, stop):
        assert pattern != slow or release.wait(60)
        return analyze(pattern, effort, stop)

    monkeypatch.setattr(results, "analyze", held)
    block = lifelex.pattern("block")
    items = (Item("", "", 1, None, block if n else slow) for n in range(10**9))
    with workers(2, None) as pool:
        stream = finished(items, pool, 1, None)
        places = [next(stream)[0] for _ in range(3000)]
        release.set()
    assert 0 not in places
    assert max(places) < 5000


def test_a_fault_in_one_analysis_costs_one_row(monkeypatch):
    analyze = results.analyze
    monkeypatch.setattr(results, "analyze", lambda p, *rest: analyze(p, 1 / (p.population - 4)))
    table = lifelex.analyze_all(["block", "glider"])
    assert table.fate.tolist() == ["error", "spaceship"]
    assert "ZeroDivisionError" in table.detail[0]


def test_results_are_stored_by_cells_rule_effort_and_version(monkeypatch):
    glider = lifelex.pattern("glider")
    key = key_of(glider, 1)
    assert key == key_of(glider.moved(5, -9), 1.0)
    others = {
        key_of(glider, 2),
        key_of(glider.with_rule("B36/S23"), 1),
        key_of(glider.advance(1), 1),
    }
    monkeypatch.setattr("lifelex.stored.ANALYSIS_VERSION", -1)
    assert len({key, key_of(glider, 1), *others}) == 5


def test_the_table_is_the_same_however_it_is_computed():
    table = lifelex.analyze_all(SOUPS, jobs=1)
    assert table.name.tolist() == list(map(str, range(len(SOUPS))))
    for _ in ("analysed", "stored"):
        assert lifelex.analyze_all(iter(SOUPS), jobs=3, cache=True).equals(table)
    with ProcessPoolExecutor(2, get_context("spawn")) as processes:
        assert lifelex.analyze_all(SOUPS, executor=processes).equals(table)


def test_a_cluster_gives_the_same_tables_though_a_worker_is_killed(cli, tmp_path):
    from distributed import Client, LocalCluster

    def killing(victim):
        for place, soup in enumerate(SOUPS):
            if place == len(SOUPS) // 2:
                os.kill(victim, signal.SIGKILL)
            yield soup

    lifelex.analyze_all(SOUPS, folder="here")
    (tmp_path / "glider.rle").write_text("bo$2bo$3o!")
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        victim, _ = client.run(os.getpid).values()
        lifelex.analyze_all(killing(victim), executor=client, folder="there")
        cli("analyze", "glider.rle", "--scheduler", cluster.scheduler_address)
    for table in TABLES:
        assert lifelex.load(table, "there").equals(lifelex.load(table, "here"))
    assert lifelex.load(folder="output/glider").speed.tolist() == ["c/4"]


def test_tables_open_without_lifelex(tmp_path):
    lifelex.analyze_all({"ship": "glider", "nothing": "o!"}, folder=tmp_path)
    path = tmp_path / "patterns.parquet"
    assert pd.read_parquet(path).period.tolist() == [4, pd.NA]
    assert duckdb.sql(f"SELECT name FROM '{path}' WHERE fate = 'dies'").fetchall() == [("nothing",)]
    for table in TABLES:
        schema = pq.read_schema(tmp_path / f"{table}.parquet")
        assert schema.equals(SCHEMAS[table])
        assert all(field.metadata[b"description"] for field in schema)
        assert tables.metadata(table, tmp_path)["format_version"] == 1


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
    with closing(tables.Draft("patterns", tmp_path)) as draft:
        for text in texts:
            draft.extend([{"description": text}])
        tables.publish({"patterns": draft.pieces()}, tmp_path, {})
    assert tables.read("patterns", tmp_path)["description"].to_pylist() == texts


def test_an_empty_batch_has_the_columns():
    assert lifelex.analyze_all([]).columns.tolist() == SCHEMAS["patterns"].names


def test_a_number_too_large_for_its_column_is_spelt_out():
    row = results._storable({"period": 2**63, "dx": -(2**63), "detail": "Far."}, explain=True)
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
