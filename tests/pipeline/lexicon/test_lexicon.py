"""Parsing the Lexicon's editions, its declared figures, and the bundled snapshot."""

import textwrap
from dataclasses import replace
from pathlib import Path

import pytest

import lifelex
from lifecore import PatternError
from lifelex.lexicon import claims
from lifelex.lexicon.parse import parse
from lifelex.lexicon.snapshot import bundled
from lifelex.sources.fetch import gather
from lifelex.sources.unpack import File, files_at

GOLLY = Path("/usr/share/golly/Help/Lexicon")
PAGE = """<html><head><title>Life Lexicon</title></head><body><p>Release 7, 2001 May 4<br><hr>
<p><a name=a-2ship>:</a><b>2 ship</b> (<i>c</i>/4 diagonally, p4) Not 2<sup>3</sup>
<a href="lex_b.htm#block">blocks</a> &amp; more.
<pre><a href="lexpatt:">
.O.
..O
OOO
</a></pre>
<p><a name=block>:</a><b>block</b> See <a href="#a-2ship">it</a>.<hr>Footer</body></html>"""


def entries_of(text):
    return gather([File("lexicon", text.encode())]).entries


def test_an_entry_has_text_figures_diagrams_and_links(lexicon_text):
    blinker, block, flyer, glider, still_life = entries_of(lexicon_text)
    assert blinker.description == (
        "(p2) Three in a row, unlike a block.\n\nIt can also stand:\n\n"
        "And upright, with a cell marked for this sentence."
    )
    assert blinker.diagrams == ("***", ".* .* .*")
    assert blinker.pattern(2).cells.tolist() == [[1, 0], [1, 1], [1, 2]]
    assert (block.links, glider.links) == (("still life",), ("block",))
    assert glider.declared == "c/4 diagonally, p4"
    assert (flyer.is_synonym, glider.is_synonym) == (True, False)
    assert still_life.diagrams == ()
    assert still_life.description.endswith(
        "\nBits    Number\n" + "{0}\n4       2\n{0}".format("-" * 14)
    )


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: "\ufeff" + text,
        lambda text: text.expandtabs(),
        lambda text: text.replace("*", "O"),
        lambda text: textwrap.indent(text, "    "),
        lambda text: "A preamble.\n\n" + text.rstrip(),
    ],
)
def test_saving_it_another_way_changes_nothing(lexicon_text, resave):
    assert entries_of(resave(lexicon_text)) == entries_of(lexicon_text)


def test_a_text_cut_anywhere_in_its_entries_is_refused(lexicon_text):
    for length in range(lexicon_text.rindex("\n---")):
        with pytest.raises(PatternError, match=r"stops before its end|no entries"):
            entries_of(lexicon_text[:length])


def test_an_excerpt_needs_no_title_or_end():
    assert [entry.diagrams for entry in entries_of(":pair:\n\t**")] == [("**",)]
    assert parse(b"#C Life Lexicon\nx = 2, y = 1\n2o!") is None


def test_the_html_edition():
    ship, block = entries_of(PAGE)
    assert ship.description == "(c/4 diagonally, p4) Not 2^3 blocks & more."
    assert (ship.diagrams, ship.links) == ((".* ..* ***",), ("block",))
    assert (block.description, block.links) == ("See it.", ("2 ship",))
    assert parse(PAGE.encode()).release == "Release 7, 2001 May 4"
    with pytest.raises(PatternError, match="stops before its end"):
        entries_of(PAGE[:-40])


@pytest.mark.shared
@pytest.mark.parametrize(
    ("file", "entries", "diagrams"),
    [
        ("release-25.txt", 866, 469),
        ("release-29.txt", 1380, 733),
        ("lex_asc.zip", 1380, 733),
        ("release-30-draft.txt", 1386, 735),
    ],
)
def test_real_releases(shared, file, entries, diagrams):
    found = gather(files_at(shared / "lexicon" / file)).entries
    assert (len(found), sum(len(entry.diagrams) for entry in found)) == (entries, diagrams)


@pytest.mark.parametrize("edition", [pytest.param("text", marks=pytest.mark.shared), "html"])
def test_the_snapshot_is_release_29_less_its_prose(request, edition):
    path = GOLLY if edition == "html" else request.getfixturevalue("shared") / "lexicon/lex_asc.zip"
    if not path.exists():
        pytest.skip("Golly is not installed")
    for ours, theirs in zip(bundled().entries, gather(files_at(path)).entries, strict=True):
        if edition == "text" and ours.finder and not ours.finder.name.isascii():
            ours, theirs = (
                replace(one, finder=None) for one in (ours, theirs)
            )  # it has no accents
        assert ours == replace(theirs, description=None)


@pytest.mark.parametrize(
    "name",
    ["block", "blinker", "beehive", "loaf", "boat", "ship", "pond", "glider", "LWSS", "pulsar"],
)
def test_common_objects_have_their_ordinary_names(name):
    assert lifelex.object_name(lifelex.analyze(name).apgcode) == name


SHIP = {
    "fate": "spaceship",
    "stabilizes_at": 0,
    "period": 4,
    "speed": "c/2",
    "direction": "orthogonal",
}
MESS = {"fate": "disperses", "stabilizes_at": 90, "period": 2}


@pytest.mark.parametrize(
    ("declared", "row", "verdicts"),
    [
        ("2c/4 orthogonally, p4", SHIP, "speed confirmed direction confirmed period confirmed"),
        ("c/4 diagonally", SHIP, "speed contradicted direction contradicted"),
        ("p8", SHIP, "period contradicted"),
        ("(4,2)c/12", SHIP | {"speed": "(2,1)c/6"}, "speed confirmed"),
        ("stabilizes at time 90", MESS, "stabilizes_at confirmed"),
        ("stabilizes at time 89", MESS, "stabilizes_at contradicted"),
        ("p30", MESS, "period not_checkable"),
        ("c p2 fuse", MESS, "speed not_checkable period not_checkable"),
        ("p960, p30 circuitry", {}, "period not_checkable circuitry_period not_checkable"),
        ("c/5, p30", MESS | {"fate": "oscillator"}, "speed contradicted period contradicted"),
        ("p30", {"fate": "unsettled"}, "period not_checkable"),
        ("p30", {"fate": "oscillator", "detail": "No period."}, "period not_checkable"),
        ("a", SHIP, ""),
    ],
)
def test_claims(declared, row, verdicts):
    checked = claims.check(declared, {}, row, {})
    assert " ".join(f"{claim.quantity} {claim.verdict}" for claim in checked) == verdicts


@pytest.mark.parametrize(
    ("declared", "row", "words"),
    [
        ("p4", SHIP, "This diagram has period 4, as declared."),
        ("p8", SHIP, "declares period 8, but this diagram, run alone, has period 4."),
        (
            "c/5",
            MESS | {"fate": "oscillator"},
            "no lasting motion. At generation 90 it becomes an oscillator of period 2.",
        ),
        ("p30", {}, "no diagram"),
        ("p30", MESS, "one part of this diagram"),
        ("p2 fuse", MESS, "only a piece"),
        ("p30", {"fate": "oscillator", "detail": "Too long."}, "this diagram: Too long."),
    ],
)
def test_a_verdict_has_a_reason(declared, row, words):
    (claim,) = claims.check(declared, {}, row, {})
    assert words in claim.reason
