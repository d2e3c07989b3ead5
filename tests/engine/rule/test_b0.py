"""Rules with B0, whose background is alive for ever or blinks."""

import json
import pickle
import zipfile
from dataclasses import replace
from math import lcm

import numpy as np
import pytest

import lifelex
from certificates import with_value
from drawings import GUN, R_PENTOMINO
from lifecore import CertificateError, Pattern, Rule, analyze, verify
from lifecore.engines import reference
from lifecore.engines.work import Meter
from lifecore.fate.checking.knot import Knot
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.collections.check import Collection, Member
from lifecore.fate.endings.growth.check import Growth, Shift
from lifecore.fate.endings.growth.check.families import Family
from lifecore.fate.endings.nets.check import FRAME, Net, sides
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.formats import PatternFile, read, write_rle
from lifecore.objects.cell_sets import to_keys
from pattern_files import needs_golly, read_by_golly
from strategies import ENDLESS, FAMILIES, FINITE, grid_spelling, soup_on, spelling
from witnesses import history_of

WITH_B0 = [family for family in FAMILIES if family != "W"]
# Day & Night is its own reversal. So this rule, which swaps dead and alive after each of its steps,
# does the same to the cells that differ from the background.
STROBED = "B01245/S0125"
LONE_CELL = Pattern.from_cells([(0, 0)], "B018/S")


def really(soup, generations):
    """On an array of true states, whose edges are joined too far off to matter."""
    table, margin = np.frombuffer(soup.rule.table, np.uint8), generations + 2
    alive = np.pad(soup.to_array(), margin) ^ (table[0] & table[-1])
    for _ in range(generations):
        around = 0
        for y, x in np.ndindex(3, 3):
            around = 2 * around + np.roll(alive, (1 - y, 1 - x), (0, 1)).astype(int)
        alive = table[around]
    return np.argwhere(alive != alive[0, 0])[:, ::-1] + soup.bounds[:2] - margin


@pytest.mark.parametrize("family", WITH_B0)
def test_every_engine_keeps_to_the_true_states(family):
    for seed in range(4):
        soup = Pattern.random(30, 20, 0.4, seed, spelling(family, seed, has_b0=True))
        on_hashlife = Run(soup.cells, soup.rule, Meter())
        for generations in (1, 2, 7, 20, 37):
            after = soup.advance(generations)
            assert np.array_equal(after.cells, really(soup, generations))
            assert np.array_equal(after.cells, reference.step(soup.cells, soup.rule, generations))
            assert on_hashlife.pattern(generations) == after
            assert after.advance(37 - generations) == soup.advance(37)
        for step in (1, 3, 4):
            expected = [soup.advance(n).population for n in range(1, 20, step)]
            assert np.vstack([*soup.advance(1).sizes(18, step)])[:, 0].tolist() == expected


def test_a_long_run_changes_engines_at_odd_generations():
    soup = Pattern.random(60, 60, seed=4, rule="Day & Night")
    strobed = soup.with_rule(STROBED)
    for start, generations in ((0, 100_001), (1, 100_001), (3, 2**40)):
        after = strobed.advance(start).advance(generations)
        assert after.with_rule(soup.rule) == soup.advance(start + generations)


@needs_golly
@pytest.mark.parametrize("form", ["", *FINITE, *ENDLESS])
def test_against_golly(form, tmp_path):
    for seed, family in enumerate(("counts", "letters", "H", "V", "MAP512"), len(form)):
        rule = f"{spelling(family, seed, has_b0=True)}:{grid_spelling(form, seed)}"
        soup = soup_on(rule, seed) if form else Pattern.random(30, 20, 0.4, seed, rule)
        for start, end in ((0, 21), (1, 22)):
            text = write_rle(PatternFile(soup.advance(start), generation=start))
            theirs = read_by_golly(text, tmp_path, end, "QuickLife")
            ours = soup.advance(end).cells_in_box()
            assert np.array_equal(theirs.pattern.cells_in_box(), ours), rule  # it saves no place
        if form:
            assert np.array_equal(reference.step(soup.cells, soup.rule, 3), soup.advance(3).cells)


def test_files_say_when_the_background_is_alive():
    odd = LONE_CELL.advance(1)
    assert str(odd.rule) == "B018/S" and odd.rule != LONE_CELL.rule
    assert read(odd.to_rle()).pattern == read(odd.to_macrocell()).pattern == odd
    assert pickle.loads(pickle.dumps(odd)) == odd
    assert odd.digest != odd.with_rule("B018/S").digest
    assert odd.rewound(1) == LONE_CELL
    assert odd.find(LONE_CELL, phases=True) == [(0, 0)]


