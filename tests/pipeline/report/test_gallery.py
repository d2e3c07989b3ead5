"""Finding things, in a browser."""

import re
from urllib.parse import urlencode

import pytest

from sites import GUN, HOSTILE, site_of

EVERY = ["block", "crash", "flyer", "flyer (2)", "R-pentomino", "Tom's toad", HOSTILE]


def gallery(site, choices=""):
    return f"{(site / 'gallery.html').as_uri()}?{choices}"


def titles_at(browser, url):
    """Where the gallery is open already, it reads the address again, which is far quicker."""
    if browser.run("location.href").partition("?")[0] == url.partition("?")[0]:
        browser.run(f"history.replaceState(null, '', {url!r}); restore()")
    else:
        browser.open(url)
    return browser.texts("#cards strong")


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("SHIP", ["ship", "flyer", "flyer (2)", "R-pentomino"]),
        ("r pentomino", ["R-pentomino", "crash"]),
        ("rpentomino", ["R-pentomino"]),
        ("Tom\N{RIGHT SINGLE QUOTATION MARK}s", ["Tom's toad"]),
        ("little wanderer", ["flyer", "little wanderer"]),
        ("xq4_153", ["flyer", "crash", "R-pentomino"]),
        ("xp2_7", ["flyer (2)", HOSTILE, "R-pentomino"]),
        ("xp2_", ["flyer (2)", "Tom's toad", HOSTILE]),
        ("beware", [HOSTILE]),
        ("nothing like it", []),
    ],
)
def test_a_search_puts_the_thing_itself_first(chromium, lexicon, query, titles):
    assert titles_at(chromium, gallery(lexicon, urlencode({"q": query}))) == titles


@pytest.mark.parametrize(("typo", "name"), [("r-pentamino", "R-pentomino"), ("blcok", "block")])
def test_a_typo_gets_a_suggestion(chromium, lexicon, typo, name):
    assert titles_at(chromium, gallery(lexicon, f"q={typo}")) == [name]
    remarks = chromium.texts("[role=status] > :not([hidden])")
    assert remarks == ["Nothing matches exactly.", f"Did you mean {name}?"]
    assert chromium.on("#suggestion a", "search") == f"?q={name}"


@pytest.mark.parametrize(
    ("choices", "titles"),
    [
        ("", EVERY),
        ("fate=oscillator&period=2", ["flyer (2)", "Tom's toad", HOSTILE]),
        ("speed=c/4+diagonal", ["crash", "flyer"]),
        ("fate=spaceship&settles=0", ["flyer"]),
        ("fate=spaceship&settles=later", ["crash"]),
        ("leaves=block&sort=-population", ["R-pentomino", "block"]),
        ("verdict=contradicted", ["R-pentomino", "Tom's toad"]),
        ("period=9999", []),
        ("sort=sideways", EVERY),
    ],
)
def test_filters_and_sorting(chromium, lexicon, choices, titles):
    assert titles_at(chromium, gallery(lexicon, choices)) == titles


def test_filters_of_a_collection_and_clearing_them(browser, collection):
    assert titles_at(browser, gallery(collection, "rule=B36/S23")) == ["highlife"]
    guns = gallery(collection, "growth=gun&makes=glider&q=long_file")
    assert titles_at(browser, guns) == ["Gosper's gun"]
    browser.on("#clear", "click()")
    assert (browser.texts("#count"), browser.run("location.search")) == (["12 results"], "")


