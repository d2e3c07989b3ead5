"""What the site says a diagram is for, and its proof."""

import pytest

import lifelex
from lifecore import Rule
from lifecore.display.rules import rule_in_words
from sites import page, site_of, text_of

NAMES = "boojum reflector", "Fx77", "ants", "sawtooth", "Gosper glider gun", "eater1"
CHECKERED = lifelex.pattern("b3o$bo$2bo$3o!").fitted_to("Life:T4,4")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    files = {f"{name}.rle": lifelex.pattern(name).to_rle() for name in NAMES}
    files |= {"agar.rle": CHECKERED.to_rle(), "pair.rle": "bo$2bo$3o3$3b3o$3bo$4bo!"}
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
        "Reflectors by repeat time": "repeat time 202",
        "Syntheses by cost": "2 ships",
        "Guns by output period": "p30",
        "Sawtooths": "factor 121",
    }.items():
        chromium.open(lists[label])
        assert len(cards := chromium.texts("#cards li")) == 1 and words in cards[0]
        assert chromium.on("[name=sort]", "value")


def test_a_page_offers_a_certificate_that_holds(site):
    html = page(site, "gosper")
    assert f'href="{html.stem}.json" download' in html.read_text("utf-8")
    certificate = html.with_suffix(".json").read_text("utf-8")
    assert lifelex.verify("Gosper glider gun", certificate)["growth_rate"] == "1/6"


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
