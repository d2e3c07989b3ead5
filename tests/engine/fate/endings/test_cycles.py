"""Cycles that lengthen: false witnesses fail, and true ones foretell the engine."""

import pickle
import random
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import lifelex
from certificates import analysis_of
from drawings import BLOCK, GLIDER, turned
from lifecore import analyze, verify
from lifecore.engines.work import Meter
from lifecore.fate.checking.knot import Knot
from lifecore.fate.endings.cycles import check as checks
from lifecore.fate.endings.cycles.check import Cycles
from lifecore.fate.endings.cycles.check.sites import Moment, Site, SiteModel
from lifecore.fate.endings.cycles.check.stages import Stage, is_apart
from lifecore.fate.endings.cycles.search import CyclesDecider
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.history import History
from witnesses import decider_for


def run_of(pattern):
    return History.of(pattern, Meter())


def witnesses(pattern):
    return decider_for(CyclesDecider, run_of(pattern), 1).guesses(Candidate(0, 1, is_last=True))


def sawtooth():
    return analysis_of("cycles")


def cycles_in(analysis):
    return analysis.population_law.terms[0][1].cycles


def published(shared, name):
    with zipfile.ZipFile(shared / "sawtooths.zip") as archive:
        pattern = lifelex.pattern(archive.read(f"{name}.rle").decode())
    return pattern.moved(-pattern.bounds[0], -pattern.bounds[1])


def with_a_block(pattern, cycles, x, y):
    """The pattern with a block, and its witness with that as ash."""
    kind = SiteModel((x, y, 0), Knot(0, 0, 1), (), 8, 4)
    return pattern | BLOCK.moved(x, y), replace(cycles, ash=[*cycles.ash, Site(kind, kind.source)])


def foretells_the_engine(analysis, later_cycles):
    cycles, chance = cycles_in(analysis), random.Random(1)
    stages = [cycles.stage_in(n, stage) for n in later_cycles for stage in cycles.stages]
    times = (chance.randrange(one.start.generation, one.end.generation) for one in stages)
    return all(analysis.population_at(t) == analysis.pattern.advance(t).population for t in times)


def test_the_lexicons_sawtooth():
    found = pickle.loads(pickle.dumps(sawtooth()))
    assert (found.fate, found.expansion_factor, found.min_population) == ("sawtooth", 121, 194)
    assert foretells_the_engine(found, [0, 1, 5])
    assert found.population_at(10**100) > 10**96
    assert found.population_at(1000) == found.pattern.advance(1000).population


def test_its_least_population_against_every_generation_near_a_foot():
    found, stages = sawtooth(), cycles_in(sawtooth()).stages
    start, end = stages[0].start.generation - 2000, stages[0].end.generation + 2000
    course = lifelex.history(found.pattern.advance(start), end - start)
    assert course.population.min() == found.min_population


def test_it_does_not_matter_how_it_is_drawn():
    other = analyze(turned(lifelex.pattern("sawtooth").advance(5001), 5).moved(10**30, -7))
    assert replace(other, pattern=sawtooth().pattern) == sawtooth()


@pytest.mark.parametrize("change", [-1, 1])
def test_a_factor_that_is_off_by_one(change):
    cycles = cycles_in(sawtooth())
    false = replace(cycles, factor=cycles.factor + change)
    last = replace(cycles.stages[-1], end=false.moment_in(1, cycles.stages[0].start))
    assert not replace(false, stages=[*cycles.stages[:-1], last]).holds(run_of(sawtooth().pattern))


def test_a_block_that_the_ship_meets_only_in_a_later_tooth():
    pattern, cycles = sawtooth().pattern, cycles_in(sawtooth())
    pattern = pattern.moved(-pattern.bounds[0], -pattern.bounds[1])
    ship = next(site for site in cycles.stages[1].sites if not site.kind.steps)
    x, y = ship.centre(cycles.moment_in(3, cycles.stages[0].start).generation)
    for aside, holds in ((0, False), (5000, True)):
        wider, witness = with_a_block(pattern, cycles, x + aside, y)
        run = History(wider.cells, wider.rule, Meter())
        assert witness.holds(run) == holds


@pytest.mark.shared
def test_a_block_that_is_met_only_in_the_tenth_tooth(shared):
    pattern = published(shared, "sawtooth562")
    cycles = next(witnesses(pattern))
    ship = max(cycles.stages[1].sites, key=lambda site: site.centre(10**9))
    x, y = ship.centre(cycles.moment_in(10, cycles.stages[0].start).generation)
    for aside, holds in ((0, False), (2000, True)):
        wider, witness = with_a_block(pattern, cycles, x, y + aside)
        assert witness.holds(run_of(wider)) == holds


