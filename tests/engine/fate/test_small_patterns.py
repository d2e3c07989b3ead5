"""The kernels' check of parts, against witnesses that are false or only just true."""

import numpy as np
import pytest

from drawings import BLINKER, BLOCK, GLIDER, drawn, together, turned
from lifecore import LIFE, analyze
from lifecore.engines.work import MEMORY, Meter
from lifecore.fate import small_patterns
from lifecore.kernels.grids import settling
from lifecore.objects.constellation import Constellation
from witnesses import orbit_of


def settled(pattern, change=None):
    settler = small_patterns._Settler(LIFE, MEMORY)
    if change:
        true_parts = settler._parts
        settler._parts = lambda *given: change(true_parts(*given))
    return settler.settle(pattern.cells, Meter(20_000))


def of(*placed):
    return Constellation([orbit for orbit, *_ in placed], np.array([xy for _, *xy in placed]))


ASH = together(BLOCK, BLINKER.moved(9, 0), GLIDER.moved(20, 20))


@pytest.mark.parametrize(
    "change",
    [
        lambda whole: Constellation(whole.orbits[1:], whole.corners[1:]),
        lambda whole: Constellation(whole.orbits, whole.corners + np.eye(3, 2, dtype=int)),
        lambda whole: Constellation([*whole.orbits] * 2, np.tile(whole.corners, (2, 1))),
    ],
    ids=["one missing", "misplaced", "each twice"],
)
def test_parts_that_are_not_the_pattern(change):
    assert settled(ASH).stabilizes_at == 0
    assert settled(ASH, change) is None


def test_parts_need_two_dead_cells_between_them():
    block = orbit_of(BLOCK, 1)
    for x, is_apart in ((3, False), (4, True)):
        found = settled(
            together(BLOCK, BLOCK.moved(x, 0)), lambda _, x=x: of((block, 0, 0), (block, x, 0))
        )
        assert bool(found) == is_apart


def concluded(pattern, monkeypatch, **changes):
    """With some of the last kernel's arguments changed."""
    names = "grid run saved starts model mismatch offsets cells found points slots"
    conclude = settling.conclude

    def changed(*arguments):
        given = dict(zip(names.split(), arguments, strict=True))
        return conclude(*(given | {n: change(given[n]) for n, change in changes.items()}).values())

    monkeypatch.setattr(settling, "conclude", changed)
    return settled(pattern)


def test_no_room_to_compare_envelopes_is_no_proof(monkeypatch):
    block = orbit_of(BLOCK, 1)
    model = of((block, 0, 0), (block, 3, 0))
    pair = together(BLOCK, BLOCK.moved(3, 0))
    assert concluded(pair, monkeypatch, model=lambda _: model.model, points=lambda p: p[:2]) is None


def test_no_room_to_list_the_meetings_is_no_proof(monkeypatch):
    assert settled(ASH)
    assert concluded(ASH, monkeypatch, found=lambda found: found[:0]) is None


def test_a_hint_that_is_too_late_is_not_taken_for_the_lifespan(monkeypatch):
    assert settled(drawn("OO O.")).stabilizes_at == 1
    assert concluded(drawn("OO O."), monkeypatch, mismatch=lambda mismatch: mismatch + 8) is None


def test_an_orbit_that_is_false_is_not_used(monkeypatch):
    monkeypatch.setattr(small_patterns.Clusters, "orbit", lambda *_: orbit_of(GLIDER, 4))
    assert settled(GLIDER) is None


def test_a_ship_that_is_aimed_at_a_block_has_not_settled():
    assert settled(together(GLIDER, BLOCK.moved(40, 40))).stabilizes_at > 140


@pytest.mark.parametrize("way", [0, 3, 5])
def test_a_ship_that_passes_close_by_at_every_distance(way, monkeypatch):
    passes = [
        turned(together(GLIDER.advance(phase), BLINKER.moved(14 + x, 14)), way)
        for x in range(-9, 9)
        for phase in range(2)
    ]
    found = list(map(analyze, passes))
    monkeypatch.setattr("lifecore.fate.decide.MOST_CELLS", -1)
    assert found == list(map(analyze, passes))
