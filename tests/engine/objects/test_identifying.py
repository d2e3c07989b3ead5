"""The box, rotor, symmetry and rule range of an object, against their definitions."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

import lifelex
from drawings import BLINKER, BLOCK, GLIDER, LWSS, PENTADECATHLON, drawn, together, turned
from lifecore import Pattern, Rule, analyze
from lifecore.building.soups import SYMMETRIES
from lifecore.rule.neighbourhoods import ALL, CENTRE, HEXAGONAL, MOORE, images
from lifecore.rule.spelling import spell
from strategies import spelling

FROZEN, FROZEN_HEXAGONS = "B/S012345678", "B6/S0123456H"
OBJECTS = [
    BLOCK,
    GLIDER,
    together(PENTADECATHLON, BLINKER.moved(20, 0), BLOCK.moved(0, 20)),
    together(LWSS, LWSS.advance(1).moved(3, 9), turned(LWSS, 2).moved(-20, 1)),
    *(Pattern.random(7, 7, seed=1, rule=rule) for rule in ("B2/S34H", "B2-a/S12", "B23/S3V")),
]


def phases_of(found):
    settled = found.pattern.advance(found.stabilizes_at)
    return [settled.advance(time) for time in range(found.period + 1)]


@pytest.mark.parametrize(
    ("name", "box", "symmetry"),
    [
        ("pentadecathlon", (16, 9), "D4_+2"),
        ("pulsar", (15, 15), "D8_1"),
        ("blinker", (3, 3), "D4_+1"),
        ("beacon", (4, 4), "D4_x4"),
        ("aircraft carrier", (4, 3), "C2_2"),
        ("glider", (3, 3), "C1"),
        ("LWSS", (5, 4), "C1"),
    ],
)
def test_known_objects(name, box, symmetry):
    found = lifelex.analyze(name)
    assert (found.envelope_width, found.envelope_height, found.symmetry) == (*box, symmetry)


@pytest.mark.parametrize("pattern", [*OBJECTS, GLIDER.with_rule("Life:T8,6")])
def test_the_box_and_the_cells_that_change(pattern):
    found = analyze(pattern)
    phases = phases_of(found)
    if found.fate == "spaceship":
        box = max(phase.width for phase in phases), max(phase.height for phase in phases)
        assert (found.rotor, found.stator, found.temperature) == (None, None, None)
    else:
        sets = [set(map(tuple, phase.cells.tolist())) for phase in phases]
        box, active = together(*phases).bounds[2:], len(set.union(*sets))
        assert found.stator == len(set.intersection(*sets)) == active - found.rotor
        assert found.temperature == Fraction(found.heat, active)
    assert (found.envelope_width, found.envelope_height) == box


@pytest.mark.parametrize("pattern", OBJECTS)
def test_a_rule_range_holds_at_both_ends_and_fails_just_outside(pattern):
    found = analyze(pattern)
    phases, neighbours = phases_of(found), HEXAGONAL if "H" in str(pattern.rule) else MOORE

    def runs_alike(table):
        """By table, since a hundred rules would take long to prepare for the engines."""
        for phase, following in pairwise(phases):
            left, top, width, height = phase.bounds
            padded, around = np.pad(phase.to_array(), 2), 0
            for y, x in np.ndindex(3, 3):
                around = 2 * around + padded[y : y + height + 2, x : x + width + 2]
            if Pattern.from_array(table[around], phase.rule).moved(left - 1, top - 1) != following:
                return False
        return True

    kinds = np.min(
        [images(tuple(turn), neighbours) for turn in pattern.rule.symmetries.tolist()], 0
    )
    for end, outside in ((found.min_rule, 0), (found.max_rule, 1)):
        table = Rule.parse(end).outcomes
        assert runs_alike(table)
        assert phases[0].with_rule(end).advance(found.period) == phases[-1].with_rule(end)
        for kind in set(kinds[table != outside]) - {0}:  # B0 would fill empty space
            assert not runs_alike(np.where(kinds == kind, outside, table)), (end, kind)


def test_a_rule_that_is_not_isotropic_has_no_range_and_only_its_own_symmetries():
    table = bytes(bool(n & CENTRE or n == 0b010_101_000) for n in ALL)
    found = analyze(BLOCK.with_rule(Rule(table, "upright")))
    assert (found.symmetry, found.min_rule, found.max_rule) == ("D2_+2", None, None)
    assert "not isotropic" in found.detail


@pytest.mark.parametrize("family", ["counts", "letters", "H"])
def test_a_table_is_spelt_as_its_rule_is(family):
    for rule in (Rule.parse(spelling(family, seed)) for seed in range(5)):
        again = Rule.parse(spell(rule.outcomes, HEXAGONAL if family == "H" else MOORE))
        assert (again, str(again)) == (rule, str(rule))


@pytest.mark.parametrize("symmetry", SYMMETRIES[:16])
def test_a_soup_has_the_symmetry_of_its_name(symmetry):
    soup = Pattern.soup("k_abc1", symmetry, FROZEN)
    assert {analyze(turned(soup, way)).symmetry for way in (0, 1, 4)} == {symmetry}


HALF, THIRD, ACROSS, ALONG = (-1, 0, 0, -1), (0, -1, 1, -1), (0, -1, -1, 0), (0, 1, 1, 0)


@pytest.mark.parametrize(
    ("symmetry", "moves"),
    {
        "C2_1": [(HALF, 0, 0)],
        "C2_4": [(HALF, 1, 0)],
        "C3_1": [(THIRD, 0, 0)],
        "C3_3": [(THIRD, 1, 0)],
        "C6": [(HALF, 0, 0), (THIRD, 0, 0)],
        "D2_x": [(ACROSS, 0, 0)],
        "D2_xo": [(ALONG, 0, 0)],
        "D4_x1": [(ACROSS, 0, 0), (ALONG, 0, 0)],
        "D4_x4": [(ACROSS, 1, 1), (ALONG, 0, 0)],
        "D6_1": [(THIRD, 0, 0), (ACROSS, 0, 0)],
        "D6_1o": [(THIRD, 0, 0), (ALONG, 0, 0)],
        "D6_3": [(THIRD, 1, 0), (ACROSS, 1, 1)],
        "D12": [(THIRD, 0, 0), (ACROSS, 0, 0), (ALONG, 0, 0)],
    }.items(),
)
def test_hexagonal_symmetries(symmetry, moves):
    cells = {(9, 2), (10, 2), (12, 7)}
    for (a, b, c, d), dx, dy in 3 * moves:
        cells |= {(a * x + b * y + dx, c * x + d * y + dy) for x, y in cells}
    for turn in Rule.parse(FROZEN_HEXAGONS).symmetries.reshape(-1, 2, 2)[::5]:
        pattern = Pattern.from_cells(np.array([*cells]) @ turn.T, FROZEN_HEXAGONS)
        assert analyze(pattern).symmetry == symmetry


def test_a_period_too_long_to_draw_has_its_figures(monkeypatch):
    pattern = together(PENTADECATHLON, drawn("OOO").moved(20, 0))
    usual = analyze(pattern)
    monkeypatch.setattr("lifecore.objects.appearance._MOST_CELLS", 0)
    found = analyze(pattern)
    assert (found.apgcode, found.detail[:10]) == (None, "No apgcode")
    for name in ("envelope_width", "symmetry", "rotor", "max_rule", "mod"):
        assert getattr(found, name) == getattr(usual, name) is not None


def test_an_object_across_an_edge_has_a_range_but_no_symmetry():
    found = analyze(Pattern.from_cells([(-4, 0), (-4, 1), (3, 0), (3, 1)], "Life:T8,8"))
    assert (found.min_rule, found.stator, found.symmetry) == (analyze(BLOCK).min_rule, 4, None)
    assert "symmetry: its ending lies across an edge" in found.detail
