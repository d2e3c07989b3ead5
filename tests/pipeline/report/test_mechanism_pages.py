"""What the site says a diagram is for, and its proof."""

from urllib.parse import unquote

import pytest

import lifelex
from lifecore import Rule
from lifecore.display.rules import rule_in_words
from sites import page, site_of, text_of

NAMES = "boojum reflector", "Fx77", "ants", "sawtooth", "Gosper glider gun", "eater1"
NAMES += "baker", "4g-to-5g reaction", "R-pentomino"
LONG_BOAT = "2o$obo$" + "".join(f"{n}bobo$" for n in range(1, 9)) + "9bo!"
CHECKERED = lifelex.pattern("b3o$bo$2bo$3o!").fitted_to("Life:T4,4")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    files = {f"{name}.rle": lifelex.pattern(name).to_rle() for name in NAMES}
    files |= {"agar.rle": CHECKERED.to_rle(), "pair.rle": "bo$2bo$3o3$3b3o$3bo$4bo!"}
    files["longboat.rle"] = LONG_BOAT
    return site_of(tmp_path_factory.mktemp("mechanisms"), files, effort=1)


def has_colour(browser, red):
    pixels = "canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data"
    return browser.run(f"{pixels}.some((value, n) => n % 4 === 0 && value === {red})")


def test_a_page_leads_with_its_mechanism_and_marks_the_board(browser, site):
    browser.open(page(site, "boojum").as_uri())
    assert "180-degree reflector" in browser.texts(".lead")[0]
    assert has_colour(browser, 0xED) and has_colour(browser, 0xEC)


def test_a_conduits_marks_are_where_its_herschels_are(chromium, site):
    chromium.open(page(site, "fx77").as_uri())
    marks, conduit = chromium.run("animation.marks"), lifelex.pattern("Fx77")
    first, *_, second = [mark["box"] for mark in marks if mark["heading"] == [0, 0]]
    herschel = lifelex.pattern("Herschel").canonical_digest
    assert conduit.cropped(*first).canonical_digest == herschel
    assert conduit.advance(77).cropped(*second).canonical_digest == herschel


@pytest.mark.parametrize(("name", "period"), [("ants", 5), ("agar", 2)])
def test_a_wick_or_agar_has_no_end(browser, site, name, period):
    def unit():
        return browser.run("timeline.cells.map(c => folded(c, timeline.world.steps)).sort()")

    browser.open(page(site, name).as_uri())
    first = unit()
    browser.run(f"timeline.repeats = false; player.jumpTo({10 * period})")
    assert unit() == first and browser.texts(".status")[0].endswith("in each unit")
    browser.run("player.stepBy(1)")
    assert unit() != first
    browser.loading(lambda: browser.on("#endless a", "click()"))
    assert browser.run("timeline.cells.length") > len(first) or name == "agar"
    assert browser.on("#drawn", "hidden") is False


def test_the_gallery_has_lists(chromium, site):
    chromium.open((site / "gallery.html").as_uri())
    lists = dict(
        chromium.run("[...document.querySelectorAll('.lists a')].map(a => [a.text, a.href])")
    )
    for label, words in {
        "Stable reflectors by repeat time": "stable · 1 in, 1 out · repeat time 202",
        "Syntheses from nothing, by cost": "2 gliders make",
        "Guns by output period": "p30",
        "Sawtooths": "factor 121",
    }.items():
        chromium.open(lists[label])
        assert len(cards := chromium.texts("#cards li")) == 1 and words in cards[0]
        assert chromium.on("[name=sort]", "value") and chromium.texts("h1") == [label]


def test_a_page_offers_a_certificate_that_holds_without_being_left(chromium, site):
    chromium.open(page(site, "gosper").as_uri())
    kind, _, text = chromium.on("#proof a[download]", "href").partition(",")
    assert kind.startswith("data:")
    assert lifelex.verify("Gosper glider gun", unquote(text))["growth_rate"] == "1/6"


def test_a_finite_object_opens_as_itself(browser, site):
    browser.open(page(site, "longboat").as_uri())
    assert browser.texts(".heading .badge") == ["Still life"]
    assert browser.run("timeline.cells.length") == lifelex.pattern(LONG_BOAT).population
    browser.loading(lambda: browser.on("#drawn a", "click()"))
    assert browser.texts(".status")[0].endswith("in each unit")


def test_a_fuse_burns_for_ever_just_as_a_long_piece_of_it_does(browser, site):
    browser.open(page(site, "baker").as_uri())
    cells = "timeline.cells.map(c => [xOf(c), yOf(c)])"
    browser.run("player.jumpTo(400)")
    browser.wait("player.target === null")
    at_400 = lifelex.Pattern.from_cells(browser.run(cells))
    browser.run("player.jumpTo(440)")
    browser.wait("player.target === null")
    x, y = map(round, browser.run("camera.middle"))
    view = x - 20, y - 20, 40, 40
    in_view = lifelex.Pattern.from_cells(browser.run(cells)).cropped(*view)
    assert in_view == at_400.advance(40).cropped(*view) != at_400.cropped(*view)
    assert "Generation 440" in browser.texts(".status")[0]


def test_a_late_generation_is_never_blank(browser, site):
    browser.open(page(site, "4g-to-5g").as_uri())
    browser.run("player.jumpTo(3000)")
    browser.wait("player.target === null")
    assert browser.run("drawCells(canvas, timeline, camera) < timeline.cells.length")


def test_back_from_an_ending_keeps_the_view(browser, site):
    browser.open(page(site, "r-pentomino").as_uri())
    browser.run("actions.ending()")
    browser.wait("player.target === null")
    view = browser.run("[camera.cellSize, ...camera.middle]")
    browser.run("actions.back()")
    assert browser.run("[player.generation, camera.cellSize, ...camera.middle]") == [1102, *view]


def test_no_page_names_a_column(site):
    assert "No settling time: cycles" in text_of(page(site, "sawtooth"))


def test_a_page_says_its_rule_and_grid(site):
    assert "It runs on a torus of 4 by 4 cells" in text_of(page(site, "agar"))


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("HighLife", "HighLife (B36/S23): a cell is born with 3 or 6 live neighbours and survives"),
        ("B2/SH:T0,9", "never survives, of the 6 on a hexagonal grid. It runs on an endless tube"),
        ("tlife", "depends on how its live neighbours lie"),
        ("B018/S", "Empty space blinks"),
    ],
)
def test_a_rule_in_words(rule, words):
    assert words in rule_in_words(Rule.parse(rule))
