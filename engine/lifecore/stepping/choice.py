"""Choosing between tiles and HashLife, by the work that each is seen to do.

Tiles cost about the same for every generation. HashLife costs more while it learns, and then, if
the pattern is regular, next to nothing. So HashLife gets trials: it may lose a small share of what
tiles would need for the rest of the run. When it loses more, tiles take over for long enough to
make that loss small, or until they do worse than it did.
"""

import math

from lifecore.engines.work import CELLS_LISTED

_TRIAL_SHARE = 1 / 12  # more finds regularity sooner, and loses more on chaos
_SMALLEST_TRIAL = 1000  # work; less is lost in Python's overhead
_SURE = 1e9  # a trial as large as this needs no watching
_STINT_PER_LOSS = 8  # more wastes less on chaos, and is slower to notice that it has ended
_MEASURABLE = 16  # generations
_LONGEST = 1 << 200  # generations; keeps the estimates within floats
_CELLS_PER_UNIT = 200  # that tiles take one generation on, until they have been measured
_TRENDS = -0.5, 0.1  # the slopes that are believed; a burst of births or deaths says little
_THINNING_POWER = 8  # more spares soups their trials, and delays a regular pattern that shrinks
_LEAST_OF_TRIAL = 1 / 64  # that thinning leaves, so that HashLife still gets a turn on ash
_WORTH_A_TRIAL = 4  # times the cost of moving the cells to the store


class Choice:
    def __init__(self) -> None:
        self._tile_rate, self._measured_on = 0.0, 1  # work a generation, and at what population
        self._hashlife_rate = math.inf  # when it last lost
        self._trend = 0.0  # the slope of log population on log time
        self._stint = 0.0  # work that tiles are to do before the next trial

    def cost_on_tiles(self, generations: int, population: int) -> float:
        """Low for a pattern that has grown since it was measured, which gets it measured again."""
        rate = (
            self._tile_rate * math.sqrt(population / self._measured_on)
            or population / _CELLS_PER_UNIT
        )
        return rate * min(generations, _LONGEST)

    def trial(self, generation: int, ahead: int, population: int) -> float:
        """What HashLife may lose. Little, if the pattern is thinning out: that is a soup."""
        thinning: float = (1 + min(ahead, _LONGEST) / max(generation, 1)) ** (
            _THINNING_POWER * min(self._trend, 0)
        )
        trial = (
            _TRIAL_SHARE * self.cost_on_tiles(ahead, population) * max(thinning, _LEAST_OF_TRIAL)
        )
        return math.inf if trial > _SURE else trial

    def wants_hashlife(self, generation: int, ahead: int, population: int) -> bool:
        is_due = self._stint <= 0 or self._tile_rate > 2 * self._hashlife_rate
        return is_due and self.trial(generation, ahead, population) > self.entry_fee(
            _WORTH_A_TRIAL * population
        )

    def entry_fee(self, population: int) -> float:
        """The work of moving to the store, which no trial is charged for."""
        return _SMALLEST_TRIAL + population / CELLS_LISTED

    def tiles_ran(self, start: int, generations: int, work: int, before: int, after: int) -> None:
        """`before` and `after` are populations."""
        self._stint -= work
        if generations >= _MEASURABLE and after:
            self._tile_rate, self._measured_on = work / generations, after
            slope = math.log(after / before) / max(math.log1p(generations / max(start, 8)), 0.1)
            self._trend += (min(max(slope, _TRENDS[0]), _TRENDS[1]) - self._trend) / (
                2 if start else 1
            )

    def hashlife_lost(self, generations: int, work: int, trial: float) -> None:
        self._hashlife_rate = work / generations if generations else math.inf
        self._stint = _STINT_PER_LOSS * (trial + _SMALLEST_TRIAL)
