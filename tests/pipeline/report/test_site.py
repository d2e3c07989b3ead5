"""What the site's files say."""

import re
from pathlib import Path

import pytest

import lifelex
from lifecore.display.words import exponent_in_words
from lifecore.formats import read
from lifelex.errors import LifelexError
from lifelex.report.site import build
from sites import FILES, page, site_of, text_of
from support import state


def test_no_tables(tmp_path):
    with pytest.raises(LifelexError, match="lifelex analyze"):
        build(tmp_path / "nowhere")
    assert list(tmp_path.iterdir()) == []


def test_every_link_leads_somewhere(lexicon, collection):
    for path in (*lexicon.rglob("*.html"), *collection.rglob("*.html")):
        for link in re.findall(r'(?:href|src)="([^"?#:]+)["?]', path.read_text("utf-8")):
            assert (path.parent / link).is_file(), (path, link)


def test_no_file_tells_where_it_was_built(lexicon, collection):
    for site in (lexicon, collection):
        private = site.parents[1].name.encode()
        assert [path for path, (content, _) in state(site).items() if private in content] == []


def test_a_pattern_page(lexicon):
    text = text_of(page(lexicon, "r-pentomino"))
    assert "At generation 1,103" in text
    assert "block 1 8" in text
    assert "0 500 1,000 Settles at 1,103 The generation on the board" in text
    assert "It refers to flyer" in text
    assert "Stephen Silver" in text
    assert "It is mentioned in flyer" in text_of(page(lexicon, "ship"))


def test_each_verdict_has_its_reason(lexicon):
    text = text_of(page(lexicon, "tom-s-toad"))
    claims = lifelex.load("claims", lexicon.parent)
    assert "concerns this diagram" in text
    assert "Speed claimed c/2, none measured contradicted" in text
    assert [reason in text for reason in claims[claims.name == "Tom's toad"].reason] == [True] * 3


def test_what_a_gun_makes_is_apart_from_what_it_leaves(collection):
    text = text_of(page(collection, "gun"))
    assert "Gosper's gun Gun It is a gun" in text
    assert re.search("Made in each period of 30 generations .* glider flying south-east 4 1", text)
    assert "Left once" not in text


def test_the_figures_of_a_final_cycle(lexicon):
    text = text_of(page(lexicon, "tom-s-toad"))
    assert "Fewest cells in the cycle 6 Most cells in the cycle 6" in text
    assert "Envelope 4 \N{MULTIPLICATION SIGN} 4 Rotor 8 Stator 2 Heat 8.0 Temperature 0.8" in text
    assert re.search("Symmetry C2_4 Least rule B3.* Greatest rule B.* apgcode xp2_7e", text)


def test_a_census_has_pictures_and_links(collection):
    link = r'<a class="object" href="../(gallery[^"]*)"><img src="../objects/\w+.png"'
    assert re.findall(link, page(collection, "gun").read_text("utf-8")) == [
        "gallery.html?leaves=glider"
    ]


def test_many_soups_are_all_counted_and_the_best_get_pages(cli, monkeypatch):
    monkeypatch.setattr("lifelex.report.selection._MOST_SOUPS", 12)
    cli("soups", 80, "--seed", "k_test", "--jobs", 1, "-o", "out")
    site = build(Path("out")).parent
    patterns, census = lifelex.load(folder="out"), lifelex.load("census", "out")
    assert len(list(site.glob("patterns/*.html"))) == 12
    assert "How 80 soups end" in text_of(site / "index.html")
    listed = text_of(site / "census.html")
    for name, rows in census.groupby("object"):
        start = f"{name} {rows.period.min()} {rows['count'].sum():,}"
        end = f"(\\d+ of )?{rows.name.nunique()} patterns? {rows.name.iloc[0]} "
        assert re.search(rf"{start} (\S+%|1 in \S+) {end}", listed), name
    rarest = census.groupby("apgcode").agg({"count": "sum", "name": "first"}).nsmallest(1, "count")
    for name in (patterns.name[patterns.stabilizes_at.idxmax()], rarest.name.iloc[0]):
        assert name in text_of(page(site, name.replace("_", "-")))


@pytest.mark.parametrize(("exponent", "words"), [(0.59, "rose"), (-0.3, "fell")])
def test_a_trend_in_words(exponent, words):
    assert words in exponent_in_words(exponent)


def test_pages_of_what_cannot_be_animated(collection):
    assert "web page" in text_of(page(collection, "broken"))
    assert "lifelex show" in text_of(page(collection, "vast"))
    wide = page(collection, "wide")
    assert "too large to animate" in wide.read_text("utf-8")
    assert (
        read(wide.with_suffix(".rle").read_text("utf-8")).pattern == read(FILES["wide.rle"]).pattern
    )


def test_building_again_drops_old_pages_and_keeps_other_files(tmp_path):
    site = site_of(tmp_path, {"a.rle": "3o!", "b.rle": "2o$2o!"})
    kept, dropped, mine = page(site, "a"), page(site, "b"), site / "patterns/notes.html"
    mine.write_text("mine")
    (tmp_path / "in/b.rle").unlink()
    site_of(tmp_path, {})
    assert (kept.exists(), dropped.exists(), mine.exists()) == (True, False, True)


def test_workers_build_the_same_site(collection, monkeypatch):
    before = state(collection / "patterns", collection / "objects")
    monkeypatch.setattr("lifelex.report.workers._PAGES_PER_WORKER", 1)
    monkeypatch.setattr("lifelex.report.workers._LARGEST_CHUNK", 2)
    monkeypatch.setattr("lifelex.report.workers._CHUNKS_AHEAD", 1)
    monkeypatch.setattr("lifelex.report.workers.cores", lambda: 2)
    build(collection.parent)
    assert state(collection / "patterns", collection / "objects") == before


def test_every_soup_of_a_rare_object_comes_before_the_long_lived(cli, monkeypatch):
    monkeypatch.setattr("lifelex.report.selection._MOST_SOUPS", 45)
    monkeypatch.setattr("lifelex.report.selection._RARE", 6)
    cli("soups", 150, "--seed", "k", "--jobs", 1, "-o", "out")
    site, soups = build(Path("out")).parent, lifelex.load("census", "out").groupby("apgcode").name
    paged = {path.name.partition("-")[0] for path in site.glob("patterns/*.html")}
    assert {name for names in soups.unique() if len(names) <= 6 for name in names} <= paged
    with_blocks = set(soups.get_group("xs4_33"))
    for file in ("index.html", "census.html"):
        assert f"{len(with_blocks & paged)} of {len(with_blocks)} patterns" in text_of(site / file)


def test_a_long_search_is_counted_whole(cli, monkeypatch):
    monkeypatch.setattr("lifelex.tables.totals.LONGEST_LIVED", 2)
    monkeypatch.setattr("lifelex.tables.totals.FIRST_FEW", 1)
    cli("soups", 90, "--seed", "k", "--keep", "notable", "--jobs", 1, "-o", "out")
    site, totals = build(Path("out")).parent, lifelex.load("totals", "out")
    blocks, text = totals[totals.apgcode == "xs4_33"].iloc[0], text_of(site / "index.html")
    assert "How 90 soups end" in text and "For 90 of" in text and "Lifespans" not in text
    assert f" of {blocks.soups} patterns {blocks['count']} " in text
