"""Mechanisms in the tables, the claims, `show` and Jupyter."""

import json
from zipfile import ZipFile

import pytest

import lifelex
from lifelex.lexicon.prose import figures_in, finder_in
from lifelex.sources import fetch
from support import OUTPUT, write


def entry(name, prose, pattern):
    rows = ("".join(".*"[int(c)] for c in row) for row in lifelex.pattern(pattern).to_array())
    return f":{name}:  {prose}\n" + "".join(f"\t{row}\n" for row in rows) + "\n"


def test_claims_in_prose_and_of_endless_patterns(cli):
    text = (
        entry(
            "F117", "After 117 ticks, it produces one at (40, 6). Its recovery time is 70.", "F117"
        )
        + entry("slow", "It has a repeat time of 35 ticks.", "p4 bumper")
        + entry("quick", "Its recovery time is 50 ticks.", "F117")
        + entry("none", "Its recovery time is 50 ticks.", "acorn")
        + entry("burner", "(c/2 p4 fuse)", "baker")
        + entry("cloth", "An agar. Tile the plane with it by tiling as below.", "houndstooth agar")
        + ":list:  Conduits:\n\tF117  F  40  -6  x\n"
    )
    write(".", {"lexicon.txt": text.encode()})
    for _ in range(2):  # the second time from stored results
        cli("analyze", "lexicon.txt", "-o", OUTPUT)
        claims = lifelex.load("claims")
        assert (claims.name + " " + claims.claimed + " " + claims.verdict).tolist() == [
            "F117 117 confirmed",
            "F117 (40, 6) contradicted",
            "F117 70 not_checkable",
            "F117 (40, -6) confirmed",
            "slow 35 contradicted",
            "quick 50 contradicted",
            "none 50 not_checkable",
            "burner c/2 contradicted",
            "burner 4 confirmed",
        ]
        found = lifelex.load("mechanisms").set_index("name")
        assert found.kind.tolist() == ["conduit", "reflector", "conduit", "fuse", "agar"]
        assert (list(found.outputs["F117"]), found.outputs["burner"]) == (
            ["Herschel", "glider"],
            None,
        )
        assert found.from_infinity.isna().tolist() == [True, False, True, True, True]
        assert found.from_infinity["slow"]


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("Its repeat time is 90, or 60 ticks with the eater shown below.", ["60"]),
        ("Its repeat time is 90 ticks, or 60 ticks with a sparker.", ["90"]),
        ("That adds 5 ticks to the repeat time, which becomes 48.", ["48"]),
        ("It cuts the repeat time of the Snark to 40 ticks.", []),
        ("A repeat time of 9. Then a repeat time of 8. Then a repeat time of 7.", []),
    ],
)
def test_which_repeat_time_is_the_entrys(text, times):
    assert [figure.claimed for figure in figures_in("name", text, True)] == times


def test_show_leads_with_the_mechanism(cli):
    said = " ".join(cli("show", "p3 bumper").stdout.split())
    assert said.index("90-degree reflector") < said.index("it becomes")
    assert "--diagram 2" in said
    assert "--diagram" not in cli("show", "p3 bumper", "--diagram", 2).stdout
    assert "an agar of period 2" in cli("show", "houndstooth").stdout
    assert json.loads(cli("show", "F117", "--json").stdout)["mechanism"]["ticks"] == 117


def test_so_does_a_notebook():
    page = lifelex.analyze("p3 bumper")._repr_html_()
    assert page.index("reflector") < page.index("it becomes") < page.index("more diagrams")


@pytest.mark.shared
def test_a_pseudo_period_gun(cli, shared):
    with ZipFile(shared / "lifewiki.zip") as wiki:
        (member,) = (name for name in wiki.namelist() if "period14glidergun." in name)
    said = " ".join(cli("show", f"{shared}/lifewiki.zip/{member}").stdout.split())
    assert "a pseudo-period 14 gun of period 70 that fires" in said


@pytest.mark.parametrize(
    ("text", "finder"),
    [
        (
            "(p4) Found by Ann B. Example on 3 May 1999. A variant is due to X in 2001.",
            "Ann B. Example",
        ),
        ("A small ship. It was discovered in June 1999 by Ann Example.", "Ann Example"),
        ("Found by Ann Example before 1999.", None),
        ("Found by Ann Example in 1999 or 2000.", None),
        ("Found by Ann Example and Bo Other in 1999.", None),
        ("Any gun of period 36. The first one was found by Ann Example in 1999.", None),
        ("A ship. Its synthesis was found by Ann Example in 1999.", None),
    ],
)
def test_who_found_it(text, finder):
    assert finder_in(text) == (finder and (finder, 1999))


def test_the_snapshot_has_finders_and_names(cli):
    entries = {entry.name: entry.finder for entry in fetch.bundled().entries if entry.finder}
    assert entries["Snark"] == ("Mike Playle", 2013) and len(entries) >= 230
    for name in ("Rich's p16", "2-engine Cordership"):
        assert lifelex.object_name(lifelex.analyze(name).apgcode) == name
    write(".", {"lexicon.txt": entry("tub", "Found by Ann Example in 1999.", "tub").encode()})
    cli("analyze", "lexicon.txt", "-o", OUTPUT)
    assert lifelex.load("entries")[["found_by", "found_in"]].iloc[0].tolist() == [
        "Ann Example",
        1999,
    ]
