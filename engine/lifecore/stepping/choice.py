"""This module chooses between tiles and HashLife, by the work that each is seen to do.

Tiles cost about the same for every generation. HashLife costs more while it learns, and then, if
the pattern is regular, next to nothing. So HashLife gets trials: it may lose a small share of what
tiles would need for the rest of the run. When it loses more, tiles take over for long enough to
make that loss small, or until they do worse than it did.
"""

import math

from lifecore.engines.work import CELLS_LISTED

_TRIAL_SHARE = 1 / 12  # more finds regularity sooner, and loses more on chaos
_SMALLEST_TRIAL = 1000  # work; less is lost in Python's overhead
_UNLIMITED_TRIAL = 1e9  # a trial as large as this needs no watching
_TILE_WORK_PER_LOSS = 8  # more wastes less on chaos, and is slower to notice that it has ended
_FEWEST_MEASURED = 16  # generations
_MOST_GENERATIONS = 1 << 200  # generations; keeps the estimates within floats
_CELLS_PER_UNIT = 200  # that tiles take one generation on, until they have been measured
_LEAST_SLOPE, _MOST_SLOPE = -0.5, 0.1  # a burst of births or deaths beyond these says little
_THINNING_POWER = 8  # more spares soups their trials, and delays a regular pattern that shrinks
_LEAST_THINNING = 1 / 64  # the share of a trial that is left, so that HashLife gets a turn on ash
_WORTH_A_TRIAL = 4  # times the cost of moving the cells to the store


class Choice:
    """A choice keeps what each engine has cost on one pattern, and says when to try HashLife."""

    def __init__(self) -> None:
        self._tile_rate = 0.0  # work a generation, or 0 until it is measured
        self._measured_on = 1  # the population at that time
        self._hashlife_rate = math.inf  # when it last lost
        self._trend = 0.0  # the slope of log population on log time
        self._until_trial = 0.0  # work that tiles are to do before the next trial

    def cost_on_tiles(self, generations: int, population: int) -> float:
        """Estimates the work that tiles would need for so many generations.

        The estimate is low for a pattern that has grown since it was measured, which gets it
        measured again.
        """
        rate = self._tile_rate * math.sqrt(population / self._measured_on)
        if not rate:
            rate = population / _CELLS_PER_UNIT
        return rate * min(generations, _MOST_GENERATIONS)

    def trial(self, generation: int, ahead: int, population: int) -> float:
        """Returns the work that HashLife may lose, when there are `ahead` generations to go.

        It is little if the pattern is thinning out, as a soup does.
        """
        time_ratio = 1 + min(ahead, _MOST_GENERATIONS) / max(generation, 1)
        thinning: float = time_ratio ** (_THINNING_POWER * min(self._trend, 0))
        full_trial = _TRIAL_SHARE * self.cost_on_tiles(ahead, population)
        trial = full_trial * max(thinning, _LEAST_THINNING)
        return math.inf if trial > _UNLIMITED_TRIAL else trial

    def wants_hashlife(self, generation: int, ahead: int, population: int) -> bool:
        """Tells whether a pattern that is on tiles should now be tried on HashLife."""
        is_due = self._until_trial <= 0 or self._tile_rate > 2 * self._hashlife_rate
        if not is_due:
            return False
        least_trial = self.entry_fee(_WORTH_A_TRIAL * population)
        return self.trial(generation, ahead, population) > least_trial

    def entry_fee(self, population: int) -> float:
        """Returns the work of moving to the store, which no trial is charged for."""
        return _SMALLEST_TRIAL + population / CELLS_LISTED

    def tiles_ran(self, start: int, generations: int, work: int, before: int, after: int) -> None:
        """Notes a run on tiles from generation `start`, with the populations before and after."""
        self._until_trial -= work
        if generations >= _FEWEST_MEASURED and after:
            self._tile_rate = work / generations
            self._measured_on = after
            slope = math.log(after / before) / max(math.log1p(generations / max(start, 8)), 0.1)
            slope = min(max(slope, _LEAST_SLOPE), _MOST_SLOPE)
            self._trend += (slope - self._trend) / (2 if start else 1)

    def hashlife_lost(self, generations: int, work: int, trial: float) -> None:
        """Notes that HashLife failed a trial, and sets how long tiles run before the next."""
        self._hashlife_rate = work / generations if generations else math.inf
        self._until_trial = _TILE_WORK_PER_LOSS * (trial + _SMALLEST_TRIAL)
