import itertools
import os
import re
import shutil
import subprocess
import sys
from html import unescape

import pytest

from browser import Browser
from lifecore import Pattern
from lifecore.formats import read
from lifelex.errors import LifelexError
from lifelex.report.curve import population_curve
from lifelex.report.site import build
from strategies import spelling

HOSTILE = "</script><img src=x onerror=hacked=1>\"'&amp;"
LEXICON = f"""\
:block: (p1)  Four cells.
\t**
\t**

:flyer: (c/4 diagonally, p4)  A small {{ship}}, unlike the {{block}}.
\t.*.
\t..*
\t***
   It has a second diagram.
\t***
\t...

:seed: (stabilizes at time 1000)  It makes {{flyer}}s and takes its time.
\t.**
\t**.
\t.*.

:ship:  Anything that travels.

:{HOSTILE}:  Beware {HOSTILE} and the {{block}}.
\t***
"""
OTHER_RULE = Pattern.random(12, 12, seed=3, rule="B36/S23")
ON_GRIDS = {
    name: Pattern.random(9, 7, seed=5, rule=f"{spelling('MAP512', 1)}:{grid}")
    for name, grid in {
        "klein": "K12*+1,9",
        "sphere": "S11",
        "strip": "P12,0",
        "tube": "T0,9",
    }.items()
}
FILES = {
    **{f"{name}.rle": pattern.to_rle() for name, pattern in ON_GRIDS.items()},
    "highlife.rle": OTHER_RULE.to_rle(),
    "broken.rle": "<html>",
    "empty.rle": "x = 0, y = 0\n!",
    "wide.rle": "x = 1, y = 1\n2o99999999b2o$2o99999999b2o!",
    "vast.mc": "[M2]\n**$**$\n" + "".join(f"{n}{f' {n - 3}' * 4}\n" for n in range(4, 50)),
}


