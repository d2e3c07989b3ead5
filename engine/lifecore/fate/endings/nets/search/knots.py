"""The knots of a net are found one by one, from a single far generation.

For each known knot there is a tree of *changes*: the places where the generation differs from the
one a period later, moved back by the knot's shift. Near a knot's own head there are none. So a
small place that has cells, and has changes for every known knot, shows that one is missing or that
its period is too short. Where that place lies gives the velocity, and watching it gives the period.
"""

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
# A guessed step must miss whole cells by less than this over its length. Chance seldom does so
# well.
_CLOSE_ENOUGH = 1 / 32
_POWER_OF_TWO = 1 << 12  # steps; a period is sought among the multiples of this
_MOST_MULTIPLES = 512


def knots_of(history: History, generation: int) -> list[Knot] | None:
    """Returns the frame and a far generation's knots, or None if some motion was not found."""
    finders: dict[Velocity, _PeriodFinder] = {}
    for _ in range(_MOST_TRIES):
        knots = [finder.knot for finder in finders.values()]
        # The first tree is the cells themselves.
        trees = [history.changes(generation, knot) for knot in (None, *knots)]
        place = smallest_in_all(trees, around_the_first(trees), history.meter)
        is_too_large_for_a_head = 1 << place.level > generation >> FINENESS
        if not trees[0].population or is_too_large_for_a_head:
            return [*FRAME, *knots]
        velocity = _velocity(*place.centre, generation)
        if velocity is None:
            return None
        # Close in on a cell of a new head, or on one that a known knot does not yet repeat.
        if velocity in finders:
            index = 1 + list(finders).index(velocity)
        else:
            index = 0
            finders[velocity] = _PeriodFinder(history, generation, velocity)
        in_one_tree = place._replace(ids=place.ids[[index]])
        point = smallest_in_all([trees[index]], in_one_tree, history.meter).centre
        if not finders[velocity].add(point):
            return None
    return None


def _velocity(x: int, y: int, generation: int) -> Velocity | None:
    """Returns the simplest velocity that comes close to a point by a generation, if any does."""
    times = np.arange(1, _LONGEST_STEP + 1)
    shifts = times[:, None] * (x / generation, y / generation)
    errors = np.abs(shifts - shifts.round()).max(axis=1) + times / generation
    errors[errors > times / 2 ** (FINENESS - 2)] = np.inf  # it would miss by more than a few heads
    best = int((errors * times).argmin())
    dx, dy = map(round, shifts[best].tolist())
    return (dx, dy, best + 1) if errors[best] * times[best] < _CLOSE_ENOUGH else None


class _PeriodFinder:
    """Finds the period after which some points, all moving at one velocity, look the same again.

    It counts in *steps*: a step is the least time in which the velocity comes to whole cells.
    """

    def __init__(self, history: History, generation: int, velocity: Velocity) -> None:
        self._history = history
        self._generation = generation
        self._velocity = velocity
        # Each point is kept with some steps that changed it. An empty view would match any
        # other, but the views before and after those steps differ, so one of them has cells.
        self._points: list[tuple[int, int, int]] = []
        self._steps = 1

    @property
    def knot(self) -> Knot:
        """Returns the motion with the period that has been found so far."""
        dx, dy, time = self._velocity
        return Knot(self._steps * dx, self._steps * dy, self._steps * time)

    def add(self, point: tuple[int, int]) -> bool:
        """Lengthens the period to suit one more point, and tells whether that could be done."""
        self._points.insert(0, (*point, self._steps))
        dx, dy, time = self._velocity

        @cache
        def view(x: int, y: int, steps: int) -> bytes:
            x, y = x + steps * dx, y + steps * dy
            return self._history.cells_near(self._generation, steps * time, x, y).tobytes()

        def repeats(steps: int) -> bool:
            if not self._history.rule.is_in_step(steps * time):
                return False
            for x, y, changed in self._points:
                for later in (steps, 2 * steps):
                    for start in (0, changed):
                        if view(x, y, start) != view(x, y, start + later):
                            return False
            return True

        stride = lcm(_POWER_OF_TWO, self._steps)
        last = min(stride * _MOST_MULTIPLES, self._generation // time)
        for steps in range(stride, last + 1, stride):
            if repeats(steps):
                self._steps = least_period(steps, repeats)
                return True
        return False
