"""Searches of soups that keep totals, and rows only for the soups that stand out."""

import os
from pathlib import Path

import pytest

import lifelex
from lifelex.batch import soup_ranges
from lifelex.jobs import soups
from lifelex.tables import parquet, totals
from support import eventually, needs_posix, start, state

TABLES = "totals", "patterns", "census"


def search(cli, count, folder, *options, keep="notable", status=0):
    return cli("soups", count, "--seed", "s", "--keep", keep, "-o", folder, *options, status=status)


def assert_same(one, other):
    for table in TABLES:
        assert parquet.read(table, Path(one)).equals(parquet.read(table, Path(other))), table


@pytest.mark.parametrize("options", [(), ("--rule", "HighLife"), ("--rule", "Life:T20,20")])
def test_it_has_the_totals_of_all_the_rows_and_the_rows_that_stand_out(cli, options):
    count = 150 if "Life:T20,20" in options else 400  # a grid has no quick way to ash
    said = [search(cli, count, keep, *options, keep=keep).stdout for keep in ("all", "notable")]
    assert said[0].partition("Source")[0] == said[1].partition("totals.parquet")[0]
    counted, every = lifelex.load("totals", "notable"), lifelex.load("patterns", "all")
    assert counted.equals(lifelex.load("totals", "all"))
    census = lifelex.load("census", "all").query("count > 0").groupby("apgcode")
    objects = counted.dropna(subset="apgcode").set_index("apgcode")
    assert objects["count"].to_dict() == census["count"].sum().to_dict()
    assert objects.soups.to_dict() == census.name.nunique().to_dict()
    assert counted.groupby("fate").soups.sum().to_dict() == every.fate.value_counts().to_dict()

    wanted = {name for names in census.name.unique() for name in names[:5]}
    wanted |= {*every.groupby("fate").head(5).name, *every.query("fate == 'unsettled'").name}
    wanted |= set(every.sort_values("stabilizes_at", ascending=False, kind="stable").name[:100])
    kept = lifelex.load("patterns", "notable")
    assert kept.equals(every[every.name.isin(wanted)].reset_index(drop=True))
    assert len(kept) < len(every)


def test_any_sharing_or_extending_gives_the_same_tables(cli, monkeypatch):
    search(cli, 900, "whole", "--jobs", 1)
    monkeypatch.setattr(soup_ranges, "_FEWEST", 7)
    search(cli, 100, "parts", keep="all")
    assert "333 analysed, 100 from stored" in search(cli, 433, "parts", "--jobs", 3).stdout
    search(cli, 900, "parts")
    assert_same("whole", "parts")
    cli("verify", "-o", "parts")


def test_on_a_cluster(cli):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2, processes=False, dashboard_address=None, protocol="tcp://", host="127.0.0.1"
    ) as dask:
        search(cli, 300, "there", "--scheduler", dask.scheduler_address)
    search(cli, 300, "here")
    assert_same("here", "there")


def test_unusual_soups_are_kept_up_to_a_limit(cli, monkeypatch):
    monkeypatch.setattr(totals, "MOST_UNUSUAL", 8)
    search(cli, 12, "seeds", "--rule", "Seeds", "--jobs", 1)
    assert lifelex.load("patterns", "seeds").name.tolist() == [f"s{n}" for n in range(8)]
    assert lifelex.load("totals", "seeds").soups.tolist() == [12]


@needs_posix
def test_it_resumes_exactly_after_a_kill(cli, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import lifelex.jobs.soups as s; s._SAVE_EVERY = 0")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    with start(
        "soups", "1000000000", "--seed", "s", "-o", "killed", "-j", 1, env=environment
    ) as run:
        eventually(Path("killed/totals.parquet").exists)
        run.kill()
    reached = max(one["search"]["soups"] for one in parquet.stamps(Path("killed")).values())
    for folder in ("killed", "whole"):
        search(cli, reached + 200, folder)
    assert_same("killed", "whole")


def test_nothing_else_replaces_it(cli):
    search(cli, 50, "long")
    before = state("long")
    assert "search of 50 soups" in search(cli, 49, "long", status=1).stderr
    assert "--effort 1" in search(cli, 60, "long", "--effort", 2, status=1).stderr
    cli("soups", 99, "--seed", "other", "-o", "long", status=1)
    assert state("long") == before


def test_other_tables_leave_no_totals_behind(cli):
    search(cli, 5, "short", keep="all")
    lifelex.analyze_all(["glider"], folder="short")
    assert not Path("short/totals.parquet").exists()


@pytest.mark.parametrize("damage", ["missing", "cut short", "scratched"])
def test_without_its_totals_it_does_not_start_again(cli, damage):
    command = "soups", "--seed", "s", "--keep", "notable"
    cli(*command, 50)
    file = Path("output/soups-s/totals.parquet")
    data = file.read_bytes()
    file.unlink()
    if damage != "missing":
        file.write_bytes(data[:-9] if damage == "cut short" else data[:40] + bytes(40) + data[80:])
    before = state("output")
    said = cli(*command, 60, status=1).stderr
    assert "restore it from a copy" in said and "analyze" not in said
    assert state("output") == before


def test_any_other_table_is_rebuilt_from_the_totals(cli):
    for folder in ("whole", "damaged"):
        search(cli, 50, folder)
    Path("damaged/patterns.parquet").write_bytes(b"half")
    with pytest.raises(lifelex.LifelexError, match="repeat the command that wrote it"):
        lifelex.load(folder="damaged")
    search(cli, 50, "damaged")
    assert_same("whole", "damaged")


def test_it_records_which_version_counted_which_soups(cli, monkeypatch):
    now = soups.RESULTS_VERSION
    with monkeypatch.context() as earlier:
        for module in ("soups", "analyze"):
            earlier.setattr(f"lifelex.jobs.{module}.RESULTS_VERSION", "old")
        search(cli, 20, "long")
    for count in (20, 30, 45):
        search(cli, count, "long")
    spans = parquet.metadata("totals", Path("long"))["search"]["counted_by"]
    found = [(one["start"], one["stop"], one["analysis_version"]) for one in spans]
    assert found == [(0, 20, "old"), (20, 45, now)]


def test_no_cache_is_obeyed_or_refused(cli):
    search(cli, 10, "long", keep="all")
    assert "20 analysed, 0 from stored" in search(cli, 20, "long", "--no-cache").stdout
    before = state("long")
    assert "--no-cache would" in search(cli, 30, "long", "--no-cache", status=1).stderr
    assert state("long") == before
