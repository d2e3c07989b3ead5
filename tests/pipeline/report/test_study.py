"""Curves and endings, against plain runs."""

import zipfile

import numpy as np
import pytest

import lifelex
from lifecore.display.drawing import png
from lifecore.formats import read
from lifelex.report.curve import population_curve
from lifelex.report.ending import POSTER_SIZE, ending_of
from sites import page, site_of, text_of

R_PENTOMINO = read("b2o$2o$bo!").pattern
ROW = {
    "fate": "disperses",
    "stabilizes_at": 1103,
    "expansion_factor": None,
    "period": 2,
    "final_population": 116,
    "growth_kind": None,
    "generations_run": None,
}


@pytest.mark.parametrize(
    ("rule", "settles", "period"),
    [
        ("B3/S23", 30, 2),
        ("B3/S23", 1103, 10**15),
        ("B3/S23", 300_000, 2),
        ("B36/S23", 150, 1),
        ("B3/S23:T20,20", 700, 2),
    ],
)
def test_a_curve_runs_a_little_past_settling(rule, settles, period):
    pattern = R_PENTOMINO.with_rule(rule)
    curve = population_curve(pattern, ROW | {"stabilizes_at": settles, "period": period})
    assert settles < curve.generations[-1] < 5 * settles
    expected = [pattern.advance(n * curve.step).population for n in range(len(curve.populations))]
    assert (curve.populations, curve.is_cut_short) == (expected, False)
    assert max(expected) <= curve.up.end
    assert 3 <= len(curve.across.ticks) <= 6


def test_the_curve_of_an_unsettled_pattern_covers_its_run():
    row = ROW | {"stabilizes_at": None, "generations_run": 90_000}
    assert 90_000 <= population_curve(R_PENTOMINO, row).generations[-1] < 92_000


def test_a_page_says_what_was_too_costly(tmp_path, monkeypatch):
    monkeypatch.setattr("lifelex.report.curve._WORK_TO_SETTLE", 500)
    monkeypatch.setattr("lifelex.report.ending._WORK", 500)
    text = text_of(page(site_of(tmp_path, {"r.rle": R_PENTOMINO.to_rle()}), "r"))
    assert "The curve is cut short at generation" in text
    assert "lifelex show --generations 1103" in text


def test_an_ending_is_framed_without_the_ships_that_have_left():
    (left, right), (top, bottom) = ending_of(R_PENTOMINO, ROW).frame["box"]
    assert (right - left, bottom - top) == (109, 51)


def test_an_ending_that_is_too_wide_to_play_is_a_picture():
    ending = ending_of(R_PENTOMINO, ROW | {"stabilizes_at": 10**8})
    assert ending.picture == png(R_PENTOMINO.advance(10**8), *POSTER_SIZE, fill=True)
    assert ending.frame is None


def published_curve(shared, name):
    with zipfile.ZipFile(shared / "sawtooths.zip") as archive:
        pattern = lifelex.pattern(archive.read(f"{name}.rle").decode())
    found = lifelex.analyze(pattern)
    row = ROW | {"expansion_factor": found.expansion_factor}
    return population_curve(pattern, row, found.certificate)


@pytest.mark.shared
def test_a_curve_has_no_teeth_that_come_from_sampling(shared):
    assert len(set(published_curve(shared, "gliderloop").populations)) == 1


@pytest.mark.shared
def test_a_parabolic_sawtooth_shows_a_few_whole_teeth(shared):
    populations = np.array(published_curve(shared, "parabolicsawtooth").populations)
    is_high = populations > populations.mean()
    assert np.ptp(populations) > 300 and 6 <= np.count_nonzero(np.diff(is_high)) <= 20