def site_of(folder, files):
    (folder / "in").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / "in" / name).write_text(text)
    command = [sys.executable, "-m", "lifelex", "analyze", "--offline", "--effort", "0.02"]
    command += [folder / "in", "-o", folder]
    environment = os.environ | {"LIFELEX_CACHE": str(folder / "cache")}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode in (0, 3), done.stderr
    return build(folder).parent


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    return site_of(tmp_path_factory.mktemp("lexicon"), {"lexicon.txt": LEXICON})


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    return site_of(tmp_path_factory.mktemp("collection"), FILES)


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    if not (program := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    browser = Browser(program, tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def browser(chromium):
    chromium.events.clear()
    yield chromium
    assert chromium.heard("Runtime.exceptionThrown") == []
    requests = chromium.heard("Network.requestWillBeSent")
    assert {sent["request"]["url"].partition(":")[0] for sent in requests} <= {"file", "data"}


def page(site, name):
    [path] = site.glob(f"patterns/{name}-*.html")
    return path


def text_of(path):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", path.read_text("utf-8"))).split())


def test_no_tables(tmp_path):
    with pytest.raises(LifelexError, match="lifelex analyze"):
        build(tmp_path / "nowhere")
    assert list(tmp_path.iterdir()) == []


def test_every_link_leads_somewhere(lexicon, collection):
    for path in (*lexicon.rglob("*.html"), *collection.rglob("*.html")):
        for link in re.findall(r'(?:href|src)="([^"?#:]+)["?]', path.read_text("utf-8")):
            assert (path.parent / link).is_file(), (path, link)


def test_a_pattern_page(lexicon):
    text = text_of(page(lexicon, "seed"))
    assert "At generation 1,103" in text
    assert "block 1 8" in text
    assert "stabilizes at 1000 1103 contradicted" in text
    assert "It refers to flyer" in text
    assert "Stephen Silver" in text
    assert "It is mentioned in flyer" in text_of(page(lexicon, "ship"))


def test_pages_of_what_cannot_be_animated(collection):
    assert "web page" in text_of(page(collection, "broken"))
    assert "lifelex show" in text_of(page(collection, "vast"))
    wide = page(collection, "wide")
    assert "too large to animate" in text_of(wide)
    assert read(wide.with_suffix(".rle").read_text()).pattern == read(FILES["wide.rle"]).pattern


@pytest.mark.parametrize(("settles", "period"), [(1103, 2), (1103, 10**15), (300_000, 2)])
def test_a_curve_runs_a_little_past_settling(monkeypatch, settles, period):
    monkeypatch.setattr("lifelex.report.curve.monotonic", lambda: 0)
    pattern = read("b2o$2o$bo!").pattern
    row = {"stabilizes_at": settles, "period": period, "growth_kind": None}
    curve = population_curve(pattern, row)
    assert settles < curve.last_generation < 5 * settles
    expected = [pattern.advance(n * curve.step).population for n in range(len(curve.populations))]
    assert curve.populations == expected
    assert max(expected) <= curve.ceiling


def test_a_costly_curve_ends_early(monkeypatch):
    monkeypatch.setattr("lifelex.report.curve.monotonic", itertools.count().__next__)
    row = {"stabilizes_at": 10**15, "period": 1, "growth_kind": None}
    assert 0 < population_curve(read("3o!").pattern, row).last_generation < 10_000


def test_building_again_drops_old_pages_and_keeps_other_files(tmp_path):
    site = site_of(tmp_path, {"a.rle": "3o!", "b.rle": "2o$2o!"})
    kept, dropped, mine = page(site, "a"), page(site, "b"), site / "patterns/notes.html"
    mine.write_text("mine")
    (tmp_path / "in/b.rle").unlink()
    site_of(tmp_path, {})
    assert (kept.exists(), dropped.exists(), mine.exists()) == (True, False, True)


def test_every_page_fits_a_phone_and_runs_no_hostile_code(browser, lexicon, collection):
    for path in (*lexicon.rglob("*.html"), *collection.rglob("*.html")):
        browser.open(path.as_uri(), width=340)
        assert browser.run("document.documentElement.scrollWidth") <= 340, path
        assert browser.run("!window.hacked && !document.querySelector('[onerror]')"), path


def test_hostile_text_is_shown_as_it_is(browser, lexicon):
    browser.open(page(lexicon, "script").as_uri())
    assert browser.texts("h1, .prose p") == [HOSTILE, f"Beware {HOSTILE} and the block."]
    browser.open(f"{(lexicon / 'gallery.html').as_uri()}?q=beware")
    assert browser.texts("#cards strong") == [HOSTILE]


@pytest.mark.parametrize(
    ("choices", "titles"),
    [
        ("", ["block", "flyer", "flyer (2)", "seed", HOSTILE]),
        ("q=SHIP", ["ship", "flyer", "flyer (2)"]),
        ("fate=oscillator&period=2", ["flyer (2)", HOSTILE]),
        ("speed=c/4+diagonal", ["flyer"]),
        ("verdict=contradicted", ["seed"]),
        ("sort=-period", ["flyer", "flyer (2)", "seed", HOSTILE, "block"]),
        ("q=nothing+like+it", []),
    ],
)
def test_the_gallery_searches_filters_and_sorts(browser, lexicon, choices, titles):
    browser.open(f"{(lexicon / 'gallery.html').as_uri()}?{choices}")
    assert browser.texts("#cards strong") == titles


def test_from_search_to_animation_by_keyboard(browser, lexicon):
    def tab_to(selector):
        for _ in range(20):
            browser.press("Tab")
            if browser.run(f"document.activeElement.matches({selector!r})"):
                return
        pytest.fail(f"Tab never reaches {selector}")

    browser.open((lexicon / "gallery.html").as_uri(), prefers_reduced_motion="reduce")
    tab_to("[name=q]")
    browser.call("Input.insertText", text="see")
    assert browser.run("location.search") == "?q=see"
    tab_to("#cards a")
    browser.loading(lambda: browser.press("Enter"))
    tab_to("[name=step]")
    browser.press("Enter")
    assert browser.texts("h1, .status") == ["seed", "Generation 1 · 6 cells"]


def test_the_animation_agrees_with_the_engine(browser, collection):
    browser.open(page(collection, "highlife").as_uri(), prefers_reduced_motion="reduce")
    start = read(browser.run("rle.value")).pattern
    assert (start.rule, start.digest) == (OTHER_RULE.rule, OTHER_RULE.digest)
    browser.run("for (let n = 0; n < 40; n++) document.querySelector('[name=step]').click()")
    assert browser.run("cells.map(c => [xOf(c), yOf(c)])") == start.advance(40).cells.tolist()


@pytest.mark.parametrize("name", ON_GRIDS)
def test_the_animation_follows_any_table_on_any_grid(browser, collection, name):
    browser.open(page(collection, name).as_uri(), prefers_reduced_motion="reduce")
    start = ON_GRIDS[name]
    assert read(browser.run("rle.value")).pattern == start
    corner = start.cells[0] - browser.run("[xOf(cells[0]), yOf(cells[0])]")
    browser.run("for (let n = 0; n < 20; n++) document.querySelector('[name=step]').click()")
    cells = browser.run("cells.map(c => [xOf(c), yOf(c)])") + corner
    assert cells.tolist() == start.advance(20).cells.tolist()


def test_the_rle_is_copied(browser, lexicon):
    browser.open(page(lexicon, "seed").as_uri())
    browser.call("Page.bringToFront")
    browser.call(
        "Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"]
    )
    browser.run("document.getElementById('copy').focus()")
    browser.press("Enter")
    assert browser.run("navigator.clipboard.readText()") == read("b2o$2o$bo!").pattern.to_rle()


def test_the_animation_plays_by_itself(browser, lexicon):
    browser.open(page(lexicon, "seed").as_uri())
    browser.run("new Promise(done => setInterval(() => generation > 2 && done(), 10))")
    assert browser.texts("[name=play]") == ["Pause"]
    assert browser.run(
        "canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.includes(232)"
    )
