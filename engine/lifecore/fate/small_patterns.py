"""The usual ending of a small pattern: soon, and as ash and ships.

Kernels search for it and check it, with the same pieces as `verify.parts`. Python is left to find
and check each orbit the first time that it is met.
"""

import threading
from typing import NamedTuple

import numpy as np

from lifecore.cells import NEAR, Cells
from lifecore.engines.tiles import Grid
from lifecore.engines.work import Meter
from lifecore.fate.history import is_true
from lifecore.fate.search.watching import LEAST_EVIDENCE, spans_for
from lifecore.fate.verify.parts import Parts
from lifecore.kernels.grids import settling
from lifecore.kernels.grids.population_law import SAVE_EVERY
from lifecore.kernels.grids.tiles import PASS
from lifecore.kernels.lists.geometry import within
from lifecore.objects.clusters import MOST_KNOWN, SKETCH, Clusters, is_remembered
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.rule import Rule

MOST_CELLS = 1500
_TILES, _SAMPLES, _SAVED_BLOCKS, _POINTS = 1024, 8192, 1 << 18, 2048
_TRIES, _LONGEST_SPAN = 6, 256
_spare = threading.local()


class Settled(NamedTuple):
    ending: Parts
    stabilizes_at: int
    population: int


def settle(cells: Cells, rule: Rule, memory: int, meter: Meter) -> Settled | None:
    """None if that is not the ending, or not one that is soon found."""
    settler: _Settler | None = getattr(_spare, "settler", None)
    if not settler or settler.setting != (rule, memory):
        settler = _spare.settler = _Settler(rule, memory)
    return settler.settle(cells, meter)


class _Settler:
    """The memory for one pattern after another, and the orbits that have passed their check."""

    def __init__(self, rule: Rule, memory: int) -> None:
        self.setting = rule, memory
        self._grid, self._run = (
            Grid(rule, memory, np.empty((0, 3), np.int64), _TILES),
            settling.RUN.new(),
        )
        self._series, self._law = np.empty(_SAMPLES, np.int64), np.zeros(3, np.int64)
        self._saved = (
            np.empty((_SAVED_BLOCKS, 3), np.int64),
            np.zeros(_SAMPLES // SAVE_EVERY + 2, np.int64),
        )
        self._cells, self._corners = np.empty((2, _POINTS, 2), np.int64)
        self._labels, self._sketches = (
            np.empty(2 * _POINTS, np.int64),
            np.empty((_POINTS, 4), np.int64),
        )
        self._table = np.empty((_POINTS, 3), np.int64), np.empty(2 * _POINTS, np.int64)
        self._keys = self._sketches.view(SKETCH).ravel()
        self._true_orbits: dict[bytes, Orbit] = {}

    def settle(self, cells: Cells, meter: Meter) -> Settled | None:
        both = self._grid.state, self._run
        self._run.work_limit = int(meter.budget) // 2
        settling.begin(*both, self._series, *self._saved, cells)
        for failures in range(_TRIES):
            evidence = LEAST_EVIDENCE << failures
            if not settling.find_law(*both, self._series, *self._saved, evidence, self._law):
                break
            degree, period, since = self._law.tolist()
            if degree and failures:
                break
            if whole := None if degree else self._parts(PASS * period, meter):
                mismatch, room = PASS * (since - 1), (self._cells, self._sketches, *self._table)
                now = settling.conclude(
                    *both, *self._saved, whole.model, mismatch, within(NEAR), *room
                )
                if now == settling.GIVEN_UP:
                    break
                if now != settling.NOT_YET:
                    self._grid.charge(meter)
                    return Settled(Parts(whole, now), self._run.start, self._run.population)
        self._grid.charge(meter)
        return None

    def _parts(self, period: int, meter: Meter) -> Constellation | None:
        lists = self._cells, self._labels, self._corners, self._sketches
        for span in spans_for(period):
            if span > _LONGEST_SPAN:
                break
            count = settling.survey(
                self._grid.state, self._run, span, within(NEAR), *lists, *self._table
            )
            if count == settling.GIVEN_UP:
                break
            if (orbits := self._orbits(count, span, meter)) is not None:
                whole = Constellation(orbits, self._corners[:count].copy())
                return whole if whole.most_cells <= _POINTS else None
        return None

    def _orbits(self, count: int, span: int, meter: Meter) -> list[Orbit] | None:
        orbits, clusters = [], None
        for cluster, key in enumerate(self._keys[:count].tolist()):
            if not (orbit := self._true_orbits.get(key)):
                (rule, memory), cells = self.setting, self._cells[: self._run.cells]
                clusters = clusters or Clusters(
                    cells, self._labels[: len(cells)], rule, span, memory, meter
                )
                if not ((orbit := clusters.orbit(cluster)) and is_true(orbit, memory, meter)):
                    return None
                if len(self._true_orbits) > MOST_KNOWN:
                    self._true_orbits.clear()
                if is_remembered(key, orbit.period):
                    self._true_orbits[key] = orbit
            if orbit.period > span:
                return None
            orbits.append(orbit)
        return orbits
