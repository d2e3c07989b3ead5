"""The knots of a far generation. Wherever no known motion repeats the cells, one is missing."""

from functools import cache
from math import lcm

import numpy as np

from lifecore.fate.checking.knot import Knot
from lifecore.fate.endings.nets.check import FRAME
from lifecore.fate.endings.nets.search.windows import around_the_first, smallest_in_all
from lifecore.fate.searching.history import History
from lifecore.objects.orbit import Velocity
from lifecore.objects.periods import least_period

FINENESS = 14  # log2 of the generation over the side of a square that holds all of a head
_MOST_TRIES = 96  # each finds a knot, or a factor of its period
_LONGEST_STEP = 8192  # generations, in which a velocity comes to whole cells
_CLOSE = 1 / 32  # cells of error in such a step, times its length; chance seldom leaves less
_TWOS, _MOST_LOOKS = 1 << 12, 512  # a period is sought as that many steps, up to so many times


def knots_of(history: History, generation: int) -> list[Knot] | None:
    """None if something has no steady velocity, or no period."""
    heads: dict[Velocity, _Head] = {}
    for _ in range(_MOST_TRIES):
        knots = [head.knot for head in heads.values()]
        trees = [history.changes(generation, knot) for knot in (None, *knots)]
        place = smallest_in_all(trees, around_the_first(trees), history.meter)
        if not trees[0].population or 1 << place.level > generation >> FINENESS:
            return [*FRAME, *knots]
        if not (velocity := _velocity(*place.centre, generation)):
            return None
        n = 1 + list(heads).index(velocity) if velocity in heads else 0  # what it has yet to repeat
        place = smallest_in_all([trees[n]], place._replace(ids=place.ids[[n]]), history.meter)
        if not heads.setdefault(velocity, _Head(history, generation, velocity)).take(place.centre):
            return None
    return None


def _velocity(x: int, y: int, generation: int) -> Velocity | None:
    """The simplest that comes close to a point in that time."""
    times = np.arange(1, _LONGEST_STEP + 1)
    shifts = times[:, None] * (x / generation, y / generation)
    errors = np.abs(shifts - shifts.round()).max(axis=1) + times / generation
    errors[errors > times / 2 ** (FINENESS - 2)] = np.inf
    best = int((errors * times).argmin())
    dx, dy = map(round, shifts[best].tolist())
    return (dx, dy, best + 1) if errors[best] * times[best] < _CLOSE else None


class _Head:
    """Some points that move at one velocity, and the steps after which all look the same again."""

    def __init__(self, history: History, generation: int, velocity: Velocity) -> None:
        self._history, self._generation, self._velocity = history, generation, velocity
        # Each with some steps that changed it, so that it is empty at most before or after them.
        self._points: list[tuple[int, int, int]] = []
        self._steps = 1

    @property
    def knot(self) -> Knot:
        return Knot(*(self._steps * n for n in self._velocity))

    def take(self, point: tuple[int, int]) -> bool:
        """Lengthen the period to suit one more, if it has any."""
        self._points.insert(0, (*point, self._steps))

        @cache
        def view(x: int, y: int, steps: int) -> bytes:
            dx, dy, time = (steps * n for n in self._velocity)
            return self._history.cells_near(self._generation, time, x + dx, y + dy).tobytes()

        def repeats(steps: int) -> bool:
            return self._history.rule.is_in_step(steps * self._velocity[-1]) and all(
                view(x, y, first) == view(x, y, first + k * steps)
                for x, y, changed in self._points
                for k in (1, 2)
                for first in (0, changed)
            )

        stride = lcm(_TWOS, self._steps)
        last = min(stride * _MOST_LOOKS, self._generation // self._velocity[-1])
        if steps := next(filter(repeats, range(stride, last + 1, stride)), 0):
            self._steps = least_period(steps, repeats)
        return bool(steps)
