"""What a pattern's population, noted now and then, says of whether it deserves more work."""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.work import OutOfWorkError
from lifecore.errors import TooLargeError
from lifecore.fate.checking.run import LAST_GENERATION
from lifecore.fate.searching.history import History
from lifecore.fate.watching.explosions import Disorder
from lifecore.fate.watching.replicators import keeps_collapsing
from lifecore.kernels.grids.tiles import PASS
from lifecore.kernels.trees.nodes import MOST_COUNTED

_FAR = 4096  # generations; a shorter period shows on the base budget
_FLAT = 1.75  # times the population at a quarter of the time, at the most
_ITSELF = 5  # times its first population, below which it is still mostly machinery
_SPREADING = 2.5  # times the last doubling's gain, at the least; a stream gains 2 and an area 4
_PAST_FITTING = 64  # lists of cells; a law that shows only then began too late to be fitted
_FEWEST_LOOKED_AT, _MOST_LOOKED_AT = 2000, 2_000_000  # cells, for disorder


class HopelessError(OutOfWorkError):
    """The pattern is plainly exploding or replicating, so no more work is worth doing."""


class Trend:
    """Unless it `is_patient`, it ends a search that is hopeless."""

    def __init__(self, history: History, is_patient: bool = False) -> None:
        self._history, self._size, self._is_patient = history, history.population(0), is_patient
        self._next_look = max(_FEWEST_LOOKED_AT, _ITSELF * self._size)  # a population
        self.is_explosive = False  # at the last look
        self.replicating: NDArray[np.int64] | None = None  # the series in which it was seen to
        self.populations: list[tuple[int, int]] = []  # each after its generation

    def note(self, generation: int) -> None:
        if (population := self._history.sample(generation)) >= MOST_COUNTED:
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
        if disorder.is_plain(side) and not self._is_patient:
            raise HopelessError

    def look_for_a_replicator(self, series: NDArray[np.int64]) -> None:
        """In the population of every fourth generation. One that a machine holds may yet repeat."""
        if self._is_patient or not keeps_collapsing(series):
            return
        last, history = PASS * (len(series) - 1), self._history
        if max(history.pattern(last).bounds[2:]) > _ITSELF * history.first_side:
            self.replicating = series
            raise HopelessError

    @property
    def furthest(self) -> int:
        return max(self.populations, default=(0, 0))[0]

    def is_flat(self) -> bool:
        (_, now), _, (_, quarter) = self._halvings(LAST_GENERATION)
        return now < _FLAT * quarter

    def spreads(self, end: int = LAST_GENERATION) -> bool:
        """Whether it was growing faster than streams do, and could still be fitted."""
        (_, now), (_, half), (_, quarter) = self._halvings(end)
        greatest = max(self.populations, default=(0, 0))[1]
        is_in_reach = greatest < _PAST_FITTING * self._history.most_cells
        return is_in_reach and now - half > _SPREADING * (half - quarter) > 0

    def is_a_machine_until(self, end: int, budget: float) -> bool:
        """Whether it was mostly itself, or spread, and `budget` would take it far."""
        (last, now), _, _ = self._halvings(end)
        is_orderly = now < _ITSELF * self._size or self.spreads(end)
        return is_orderly and self._history.meter.spent * _FAR <= budget * last

    def _halvings(self, end: int) -> list[tuple[int, int]]:
        """The last of `populations` by `end`, and by a half and a quarter of its time."""
        found = [max((one for one in self.populations if one[0] <= end), default=(0, 0))]
        for part in (2, 4):
            earlier = (one for one in self.populations if part * one[0] <= found[0][0])
            found.append(max(earlier, default=(0, 0)))
        return found
