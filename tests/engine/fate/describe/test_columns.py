"""Every column of a proved row is exact, or null with a reason."""

from dataclasses import fields, replace
from fractions import Fraction

import numpy as np
import pytest

import lifelex
from drawings import BLINKER, BLOCK, GLIDER, GUN, LWSS, PENTADECATHLON, drawn, together, turned
from lifecore import Pattern, analyze
from lifecore.errors import NotEstablishedError
from lifecore.fate import decide
from lifecore.fate.checking.checksums import (
    Regular,
    draws_needed,
    has_none_by_checksum,
    has_none_lap_by_lap,
)
from lifecore.fate.describing.contents import contents
from pattern_files import GOLLY, needs_golly
from witnesses import history_of

FAR_GUN = turned(GUN, 3).moved(-199, -199)


def test_a_mismatch_that_changes_no_population():
    """A passing ship moves one cell of a spark."""
    ship, other = turned(lifelex.pattern("MWSS"), 1), lifelex.pattern("figure-8").advance(2)
    other = other.moved(30 - other.bounds[0], -9 - other.bounds[1])
    pair = together(ship, other)
    both = [(pair.advance(t), together(ship.advance(t), other.advance(t))) for t in range(160)]
    last = max(t for t, (real, apart) in enumerate(both) if real != apart)
    assert both[last][0].population == both[last][1].population
    assert analyze(pair).stabilizes_at == analyze(together(pair, FAR_GUN)).stabilizes_at == last + 1


@pytest.mark.parametrize("seed", range(6))
def test_ash_settles_beside_a_gun_when_it_does_alone(seed):
    soup = Pattern.random(5, 5, seed=seed)
    assert (
        analyze(together(soup, FAR_GUN.moved(-99, 200))).stabilizes_at
        == analyze(soup).stabilizes_at
    )


def test_a_checksum_finds_a_mismatch_just_before_the_base():
    history = history_of(together(GUN, drawn("OO").moved(-50, 0)))
    ending = Regular(history, 0, 60, [(0, 0), (15, 15)])
    assert [has_none_by_checksum(ending, 0, start, 60) for start in (0, 1)] == [False, True]


@pytest.mark.parametrize("shift", [(0, 0), (15, 15)])
def test_laps_find_the_same_mismatch_whichever_way_the_cells_are_moved_back(shift):
    history = history_of(together(GUN, drawn("O... .O.. ..O. ...O").moved(-50, 0)))
    ending = Regular(history, 0, 60, [(0, 0), (15, 15)])
    found = [has_none_lap_by_lap(ending, shift, 0, start, 400) for start in range(4)]
    assert found == [False, False, True, True]


def test_laps_come_to_the_real_cells():
    rake = lifelex.pattern("space rake")
    history = history_of(rake)
    history.run_laps(7, 20, (10, 0), 9)
    expected = rake.moved(-rake.bounds[0], -rake.bounds[1]).advance(187)
    assert history.at(187).generation == 187
    assert Pattern.from_cells(history.cells(187)) == expected


def test_a_first_guess_that_one_checksum_wrongly_accepts_is_put_right(monkeypatch):
    pattern = together(GUN, Pattern.random(8, 8, seed=3).moved(-90, 0))
    right = analyze(pattern).stabilizes_at
    monkeypatch.setattr(
        "lifecore.fate.checking.growing.has_none_by_checksum",
        lambda ending, draw, *times: not draw or has_none_by_checksum(ending, draw, *times),
    )
    monkeypatch.setattr("lifecore.fate.describing.lifespan.draws_needed", lambda *_: 2)
    monkeypatch.setattr("lifecore.fate.describing.lifespan._population_settles", lambda *_: 0)
    assert analyze(pattern).stabilizes_at == right > 0


def test_what_one_checksum_misses_another_finds(monkeypatch):
    pattern = together(GUN, Pattern.random(8, 8, seed=3).moved(-90, 0))
    right = analyze(pattern).stabilizes_at
    monkeypatch.setattr(
        "lifecore.fate.describing.lifespan.has_none_by_checksum",
        lambda ending, draw, start, base: (
            not draw or has_none_by_checksum(ending, draw, start, base)
        ),
    )
    monkeypatch.setattr("lifecore.fate.describing.lifespan._population_settles", lambda *_: 0)
    assert analyze(pattern).stabilizes_at == right > 0


