"""A certificate passes with no search, and no change to it proves anything that is false."""

import json
import pickle
import random
from fractions import Fraction
from typing import get_args

import pytest

import lifelex
from certificates import KINDS, analysis_of, places_in, with_value
from drawings import BLOCK, GLIDER, GUN, drawn, together
from lifecore import CertificateError, Pattern, analyze, verify
from lifecore.engines.tiles import Grid
from lifecore.engines.work import Meter
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.parts.check import Parts
from lifecore.results.analysis import Fate
from strategies import FINITE, grid_spelling, soup_on
from witnesses import ending_of

NONSENSE = [
    ...,
    None,
    True,
    -1,
    0,
    1.5,
    2**31,
    2**52,
    10**30,
    "",
    "o!",
    "9999999o!",
    [],
    {},
    [[0, 0]],
]


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_passes_without_tiles_wherever_it_lies(kind, monkeypatch):
    found = analysis_of(kind)
    pattern = found.pattern if found.pattern.rule.grid else found.pattern.moved(10**20, -7)
    certificate = pickle.loads(pickle.dumps(found)).certificate
    monkeypatch.setattr(Grid, "__init__", None)
    monkeypatch.setattr(Pattern, "advance", None)
    claims = verify(pattern, certificate)
    assert kind == "cycles" or None not in (claims["stabilizes_at"], claims["final_population"])
    for name, value in claims.items():
        assert getattr(found, name) == (Fraction(value) if name == "growth_rate" else value)


def test_every_kind_of_proof_is_among_them():
    kinds = {json.loads(analysis_of(kind).certificate)["proof"]["kind"] for kind in KINDS}
    assert kinds == {
        "parts",
        "recurrence",
        "growth",
        "collection",
        "net",
        "cycles",
        "cycle",
        "convoy",
    }


@pytest.mark.parametrize("rule", ["Life", "B36/S23", "B2-a/S12", "B2/S34H"])
def test_the_quick_path_agrees_with_the_plain_check(rule):
    found = [analyze(Pattern.soup(f"plain{n}", rule=rule), 0.1) for n in range(40)]
    proved = [one for one in found if one.certificate]
    assert all(verify(one.pattern, one.certificate)["fate"] == one.fate for one in proved)
    assert len(proved) > 35


def test_soups_on_grids():
    for seed, form in enumerate(FINITE):
        found = analyze(soup_on(f"Life:{grid_spelling(form, seed, 20)}", seed))
        assert verify(found.pattern, found.certificate)["period"] == found.period


def test_an_unsettled_pattern_has_none():
    assert analyze(CHAOS, effort=0.01).certificate is None


@pytest.mark.parametrize("kind", KINDS)
def test_every_other_claim_is_refused(kind):
    found = analysis_of(kind)
    data = json.loads(found.certificate)
    # Cycles are slow to check, so they are given only the fates that are nearly theirs.
    fates = ("sawtooth", "aperiodic", "linear_growth") if kind == "cycles" else get_args(Fate)
    for name, true in data["claims"].items():
        others = fates if name == "fate" else ["1/7", "0", 1] if name == "growth_rate" else []
        for false in others or [
            (true or 0) + 1,
            (true or 0) - 1,
            2 * (true or 1),
            float(true or 0),
        ]:
            if false != true or type(false) is not type(true):
                with pytest.raises(CertificateError):
                    verify(found.pattern, with_value(data, ("claims", name), false))


@pytest.mark.parametrize("kind", KINDS)
def test_it_proves_nothing_of_a_pattern_with_one_more_object(kind):
    found = analysis_of(kind)
    left, top, _, _ = found.pattern.bounds
    more = BLOCK.moved(left + 60, top if found.pattern.rule.grid else top + 70)
    other = found.pattern.with_rule("Life") | (BLOCK if kind == "cycle" else more)
    with pytest.raises(CertificateError):
        verify(other.with_rule(found.pattern.rule), found.certificate)


@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_one_is_refused_or_still_true(kind):
    found, chance, refused = analysis_of(kind), random.Random(kind), 0
    data = json.loads(found.certificate)
    places = [(path, value) for path, value in places_in(data) if path[0] != "claims"]
    for _ in range(60):
        path, value = chance.choice(places)
        nearby = [value + 1, value - 1, 2 * value, -value] * 4 if type(value) is int else []
        certificate = with_value(data, path, chance.choice([*NONSENSE, *nearby]))
        try:
            assert verify(found.pattern, certificate, effort=0.02) == data["claims"]
        except CertificateError:
            refused += 1
    assert refused > 30


def claiming(fate, proof, **claims):
    names = "stabilizes_at", "final_population", "period", "dx", "dy"
    return json.dumps(
        {"version": 1, "claims": dict.fromkeys(names) | claims | {"fate": fate}, "proof": proof}
    )


def parts(*objects, generation=0):
    return {"kind": "parts", "generation": generation, "objects": list(objects)}


CHAOS = Pattern.random(8, 8, seed=1, rule="B2/S")
A_BLOCK = {"rle": "2o$2o!", "period": 1, "dx": 0, "dy": 0}
A_GLIDER = {"rle": "bo$2bo$3o!", "period": 4, "dx": 1, "dy": 1}


