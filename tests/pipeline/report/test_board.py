"""The animation and its controls, in a browser."""

import pytest

import lifelex
from lifecore.formats import read
from sites import ELSEWHERE, page, site_of

R_PENTOMINO = read("b2o$2o$bo!").pattern


def click(browser, name):
    browser.on(f"[name={name}]", "click()")
    browser.wait("player.target === null")


def go_to(browser, generation):
    browser.on("[name=generation]", "focus()")
    browser.on("[name=generation]", "select()")
    browser.press(*generation, "Enter")
    browser.wait("player.target === null")


def cells(browser):
    return browser.run("timeline.cells.map(c => [xOf(c), yOf(c)])")


def status(browser):
    return browser.texts(".status")[0]


def test_from_search_to_animation_by_keyboard(browser, lexicon):
    def tab_to(selector):
        for _ in range(20):
            browser.press("Tab")
            if browser.run(f"document.activeElement.matches({selector!r})"):
                return
        pytest.fail(f"Tab never reaches {selector}")

    browser.open((lexicon / "gallery.html").as_uri())
    browser.on("[name=q]", "focus()")
    browser.press(*"r-p")
    assert browser.run("location.search") == "?q=r-p"
    tab_to("#cards a")
    browser.loading(lambda: browser.press("Enter"))
    tab_to("[name=step]")
    browser.press("Enter")
    assert browser.texts("h1, .status") == ["R-pentomino", "Generation 1 · 6 cells"]
    browser.press("End", ",")
    browser.wait("player.target === null")
    assert status(browser) == "Generation 1,102 · 118 cells · 30 out of view"


def test_any_generation_can_be_reached(browser, lexicon):
    browser.open(page(lexicon, "r-pentomino").as_uri())
    click(browser, "ending")
    assert status(browser) == "Generation 1,103 · 116 cells · 30 out of view"
    assert cells(browser) == R_PENTOMINO.advance(1103).cells.tolist()
    for typed, generation in (("1,200", 1200), ("70", 70)):
        go_to(browser, typed)
        assert cells(browser) == R_PENTOMINO.advance(generation).cells.tolist()
    click(browser, "back")
    assert cells(browser) == R_PENTOMINO.advance(69).cells.tolist()
    go_to(browser, "-3")
    assert status(browser).startswith("Generation 69 ")


def test_whole_periods_are_skipped(chromium, lexicon):
    chromium.open(page(lexicon, "tom-s-toad").as_uri())
    go_to(chromium, "1000000000001")
    assert status(chromium) == "Generation 1,000,000,000,001 · 6 cells"
    assert cells(chromium) == read("b3o$3o!").pattern.advance(1).cells.tolist()


@pytest.mark.parametrize("name", ELSEWHERE)
def test_the_animation_follows_any_table_on_any_grid(chromium, collection, name):
    chromium.open(page(collection, name).as_uri())
    start = read(chromium.run("rle.value")).pattern
    assert (start.rule, start.digest) == (ELSEWHERE[name].rule, ELSEWHERE[name].digest)
    corner = start.cells[0] - cells(chromium)[0]
    go_to(chromium, "20")
    assert (cells(chromium) + corner).tolist() == start.advance(20).cells.tolist()
    if name in ("torus", "highlife"):
        settles = lifelex.load(folder=collection.parent).set_index("name").stabilizes_at[name]
        click(chromium, "ending")
        assert (cells(chromium) + corner).tolist() == start.advance(settles).cells.tolist()


def test_an_ending_that_is_too_large_to_run_is_a_picture(chromium, tmp_path, monkeypatch):
    monkeypatch.setattr("lifelex.report.player._MOST_CELLS", 100)
    chromium.open(page(site_of(tmp_path, {"r.rle": R_PENTOMINO.to_rle()}), "r").as_uri())
    click(chromium, "ending")
    chromium.wait("settled.naturalWidth && settled.clientWidth")
    assert status(chromium) == "Generation 1,103 · 116 cells · too large to animate"
    click(chromium, "reset")
    assert (status(chromium), chromium.run("settled.clientWidth")) == ("Generation 0 · 5 cells", 0)


def test_a_still_picture_has_its_ending_too(chromium, collection):
    chromium.open(page(collection, "wide").as_uri())
    assert chromium.run("settled.clientWidth") == 0
    chromium.on("[name=ending]", "click()")
    chromium.wait("settled.naturalWidth && settled.clientWidth")


