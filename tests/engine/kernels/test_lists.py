"""The kernels for lists of cells agree with plain Python."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from lifecore.kernels.lists.blocks import clipped, to_blocks, to_cells
from lifecore.kernels.lists.conflicts import Visits, last_conflict
from lifecore.kernels.lists.geometry import components, slots_for, within
from lifecore.kernels.lists.keys import distinct, modulo_two
from lifecore.kernels.lists.linking import link
from lifecore.kernels.lists.rows import keep_common
from lifecore.kernels.objects.sites import close_to_others
from lifecore.objects.cell_sets import to_keys

seeds = pytest.mark.parametrize("seed", range(8))
OFFSETS = within(1), within(2), within(5), np.array([(1, 0), (-1, 1), (0, 16), (9, 17)])


def scattered(seed, count=300):
    """Some cells, with repeats, which are denser for a lower seed."""
    reach = 10 + 12 * seed
    return np.random.default_rng(seed).integers(-reach, reach, (count, 2))


@seeds
@pytest.mark.parametrize("offsets", OFFSETS, ids=len)
def test_points_are_linked_just_if_they_lie_an_offset_apart(seed, offsets):
    points = scattered(seed) + (seed << 40)
    apart = points[:, None] - points
    are_joined = (apart[:, :, None] == [(0, 0), *offsets]).all(axis=3).any(axis=2)
    expected = components(len(points), np.ascontiguousarray(np.argwhere(are_joined)))
    assert link(points, offsets).tolist() == expected.tolist()


@seeds
def test_every_point_within_two_cells_of_another_island_is_found(seed):
    points = scattered(seed)
    islands = link(points, within(1))
    are_near = np.abs(points[:, None] - points).max(axis=2) <= 2
    expected = np.flatnonzero((are_near & (islands[:, None] != islands)).any(axis=1))
    assert set(expected) <= set(close_to_others(points, islands))


@seeds
def test_blocks_are_clipped_to_a_box(seed):
    cells = np.unique(scattered(seed), axis=0)
    box = np.sort(scattered(seed, 2), axis=0)
    expected = cells[((cells >= box[0]) & (cells <= box[1])).all(axis=1)]
    assert sorted(to_cells(clipped(to_blocks(cells), box)).tolist()) == expected.tolist()


@seeds
def test_repeats_are_dropped_or_cancelled(seed):
    keys = to_keys(scattered(seed, 900) // 4)
    counts = Counter(keys.tolist())
    assert distinct(keys.copy()).tolist() == sorted(counts)
    assert modulo_two(keys[::-1].copy()).tolist() == sorted(k for k in counts if counts[k] % 2)


@seeds
def test_the_last_conflict_is_the_greatest_delay_between_near_cells(seed):
    cells = scattered(seed).reshape(2, -1, 2)
    times = np.random.default_rng(seed).integers(-50, 50, cells.shape[:2])
    delays = (times[0][:, None] - times[1])[np.abs(cells[0][:, None] - cells[1]).max(axis=2) <= 2]
    late, early = (Visits(*one, slots_for(150)) for one in zip(cells, times, strict=True))
    assert last_conflict(late, early, 2) == delays.max(initial=0)


@pytest.mark.parametrize(("step", "copies"), list(product((1, 2, (1 << 32) - 1), (2, 4))))
def test_the_cells_that_are_in_rows_are_counted(step, copies):
    keys = distinct(to_keys(scattered(0)))
    alive = set(keys.tolist())
    rows = ({key + n * step for n in range(copies)} for key in alive)
    count = len(set().union(*(row for row in rows if row <= alive)))
    kept = [
        keep_common(keys, np.array([step]), np.array([copies]), fewest, 1, np.empty_like(keys))
        for fewest in (count, count + 1)
    ]
    assert kept == [1, 0]
