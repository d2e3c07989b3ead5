"""Something that never touches a pattern changes none of the pattern's own figures."""

import random
import zipfile
from collections import Counter
from math import lcm

import pytest

import lifelex
from drawings import BLINKER, BLOCK, GLIDER, GUN, PUFFER_TRAIN, R_PENTOMINO, drawn, turned
from lifecore import CertificateError, analyze, verify

# None of them sends anything to the south-south-east, or catches what flies on from there.
PATTERNS = {
    "dies": drawn("O.. .O. ..O"),
    "still_life": drawn("OO O."),
    "oscillator": drawn("OOO .O."),
    "spaceship": turned(GLIDER, 3),
    "disperses": R_PENTOMINO,
    "linear_growth": PUFFER_TRAIN,
    "sawtooth": lifelex.pattern("sawtooth"),
}


def census_of(found):
    return Counter({(one.apgcode, one.dx, one.dy): one.count for one in found.census if one.count})


@pytest.mark.parametrize("fate", PATTERNS)
def test_with_an_object_or_a_gun_far_off(fate):
    chance, alone = random.Random(fate), analyze(PATTERNS[fate])
    assert alone.fate == fate
    for other in (BLINKER, GUN) if fate == "sawtooth" else (BLOCK, BLINKER, GLIDER, GUN):
        other = other.moved(chance.randrange(600, 900), chance.randrange(2000, 3000))
        its, both = analyze(other), analyze(alone.pattern | other)
        assert verify(both.pattern, both.certificate)["fate"] == both.fate
        assert both.expansion_factor == alone.expansion_factor
        if fate == "sawtooth":
            least = None if its.growth_rate else alone.min_population + other.population
            assert both.min_population == least
            continue
        assert both.stabilizes_at == alone.stabilizes_at
        later = other.advance(alone.stabilizes_at)
        assert both.final_population == alone.final_population + later.population
        assert (both.growth_rate or 0) == (alone.growth_rate or 0) + (its.growth_rate or 0)
        assert census_of(both) == census_of(alone) + census_of(its)
        if alone.growth_rate:
            assert both.growth_kind == alone.growth_kind
            assert both.period == (lcm(alone.period, 30) if its.growth_rate else alone.period)


@pytest.mark.shared
def test_quadratic_growth_with_a_gun_that_it_never_reaches(shared):
    alone = analyze(published(shared, "quartermax", "lifewiki"))
    both = analyze(alone.pattern | GUN.moved(900, 900))
    figures = "fate", "growth_kind", "growth_rate", "period", "stabilizes_at"
    assert [getattr(both, name) for name in figures] == [getattr(alone, name) for name in figures]
    assert both.fate == "quadratic_growth"


def published(shared, name, collection="sawtooths"):
    with zipfile.ZipFile(shared / f"{collection}.zip") as archive:
        pattern = lifelex.pattern(archive.read(f"{name}.rle").decode())
    return pattern.moved(-pattern.bounds[0], -pattern.bounds[1])


@pytest.mark.shared
def test_a_gun_does_not_halve_a_tooth(shared):
    found = analyze(lifelex.pattern(shared / "cases/cycles/sawtooth-beside-a-gun.rle"))
    assert (found.fate, found.expansion_factor) == ("aperiodic", 4)
    assert verify(found.pattern, found.certificate)["expansion_factor"] == 4
    halved = found.certificate.replace('"expansion_factor":4', '"expansion_factor":2')
    with pytest.raises(CertificateError, match="expansion_factor is 4, not 2"):
        verify(found.pattern, halved)


@pytest.mark.shared
@pytest.mark.parametrize("place", [(-600, 0), (-900, 0)])
def test_a_blinker_beside_a_sawtooths_stream(shared, place):
    found = analyze(published(shared, "sawtooth260") | BLINKER.moved(*place))
    assert (found.fate, found.expansion_factor, found.min_population) == ("sawtooth", 4, 263)