def test_each_bar_opens_the_patterns_that_it_counts(chromium, lexicon):
    chromium.open((lexicon / "index.html").as_uri())
    links = "[...document.querySelectorAll('.bars a[href^=gallery]:has(.bar)')]"
    bars = chromium.run(f"{links}.map(a => [a.href, a.textContent])")
    assert len({url.rpartition("=")[0] for url, _ in bars}) == 7
    for url, text in bars:
        count = re.search(r"(?<=in )\d+(?= pattern)|\d+(?=\s*$)", text)[0]
        assert len(titles_at(chromium, url)) == int(count), url


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    files = {f"{n:03}.rle": "2o$2o!" for n in range(130)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lifelex.report.workers.cores", lambda: 1)
        return site_of(tmp_path_factory.mktemp("many"), files)


def test_back_and_reload_keep_the_place(browser, many):
    def place():
        browser.wait("scrollY > 0")
        focused = browser.run("document.activeElement.querySelector('strong').textContent")
        return len(browser.texts("#cards li")), focused, browser.run("Math.round(scrollY)")

    browser.open(gallery(many))
    browser.on("#more", "focus()")
    browser.press("Enter", "Tab")
    before = place()
    assert before[:2] == (130, "121")
    browser.loading(lambda: browser.press("Enter"))
    assert browser.texts("h1") == ["121"]
    browser.back()
    assert place() == before
    browser.reload()
    assert place() == before


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    link = "#C https://example.org/wiki/Honey_farm%27s_hassler"
    named = {
        "p32piheptominohasslerwithalongname.rle": f"#N p32.rle\n{link}\n3o!",
        "gun.rle": f"#N Gosper glider gun\n#C The first gun.\n{GUN}",
        "figureeight.rle": "3o$3o$3o$3b3o$3b3o$3b3o!",
        "block.rle": "2o$2o!",
        "blockmaker.rle": "5o$o!",
        "seed.rle": "2o$o!",
        "hook.rle": "2o$obo$2bo$2b2o!",
    }
    return site_of(tmp_path_factory.mktemp("files"), named)


@pytest.mark.parametrize(
    ("choices", "first"),
    [
        ("q=gospar+gun", "Gosper glider gun"),
        ("q=figure+8", "figureeight"),
        ("q=block&sort=-population", "block"),
        ("q=blinker&fate=oscillator", "p32"),
        ("leaves=xs4_33&sort=population", "seed"),
    ],
)
def test_what_people_type(browser, files, choices, first):
    assert titles_at(browser, gallery(files, choices))[0] == first


def test_a_card_has_a_whole_title_and_its_first_comment(browser, files):
    browser.open(gallery(files), 390, 844)
    assert {"From the page on Honey farm's hassler", "The first gun."} <= {
        *browser.texts("#cards .comment")
    }
    assert browser.run(
        "[...list.querySelectorAll('strong')].every(e => e.scrollWidth <= e.clientWidth)"
    )


def test_on_a_phone_a_filtered_address_shows_a_result(browser, files):
    browser.open(gallery(files, "fate=still_life"), 390, 664)
    assert browser.box("#cards li")["top"] < 600


def test_back_after_the_skip_link_restores_the_list(browser, files):
    browser.open(gallery(files, "q=gun"))
    browser.on(".skip", "click()")
    browser.on("#clear", "click()")
    assert len(browser.texts("#cards li")) == 7
    browser.run("history.back()")
    browser.wait("location.search === '?q=gun' && list.children.length === 1")


def test_the_census_has_a_search(browser, files):
    browser.open((files / "census.html").as_uri())
    for typed, code in (("figure eight", "xp8_gk2gb3z11"), ("xs4_33", "xs4_33")):
        browser.on("#wanted", "select()")
        browser.on("#wanted", "focus()")
        browser.press(*typed)
        assert browser.run("rows.filter(r => !r.row.hidden).map(r => r.row.dataset.code)") == [code]


@pytest.mark.parametrize("typed", ["fishhook", "Fishhooks"])
def test_an_object_is_found_by_any_of_its_names(browser, files, typed):
    assert titles_at(browser, gallery(files, f"q={typed}")) == ["hook"]
    browser.open((files / "census.html").as_uri())
    browser.on("#wanted", "focus()")
    browser.press(*typed)
    browser.reload()
    shown = browser.run("rows.filter(r => !r.row.hidden).map(r => r.row.dataset.code)")
    assert (browser.on("#wanted", "value"), shown) == (typed, ["xs7_178c"])


def test_a_plural_finds_what_leaves_the_object(chromium, files):
    assert "seed" in titles_at(chromium, gallery(files, "q=blocks"))


def test_the_gallery_says_when_a_filter_hides_the_best_match(browser, files):
    assert "block" not in titles_at(browser, gallery(files, "q=block&category=gun&sort=title"))
    assert browser.texts("#hidden:not([hidden])") == ["The filters hide the best match, block."]
    browser.on("#clear", "click()")
    assert browser.run("location.search") == "" and not browser.texts("#hidden:not([hidden])")


def test_a_card_leads_with_its_category(chromium, files):
    assert titles_at(chromium, gallery(files, "category=predecessor&q=seed")) == ["seed"]
    assert chromium.texts("#cards .badge") == ["Predecessor"]


def test_a_search_for_a_kind_leads_to_an_entry_that_is_drawn_otherwise(chromium, tmp_path):
    text = (
        ":block:  It is still.\n\t**\n\t**\n\n"
        ":loop:  A reflector, drawn in a closed loop.\n\t***\n\n"
        ":reflector:  Such as the {loop}. A {block} may be a part.\n"
    )
    site = site_of(tmp_path, {"lexicon.txt": text})
    assert titles_at(chromium, gallery(site, "q=reflectors")) == ["reflector", "loop"]
    chromium.open(gallery(site, "category=reflector"))
    assert chromium.texts("#others a") == ["loop"]
