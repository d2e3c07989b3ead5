"""The account of a reaction: what takes part, its steps, and where its outputs stand."""

import csv
import json

import numpy as np
import pytest

import lifelex
from drawings import BLINKER, BLOCK, GLIDER, together, turned
from lifecore import Pattern
from lifecore.engines import reference
from lifecore.engines.work import Meter, OutOfWorkError
from lifecore.objects.contacts import Contacts
from lifelex.sources import fetch

# Two gliders make a block, and a third then clears one away.
MAKES_A_BLOCK = lifelex.pattern("bo$2bo$3o7$7b3o$7bo$8bo!")
CLEARS_A_BLOCK = lifelex.pattern("bo$2bo$3o4$6b2o$6b2o!")


def mechanism(pattern):
    return lifelex.analyze(pattern).mechanism


def test_who_meets_whom_against_the_reference():
    """Until two objects meet, they do together what they do alone; and then they are within 2."""
    chance, met = np.random.default_rng(1), 0
    for seed in range(30):
        one = Pattern.random(5, 5, seed=seed)
        other = Pattern.random(5, 5, seed=seed + 100).moved(*chance.integers(8, 14, 2).tolist())
        run = Contacts(2, 0, one.rule, Meter())
        for number, pattern in enumerate((one, other)):
            run.add(pattern.cells, np.full(pattern.population, number))
        run.run_to(17)
        run.run_to(60)
        a, b, expected = one.cells, other.cells, []
        for time in range(61):
            if np.abs(a[:, None] - b).max(axis=2).min(initial=9) <= 2:
                expected = [time]
                break
            a, b = (reference.step(cells, one.rule, 1) for cells in (a, b))
        assert [contact.generation for contact in run.found] == expected
        met += len(expected)
    assert 3 < met < 27


def test_gliders_that_meet_before_their_eaters_are_no_eater():
    eater = lifelex.pattern("eater")
    (ship,) = (one for one in eater.components() if one.population == 5)
    left, top, _, _ = ship.rewound(80).bounds
    first = (eater - ship) | ship.rewound(120)
    found = mechanism(first | turned(first.moved(-left, -top), 1).moved(left + 4, top + 1))
    assert found.kind in ("synthesis", "collision")
    assert (found.ships, found.consumed, found.repeat_time) == (2, (), None)


def test_a_recipe_is_judged_step_by_step():
    made = mechanism(MAKES_A_BLOCK).outputs
    recipe = MAKES_A_BLOCK | CLEARS_A_BLOCK.moved(60, 60)  # whose glider's path is through step 1
    found = mechanism(recipe | MAKES_A_BLOCK.moved(0, 140))
    assert made == ("block",)
    assert (found.kind, found.steps, found.ships, found.from_infinity) == ("synthesis", 3, 5, True)
    assert (found.outputs, found.consumed) == (("block",), ())
    spoiled = mechanism(recipe | BLOCK.moved(55, 55))
    assert spoiled.from_infinity is False
    assert spoiled.detail.startswith("In step 2, the ship at (60, 60)")


def test_a_picture_of_the_product_is_no_obstacle():
    synthesis = lifelex.pattern("glider synthesis")
    place = synthesis.components()[0].rewound(200).bounds[:2]
    for idle, is_valid in (("pentadecathlon", True), ("pulsar", False)):
        picture = lifelex.pattern(idle).moved(*place).moved(-3, 0)
        assert mechanism(synthesis | picture).from_infinity is is_valid


def test_a_move_has_its_shift_as_drawn():
    pull = lifelex.pattern("block pull")
    (before,) = (one for one in pull.components() if one.population == 4)
    found = mechanism(pull)
    assert before.moved(found.dx, found.dy) == pull.advance(100)
    assert (found.consumed, found.outputs) == (("block",), ("block",))


def test_an_idle_oscillator_changes_no_figure():
    for name in ("eater", "F117"):
        alone = lifelex.pattern(name)
        assert mechanism(alone | BLINKER.moved(-90, 200)) == mechanism(alone)


@pytest.mark.parametrize("name", ["L156", "F117", "boojum reflector"])
def test_it_is_the_same_a_few_generations_later(name):
    pattern = lifelex.pattern(name)
    assert {mechanism(pattern.advance(time)) for time in (1, 2, 3)} == {mechanism(pattern)}


