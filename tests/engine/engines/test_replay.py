"""Replayed stretches against the other engines."""

from itertools import islice
from pathlib import Path

import numpy as np
import pytest

import lifelex
from drawings import GLIDER, together
from lifecore import Pattern, TooLargeError, analyze
from lifecore.engines.replay import STEP, Replay
from lifecore.engines.work import Meter
from witnesses import history_of

COUNTER = Path("/usr/share/golly/Patterns/Life/Oscillators/p103079214841.rle")


def replay_of(pattern):
    return Replay(pattern.cells, history_of(pattern).phases, 1 << 28, Meter())


@pytest.fixture
def counter():
    if not COUNTER.exists():
        pytest.skip("Golly's patterns are not here")
    return lifelex.pattern(COUNTER)


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S125", "B2-a/S12", "B2/S34H"])
def test_soups_that_stay_in_their_box(rule):
    compared = 0
    for seed in range(25):
        soup = Pattern.random(9, 9, seed=seed, rule=rule)
        try:
            found = [replay_of(soup).cells_after(steps) for steps in (1, 7, 10**9)]
        except TooLargeError:
            continue
        compared += 1
        for cells, steps in zip(found, (1, 7, 10**9), strict=True):
            assert np.array_equal(cells, soup.advance(STEP * steps).cells)
    assert compared >= 5


def test_a_counter_whose_digits_lie_beside_what_is_replayed(counter):
    replay = replay_of(counter)
    for steps in (25, 1537, 24 * 4**4 + 5, 150_001):
        assert np.array_equal(replay.cells_after(steps), counter.advance(STEP * steps).cells)


def test_a_counter_is_decided(counter):
    found = analyze(counter)
    assert (found.fate, found.period, found.stabilizes_at) == ("oscillator", 4**13 * 1536 - 263, 0)


def test_the_first_return_is_found():
    pattern = together(
        lifelex.pattern("pentadecathlon"), lifelex.pattern("twin bees shuttle").moved(50, 0)
    )
    earlier, later = next(filter(None, replay_of(pattern).look_for_a_return(20)))
    assert later - earlier == analyze(pattern).period


def test_a_pattern_that_leaves_its_box_is_refused():
    with pytest.raises(TooLargeError, match="leaves its box"):
        replay_of(GLIDER).cells_after(100)


def test_a_replay_knows_when_it_is_in_vain(counter, monkeypatch):
    monkeypatch.setattr("lifecore.engines.replay._MOST_RUNS_PER_REPLAY", 40)

    def after_a_while(pattern):
        replay = Replay(pattern.cells, history_of(pattern).phases, 1 << 28, Meter())
        assert not any(islice(replay.look_for_a_return(30), 60))
        return replay.is_in_vain

    assert after_a_while(Pattern.random(60, 60, seed=1, rule="B345/S5"))
    assert not after_a_while(counter)
