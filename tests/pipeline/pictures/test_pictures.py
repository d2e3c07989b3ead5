import base64
import io
import re
import sys

import numpy as np
import pytest
from PIL import Image, ImageSequence

from lifecore import Pattern, analyze
from lifecore.display.drawing import Camera, View
from lifecore.display.words import facts_of, fate_in_words, number
from lifecore.formats import PatternFile, read
from lifelex.cli.show import describe, draw
from lifelex.pictures.film import MAX_FRAMES, Film, loop, story
from lifelex.sources.lookup import Found

GLIDER = read("bo$2bo$3o!").pattern
BLINKER = read("3o!").pattern
R_PENTOMINO = read("b2o$2o$bo!").pattern
GUN = read(
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$"
    "10bo5bo7bo$11bo3bo$12b2o!"
).pattern


def run_show(pattern, name="name", description=None, step=1, generations=None, output=None):
    found = Found("", name, 1, PatternFile(pattern, description or ""))
    draw(describe(found, 1), step, generations, output)


def lit(image):
    return np.asarray(image.convert("L")) > 90


def cells_drawn(image, scale):
    """The cells at the centres of the squares, moved to the origin."""
    found = Pattern.from_array(lit(image)[scale // 2 :: scale, scale // 2 :: scale])
    return found.to_array().tolist()


@pytest.fixture
def on_terminal(capsys, monkeypatch):
    """Runs `show` as on a terminal of 40 x 12 characters, and gives what it wrote."""

    def run(pattern, sleep=lambda seconds: None, **options):
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        monkeypatch.setattr("time.sleep", sleep)
        run_show(pattern, **options)
        return capsys.readouterr().out

    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setenv("LINES", "12")
    return run


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        (Pattern.from_cells([]), "It has no live cells."),
        (read("2o!").pattern, "It dies out at generation 1."),
        (read("2o$o!").pattern, "At generation 1 it becomes a still life of 4 cells."),
        (BLINKER, "It is an oscillator of period 2."),
        (GLIDER, "It is a spaceship of period 4 that moves south-east at c/4."),
        (R_PENTOMINO, "At generation 1,103 it becomes a set of objects that move apart"),
        (
            GUN,
            "It is a gun of period 30 that fires south-east. In the long run it gains 1/6 cells a",
        ),
    ],
)
def test_fates_in_words(pattern, words):
    assert fate_in_words(facts_of(analyze(pattern))).startswith(words)


def test_numbers_too_long_to_read():
    assert number(10**5000 * 123) == "1.23e+5002"


def test_a_pipe_gets_text_and_a_still(capsys):
    run_show(GLIDER, "a\x1b[2Jb", "bell\x07", generations=4)
    out = capsys.readouterr().out
    assert out.startswith("a\\x1b[2Jb\nCategory: spaceship\n\nbell\\x07\n")
    assert "spaceship" in out
    assert out.endswith("Generation 4: 5 cells\n.O.\n..O\nOOO\n")


def test_step_picks_the_generations(capsys):
    run_show(R_PENTOMINO, step=4, generations=10)
    assert re.findall(r"Generation (\d+)", capsys.readouterr().out) == ["0", "4", "8", "10"]


def test_a_long_run_takes_longer_steps():
    film = story(analyze(GLIDER), 3, 2**40)
    assert len(film.generations) <= MAX_FRAMES + 1
    assert (film.generations[1] % 3, film.generations[-1]) == (0, 2**40)


def test_a_terminal_animation_fits_and_redraws_in_place(on_terminal):
    out = on_terminal(R_PENTOMINO, generations=500, step=50)
    frames = re.split(r"\x1b\[\d+F", out[out.index("Generation 0") :])
    assert len(frames) == 11
    assert "█" in frames[0]  # cell by cell, although the last is zoomed out
    for frame in frames:
        lines = re.sub(r"\x1b\[\??\d*.", "", frame).splitlines()
        assert len(lines) < 12
        assert max(map(len, lines)) < 40
        assert frame is frames[-1] or f"{frame}\x1b[{len(lines)}F" in out
        assert "".join(lines[1:]).strip()


def test_a_ship_is_seen_to_move_in_a_terminal(on_terminal):
    frames = re.split(r"Generation (\d+).*", on_terminal(GLIDER, step=4, generations=8))
    assert frames[1::2] == ["0", "4", "8"]
    assert frames[2] != frames[4]


def test_ctrl_c_ends_the_animation_and_restores_the_cursor(on_terminal):
    def interrupt(seconds):
        raise KeyboardInterrupt

    out = on_terminal(BLINKER, sleep=interrupt)
    assert "▄▄▄" in out
    assert out.endswith("\x1b[?25h")


def test_a_png_has_the_generation_asked_for(tmp_path):
    run_show(R_PENTOMINO, generations=7, output=tmp_path / "r.PNG")
    with Image.open(tmp_path / "r.PNG") as image:
        assert cells_drawn(image, 32) == R_PENTOMINO.advance(7).to_array().tolist()


@pytest.mark.parametrize("generations", [2**40, 2**700])
def test_a_huge_pattern_is_drawn_zoomed_out(generations):
    with Image.open(io.BytesIO(GUN.advance(generations)._repr_png_())) as image:
        ys, xs = lit(image).nonzero()
    assert len(set(xs)) > 150
    assert np.corrcoef(xs, ys)[0, 1] > 0.999  # the stream of gliders


@pytest.mark.parametrize(
    ("pattern", "step", "frames"), [(BLINKER, 1, 2), (GLIDER, 1, 4), (GLIDER, 3, 4), (GUN, 1, 30)]
)
def test_a_gif_loops_cleanly(tmp_path, pattern, step, frames):
    run_show(pattern, step=step, output=tmp_path / "loop.gif")
    with Image.open(tmp_path / "loop.gif") as image:
        assert (image.n_frames, image.info["loop"]) == (frames, 0)
        pictures = [lit(frame) for frame in ImageSequence.Iterator(image)]
    film = loop(analyze(pattern), step)
    camera = Camera.on(film.box, 720, 480)
    onward = Film(pattern, (*film.generations, film.generations[-1] + step), film.velocity)
    expected = [lit(camera.picture(frame.pattern, frame.x, frame.y)) for frame in onward]
    assert np.array_equal([*pictures, pictures[0]], expected)
    assert all(picture.any() for picture in pictures)


@pytest.mark.parametrize("name", ["nothing.png", "nothing.gif"])
def test_an_empty_pattern_has_an_empty_picture(tmp_path, name):
    run_show(Pattern.from_cells([]), output=tmp_path / name)
    with Image.open(tmp_path / name) as image:
        assert not lit(image).any()


@pytest.mark.parametrize("box", [(-1, -1, 2, 2), (-(2**70), 5, 2**71, 1), (7, 7, 1000, 999)])
def test_a_view_holds_its_box(box):
    view = View.of(box, 2, 2)
    assert max(view.width, view.height) <= 2
    assert view.holds(box)
    assert not view.holds((box[0], box[1], box[2] + 2 * 2**view.zoom, box[3]))


def test_an_analysis_in_a_notebook():
    html = analyze(R_PENTOMINO)._repr_html_()
    assert "Generation 1,103: 116 cells" in html
    assert "<td>xs4_33</td><td></td><td>8</td>" in html
    first, _ = re.findall(r'base64,([^"]+)', html)
    with Image.open(io.BytesIO(base64.b64decode(first))) as image:
        assert cells_drawn(image, 32) == R_PENTOMINO.to_array().tolist()
