"""A pattern's population, noted now and then, and whether that shows a search to be hopeless."""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.work import OutOfWorkError
from lifecore.errors import TooLargeError
from lifecore.fate.checking.run import LAST_GENERATION
from lifecore.fate.searching.explosions import Disorder
from lifecore.fate.searching.history import History
from lifecore.fate.searching.replicators import keeps_collapsing
from lifecore.kernels.grids.tiles import PASS
from lifecore.kernels.trees.nodes import MOST_COUNTED

_FLAT = 1.75  # times the population at a quarter of the time, at the most
_OUTGROWN = 5  # times its first population or side, at which a pattern is no longer mostly itself
# The populations between which it is looked at for disorder.
_FEWEST_LOOKED_AT = 2000
_MOST_LOOKED_AT = 2_000_000


class HopelessError(OutOfWorkError):
    """The pattern is plainly exploding or replicating, so no more work is worth doing."""


class Trend:
    """Keeps the populations, and raises HopelessError at a hopeless one unless it `is_patient`."""

    def __init__(self, history: History, is_patient: bool = False) -> None:
        self._history = history
        self._is_patient = is_patient
        self._first_population = history.population(0)
        self._next_look = max(_FEWEST_LOOKED_AT, _OUTGROWN * self._first_population)  # a population
        self.populations: list[tuple[int, int]] = []  # each after its generation
        self.is_explosive = False  # at the last look
        self.replicating: NDArray[np.int64] | None = None  # the populations that showed it to be

    def note(self, generation: int) -> None:
        """Notes the population of a generation, and looks for disorder whenever that has
        doubled."""
        population = self._history.sample(generation)
        if population >= MOST_COUNTED:
            raise TooLargeError("it passed 2^60 cells")
        self.populations.append((generation, population))
        if self._next_look <= population <= _MOST_LOOKED_AT:
            self._next_look = 2 * population
            with suppress(TooLargeError):
                self._look_for_disorder(generation)

    def _look_for_disorder(self, generation: int) -> None:
        disorder = Disorder.of(self._history.blocks(generation))
        side = self._history.first_side
        self.is_explosive = disorder.is_explosive(side)
        if disorder.is_plainly_exploding(side) and not self._is_patient:
            raise HopelessError

    def look_for_a_replicator(self, series: NDArray[np.int64]) -> None:
        """Looks at the population of every fourth generation from 0.

        A replicator that a machine holds in may yet repeat, so it must also have spread.
        """
        if self._is_patient or not keeps_collapsing(series):
            return
        latest = self._history.pattern(PASS * (len(series) - 1))
        if max(latest.bounds[2:]) > _OUTGROWN * self._history.first_side:
            self.replicating = series
            raise HopelessError

    @property
    def furthest(self) -> int:
        """The latest generation that has been noted."""
        return self._latest_by(LAST_GENERATION)[0]

    def is_flat(self) -> bool:
        """Tells whether the population has grown little since a quarter of the time."""
        return self._population_by(self.furthest) < _FLAT * self._population_by(self.furthest // 4)

    def has_outgrown_itself_by(self, generation: int) -> bool:
        """Tells whether, by a generation, a pattern is no longer mostly the cells it began with."""
        return self._population_by(generation) >= _OUTGROWN * self._first_population

    def _population_by(self, generation: int) -> int:
        """Returns the last population that was noted up to a generation, or 0 if there is none."""
        return self._latest_by(generation)[1]

    def _latest_by(self, generation: int) -> tuple[int, int]:
        return max((one for one in self.populations if one[0] <= generation), default=(0, 0))
