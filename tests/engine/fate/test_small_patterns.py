"""The kernels' check of parts, against witnesses that are false or only just true."""

import numpy as np
import pytest

from drawings import BLINKER, BLOCK, GLIDER, drawn, together, turned
from lifecore import LIFE, Pattern, analyze, analyze_each
from lifecore.engines.tiles import Grid
from lifecore.engines.work import MEMORY, Meter
from lifecore.fate import small_patterns
from lifecore.kernels.grids import settling
from lifecore.kernels.lists.blocks import to_blocks
from lifecore.kernels.lists.geometry import within
from lifecore.objects.constellation import Constellation
from lifecore.shapes.cells import NEAR
from witnesses import orbit_of


def settled(pattern):
    """The generation at which its ending began."""
    settler = small_patterns._Settler(LIFE, MEMORY)
    found = settler.settle([pattern.cells], Meter(20_000)).ending(0)
    return found and found[1]


def concluded(pattern, whole, mismatch=-4, meetings=64, points=1024):
    """That generation, if the kernel takes those parts for the pattern 40 generations on."""
    grid, run = Grid.of(pattern.advance(40).cells, LIFE, MEMORY), settling.RUN.new()
    grid.state.generation, run.samples, run.work_limit = 40, 1, 10_000
    saved = to_blocks(pattern.cells)
    room = (np.zeros(shape, np.int64) for shape in ((99, 2), (meetings, 4), (points, 3), 2048))
    given = saved, np.array([0, len(saved)]), whole.model, mismatch, within(NEAR)
    return run.start if settling.conclude(grid.state, run, *given, *room) >= 0 else None


def of(*placed):
    return Constellation([orbit for orbit, *_ in placed], np.array([xy for _, *xy in placed]))


ASH = together(BLOCK, BLINKER.moved(9, 0), GLIDER.moved(20, 20))


PARTS = (
    (orbit_of(BLOCK, 1), 0, 0),
    (orbit_of(BLINKER, 2), 9, 0),
    (orbit_of(GLIDER, 4, 1, 1), 30, 30),
)


def test_parts_that_are_not_the_pattern():
    assert settled(ASH) == concluded(ASH, of(*PARTS)) == 0
    for false in (PARTS[1:], [(PARTS[0][0], 1, 0), *PARTS[1:]], PARTS * 2):
        assert concluded(ASH, of(*false)) is None


def test_parts_need_two_dead_cells_between_them():
    block = orbit_of(BLOCK, 1)
    for x, start in ((3, None), (4, 0)):
        pair, parts = together(BLOCK, BLOCK.moved(x, 0)), of((block, 0, 0), (block, x, 0))
        assert concluded(pair, parts) == start


def test_no_room_to_compare_envelopes_is_no_proof():
    block, pair = orbit_of(BLOCK, 1), together(BLOCK, BLOCK.moved(3, 0))
    assert concluded(pair, of((block, 0, 0), (block, 3, 0)), points=2) is None


def test_no_room_to_list_the_meetings_is_no_proof():
    assert concluded(ASH, of(*PARTS), meetings=0) is None


def test_a_hint_that_is_too_late_is_not_taken_for_the_lifespan():
    assert concluded(drawn("OO O."), of(PARTS[0])) == 1
    assert concluded(drawn("OO O."), of(PARTS[0]), mismatch=4) is None


def test_many_together_end_as_each_alone(monkeypatch):
    soups = [Pattern.soup(f"k{n}", rule=rule) for rule in ("Life", "tlife") for n in range(70)]
    expected = list(map(analyze, soups))
    monkeypatch.setattr(small_patterns, "MOST_KNOWN", 20)
    small_patterns._per_thread.settler = None
    assert list(analyze_each(soups)) == expected
    small_patterns._per_thread.settler = None


def test_an_orbit_that_is_false_is_not_used(monkeypatch):
    monkeypatch.setattr(small_patterns.Clusters, "orbit", lambda *_: orbit_of(GLIDER, 4))
    assert settled(GLIDER) is None


def test_a_ship_that_is_aimed_at_a_block_has_not_settled():
    assert settled(together(GLIDER, BLOCK.moved(40, 40))) > 140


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