def test_one_that_is_written_by_hand():
    proof = parts(A_GLIDER | {"at": [[0, 0]]}, A_BLOCK | {"at": [[10**9, 10**9 + 20]]})
    pattern = together(GLIDER, BLOCK.moved(10**9, 10**9 + 20))
    assert verify(pattern, claiming("disperses", proof, stabilizes_at=0))["fate"] == "disperses"


@pytest.mark.parametrize(
    ("pattern", "fate", "proof", "claims", "cause"),
    [
        (  # a collision a billion cells away
            together(GLIDER, BLOCK.moved(10**9, 10**9)),
            "disperses",
            parts(A_GLIDER | {"at": [[0, 0]]}, A_BLOCK | {"at": [[10**9, 10**9]]}),
            {},
            "does not hold",
        ),
        (
            BLOCK,
            "oscillator",
            parts(A_BLOCK | {"period": 2, "at": [[0, 0]]}),
            {},
            "first come back",
        ),
        (  # empty space is itself again however it is moved
            drawn("OO"),
            "spaceship",
            {"kind": "recurrence", "generation": 1, "period": 1, "dx": 1, "dy": 0},
            {},
            "does not hold",
        ),
        (BLOCK, "still_life", parts(A_BLOCK | {"at": [[0, 0], [0, 0]]}), {}, "does not hold"),
        (
            drawn("OOO"),
            "oscillator",
            {"kind": "recurrence", "generation": 0, "period": 6, "dx": 0, "dy": 0},
            {"period": 6},
            "period is 2, not 6",
        ),
        (
            BLOCK,
            "oscillator",
            {"kind": "recurrence", "generation": 0, "period": 6, "dx": 0, "dy": 0},
            {},
            "still_life",
        ),
        (
            GLIDER,
            "spaceship",
            {"kind": "recurrence", "generation": 0, "period": 4, "dx": 1, "dy": 1, "replay": True},
            {},
            "only a counter",
        ),
        (
            GUN,
            "oscillator",
            parts(A_BLOCK | {"period": 10**12, "at": [[0, 0]]}),
            {},
            "cannot be checked",
        ),
        (
            Pattern.random(8, 8, seed=1, rule="B2/S"),
            "dies",
            parts(generation=10**15),
            {},
            "more work",
        ),
    ],
)
def test_false_and_costly_ones(pattern, fate, proof, claims, cause):
    with pytest.raises(CertificateError, match=cause):
        verify(pattern, claiming(fate, proof, **claims), effort=0.01)


@pytest.mark.parametrize(
    "text", ["", "{", "[" * 10**5, "1" * 5000, "null", '{"version": 2}'], ids=len
)
def test_what_is_no_certificate(text):
    with pytest.raises(CertificateError):
        verify(BLOCK, text)


def test_an_ending_that_is_lost_again_has_not_begun():
    """The ship and the oscillator are as they would be alone both before and after they touch."""
    found = analysis_of("passing")
    data = json.loads(found.certificate)
    data["claims"] |= {"stabilizes_at": 0, "final_population": found.pattern.population}
    assert found.stabilizes_at > 0
    with pytest.raises(CertificateError, match="does not begin"):
        verify(found.pattern, json.dumps(data))


def test_a_rate_of_one_phase_is_refused():
    found = analyze(lifelex.pattern("gliderless"))
    assert verify(found.pattern, found.certificate)["growth_rate"] == "13/46"
    with pytest.raises(CertificateError, match='"13/46", not "15/46"'):
        verify(found.pattern, found.certificate.replace("13/46", "15/46"))


def test_a_pattern_that_is_run_as_a_tree(monkeypatch):
    monkeypatch.setattr("lifecore.fate.searching.history.BYTES_PER_CELL", 1 << 40)
    found = analyze(tree := Pattern.from_tree(GUN.moved(-1000, 77).tree))
    assert "corner" in json.loads(found.certificate)["proof"]
    assert verify(tree, found.certificate) == verify(GUN, found.certificate)


def test_a_sum_that_passes_the_modulus_still_gives_its_rate(monkeypatch):
    monkeypatch.setattr("lifecore.fate.checking.growing._HEADROOM", 1 << 70)
    found = analyze(lifelex.pattern("Noah's ark"))
    assert verify(found.pattern, found.certificate)["growth_rate"] == "559/1344"


def test_the_generation_after_parts_were_near_is_compared_too(monkeypatch):
    ending, history = ending_of(analysis_of("passing").pattern)
    differs = history.seek(ending.constellation, ending.generation, range(999), agrees=False)
    monkeypatch.setattr(Parts, "times_near", lambda *_: [(differs - 1, differs - 1)])
    assert not ending.begins_at(0, history)


def test_a_cell_cannot_belong_to_two_pieces():
    run = Run(BLOCK.cells, BLOCK.rule, Meter(memory=1 << 24))
    assert run.consists_of(0, [BLOCK.cells[:1], BLOCK.cells[1:]])
    assert not run.consists_of(0, [BLOCK.cells[:2], BLOCK.cells[1:]])


def test_a_member_that_moves_must_be_measured():
    found = analysis_of("collection")
    path = "proof", "members", 0, "stretches"
    with pytest.raises(CertificateError, match="stretches must be"):
        verify(found.pattern, with_value(json.loads(found.certificate), path, 0))
