"""A pattern that kills its worker, on processes and on a cluster."""

import os
import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import dask
import psutil
import pytest
from distributed import Client, LocalCluster

import lifelex
from lifelex import Pattern
from lifelex.batch import workers
from lifelex.tables.parquet import TABLES
from support import GLIDER, Killer, write

SOUPS = [Pattern.random(8, 8, seed=seed) for seed in range(150)]
LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    "threads_per_worker": 1,
}


def check_only_killers_fail(executor, places):
    patterns = [Killer() if place in places else soup for place, soup in enumerate(SOUPS)]
    table = lifelex.analyze_all(patterns, executor=executor)
    assert table.drop(places).equals(lifelex.analyze_all(SOUPS).drop(places))
    assert table.detail[places].str.contains("worker that analysed it died").all()


def test_a_killer_costs_one_row_on_processes():
    with ProcessPoolExecutor(2, get_context("spawn")) as processes:
        check_only_killers_fail(processes, [100])
        assert lifelex.analyze_all(["block"], executor=processes).fate.tolist() == ["still_life"]


def test_processes_that_cannot_start_blame_no_pattern():
    with ProcessPoolExecutor(1, get_context("spawn"), os._exit, (1,)) as processes:
        assert lifelex.analyze_all(["block"], executor=processes).fate.tolist() == ["still_life"]


@pytest.fixture(scope="module")
def client():
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),  # spares restarts
        LocalCluster(n_workers=2, **LOOPBACK) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_a_cluster_gives_the_same_tables_though_a_worker_is_killed(cli, client):
    def killing(victim):
        for place, soup in enumerate(SOUPS):
            if place == len(SOUPS) // 2:
                psutil.Process(victim).kill()
            yield soup

    lifelex.analyze_all(SOUPS, folder="here")
    victim, *_ = client.run(os.getpid).values()
    lifelex.analyze_all(killing(victim), executor=client, folder="there")
    for table in TABLES:
        assert lifelex.load(table, "there").equals(lifelex.load(table, "here"))
    write(".", {"glider.rle": GLIDER})
    cli("analyze", "glider.rle", "--scheduler", client.scheduler.address)
    assert lifelex.load(folder="output/glider").speed.tolist() == ["c/4"]
    cli("soups", 20, "--seed", "a", "-o", "there", "--scheduler", client.scheduler.address)
    cli("soups", 20, "--seed", "a", "-o", "here", "--no-cache")
    assert lifelex.load("census", "there").equals(lifelex.load("census", "here"))


def test_a_killer_costs_one_row_on_a_cluster(client):
    check_only_killers_fail(client, [100])


def test_a_scheduler_without_workers_says_so_and_waits(cli, monkeypatch):
    def start_a_worker(message):
        notices.append(message)
        threading.Thread(target=cluster.scale, args=(1,)).start()

    monkeypatch.setattr(workers, "_QUIET_SECONDS", 0.01)
    monkeypatch.setattr(workers, "notice", start_a_worker)
    write(".", {"glider.rle": GLIDER})
    notices = []
    with LocalCluster(n_workers=0, processes=False, protocol="tcp", **LOOPBACK) as cluster:
        cli("analyze", "glider.rle", "--scheduler", cluster.scheduler_address)
    assert ["no workers" in message for message in notices] == [True]