@pytest.mark.parametrize("base", [10**3, 2**30, 2**42, 2**52])
def test_checksums_are_drawn_until_a_miss_is_less_likely_than_one_in_a_trillion(base):
    history = history_of(GUN)
    draws = draws_needed(history, [Regular(history, 0, 60, [(0, 0), (15, 15)])], base)
    assert Fraction(5 * base, 2**61) ** draws < Fraction(1, 10**12)


def test_output_that_does_not_add_up_to_the_rate_is_not_reported(monkeypatch):
    def twice(*arguments):
        found = contents(*arguments)
        return replace(found, copies=2 * found.copies)

    monkeypatch.setattr("lifecore.fate.describing.output.contents", twice)
    found = analyze(GUN)
    assert (found.growth_rate, found.period, found.census) == (Fraction(1, 6), None, ())
    assert "does not add up" in found.detail


def test_a_wick_with_objects_beside_it_is_recognised_within_its_own_period():
    unit = together(drawn("O. .O"), drawn("O. .O").moved(2, 2), drawn("O. .O").moved(4, 4))
    unit = together(unit, unit.moved(6, 6), BLINKER.moved(20, 0))
    found = contents(history_of(BLOCK), unit.cells, np.array([(12, 12)]), 10**6, [])
    assert (apgcodes_in(found), found.joined) == (["xp2_7"], 12)


def apgcodes_in(found):
    return [orbit.apgcode for orbit in found.things] * found.copies


def test_a_tight_stream_is_gliders():
    """A glider every 14 generations, so that each has neighbours in common with the next."""
    unit = together(GLIDER, GLIDER.advance(14))
    found = contents(history_of(BLOCK), unit.cells, np.array([(7, 7)]), 28, [])
    assert (apgcodes_in(found), found.joined) == (["xq4_153"] * 2, 0)


def test_a_stream_of_slow_ships_that_cover_each_others_ground():
    ship = lifelex.pattern("2-engine Cordership")
    dx, dy = (found := analyze(ship)).dx, found.dy
    stream = contents(history_of(BLOCK), ship.cells, 7 * np.array([(dx, dy)]), 672, [])
    assert apgcodes_in(stream) == [found.apgcode]


def test_large_ships_in_file_are_recognised_from_on_board(monkeypatch):
    ship = lifelex.pattern("2-engine Cordership")
    shift = np.array([((found := analyze(ship)).dx, found.dy)])
    monkeypatch.setattr("lifecore.fate.describing.contents._MANY", 0)
    monkeypatch.setattr("lifecore.fate.describing.contents.Lattice.close_together", lambda *_: None)
    monkeypatch.setattr("lifecore.fate.describing.contents._SPANS", (4, 32))
    x, y = np.sign(shift[0]).tolist()
    stream = contents(history_of(BLOCK), ship.cells, 9 * shift, 32, [(-x, y, 12), (x, y, 12)])
    assert apgcodes_in(stream) == [found.apgcode]
    with pytest.raises(NotEstablishedError):
        contents(history_of(BLOCK), ship.cells, 9 * shift, 32, [(-x, y, 12)])


@pytest.mark.parametrize(("name", "period"), [("space rake", 20), ("Gosper glider gun", 30)])
def test_a_head_too_large_to_follow_has_the_period_of_its_output(name, period, monkeypatch):
    whole = analyze(pattern := lifelex.pattern(name))
    monkeypatch.setattr("lifecore.fate.endings.growth.describe.heads._CELLS_SWEPT", 1e-9)
    found = analyze(pattern)
    assert (found.period, found.detail[:22]) == (period, "No count in the census")
    made = [replace(row, count=None) for row in whole.census if row.per_period]
    assert list(found.census) == made


def test_a_wick_is_joined_and_nonsense_is_neither():
    history = history_of(BLOCK)
    wick = contents(history, drawn("O. .O").cells, np.array([(2, 2)]), 4, [])
    assert (wick.things, wick.joined * wick.copies) == ([], 2)
    with pytest.raises(NotEstablishedError):
        contents(history, drawn("OO").cells, np.array([(9, 0)]), 4, [])


def test_output_that_is_not_recognised_is_no_wick(monkeypatch):
    monkeypatch.setattr("lifecore.objects.clusters.first_return", lambda *_: None)
    monkeypatch.setattr("lifecore.objects.clusters._known_orbits", lambda _: {})
    found = analyze(GUN)
    assert (found.fate, found.growth_rate, found.stabilizes_at) == (
        "linear_growth",
        Fraction(1, 6),
        0,
    )
    assert (found.growth_kind, found.period, found.dx, found.census) == (None, None, None, ())
    assert "No growth_kind, period or census" in found.detail


