"""`lifelex verify` on folders that are whole, edited or old."""

import json
from functools import cache
from itertools import product
from typing import get_args

import pandas as pd
import pytest

import lifecore
import lifelex
from drawings import GUN, R_PENTOMINO
from lifecore.results.analysis import Fate
from lifelex import limits
from lifelex.batch import checking
from lifelex.jobs import verify
from support import BLOCK, GLIDER, OUTPUT, state, write

FILES = {
    "block.rle": BLOCK,
    "glider.rle": GLIDER,
    "gun.rle": GUN.to_rle().encode(),
    "r.rle": R_PENTOMINO.to_rle().encode(),
    "torus.rle": b"#CXRLE Pos=-1,0\nx = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!",
    "wild.rle": b"x = 2, y = 2, rule = B2/S\n2o$2o!",
    "cut.rle": GLIDER[:-8],
}


@pytest.fixture
def tables(cli):
    write("mine", FILES)
    cli("analyze", "mine", "-o", OUTPUT, "--effort", 0.05, status=3)


def edit(table, name, column, value):
    """As a user would, with pandas, which drops our stamp."""
    frame = pd.read_parquet(path := OUTPUT / f"{table}.parquet")
    old = frame.loc[frame.name == name, column].item()
    frame.loc[frame.name == name, column] = value(old) if callable(value) else value
    frame.to_parquet(path)


def failures(cli):
    lines = cli("verify", status=1).stdout.splitlines()
    return [line for line in lines if line.startswith("FAILED")]


def test_a_whole_folder_passes_with_no_search_and_is_left_alone(cli, tables, monkeypatch):
    monkeypatch.setattr("lifecore.analyze", None)
    before = state(OUTPUT)
    said = cli("verify", "--jobs", 1).stdout
    assert said.startswith("Checked 5 rows") and said.endswith(
        "all hold; 2 had no proof to check\n"
    )
    assert state(OUTPUT) == before
    assert sorted(lifelex.load("certificates").name) == ["block", "glider", "gun", "r", "torus"]


def test_stored_results_keep_their_certificates(cli, tables):
    first = lifelex.load("certificates")
    assert (
        "6 from stored" in cli("refresh", "mine", "-o", "again", "--effort", 0.05, status=3).stdout
    )
    assert lifelex.load("certificates", "again").equals(first)


@pytest.mark.parametrize(
    ("table", "name", "column", "value", "cause"),
    [
        ("patterns", "r", "stabilizes_at", 1104, "stabilizes_at is 1104, but its proof gives 1103"),
        ("patterns", "r", "final_population", None, "final_population is null"),
        ("patterns", "r", "fate", "oscillator", "fate is oscillator"),
        ("patterns", "r", "fate", "unsettled", "fate is unsettled"),
        ("patterns", "r", "evidence", None, "evidence is null"),
        ("patterns", "wild", "fate", "dies", "it has no certificate"),
        ("patterns", "glider", "dx", -1, "dx is -1"),
        ("patterns", "glider", "population", 6, "population is 6"),
        ("patterns", "glider", "rule", "B36/S23", "rule is B36/S23"),
        ("patterns", "glider", "rle", "x = 3, y = 3\nbo$o$3o!", "does not hold"),
        ("patterns", "glider", "rle", "not a pattern\x1b[2J", "cannot be read"),
        ("patterns", "glider", "rle", None, "no rle"),
        ("patterns", "gun", "growth_rate", 0.17, "growth_rate is 0.17"),
        ("certificates", "gun", "certificate", "{", "not JSON"),
        ("certificates", "gun", "certificate", None, "it has no certificate"),
        ("certificates", "r", "certificate", lambda old: old.replace("1103", "1102"), "not begin"),
    ],
)
def test_an_edit_fails_by_name(cli, tables, table, name, column, value, cause):
    edit(table, name, column, value)
    (line,) = failures(cli)
    assert line.startswith(f"FAILED {name}, from ") and cause in line and "\x1b" not in line


def test_soups_have_their_certificates_found_again(cli):
    cli("soups", 40, "--seed", "v", "-o", OUTPUT)
    assert lifelex.load("certificates").empty
    assert "Checked 40 rows" in cli("verify").stdout
    edit("patterns", "v7", "period", 99)
    assert [line[:10] for line in failures(cli)] == ["FAILED v7,"]


def test_a_pattern_with_no_rle_is_in_its_certificate(cli, monkeypatch):
    monkeypatch.setattr(limits, "RLE_CELLS", 10)
    lifelex.analyze_all({"gun": GUN}, folder=OUTPUT, jobs=1)
    assert lifelex.load().rle.isna().all()
    assert "macrocell" in json.loads(lifelex.load("certificates").certificate.item())
    assert "all hold" in cli("verify").stdout


