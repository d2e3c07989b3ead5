"""The check of growth, against witnesses that are false or only just true."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from drawings import BLOCK, GLIDER, GUN, together
from lifecore.engines.work import Meter
from lifecore.errors import TooManyCellsError
from lifecore.fate.endings.growth.check import Growth, Shift, summands, unions
from lifecore.fate.endings.growth.check.families import Family
from lifecore.fate.endings.growth.check.unions import is_union
from lifecore.fate.endings.growth.search.separation import separation
from lifecore.kernels.lists.keys import sort
from lifecore.objects.cell_sets import to_cells, to_keys
from witnesses import ending_of, history_of

COMPASS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y])
REST, PERIOD = Shift(0, 0, 1), 10


def family(velocities, x, y, size=0):
    keys = tuple(to_keys(np.array(velocities)).tolist())
    return Family(keys, to_keys(np.array([(x, y)])), np.array([size]))


def separated(*planned):
    """For families, each with a plan or else with one shift."""
    plans = [plan if isinstance(plan, dict) else {"": plan} for _, plan in planned]
    return Growth([one for one, _ in planned], 0, PERIOD, plans).is_separated()


def heads(velocity, x, y):
    return separated(
        (family([(0, 0)], 0, 0), REST), (family([velocity], x, y), Shift(*velocity, 1))
    )


@pytest.mark.parametrize(("x", "y"), COMPASS.tolist())
def test_a_window_that_just_touches(x, y):
    """Two windows' reach, and the 3 cells that the other head has moved since the copied step."""
    assert heads((3 * x, 3 * y), 24 * x, 24 * y)
    assert not heads((3 * x, 3 * y), 23 * x, 23 * y)


def test_heads_that_close_in_however_slowly():
    assert not heads((-1, 0), 10**8, 0)
    assert heads((0, 1), 22, 0)  # the gap need not grow


def test_a_stream_needs_both_its_ends_out_of_sight():
    ends = {"0": REST, "1": Shift(4, 0, 1)}
    assert separated((family([(0, 0), (4, 0)], 0, 0, 11), ends))
    assert not separated((family([(0, 0), (4, 0)], 0, 0, 10), ends))  # 20 cells from the middle
    assert not separated((family([(0, 0), (4, 0)], 0, 0, 99), REST))
    assert not separated((family([(0, 0), (4, 0)], 0, 0, 99), {"1": REST, "0": Shift(4, 0, 1)}))


@pytest.mark.parametrize("missing", ["0", "10", "11"])
def test_a_plan_must_cover_its_family(missing):
    plan = {"0": REST, "10": Shift(4, 0, 1), "11": Shift(4, 0, 1)}
    stream = family([(0, 0), (4, 0)], 0, 0, 99)
    assert separated((stream, plan))
    assert not separated((stream, {name: plan[name] for name in plan if name != missing}))


def test_a_shift_of_several_periods_spoils_more_of_each_end():
    """Three periods at rest get the last 2 units wrong, as well as the end itself."""
    plan = {"0": Shift(0, 0, 3), "1": Shift(4, 0, 1)}
    assert separated((family([(0, 0), (4, 0)], 0, 0, 15), plan))
    assert not separated((family([(0, 0), (4, 0)], 0, 0, 14), plan))


def test_a_head_drifts_further_from_a_shift_of_several_periods():
    def at(x):
        still, flying = family([(0, 0)], 0, 0), family([(3, 0)], x, 0)
        return separated((still, Shift(0, 0, 5)), (flying, Shift(3, 0, 1)))

    assert (at(36), at(35)) == (True, False)


def test_a_stream_that_is_aimed_at_a_far_block():
    def with_block(x, y):
        stream = family([(0, 0), (4, 0)], 0, 0, 99), {"0": REST, "1": Shift(4, 0, 1)}
        return separated(stream, (family([(0, 0)], x, y), REST))

    assert not with_block(10**8, 0)
    assert (with_block(10**8, 25), with_block(10**8, 24)) == (True, False)


def test_each_corner_of_an_area_needs_the_far_side_out_of_sight():
    area = family([(0, 0), (4, 0), (0, 4)], 0, 0, 400)
    corners = [REST, Shift(4, 0, 1), Shift(0, 4, 1)]
    found = separation([area], 0, PERIOD, Meter())
    assert (found.wait, found.witness.is_separated()) == (0, True)
    assert not any(separated((area, shift)) for shift in corners)
    assert not separated((family([(0, 0), (4, 0), (0, 4)], 0, 0, 10), found.witness.plans[0]))


def test_a_shift_is_a_sum_of_velocities_without_subtracting():
    stream = [(0, 0), (4, 0)]
    assert summands(stream, Shift(8, 0, 3)) == (1, 2)
    assert [summands(stream, Shift(*s)) for s in ((8, 0, 1), (2, 0, 1), (4, 1, 1))] == [None] * 3
    assert summands([(0, 0), (4, 0), (0, 4)], Shift(4, -4, 1)) is None
    assert summands([(4, 0), (0, 4), (0, 0)], Shift(4, 4, 1)) is None


@cache
def gun():
    return ending_of(GUN)


def test_a_true_witness_and_the_wrong_pattern():
    ending, history = gun()
    assert ending.holds(history)
    assert not ending.holds(history_of(GUN.moved(1, 0)))
    assert not replace(ending, generation=ending.generation + ending.period).holds(history)
    for x, y in ((0, -(10**6)), (0, 10**6), (10**6, 5), (-40, 5)):
        assert not ending.holds(history_of(together(GUN, BLOCK.moved(x, y))))


