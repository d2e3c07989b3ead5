"""A pattern's history on a bounded grid, where its place matters."""

import numpy as np
from numpy.typing import NDArray

from lifecore.cells import Cells, in_order
from lifecore.engines.board import Board
from lifecore.engines.work import CELLS_LISTED, Meter
from lifecore.objects.orbit import Orbit
from lifecore.pattern import Pattern
from lifecore.rule import Rule
from lifecore.stepping.bounded import advance_on_grid

_CHECKPOINTS_SHARE = 4  # of the memory
_FIRST_LOOK = 16  # generations in which an orbit is first looked for; each look is 4 times longer


class GridHistory:
    """Keeps the generations that it has been asked for, and runs on from the nearest."""

    def __init__(self, cells: Cells, rule: Rule, memory: int, meter: Meter) -> None:
        assert rule.grid
        self.rule, self.grid, self.memory, self.meter = rule, rule.grid, memory, meter
        self._checkpoints = {0: cells}

    @classmethod
    def of(cls, pattern: Pattern, memory: int, meter: Meter) -> "GridHistory":
        """Moved to 0 along an endless side, which changes nothing and keeps the numbers small."""
        assert pattern.rule.grid
        offset = np.where(pattern.rule.grid.sides, 0, pattern.bounds[:2])
        return cls(pattern.cells - offset, pattern.rule, memory, meter)

    @property
    def latest(self) -> int:
        return max(self._checkpoints)

    def cells(self, generation: int) -> Cells:
        """In reading order."""
        nearest = max(saved for saved in self._checkpoints if saved <= generation)
        cells = advance_on_grid(
            self._checkpoints[nearest], self.rule, generation - nearest, self.memory, self.meter
        )
        self._save(generation, cells)
        return cells

    def run(self, generation: int, span: int) -> tuple[bool, Board]:
        """From a generation, for `span` more or until it first comes back. Says whether it did."""
        board = self._board(self.cells(generation), span)
        is_back = board.run()
        self._save(generation + board.generation, board.cells())
        return is_back, board

    def phases(self, cells: Cells, count: int) -> tuple[Cells, NDArray[np.int64]]:
        """The first `count` generations of any cells, one after another, and where each starts."""
        listed, starts = self._board(cells, count).phases()
        self.meter.charge(len(listed) // CELLS_LISTED)
        return listed, starts

    def orbit_along(self, axis: int, cells: Cells, longest: int) -> Orbit | None:
        """The orbit of some cells alone, up to when they first come back moved only along `axis`.

        They are in reading order. None if that takes more than `longest` generations.
        """
        span = 0
        while span < longest:
            span = min(max(4 * span, _FIRST_LOOK), longest)
            listed, starts = self.phases(cells, span + 1)
            periods = np.flatnonzero(np.diff(starts) == len(cells))[1:]
            # A move along the axis leaves the sum across it as it was, which rules out most.
            across = np.append(0, listed[:, 1 - axis].cumsum())
            sums = across[starts[periods + 1]] - across[starts[periods]]
            for period in periods[sums == cells[:, 1 - axis].sum()].tolist():
                later = in_order(listed[starts[period] : starts[period + 1]])
                self.meter.charge(len(later))
                shift = later[0] - cells[0]
                if np.array_equal(later, cells + shift):
                    phases = listed[: starts[period]], starts[: period + 1]
                    return Orbit(self.rule, *phases, *shift.tolist())
        return None

    def _board(self, cells: Cells, span: int) -> Board:
        return Board(cells, self.rule, span, self.memory, self.meter)

    def _save(self, generation: int, cells: Cells) -> None:
        saved, most = self._checkpoints, self.memory // _CHECKPOINTS_SHARE
        saved.pop(generation, None)
        saved[generation] = cells
        while len(saved) > 2 and sum(each.nbytes for each in saved.values()) > most:
            del saved[next(filter(None, saved))]  # the longest unused, other than generation 0