def test_tables_from_an_earlier_release_or_none(cli, tables):
    (OUTPUT / "certificates.parquet").unlink()
    assert "run `lifelex analyze`" in cli("verify", status=1).stderr
    cli("report")
    assert "does not exist" in cli("verify", "-o", "nowhere", status=1).stderr
    (OUTPUT / "certificates.parquet").write_bytes(b"PAR1")
    assert "cannot read" in cli("verify", status=1).stderr


@pytest.mark.parametrize(
    ("stated", "taken"), [(0.1, 1), (20, 20), (1e99, 256), ("x", 1), (None, 1)]
)
def test_the_tables_can_ask_for_only_so_much_effort(stated, taken):
    assert verify._effort_of(stated) == taken


def test_a_row_that_kills_its_worker_fails_alone(cli, tables, monkeypatch):
    def submit(_, task, rows, *arguments, stop):
        done = verify.Future()
        if any(row["name"] == "gun" for row in rows):
            done.set_exception(verify.BrokenExecutor())
        else:
            done.set_result(checking.faults(rows, *arguments))
        return done

    monkeypatch.setattr(verify.AllCores, "submit", submit)
    (line,) = failures(cli)
    assert line.startswith("FAILED gun") and "died" in line


OF_EACH_FATE = {
    "dies": "o!",
    "still_life": "block",
    "oscillator": "blinker",
    "spaceship": "glider",
    "disperses": "R-pentomino",
    "linear_growth": "Gosper glider gun",
    "quadratic_growth": "spacefiller",
    "sawtooth": "sawtooth",
    "aperiodic": lifelex.pattern("sawtooth") | GUN.moved(900, 2500),
    "unsettled": lifelex.Pattern.random(8, 8, seed=1, rule="Seeds"),
}
LISTED = (
    "fate evidence stabilizes_at final_population period dx dy growth_rate expansion_factor"
    " min_population rule population width height canonical_digest"
)


def is_listed(column, fate):
    """As in docs/certificates.md."""
    if column == "min_population":
        return fate not in ("still_life", "oscillator", "spaceship")
    return column not in ("period", "dx", "dy") or not fate.endswith("growth")


def test_an_edit_of_each_listed_column_fails_in_a_row_of_each_fate(cli, monkeypatch):
    lifelex.analyze_all(OF_EACH_FATE, folder=OUTPUT, jobs=1)
    rows = list(verify._with_certificates(OUTPUT, 1))
    assert [row["fate"] for row in rows] == list(OF_EACH_FATE) == list(get_args(Fate))
    monkeypatch.setattr("lifecore.verify", cache(lifecore.verify))
    assert checking.faults(rows, 1) == [None] * len(rows)
    words = {"fate": "oscillator", "evidence": "seen", "rule": "B3/S2", "canonical_digest": "0"}
    for row, column in product(rows, LISTED.split()):
        invented = words.get(column) or (row[column] or 0) + 1
        for value in {invented, None} - {row[column]} if is_listed(column, row["fate"]) else ():
            assert checking.faults([row | {column: value}], 1) != [None], (row["fate"], column)


def test_soups_that_have_swapped_names_fail(cli):
    cli("soups", 4, "--seed", "v", "-o", OUTPUT)
    frame = pd.read_parquet(path := OUTPUT / "patterns.parquet")
    frame.assign(name=["v0", "v2", "v1", "v3"]).to_parquet(path)
    assert [line[:10] for line in failures(cli)] == ["FAILED v2,", "FAILED v1,"]


@pytest.mark.parametrize(
    ("lists", "cause"), [(2_000_000, "FAILED gun"), (23_000_000, "unpacks to 65 MB")]
)
def test_a_small_table_with_a_huge_certificate_is_refused_unread(
    cli, tables, monkeypatch, lists, cause
):
    huge = f"[{'[],' * lists}[]]"
    frame = pd.read_parquet(path := OUTPUT / "certificates.parquet")
    frame.loc[frame.name == "gun", "certificate"] = huge
    frame.to_parquet(path, compression="zstd")
    loads = json.loads
    monkeypatch.setattr(json, "loads", lambda text: pytest.fail() if text == huge else loads(text))
    assert cause in cli("verify", "--jobs", 1, status=1).output


@pytest.mark.parametrize("certificate", [None, b"{}", {}, "[" + "0," * 4_000_000 + "0]"], ids=type)
def test_what_is_no_certificate_raises_our_own_error(certificate):
    with pytest.raises(lifelex.CertificateError, match=r"no certificate|JSON text|values"):
        lifelex.verify("glider", certificate)