def test_a_tooth_whose_length_changes_its_residue_later():
    """From the third tooth on, this witness has the gun half a period out when the block comes."""
    cycles = cycles_in(sawtooth())

    def slipped(site):
        first, (x, y, time) = site.stretches
        is_gun = site.kind.knot == (0, 0, 240)
        return site._replace(stretches=(first, (x, y, time + 120 * is_gun)))

    stages = [replace(stage, sites=list(map(slipped, stage.sites))) for stage in cycles.stages]
    assert stages != cycles.stages
    assert all(stage.is_clear() for stage in stages)
    assert not replace(cycles, stages=stages).holds(run_of(sawtooth().pattern))


def doubling(*motions):
    """One stage of small objects, each given by its centre and its knot."""
    kinds = (SiteModel((x, y, 0), knot, (), 8, 4) for x, y, knot in motions)
    sites = [Site(kind, kind.source) for kind in kinds]
    return Cycles([Stage(sites, Moment(0, (100, 100)), Moment(100, (200, 200)))], 2, [], [])


def test_sites_of_one_stage_that_meet_when_it_is_longer(monkeypatch):
    monkeypatch.setattr(checks, "_is_irregular", lambda *_: True)
    for y, holds in ((5000, False), (9000, True)):
        witness = doubling((1, 1, Knot(1, 1, 4)), (5000, y, Knot(0, 0, 1)))
        assert witness.holds(run_of(GLIDER | BLOCK.moved(5000, y))) == holds


@pytest.mark.parametrize(("x", "y"), [(1, 0), (0, -1), (-1, 1)])
def test_sites_that_just_keep_apart(x, y):
    """Two outer radii of 16, the 2 cells over which cells act together, and 3 for rounding."""
    for distance, is_clear in ((37, True), (36, False)):
        pair = doubling((0, 0, Knot(0, 0, 1)), (distance * x, distance * y, Knot(0, 0, 1)))
        assert pair.stages[0].is_clear() == is_clear


def test_no_cycles_are_proved_where_the_background_blinks(monkeypatch):
    monkeypatch.setattr(checks, "_is_irregular", lambda *_: True)
    witness = doubling((0, 0, Knot(0, 0, 2)))
    assert witness.holds(run_of(BLOCK.with_rule("Day & Night")))
    assert not witness.holds(run_of(BLOCK.with_rule("B01245/S0125")))


def test_what_is_regular_is_not_aperiodic(monkeypatch):
    false = doubling((1, 1, Knot(1, 1, 4)))
    assert not false.holds(run_of(GLIDER))
    monkeypatch.setattr(checks, "_is_irregular", lambda *_: True)
    assert false.holds(run_of(GLIDER))


def test_a_site_must_hold_all_that_it_does():
    cycles, look = cycles_in(sawtooth()), checks.looking_at(run_of(sawtooth().pattern))
    gun = max((kind for kind in cycles.models if not kind.is_event), key=lambda kind: kind.radius)
    assert gun.holds(look)
    for change in ({"radius": 31, "width": 1}, {"steps": ()}, {"knot": Knot(0, 0, 100)}):
        assert not replace(gun, **change).holds(look)


def test_being_apart_against_the_nearest_point():
    chance = np.random.default_rng(1)
    turns = np.linspace(0, 2 * np.pi, 3600, endpoint=False)
    directions = np.stack([np.cos(turns), np.sin(turns)])
    for _ in range(300):
        vectors = chance.integers(-9, 10, (5, 2)) + chance.integers(-6, 7, 2)
        best = (vectors @ directions).min(axis=0).max()
        if abs(best) > 0.05:
            assert is_apart(vectors[:3].tolist(), vectors[3:].tolist()) == (best > 0)


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("gliderloop", ("aperiodic", 2, None)),  # its gliders pass each other
        ("sawtooth1163", ("sawtooth", 2, 1163)),  # one flight lengthens only by a constant
    ],
)
def test_published_patterns(shared, name, figures):
    found = analyze(published(shared, name))
    assert (found.fate, found.expansion_factor, found.min_population) == figures
    assert verify(found.pattern, found.certificate)["fate"] == found.fate
    assert foretells_the_engine(found, [6])


@pytest.mark.shared
def test_output_that_is_left_for_good(shared):
    """Without one of its ships, this sawtooth leaves a blinker behind in each cycle."""
    with zipfile.ZipFile(shared / "lifewiki.zip") as archive:
        name = next(name for name in archive.namelist() if "movingsawtooth" in name)
        whole = lifelex.pattern(archive.read(name).decode())
    found = analyze(whole - whole.components()[18])
    assert (found.fate, found.expansion_factor, found.min_population) == ("aperiodic", 3, None)
    assert cycles_in(found).output
    assert foretells_the_engine(found, [0, 7])
