"""The usual ending of a small pattern: soon, and as ash and ships.

A kernel searches for it and checks it, for many patterns in one call, with the same pieces as
`verify.parts`. Python is left to find and check each orbit the first time that it is met.
"""

import threading
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.tiles import Grid
from lifecore.engines.work import Meter, OutOfWorkError
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.searching.history import is_true
from lifecore.kernels.grids import settling
from lifecore.kernels.grids.population_law import SAVE_EVERY
from lifecore.kernels.lists.geometry import within
from lifecore.objects.clusters import MOST_KNOWN, Clusters, is_remembered
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.objects.remembering import SMALL
from lifecore.rule import Rule
from lifecore.shapes.cells import NEAR, Cells

MOST_CELLS = 1500
_TILES, _SAMPLES, _SAVED_BLOCKS, _POINTS = 1024, 8192, 1 << 18, 8192
_USUAL_PARTS = 64
_spare = threading.local()


class Settled(NamedTuple):
    """A row for each pattern. Those that were not soon found to settle have a generation below 0.

    The `models` of all lie one after another, and `orbits` has theirs by address.
    """

    outcomes: NDArray[np.int64]  # as in `settling.settle`
    models: NDArray[np.int64]
    orbits: dict[int, Orbit]
    work: int

    def ending(self, number: int) -> tuple[Parts, int, int] | None:
        """With the generation at which it began, and the population then."""
        generation, start, population, end = self.outcomes[number].tolist()
        if generation < 0:
            return None
        model = self.models[self.outcomes[number - 1, 3] if number else 0 : end].copy()
        orbits = list(map(self.orbits.__getitem__, model[:, 0].tolist()))
        return Parts(Constellation(orbits, model[:, 1:], model), generation), start, population


def settle(patterns: Sequence[Cells], rule: Rule, meter: Meter) -> Settled:
    """Each has at most MOST_CELLS, and may take the whole of the meter's budget."""
    settler: _Settler | None = getattr(_spare, "settler", None)
    if not settler or settler.setting != (rule, meter.memory):
        settler = _spare.settler = _Settler(rule, meter.memory)
    return settler.settle(patterns, meter)


class _Settler:
    """The memory for one pattern after another, and the orbits that have passed their check."""

    def __init__(self, rule: Rule, memory: int) -> None:
        self.setting = rule, memory
        self._grid = Grid(rule, memory, np.empty((0, 3), np.int64), _TILES)
        self._cells, corners = np.empty((2, _POINTS, 2), np.int64)
        self._labels = np.empty(2 * _POINTS, np.int64)
        self._sketches = np.empty((_POINTS, 4), np.int64)
        self._room = (
            *(np.empty(_SAMPLES, np.int64), np.zeros(3, np.int64)),
            *(
                np.empty((_SAVED_BLOCKS, 3), np.int64),
                np.zeros(_SAMPLES // SAVE_EVERY + 2, np.int64),
            ),
            *(within(NEAR), self._cells, self._labels, corners, self._sketches),
            *(np.empty((_POINTS, 3), np.int64), np.empty(2 * _POINTS, np.int64)),
        )
        self._forget()

    def _forget(self) -> None:
        self._known = np.zeros((2 << MOST_KNOWN.bit_length(), 5), np.int64)
        self._orbits: dict[int, Orbit] = {}
        self._size = 0  # in small orbits, or what larger ones are worth

    def settle(self, patterns: Sequence[Cells], meter: Meter) -> Settled:
        if self._size > MOST_KNOWN:
            self._forget()
        count, run, grid = (
            len(patterns),
            settling.RUN.new(work_limit=int(meter.budget) // 2),
            self._grid,
        )
        firsts = np.array([0, *accumulate(map(len, patterns))])
        given = np.concatenate(patterns) if count > 1 else patterns[0]
        outcomes = np.empty((count, 4), np.int64)
        models = np.empty((_POINTS + _USUAL_PARTS * count, 3), np.int64)
        stepping = meter.free()
        while run.pattern < count:
            settling.settle(
                grid.state, run, given, firsts, outcomes, models, self._known, *self._room
            )
            grid.note(run.work, stepping)
            run.work = 0
            if run.is_asking:
                with suppress(OutOfWorkError):
                    self._identify(models[run.parts :][: run.clusters], run, meter.another())
        return Settled(outcomes, models, self._orbits, stepping.spent)

    def _identify(self, model: NDArray[np.int64], run: settling.Run, meter: Meter) -> None:
        """Fill in the orbits that it lacks, up to the first cluster that has none."""
        (rule, _), count = self.setting, run.cells
        clusters = Clusters(self._cells[:count], self._labels[:count], rule, run.span, meter)
        for cluster in np.flatnonzero(model[:, 0] == 0).tolist():
            if not ((orbit := clusters.orbit(cluster)) and is_true(orbit, meter)):
                return
            model[cluster, 0], self._orbits[orbit.address] = orbit.address, orbit
            self._size += 1 + orbit.size // SMALL
            sketch = self._sketches[cluster]
            if is_remembered(sketch.tobytes(), orbit.period) and self._size <= MOST_KNOWN:
                settling.remember(self._known, sketch, orbit.address)
