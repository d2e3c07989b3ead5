"""The checks on a bounded grid, which are those of recurrence and parts on another kind of run.

A *tube* or *strip* is a grid that is endless along one axis. A tube or strip is alike all along its
axis, and a seam joins only cells that are level on it. So what comes back once, moved along the
axis, does so for ever; and parts that are never NEAR each other along it have no neighbour in
common.
"""

from fractions import Fraction
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.board import Board
from lifecore.engines.work import CELLS_LISTED, ROUND_TRIP, Meter
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.kernels.lists.blocks import to_blocks
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.pattern import Pattern
from lifecore.shapes.cells import NEAR, Cells, in_order
from lifecore.stepping.bounded import BoundedUniverse
from lifecore.stepping.plain import Checkpoint

_FIRST_LOOK = 16  # generations in which an orbit is first looked for; each look is 4 times longer
_BATCH = 256  # generations that are listed at once


class GridCycle(Recurrence):
    """From `generation` on, the whole grid is the same again after each `period`."""


class Convoy(Parts):
    """From `generation` on, a tube or strip holds parts in a line. A dead grid has no parts."""


class GridRun(Run):
    """A pattern's run on a bounded grid, where its place matters."""

    def __init__(self, pattern: Pattern, meter: Meter) -> None:
        assert pattern.rule.grid
        self.grid = pattern.rule.grid
        self.axis = self.grid.endless_axis
        # The last generation of each lap, and the greatest population in that lap.
        self.peaks = [(0, pattern.population)]
        # Moving it to 0 along an endless side changes nothing, and keeps the numbers small.
        offset = np.where(self.grid.sides, 0, pattern.bounds[:2])
        super().__init__(pattern.cells - offset, pattern.rule, meter)

    def _new_universe(self) -> BoundedUniverse:
        return BoundedUniverse(self.rule, self.meter.memory, self.meter)

    @property
    def latest(self) -> int:
        """The last generation that has a checkpoint."""
        return self._saved[-1]

    def lap(self, generation: int, span: int) -> tuple[bool, Board]:
        """Runs on from a generation for `span` more, or until its cells first come back.

        Returns whether they did, and the board as it was left.
        """
        board = self._board(self.at(generation).cells(), generation, span)
        is_back = board.run()
        self._universe.restore(Checkpoint(generation + board.generation, to_blocks(board.cells())))
        self.save()
        self.peaks.append((generation + board.generation, board.population_range[1]))
        return is_back, board

    def _board(self, cells: Cells, generation: int, span: int) -> Board:
        return Board(cells, self.rule.after(generation), span, self.meter.memory, self.meter)

    def is_moved(self, earlier: int, later: int, dx: int, dy: int) -> bool:
        is_along_axis = not np.dot(self.grid.sides, (abs(dx), abs(dy)))
        return is_along_axis and super().is_moved(earlier, later, dx, dy)

    def keeps_apart(self, whole: Constellation) -> bool:
        """Tells whether the parts are in order along the axis, and none gains on the next."""
        if whole.corners.any():  # on a grid, an orbit is true only in the place where it was run
            return False
        return all(self._is_behind(one, other) for one, other in pairwise(whole.orbits))

    def _is_behind(self, a: Orbit, b: Orbit) -> bool:
        axis = self.axis
        if axis is None:
            return False
        a_speed, b_speed = (Fraction((part.dx, part.dy)[axis], part.period) for part in (a, b))
        return a_speed <= b_speed and a.box[2 + axis] + NEAR < b.box[axis]

    def meetings(self, whole: Constellation) -> list[tuple[int, int]]:
        """Returns all past time, since parts may have met across a seam at any of it."""
        return [(-FOR_EVER, -1)] if whole.orbits[1:] else []

    def seek(self, model: Constellation, origin: int, among: range, agrees: bool) -> int | None:
        for first in among[::_BATCH]:
            cells, starts = self.phases(self.cells(first), min(_BATCH, among.stop - first), first)
            for generation, real in enumerate(np.split(cells, starts[1:-1]), first):
                self.meter.charge(ROUND_TRIP)
                drawn = model.draw(generation - origin)
                is_same = len(drawn) == len(real) and np.array_equal(
                    in_order(drawn), in_order(real)
                )
                if is_same == agrees:
                    return generation
        return None

    def phases(self, cells: Cells, count: int, start: int = 0) -> tuple[Cells, NDArray[np.int64]]:
        listed, starts = self._board(cells, start, count).phases()
        self.meter.charge(len(listed) // CELLS_LISTED)
        return listed, starts

    def orbit_along(self, axis: int, cells: Cells, longest: int) -> Orbit | None:
        """Returns the orbit of some cells alone, up to when they first come back moved along
        `axis`.

        The cells are in reading order. Returns None if that takes more than `longest` generations.
        """
        span = 0
        while span < longest:
            span = min(max(4 * span, _FIRST_LOOK), longest)
            listed, starts = self.phases(cells, span + 1)
            periods = np.flatnonzero(np.diff(starts) == len(cells))[1:]
            periods = periods[periods % self.rule.background_period == 0]
            # A move along the axis leaves the sum across it as it was, which rules out most.
            across = np.append(0, listed[:, 1 - axis].cumsum())
            sums = across[starts[periods + 1]] - across[starts[periods]]
            for period in periods[sums == cells[:, 1 - axis].sum()].tolist():
                later = in_order(listed[starts[period] : starts[period + 1]])
                self.meter.charge(len(later))
                shift = later[0] - cells[0]
                if np.array_equal(later, cells + shift):
                    phases = listed[: starts[period]], starts[: period + 1]
                    found = Orbit(self.rule, *phases, *shift.tolist())
                    self._orbits.add(found)
                    return found
        return None