def test_after_back_the_slider_agrees_with_the_speed(browser, lexicon):
    browser.open(page(lexicon, "r-pentomino").as_uri())
    browser.on("[name=speed]", "focus()")
    browser.press("End")
    assert browser.texts("#pace") == ["4,096 generations a second"]
    browser.loading(lambda: browser.on(".brand", "click()"))
    browser.back()
    browser.wait()
    speed = browser.run("player.speed")
    assert browser.on("[name=speed]", "valueAsNumber") == speed
    assert browser.texts("#pace") == [f"{2**speed:,} generations a second"]


def test_fingers_drag_and_pinch(browser, lexicon):
    def view():
        browser.wait()
        return browser.run("[...camera.middle, camera.cellSize, scrollY]")

    browser.open(page(lexicon, "block").as_uri(), 390, 844)
    x, y, size, _ = view()
    top = round(browser.box("canvas")["top"])
    browser.swipe([(200, top + n) for n in (200, 150, 100)])
    assert view() == pytest.approx([x, y + 100 / size, size, 0])
    browser.swipe(*([(200 + side * n, top + 100) for n in (40, 60, 80)] for side in (-1, 1)))
    assert view()[2] == pytest.approx(2 * size)


def test_the_rle_is_copied(chromium, lexicon):
    chromium.open(page(lexicon, "r-pentomino").as_uri())
    chromium.call("Page.bringToFront")
    chromium.call(
        "Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"]
    )
    chromium.on("#copy", "focus()")
    chromium.press("Enter")
    assert chromium.run("navigator.clipboard.readText()") == R_PENTOMINO.to_rle()


def test_the_animation_plays_by_itself(chromium, lexicon):
    chromium.open(page(lexicon, "r-pentomino").as_uri(), motion="no-preference")
    chromium.wait("player.generation > 2")
    assert chromium.texts("[name=play]") == ["Pause"]
    assert chromium.run(
        "canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.includes(232)"
    )


def test_play_goes_on_from_a_typed_generation(browser, lexicon):
    browser.open(page(lexicon, "r-pentomino").as_uri())
    browser.run(
        "player.pause(); field.value = 1050; field.dispatchEvent(new Event('input'));"
        "performance.now = ((now) => () => (now += 2 * SEEK_BUDGET))(0);"
        "field.dispatchEvent(new Event('change')); window.wasOnItsWay = player.target;"
        "control('play').click(); delete performance.now"
    )
    assert browser.run("wasOnItsWay") == 1050
    browser.wait("player.generation > 1052 && player.isPlaying")


def test_stepping_back_from_a_large_ending_starts_near_it(chromium, tmp_path, monkeypatch):
    monkeypatch.setattr("lifelex.report.ending._CELLS_IN_RUN_UP", 500)
    chromium.open(page(site_of(tmp_path, {"r.rle": R_PENTOMINO.to_rle()}), "r").as_uri())
    click(chromium, "ending")
    chromium.run(
        "steps = 0; run = nextGeneration; nextGeneration = (...a) => (steps++, run(...a)); 0"
    )
    for _ in range(6):
        click(chromium, "back")
    assert cells(chromium) == R_PENTOMINO.advance(1097).cells.tolist()
    assert chromium.run("steps") < 100


def test_cells_out_of_view_are_counted_and_the_board_never_goes_blank(browser, tmp_path):
    glider = read("bo$2bo$3o!").pattern
    files = {"apart.rle": (glider.moved(4, 4) | glider.rotated(2)).to_rle()}
    browser.open(page(site_of(tmp_path, files), "apart").as_uri())
    browser.run("for (let n = 0; n < 900; n++) actions.step()")
    assert "10 out of view" not in status(browser)
    browser.on("canvas", "focus()")
    browser.press(*"++++++++")
    assert status(browser).endswith("10 cells · 10 out of view")


def test_shortcuts_work_after_a_click_on_any_control(browser, lexicon):
    browser.open(page(lexicon, "r-pentomino").as_uri())
    click(browser, "reset")
    for generation, name in enumerate(("speed", "fit"), 1):
        browser.on(f"[name={name}]", "focus()")
        browser.on(
            f"[name={name}]", "dispatchEvent(new MouseEvent('click', {detail: 1, bubbles: true}))"
        )
        browser.press(".")
        assert browser.run("[player.generation, document.activeElement === canvas]") == [
            generation,
            True,
        ]
    go_to(browser, "7")
    browser.press(".")
    assert browser.run("player.generation") == 8