def test_every_period_is_even():
    found = analyze(LONE_CELL)
    assert (found.fate, found.period, found.apgcode) == ("oscillator", 2, "xp2_1")
    block = analyze(Pattern.from_apgcode("xs4_33", STROBED))
    assert (block.fate, block.period, block.mod, block.apgcode) == ("oscillator", 2, 2, "xp2_33")
    assert not Recurrence(0, 1, 0, 0).holds(history_of(block.pattern))
    data = json.loads(block.certificate)
    for path, value in ((("objects", 0, "period"), 1), (("generation",), 1)):
        with pytest.raises(CertificateError):
            verify(block.pattern, with_value(data, ("proof", *path), value))


@pytest.mark.parametrize(("time", "holds"), [(1, False), (2, True)])
def test_cells_that_come_back_on_the_other_background_prove_nothing(time, holds):
    block = Pattern.from_apgcode("xs4_33", STROBED)
    head = Family((0,), to_keys(block.cells), np.zeros(4, np.int64))
    member = Member(Recurrence(0, 2, 0, 0), history_of(block))
    for witness in (
        Growth([head], 0, time, [{"": Shift(0, 0, 1)}]),
        Collection([member], time, time),
        Net([(a, b, Knot(0, 0, time)) for a, b in sides(FRAME)], 1 << 24, 0),
    ):
        assert witness.holds(history_of(block)) == holds, type(witness).__name__


@pytest.mark.parametrize("grid", ["", ":T13,11", ":P12,12", ":T0,9"])
def test_a_strobed_rule_ends_as_its_plain_one_does(grid):
    for seed in range(12):
        soup = Pattern.random(7, 7, 0.6, seed, f"Day & Night{grid}")
        plain, strobed = analyze(soup), analyze(soup.with_rule(STROBED + grid))
        assert strobed.stabilizes_at == plain.stabilizes_at is not None
        assert strobed.period == (plain.period and lcm(plain.period, 2))
        assert verify(strobed.pattern, strobed.certificate)["fate"] == strobed.fate


@pytest.mark.parametrize("pattern", [R_PENTOMINO, GUN, "pulsar"])
def test_antilife_is_life(pattern):
    life = analyze(pattern := lifelex.pattern(pattern))
    anti = analyze(pattern.with_rule("AntiLife"))
    assert replace(anti, pattern=pattern, min_rule=life.min_rule, max_rule=life.max_rule) == life


@pytest.mark.parametrize("rule", ["AntiLife", STROBED, "B018/S"])
def test_it_runs_alike_in_the_least_and_greatest_rule(rule):
    pattern = LONE_CELL if rule == "B018/S" else Pattern.from_apgcode("xs4_33", rule)
    found = analyze(pattern)
    assert found.min_rule != found.max_rule
    for end in map(Rule.parse, (found.min_rule, found.max_rule)):
        assert (end.background(0), end.blinks) == (pattern.rule.background(0), pattern.rule.blinks)
        for generation in (1, 2):
            theirs, ours = pattern.with_rule(end).advance(generation), pattern.advance(generation)
            assert np.array_equal(theirs.cells, ours.cells)


def check_in_both_phases(pattern, effort=1):
    """Returns its fate."""
    even, odd = (analyze(pattern.advance(n), effort) for n in (0, 1))
    if "unsettled" in (even.fate, odd.fate):
        return "unsettled"
    shifted = {name: getattr(even, name) for name in ("stabilizes_at", "final_population")}
    assert replace(odd, pattern=pattern, **shifted) == even, pattern.to_rle()
    assert odd.stabilizes_at == max(even.stabilizes_at - 1, 0)
    for found in (even, odd):
        verify(found.pattern, found.certificate)
        for later in (found.stabilizes_at + 999, found.stabilizes_at + 1000):
            assert found.population_at(later) == found.pattern.advance(later).population
    if even.objects is not None:
        assert sorted(one.apgcode for one in even.objects) == sorted(o.apgcode for o in odd.objects)
    return even.fate


@pytest.mark.shared
def test_published_ships_and_their_collisions(shared):
    with zipfile.ZipFile(shared / "ships-b0.zip") as archive:
        ships = [read(archive.read(name)).pattern for name in archive.namelist()[::25]]
    assert {check_in_both_phases(ship) for ship in ships} <= {"spaceship", "oscillator"}
    crashes = (ship | ship.rotated(2).moved(9, 12) for ship in ships)
    assert "disperses" in {check_in_both_phases(crash, 0.03) for crash in crashes}


@pytest.mark.parametrize("runs", ["bob2o$3bo$3obo$ob3o$bobo!", "b3o$obobo$ob2o!"])
def test_growth(runs):
    assert check_in_both_phases(read(runs, "B01234/S016").pattern) == "linear_growth"
