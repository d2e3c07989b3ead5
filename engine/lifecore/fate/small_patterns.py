"""Most small patterns soon end as ash and ships. This module is the quick way to prove that.

The kernel in `kernels.grids.settling` finds such endings and checks them, for many patterns in one
call, with the same pieces as `endings.parts.check`. Python supplies its memory, and runs
each orbit alone the first time that the kernel meets it.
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
from lifecore.kernels.lists.linking import BLOCK_WORDS, moves_for
from lifecore.objects.clusters import MOST_KNOWN, Clusters, is_remembered
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.objects.remembering import SMALL
from lifecore.rule import Rule
from lifecore.shapes.cells import NEAR, Cells

MOST_CELLS = 1500

# A pattern that needs more room than this is left to the full search.
_MOST_TILES = 1024
_MOST_SAMPLES = 8192
_MOST_SAVED_BLOCKS = 1 << 18
_MOST_POINTS = 8192
_MOST_BLOCKS = _MOST_POINTS // settling.POINTS_PER_BLOCK
_PIECES_PER_BLOCK = 9  # that can be more than NEAR apart
_USUAL_PARTS = 64  # for each pattern; a batch shares the room

_per_thread = threading.local()  # keeps a `settler` from one call to the next


class SettledEnding(NamedTuple):
    """A pattern is these `parts` from generation `start` on, when it has this `population`."""

    parts: Parts
    start: int
    population: int


class Settled(NamedTuple):
    """This is what became of a batch of patterns. `ending` reads the result for one of them."""

    outcomes: NDArray[np.int64]  # a row for each pattern; see `settling.Batch`
    models: NDArray[np.int64]  # the parts of all the patterns, one pattern after another
    orbits: dict[int, Orbit]  # by the addresses that the models hold
    work: int

    def ending(self, number: int) -> SettledEnding | None:
        """Returns the ending of the pattern with that number, or None if it did not settle."""
        generation, start, population, model_end = self.outcomes[number].tolist()
        if generation < 0:
            return None
        model_start = self.outcomes[number - 1, 3] if number else 0
        model = self.models[model_start:model_end].copy()
        orbits = [self.orbits[address] for address in model[:, 0].tolist()]
        parts = Parts(Constellation(orbits, model[:, 1:], model), generation)
        return SettledEnding(parts, start, population)


def settle(patterns: Sequence[Cells], rule: Rule, meter: Meter) -> Settled:
    """Runs patterns of at most MOST_CELLS cells, and proves which end as periodic parts.

    Each pattern may take the whole of the meter's budget. The meter is not charged: the work of
    running the patterns is in the result.
    """
    settler: _Settler | None = getattr(_per_thread, "settler", None)
    if settler is None or (settler.rule, settler.memory) != (rule, meter.memory):
        settler = _per_thread.settler = _Settler(rule, meter.memory)
    return settler.settle(patterns, meter)


class _Settler:
    """A settler owns the kernel's memory, and the orbits that have been run so far."""

    def __init__(self, rule: Rule, memory: int) -> None:
        self.rule = rule
        self.memory = memory
        self._grid = Grid(rule, memory, np.empty((0, 3), np.int64), _MOST_TILES)
        self._timeline = settling.Timeline(
            populations=np.empty(_MOST_SAMPLES, np.int64),
            law=np.zeros(3, np.int64),
            saved=np.empty((_MOST_SAVED_BLOCKS, 3), np.int64),
            starts=np.zeros(_MOST_SAMPLES // SAVE_EVERY + 2, np.int64),
        )
        self._scratch = settling.Scratch(
            offsets=within(NEAR),
            moves=moves_for(within(NEAR)),
            cells=np.empty((_MOST_POINTS, 2), np.int64),
            labels=np.empty(_MOST_POINTS, np.int64),
            corners=np.empty((_MOST_POINTS, 2), np.int64),
            sketches=np.empty((_MOST_POINTS, 4), np.int64),
            points=np.empty((_MOST_POINTS, 3), np.int64),
            slots=np.empty(2 * _MOST_POINTS, np.int64),
            blocks=np.empty((_MOST_BLOCKS, BLOCK_WORDS), np.int64),
            pieces=np.empty(_PIECES_PER_BLOCK * _MOST_BLOCKS, np.int64),
            parents=np.empty(_PIECES_PER_BLOCK * _MOST_BLOCKS, np.int64),
        )
        self._forget_orbits()

    def _forget_orbits(self) -> None:
        self._known = np.zeros((2 << MOST_KNOWN.bit_length(), 5), np.int64)
        self._orbits: dict[int, Orbit] = {}
        self._orbits_held = 0  # a large orbit counts as several

    def settle(self, patterns: Sequence[Cells], meter: Meter) -> Settled:
        """Calls the kernel until all the patterns are done, finding the orbits that it asks for."""
        if self._orbits_held > MOST_KNOWN:
            self._forget_orbits()
        count = len(patterns)
        batch = settling.Batch(
            cells=np.concatenate(patterns) if count > 1 else patterns[0],
            starts=np.array([0, *accumulate(map(len, patterns))]),
            outcomes=np.empty((count, 4), np.int64),
            models=np.empty((_MOST_POINTS + _USUAL_PARTS * count, 3), np.int64),
        )
        # The other half of the budget is for finding when the ending began.
        run = settling.RUN.new(work_limit=int(meter.budget) // 2)
        stepping_meter = meter.free()
        grid = self._grid
        while run.pattern < count:
            settling.settle(grid.state, run, batch, self._known, self._timeline, self._scratch)
            grid.note(run.work, stepping_meter)
            run.work = 0
            if run.needs_orbits:
                model = batch.models[run.parts : run.parts + run.clusters]
                with suppress(OutOfWorkError):
                    self._find_orbits(model, run, meter.another())
        return Settled(batch.outcomes, batch.models, self._orbits, stepping_meter.spent)

    def _find_orbits(self, model: NDArray[np.int64], run: settling.Run, meter: Meter) -> None:
        """Fills in the orbits that a model lacks, stopping at the first cluster that has none."""
        cells = self._scratch.cells[: run.cells]
        labels = self._scratch.labels[: run.cells]
        clusters = Clusters(cells, labels, self.rule, run.span, meter)
        for cluster in np.flatnonzero(model[:, 0] == 0).tolist():
            orbit = clusters.orbit(cluster)
            if orbit is None or not is_true(orbit, meter):
                return
            model[cluster, 0] = orbit.address
            self._orbits[orbit.address] = orbit
            self._orbits_held += 1 + orbit.size // SMALL
            sketch = self._scratch.sketches[cluster]
            if is_remembered(sketch.tobytes(), orbit.period) and self._orbits_held <= MOST_KNOWN:
                settling.remember(self._known, sketch, orbit.address)