def test_a_ship_that_is_drawn_without_its_spark():
    found = mechanism(lifelex.pattern("eater1", 2))
    assert (found.kind, found.inputs) == ("eater", ("LWSS", "MWSS", "glider"))


@pytest.mark.parametrize(
    "name", ["p256 gun", "twin bees shuttle pair", "transparent block reaction"]
)
def test_an_active_object_in_a_gun_or_an_explosion_is_no_input(name):
    assert mechanism(name) is None


def test_a_salvo_that_is_too_long_to_split_keeps_what_is_sure(monkeypatch):
    def too_long(*_):
        raise OutOfWorkError

    salvo = lifelex.pattern("slow glider construction")
    whole = mechanism(salvo)
    monkeypatch.setattr(Contacts, "run_to", too_long)
    hasty = mechanism(salvo)
    assert (hasty.kind, hasty.ships, hasty.outputs) == (whole.kind, whole.ships, whole.outputs)
    assert (whole.steps, hasty.steps) == (1, None)


def test_every_mark_in_the_lexicon_holds_what_it_says():
    count = 0
    for entry in fetch.bundled().entries:
        for pattern in map(entry.pattern, range(1, len(entry.diagrams) + 1)):
            found = lifelex.analyze(pattern, effort=0.1).mechanism
            for mark in json.loads(found.marks) if found and found.marks else ():
                if any(mark["heading"]):
                    count += 1
                    assert is_a_free_ship(pattern, mark, found), (entry.name, mark)
    assert count > 500


def is_a_free_ship(pattern, mark, found):
    """An active output is taken away, so only what comes before that is in the real pattern."""
    actives = [one for one in json.loads(found.marks) if not any(one["heading"])]
    if mark["generation"] > min((one["generation"] or 10**9 for one in actives), default=10**9):
        return True
    (x, y, _, _), (left, top, width, height) = pattern.bounds, mark["box"]
    ship = pattern.advance(mark["generation"]).cropped(x + left, y + top, width, height)
    later = lifelex.analyze(ship)
    return later.fate == "spaceship" or (later.fate == "disperses" and mark["role"] == "input")


@pytest.mark.shared
def test_a_one_in_five_reflector_however_many_gliders_are_drawn(shared):
    whole = lifelex.pattern(shared / "cases/reactions/one-in-five-reflector.rle")
    first = whole.cropped(12, 92, 3, 3)
    parts = whole - together(*(first.rewound(92 * n) for n in range(5)))
    for count in (1, 2, 5, 7):
        found = mechanism(together(parts, *(first.rewound(92 * n) for n in range(count))))
        assert (found.kind, found.ships, len(found.inputs)) == ("reflector", count, 5)


@pytest.mark.shared
@pytest.mark.parametrize("name", ["answers/conduits", "answers/steps", "cases/reactions"])
def test_published_files(shared, name):
    with (shared / f"{name}.csv").open(encoding="utf-8") as file:
        answers = list(csv.DictReader(file))
    source = shared / (name if "cases" in name else f"{name.partition('/')[2]}.zip")
    for answer in answers:
        file_name = answer.pop("name")
        if file_name == "extremelyimpressive_synth":
            answer["ships"] = "29"  # its 30th glider is a picture of an exhaust, and meets nothing
        found = mechanism(f"{source}/{file_name}.rle")
        wanted = {
            column: value for column, value in answer.items() if value and column != "diagram"
        }
        assert {column: str(getattr(found, column)) for column in wanted} == wanted, file_name


@pytest.mark.parametrize(
    ("name", "category"),
    [
        ("glider", "spaceship"),
        ("V spark", "spark"),
        ("banana spark", "predecessor"),
        ("acorn", "methuselah"),
        ("diehard", "methuselah"),
        ("ants", "wick"),
        ("still life", "still_life"),
        ("houndstooth agar", "agar"),
        ("boojum reflector", "reflector"),
        ("gosper", "gun"),
        ("infinite growth", "puffer"),
        ("x = 0, y = 0\n!", "empty"),
        (GLIDER | BLOCK.moved(-9, -9), "assortment"),
        (Pattern.random(8, 8, seed=1, rule="Seeds"), None),
    ],
)
def test_categories(name, category):
    assert lifelex.analyze(name).category == category


def test_a_batch_with_no_folder_has_the_same_categories():
    assert lifelex.analyze_all(["eater", "acorn"]).category.tolist() == ["eater", "methuselah"]
