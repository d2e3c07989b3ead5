"""Rules: their spellings, and their symmetries."""

import pickle
from itertools import product

import numpy as np
import pytest
from hypothesis import given

from lifecore import LIFE, Pattern, PatternError, Rule
from lifecore.rule.neighbourhoods import NW, SE, E, N, S, W
from lifecore.rule.spelling import NAMES
from strategies import rules, seeded

LIFE_AS_MAP = (
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
)


@pytest.mark.parametrize(
    "spelling",
    [
        "B3/S23",
        "b3s23",
        "23/3",
        "S23/B3",
        " Life ",
        "B3/S2aceikn3",
        LIFE_AS_MAP,
        f"{LIFE_AS_MAP}==",
    ],
)
def test_spellings_of_life(spelling):
    assert Rule.parse(spelling) == LIFE


@pytest.mark.parametrize(
    ("spelling", "canonical"),
    [
        ("day and night", "B3678/S34678"),
        ("TLIFE", "B3/S2-i34q"),
        ("DryLifeHistory:t8", "B37/S23:T8,8"),
        ("B2nkiec_S21", "B2-a/S12"),
        ("B2a2c/S4-aceijk", "B2ac/S4nqrtwyz"),
        ("34/2h", "B2/S34H"),
        ("Life:K8,6", "B3/S23:K8,6*"),
        ("Life:T8-11,6", "B3/S23:T8-3,6"),
        *(("b2os2m34h", "B2o/S2m34H"), ("B1o2-p/S3mopH", "B12mo/S3H"), ("23/3/2", "B3/S23")),
        *(("R1,C0,M0,S2..3,B3..3,NM", "B3/S23"), ("R1,C0,M1,S3..4,B3..3,NM", "B3/S23")),
        *(("R1,C2,S2-3,B3,6", "B36/S23"), ("R1,C2,S,B2,NN:T8", "B2/SV:T8,8")),
        *(("1,3,3,3,4", "B3/S23"), ("34/2/2H", "B2/S34H"), ("g2b3s23", "B3/S23")),
    ],
)
def test_canonical_spellings(spelling, canonical):
    assert str(Rule.parse(spelling)) == canonical


def test_every_name_stands_for_a_canonical_spelling():
    assert {name: str(Rule.parse(name)) for name in NAMES} == NAMES


def test_hexagonal_letters_by_where_the_neighbours_lie():
    around = [N, E, SE, S, W, NW]  # in turn
    lying = {"2o": (0, 1), "2m": (0, 2), "2p": (0, 3), "3o": (0, 1, 2), "3m": (0, 1, 3)}
    lying |= {"3p": (0, 2, 4), "4o": (0, 1, 2, 3), "4m": (0, 1, 2, 4), "4p": (0, 1, 3, 4)}
    for name in lying:
        table = Rule.parse(f"B{name}/SH").table
        for other, places in lying.items():
            for turn, way in product(range(6), (1, -1)):
                assert table[sum(around[(turn + way * n) % 6] for n in places)] == (name == other)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        *(("W1", "even numbers"), ("R1,C3,S2,B3", "two states"), ("R1,C2,S2,B3,N+", "only NM")),
        *(("/2/3", "Generations"), ("B2/S/C3", "Generations"), ("Brian's Brain", "Generations")),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        *(("WireWorld", "rule tables"), ("B2o/S2m34", "2o"), ("MAPAAA", "86, 22 or 6")),
        *(("B9/S", "not spelt"), ("", "not spelt"), ("B2z/S", "2z"), ("B5/SV", "4 neighbours")),
        *(("B2a/SH", "2a"), ("B2a2/S", "two things"), ("W256", "254")),
        *(("Life:X8", "grid"), ("Life:K0,8", "endless"), ("Life:T8+1,0", "endless")),
        *(("Life:S8,9", "sphere"), ("Life:T8*,8", "twist"), ("Life:K8*,8*", "twist")),
        *(("Life:P8+1,8", "shift"), ("Life:T8+1,8+1", "shift"), ("Life:K8+1,8*", "shift")),
        ("Life:T2000000001", "limit"),
    ],
)
def test_other_rules_are_refused_with_the_cause(rule, cause):
    with pytest.raises(PatternError, match=f"not supported: .*{cause}"):
        Rule.parse(rule)


@pytest.mark.parametrize(
    ("rule", "count"), [("Life", 8), ("tlife", 8), ("B2/S013V", 8), ("B2/S34H", 12), ("W22", 2)]
)
def test_the_number_of_symmetries(rule, count):
    assert len(Rule.parse(rule).symmetries) == count


@seeded
@given(rules)
def test_a_symmetry_may_be_applied_before_or_after_running(rule):
    soup = Pattern.random(9, 9, seed=1, rule=rule)
    for matrix in np.reshape(rule.symmetries, (-1, 2, 2)):
        turned = Pattern.from_cells(soup.cells @ matrix.T, rule)
        assert turned.advance(3) == Pattern.from_cells(soup.advance(3).cells @ matrix.T, rule)


def test_pickling_keeps_the_spelling():
    assert str(pickle.loads(pickle.dumps(Rule.parse(f"{LIFE_AS_MAP}:S9")))) == f"{LIFE_AS_MAP}:S9"
