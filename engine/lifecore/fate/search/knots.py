"""The knots of a far generation. Wherever no known motion repeats the cells, one is missing."""

from collections.abc import Sequence
from functools import cache
from heapq import heappop, heappush
from itertools import count, product
from math import gcd
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.work import ROUND_TRIP, Meter
from lifecore.fate.history import History
from lifecore.fate.proofs.nets import FRAME, Knot
from lifecore.objects.periods import least_period
from lifecore.quadtree import LEAF_LEVEL, Quadtree

FINENESS = 14  # log2 of the generation over the side of a square that holds all of a head
_MOST_TRIES = 96  # each finds a knot, or a factor of its period
_LONGEST_STEP = 8192  # generations, in which a velocity comes to whole cells
_CLOSE = 1 / 32  # cells of error in a step, times its length; chance seldom leaves less
_TWOS, _MOST_LOOKS = 1 << 12, 2048  # a period is sought as that many steps, up to so many times
_ACROSS, _DOWN = 1000, 377  # a direction that is square to no stream


class _Window(NamedTuple):
    """Two by two squares of a level, whose corner is (x, y), in each of some trees."""

    x: int
    y: int
    level: int
    ids: NDArray[np.int32]

    @property
    def centre(self) -> tuple[int, int]:
        return self.x + (1 << self.level), self.y + (1 << self.level)


def knots_of(history: History, generation: int) -> list[Knot] | None:
    """None if something has no steady velocity, or no period."""
    knots = {knot: knot for knot in FRAME}  # by the least motion with that velocity
    for _ in range(_MOST_TRIES):
        trees = [history.changes(generation, *knot) for knot in knots.values()]
        roots = np.array([tree.nodes[-1, 1:] for tree in trees]).reshape(-1, 2, 2)
        whole = _Window(trees[0].left, trees[0].top, trees[0].level - 1, roots)
        place = _smallest_in_all(trees, whole, history.meter)
        if 1 << place.level > generation >> FINENESS:
            return list(knots.values())
        if not (step := _velocity(*place.centre, generation)):
            return None
        n = list(knots).index(step) if step in knots else 0
        own = place._replace(ids=place.ids[[n]])
        change = _smallest_in_all([trees[n]], own, history.meter)
        if not (knot := _multiple(knots.get(step, step), history, generation, *change.centre)):
            return None
        knots[step] = knot
    return None


def _smallest_in_all(trees: Sequence[Quadtree], start: _Window, meter: Meter) -> _Window:
    """The smallest window in which all the trees have cells. It is the outermost of its size, and
    so at the end of a line or the corner of an area. Windows overlap, so none is split."""
    heap, seen, smallest, order = [(0, 0, start)], set(), start, count()
    while heap and smallest.level > LEAF_LEVEL:
        *_, window = heappop(heap)
        smallest = min(smallest, window, key=lambda one: one.level)
        if (key := window.ids.tobytes()) in seen or window.level == LEAF_LEVEL:
            continue
        seen.add(key)
        meter.charge(ROUND_TRIP)
        rows = [
            tree.nodes[np.maximum(ids - 1 - len(tree.leaves), 0), 1:] * (ids > 0)[..., None]
            for tree, ids in zip(trees, window.ids, strict=True)
        ]
        grids = np.reshape(rows, (-1, 2, 2, 2, 2)).swapaxes(2, 3).reshape(-1, 4, 4)
        level = window.level - 1
        for column, row in product(range(3), repeat=2):
            x, y = window.x + (column << level), window.y + (row << level)
            ids = grids[:, row : row + 2, column : column + 2]
            if ids.any(axis=(1, 2)).all():
                heappush(heap, (_ACROSS * x + _DOWN * y, next(order), _Window(x, y, level, ids)))
    return smallest


def _velocity(x: int, y: int, generation: int) -> Knot | None:
    """The simplest motion that comes close to a point in that time."""
    times = np.arange(1, _LONGEST_STEP + 1)
    shifts = times[:, None] * (x / generation, y / generation)
    errors = np.abs(shifts - shifts.round()).max(axis=1) + times / generation
    errors[errors > times / 2 ** (FINENESS - 2)] = np.inf
    best = int((errors * times).argmin())
    dx, dy = map(round, shifts[best].tolist())
    return Knot(dx, dy, best + 1) if errors[best] * times[best] < _CLOSE else None


def _multiple(motion: Knot, history: History, generation: int, x: int, y: int) -> Knot | None:
    """The least that repeats the cells around a point."""

    @cache
    def view(times: int) -> bytes:
        dx, dy, time = (times * n for n in motion)
        return history.glimpse(generation, time, x + dx, y + dy).tobytes()

    def repeats(times: int) -> bool:
        return all(view(first) == view(first + k * times) for k in (1, 2) for first in (0, 1))

    stride = _TWOS // gcd(_TWOS, motion.period)
    looks = min(_MOST_LOOKS, generation // (stride * motion.period))
    if times := next(filter(repeats, range(stride, stride * looks + 1, stride)), 0):
        times = least_period(times, repeats)
        return Knot(*(times * n for n in motion))
    return None