def test_a_slow_oscillator_is_no_part_of_a_gun():
    slow = lifelex.pattern("Gabriel's p138").moved(-80, 0)
    found = analyze(together(GUN, slow))
    assert (found.period, sorted(c.period for c in found.census)) == (30, [4, 138])


@pytest.mark.parametrize(("name", "period"), [("Simkin glider gun", 120), ("p256 gun", 256)])
def test_a_boat_bit_is_no_part_of_a_guns_period(name, period):
    found = analyze(lifelex.pattern(name))
    assert (found.period, sum(kind.per_period or 0 for kind in found.census)) == (period, 1)
    gains = {found.population_at(n + period) - found.population_at(n) for n in (999, 999 + period)}
    assert len(gains) == 2  # the boat does come and go


def test_two_gliders_in_a_period_do_not_halve_it():
    found = analyze(together(GUN, GUN.advance(15).moved(60, 0)))
    assert (found.period, [kind.per_period for kind in found.census]) == (30, [2])


@needs_golly
def test_a_breeders_census_is_what_fills_its_area():
    found = analyze(lifelex.pattern(GOLLY / "Life/Breeders/breeder.lif"))
    (made,) = found.census
    assert (found.growth_kind, made.apgcode, made.count) == ("breeder", "xq4_153", None)
    assert 5 * made.per_period == found.growth_rate * found.period**2


@pytest.mark.parametrize(
    "pattern",
    [
        lambda: lifelex.pattern("spacefiller"),
        lambda: together(GUN, Pattern.random(8, 8, seed=3).moved(-90, 0)),
        lambda: together(LWSS, PENTADECATHLON.advance(12).moved(20, -7), BLINKER.moved(0, 50)),
        lambda: lifelex.pattern("2-engine Cordership"),
    ],
)
@pytest.mark.parametrize("allowance", [0, 300, 3000, 30_000])
def test_a_fate_outlives_its_description(pattern, allowance, monkeypatch):
    whole = analyze(pattern := pattern())
    for name in ("describe", "describe_parts"):
        describe = getattr(decide, name)
        monkeypatch.setattr(decide, name, lambda *most, of=describe: of(*most[:-1], allowance))
    found = analyze(pattern)
    assert (found.fate, found.evidence) == (whole.fate, "proved")
    names = [f.name for f in fields(found) if f.compare and f.name != "detail"]
    lost = [name for name in names if getattr(found, name) != getattr(whole, name)]
    assert all(not getattr(found, name) or name == "census" for name in lost)
    assert bool(lost) <= bool(found.detail)
    assert allowance or lost
    for generation in (0, 7, 10**6 + 1):
        assert found.population_at(generation) == whole.population_at(generation)


def test_a_split_that_is_not_known_to_be_finest_is_no_census(monkeypatch):
    monkeypatch.setattr("lifecore.objects.splitting._MOST_TRIES", 0)
    monkeypatch.setattr("lifecore.objects.clusters._known_orbits", lambda _: {})
    found = analyze(lifelex.pattern("triple pseudo"))
    assert (found.fate, found.census, found.detail[:9]) == ("still_life", (), "No census")


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("spark-beside-a-gun", {"stabilizes_at": 529, "period": 30}),
        ("tight-stream", {"growth_kind": "gun", "dx": 0, "growth_rate": Fraction(5, 14)}),
        ("thinned-gun", {"period": 60, "growth_rate": Fraction(1, 12)}),
        ("rake-with-sparks", {"period": 4, "dx": -4, "dy": 0, "growth_rate": Fraction(3, 4)}),
    ],
)
def test_traps(shared, name, columns):
    found = analyze(lifelex.pattern(shared / f"cases/traps/{name}.rle"))
    assert {column: getattr(found, column) for column in columns} == columns
    assert all((kind.per_period or 0) % 1 == 0 for kind in found.census)


@needs_golly
@pytest.mark.parametrize(
    ("name", "figures"),
    [("2c5-spaceship-rake-p240", ("rake", 240)), ("Day-and-Night-gun-and-antigun", ("gun", 400))],
)
def test_ships_in_a_close_file_whose_population_varies(name, figures):
    found = analyze(lifelex.pattern(next(GOLLY.rglob(f"{name}.rle"))))
    assert (found.growth_kind, found.period) == figures