def test_a_true_witness_too_early():
    ending, history = gun()
    earlier = [one.after(-1) for one in ending.families]
    assert not replace(
        ending, families=earlier, generation=ending.generation - ending.period
    ).holds(history)


def test_families_that_are_right_only_once():
    """Any generation is some heads. It takes the next to show that these do not keep still."""
    still = Family((0,), to_keys(GLIDER.cells), np.zeros(5, np.int64))
    assert not Growth([still], 0, 4, [{"": REST}]).holds(history_of(GLIDER))
    assert not Growth([still], 0, 4, [{"": Shift(0, 0, 0)}]).holds(history_of(GLIDER))
    flying = Family(tuple(to_keys(np.array([(1, 1)])).tolist()), still.corners, still.sizes)
    assert Growth([flying], 0, 4, [{"": Shift(1, 1, 1)}]).holds(history_of(GLIDER))


def test_a_shift_of_several_periods_needs_all_of_them_in_its_base():
    history = history_of(BLOCK)
    block = Family((0,), to_keys(BLOCK.cells), np.zeros(4, np.int64))
    visited = []
    history.population = lambda t, real=history.population: visited.append(t) or real(t)
    assert Growth([block], 2, 1, [{"": Shift(0, 0, 3)}]).holds(history)
    assert set(visited) == {2, 3, 4, 5}


def test_the_premises(monkeypatch):
    """Nothing is faster than light, and no stream is shorter than nothing or runs backwards."""
    monkeypatch.setattr("lifecore.fate.endings.growth.check.is_union", lambda *_: True)
    monkeypatch.setattr(Growth, "is_separated", lambda _: True)

    def accepted(one):
        return Growth([one], 0, PERIOD, [{"": REST}]).holds(history_of(GUN))

    stream = family([(0, 0), (10, 0)], 0, 0)
    assert accepted(stream)
    assert not accepted(family([(0, 0), (0, 11)], 0, 0))
    assert not accepted(family([(0, 0), (10, 0)], 0, 0, -1))
    assert not accepted(replace(stream, velocities=stream.velocities[::-1]))
    assert not accepted(replace(stream, velocities=(0, 0)))


def test_a_union_has_each_cell_just_once():
    block = Family((0,), to_keys(BLOCK.cells), np.zeros(4, np.int64))
    assert is_union(history_of(BLOCK), 0, [block])
    assert not is_union(history_of(BLOCK), 0, [block, family([(0, 0)], 0, 0)])


@pytest.mark.parametrize("velocities", [[(2, -1), (0, 0)], [(3, -3), (0, 0), (5, 0)]])
def test_a_union_in_many_bands(velocities, monkeypatch):
    monkeypatch.setattr(unions, "boundary_size", lambda _: np.inf)
    one = family(velocities, 7, -3, 60)
    steps = np.array(velocities[1:]) - velocities[0]
    counts = [n for n in np.ndindex(*[61] * len(steps)) if sum(n) <= 60]
    cells = np.array(counts) @ steps + (7, -3)
    history = history_of(cells)
    history.most_cells = len(cells) // 2
    assert is_union(history, 0, [one])
    for spoilt in range(0, len(cells), len(cells) // 7):
        moved = cells.copy()
        moved[spoilt, 0] += 1000
        history = history_of(moved)
        history.most_cells = len(cells) // 2
        assert not is_union(history, 0, [one])


def test_areas_are_compared_by_their_remnants(monkeypatch):
    monkeypatch.setattr(unions, "_has_the_same_bands", None)
    families = [
        family([(3, -3), (0, 0), (5, 0)], 7, -3, 150),
        family([(0, 0), (5, 0), (1, 4)], 2000, 0, 140),
        family([(0, 0), (5, 0)], -9, -900, 30),
        family([(0, 0), (1, 1)], -900, 0, 30),
        family([(0, 0)], -50, -50),
    ]
    cells = to_cells(np.concatenate([one.members(-(10**6), 10**6) for one in families]))
    assert is_union(history_of(cells), 0, families)
    for spoilt in [*range(0, len(cells), len(cells) // 7), -1, -9, -40]:
        moved = cells.copy()
        moved[spoilt] = 10**5, 0
        assert not is_union(history_of(moved), 0, families)
    twice = [family([(0, 0)], 10**5, 0)] * 2  # which cancel
    assert not is_union(history_of(cells), 0, families + twice)


def test_a_side_of_no_length_cannot_cancel_everything():
    flat = replace(family([(0, 0), (1, 0), (2, 0)], 0, 0, 150), velocities=(0, 1, 1))
    cells = np.array([(x, 7) for x in range(flat.count())])
    assert not is_union(history_of(cells), 0, [flat])


def test_cells_too_far_out_for_keys_are_not_taken_for_others():
    with pytest.raises(TooManyCellsError):
        to_keys(np.array([(2**32, 0)]))  # whose key would be that of (0, 1)


@pytest.mark.parametrize("span", [1, 50, 3000, 2**29])
def test_keys_are_sorted_as_numpy_sorts_them(span):
    x, y = np.random.default_rng(span).integers(-span, span, (2, 5000))
    for keys in ((y << 32) + x, x, y * x):
        assert np.array_equal(sort(keys.copy()), np.sort(keys))
