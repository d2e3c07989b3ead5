"""Fates on bounded grids, against their definitions, and their checks against false witnesses."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from drawings import BLINKER, BLOCK, GLIDER, LWSS, PENTADECATHLON, drawn, together, turned
from lifecore import Pattern, analyze
from lifecore.engines.work import Meter
from lifecore.fate.endings.grids.check import GridRun
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from strategies import FINITE, soup_on

TUBE = "Life:T0,30"
EASTWARD, WESTWARD = LWSS, turned(LWSS, 1)


def history_of(pattern):
    return GridRun(pattern, Meter(memory=1 << 28))


def counts(found):
    return {entry.apgcode: entry.count for entry in found.census}


@pytest.mark.parametrize("form", FINITE)
def test_a_finite_grid_against_a_list_of_its_generations(form):
    for seed, rule in enumerate(["Life", "B2/S34H", "B36/S125"]):
        soup = now = soup_on(f"{rule}:{form.format(w=10, h=8, s=3)}", seed)
        seen = {}
        while (cells := frozenset(map(tuple, now.cells.tolist()))) not in seen:
            seen[cells], now = len(seen), now.advance(1)
        found, phases = analyze(soup), list(seen)[seen[cells] :]
        assert (found.stabilizes_at, found.final_population) == (seen[cells], len(cells))
        assert found.population_at(seen[cells] + 10**20 * len(phases) + 1) == len((2 * phases)[1])
        if not cells:
            assert found.fate == "dies"
            continue
        assert found.fate == ("oscillator" if len(phases) > 1 else "still_life")
        assert (found.period, found.max_population) == (len(phases), max(map(len, phases)))
        changes = sum(len(phase ^ phases[n - 1]) for n, phase in enumerate(phases))
        assert found.heat == Fraction(changes, len(phases))
        assert found.census or "No census" in found.detail


def test_a_glider_on_a_torus_is_an_oscillator_with_no_name():
    found = analyze(GLIDER.with_rule("Life:T8,8"))
    assert (found.fate, found.period, found.dx, found.heat) == ("oscillator", 32, 0, 4)
    assert (found.apgcode, found.mod, found.census) == (None, None, ())
    assert "round the grid" in found.detail


def test_an_ending_that_would_live_on_the_plane_has_its_names():
    found = analyze(together(BLOCK, BLINKER.moved(-6, -6)).with_rule("Life:K20,20"))
    alone = analyze(together(BLOCK, BLINKER.moved(-6, -6)))
    assert replace(found, pattern=alone.pattern) == alone


@pytest.mark.parametrize("shift", [0, 5, -11])
def test_objects_across_the_edges_of_a_torus_are_counted_whole(shift):
    halves = np.array([(5, 5), (6, 5), (5 + shift, 6), (6 + shift, 6)])
    cells = (halves + 6) % 12 - 6
    for grid, block in ((f"T12{shift:+},12", cells), (f"T12,12{shift:+}", cells[:, ::-1])):
        found = analyze(Pattern.from_cells(block, f"Life:{grid}"))
        assert (counts(found), found.stabilizes_at, found.apgcode) == ({"xs4_33": 1}, 0, None)


def test_an_ending_that_leans_on_an_edge_has_no_census():
    found = analyze(drawn("OO.OO OO.OO").fitted_to("Life:P5,2"))
    assert counts(found) == {"xs4_33": 2}
    found = analyze(drawn("OOOO O..O").fitted_to("Life:P4,2"))
    assert (found.fate, found.census) == ("still_life", ())
    assert "needs the grid's edges" in found.detail


def test_a_long_period_may_run_out_of_work():
    found = analyze(GLIDER.with_rule("Life:T1000,999"), effort=0.001)
    assert found.fate == "unsettled"
    assert found.generations_run > 0


@pytest.mark.parametrize(
    "pattern",
    [
        WESTWARD,
        together(WESTWARD.moved(-20, 0), PENTADECATHLON, EASTWARD.moved(30, 0)),
        together(EASTWARD.moved(-900, 0), BLOCK.moved(0, 11), BLINKER.moved(0, -9)),
    ],
)
def test_what_never_meets_a_tubes_edges_ends_as_on_the_plane(pattern):
    assert replace(analyze(pattern.with_rule(TUBE)), pattern=pattern) == analyze(pattern)


@pytest.mark.parametrize("grid", ["T0,21", "T21,0", "P0,21", "P21,0"])
def test_soups_in_tubes_and_strips_keep_to_their_laws(grid):
    for seed in range(12):
        soup = soup_on(f"{['Life', 'tlife', 'B2-a/S12'][seed % 3]}:{grid}", seed)
        found = analyze(soup)
        assert found.evidence == "proved"
        for generation in (found.stabilizes_at, found.stabilizes_at + 1001):
            assert found.population_at(generation) == soup.advance(generation).population


def test_a_glider_winds_along_a_tube():
    found = analyze(GLIDER.with_rule("Life:T10,0"))
    assert (found.fate, found.period, found.dx, found.dy) == ("spaceship", 40, 0, 10)


def test_a_ship_in_a_tube_is_not_settled_before_it_hits():
    pattern = together(EASTWARD.moved(-3000, 0), BLOCK.moved(0, 1)).with_rule(TUBE)
    assert analyze(pattern).stabilizes_at > 5900


def test_a_tube_is_alike_all_along():
    near = together(WESTWARD.moved(-20, 0), PENTADECATHLON).with_rule(TUBE)
    assert replace(analyze(near.moved(2**59, 0)), pattern=near) == analyze(near)


def test_false_cycles_fail():
    history = history_of(together(BLINKER, drawn("O").moved(-4, -4)).with_rule("Life:T12,12"))
    assert Recurrence(1, 2, 0, 0).holds(history)
    assert not any(Recurrence(*false, 0, 0).holds(history) for false in [(0, 2), (1, 1), (1, 3)])


def test_a_move_across_a_grid_proves_nothing():
    history = history_of(GLIDER.with_rule("Life:P30,30"))
    assert history.pattern(4) == history.pattern(0).moved(1, 1)
    assert not Recurrence(0, 4, 1, 1).holds(history)


def test_false_convoys_fail():
    def holds(*patterns, change=lambda parts: parts):
        history = history_of(together(*patterns).with_rule(TUBE))
        parts = [history.orbit_along(0, pattern.cells, 9) for pattern in patterns]
        return Parts(Constellation.in_place(*change(parts)), 0).holds(history)

    assert holds(EASTWARD)
    assert holds(BLOCK, BLOCK.moved(4, 0), EASTWARD.moved(20, 0))
    assert not holds(BLOCK, BLOCK.moved(3, 0))
    assert not holds(BLOCK, WESTWARD.moved(900, 0))
    assert not holds(BLOCK, BLOCK.moved(9, 0), change=lambda parts: parts[:1])
    assert not holds(
        EASTWARD, change=lambda parts: [Orbit(parts[0].rule, parts[0].cells, parts[0].starts, 0, 0)]
    )
    still = np.array([0, 3])
    assert not holds(
        BLINKER, change=lambda parts: [Orbit(parts[0].rule, parts[0].cells, still, 0, 0)]
    )
