"""A board runs a pattern on a bounded grid. It owns the memory for `kernels.grids.patches`."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.programs import program_for
from lifecore.engines.work import CELLS_LISTED, ROUND_TRIP, Meter
from lifecore.errors import TooLargeError, TooManyCellsError
from lifecore.kernels import SLICE
from lifecore.kernels.grids import patches
from lifecore.kernels.grids.patches import SIDE, STEP_WORK
from lifecore.rule import BoundedGrid, Rule
from lifecore.shapes.cells import NO_CELLS, Cells, bounds, in_order

_BYTES_PER_PATCH = 2 * 4 * SIDE + 32  # two planes, and its counts and flags
_BYTES_PER_SEAM, _BYTES_PER_CELL = 160, 48  # while they are worked out, or sorted
_BYTES_PER_PHASE_CELL = 128  # while an orbit is split or measured
_MOST_PATCHES = 1 << 30  # their numbers have 32 bits
_KERNEL_WORK_PER_UNIT = 2 * STEP_WORK  # in one unit of a meter's
# A slice is short, so that a rule is compiled soon after that is due.
_SLICE = _KERNEL_WORK_PER_UNIT * SLICE // 16


class _Layout:
    """A layout has the masks and seams that boards of one size share. A tube is cut to `length`."""

    def __init__(self, grid: BoundedGrid, length: int) -> None:
        width, height = grid.width or length, grid.height or length
        self.strips, self.strip_length = _patches_along(width), _patches_along(height)
        columns = np.zeros(SIDE * self.strips, int)
        rows = np.zeros(SIDE * self.strip_length, int)
        columns[SIDE + 1 :][:width] = 1
        rows[SIDE + 1 :][:height] = -1
        copies, sources = grid.seams(length)
        seams = np.hstack([self.places(sources), self.places(copies)])
        seams = seams[seams[:, 0].argsort()]
        per_patch = np.bincount(seams[:, 0] // SIDE + 1, minlength=self.strips * self.strip_length)
        self.arrays = {
            "column_masks": (columns.reshape(-1, SIDE) @ (2 << np.arange(SIDE))).astype(np.int32),
            "row_masks": rows.astype(np.int32),
            "seams": seams,
            "first_seams": per_patch.cumsum(dtype=np.int32),
        }

    def places(self, cells: Cells) -> NDArray[np.int64]:
        """Returns the word and bit of each cell. The cells count from the box's corner."""
        strips, columns = np.divmod(cells[:, 0] + SIDE + 1, SIDE)
        words = strips * (SIDE * self.strip_length) + cells[:, 1] + SIDE + 1
        return np.stack([words, 2 << columns], axis=1)


_layout = lru_cache(maxsize=4)(_Layout)


def _patches_along(side: int) -> int:
    """Returns the number of patches along a side of the box, with the rim and the guards."""
    return -(-(side + 2) // SIDE) + 2


class Board:
    """A board holds cells on a bounded grid, to be run once for up to `span` generations.

    A tube is cut where light cannot reach in that time.
    """

    def __init__(self, cells: Cells, rule: Rule, span: int, memory: int, meter: Meter) -> None:
        assert rule.grid
        self._span = span
        self._memory = memory
        self._meter = meter
        self._corner = np.array(rule.grid.corner)
        length = 0
        axis = rule.grid.endless_axis
        if axis is not None:
            first, extent = bounds(cells)[axis::2]
            self._corner[axis] = first - span
            length = _rounded_up(extent + 2 * span)
        self._check_size(rule.grid, length)
        layout = _layout(rule.grid, length)
        self._program = program_for(rule)
        self._state = patches.HEADER.new()
        self._allocate(layout)
        self._start = layout.places(cells - self._corner)
        patches.fill(self._state, self._start)
        meter.charge(
            ROUND_TRIP + (len(cells) + layout.strips * layout.strip_length) // CELLS_LISTED
        )

    @property
    def generation(self) -> int:
        return int(self._state.generation)

    @property
    def population_range(self) -> tuple[int, int]:
        """Returns the least and the greatest population so far."""
        return self._state.least, self._state.most

    def cells(self) -> Cells:
        """Returns the live cells in reading order."""
        self._check_memory(self._state.population * _BYTES_PER_CELL)
        out = np.empty((self._state.population, 2), np.int64)
        patches.list_cells(self._state, out, 0)
        self._charge()
        return np.asarray(in_order(out) + self._corner)

    def run(self) -> bool:
        """Runs the span, or only until the cells are as at first. Tells whether they are."""
        is_back = False
        while not is_back and self.generation < self._span:
            is_back = patches.run(self._state, self._span, self._start, _SLICE)
            self._charge()
        return is_back

    def phases(self) -> tuple[Cells, NDArray[np.int64]]:
        """Runs the span, and returns its generations in one array and where each starts."""
        self._check_memory(self._span * _BYTES_PER_PHASE_CELL)
        starts = np.zeros(self._span + 1, np.int64)
        out = NO_CELLS.copy()
        while self.generation < self._span:
            listed = int(starts[self.generation])
            population = self._state.population
            if listed + population > len(out):
                expected = listed + population * (self._span - self.generation)
                self._check_memory(expected * _BYTES_PER_PHASE_CELL)
                out = np.concatenate([out[:listed], np.empty((expected * 5 // 4 - listed, 2), int)])
            patches.record(self._state, starts, out, _SLICE)
            self._charge()
        return out[: starts[-1]] + self._corner, starts

    def _check_memory(self, size: int) -> None:
        if size > self._memory:
            raise TooManyCellsError(f"it has too many cells to list in {self._megabytes}")

    @property
    def _megabytes(self) -> str:
        return f"{self._memory / 2**20:,.4g} MB of memory"

    def _charge(self) -> None:
        work = self._state.work
        self._state.work = 0
        self._program.note(work // STEP_WORK)
        self._meter.charge(work // _KERNEL_WORK_PER_UNIT)

    def _check_size(self, grid: BoundedGrid, length: int) -> None:
        width, height = grid.width or length, grid.height or length
        count = _patches_along(width) * _patches_along(height)
        needed = count * _BYTES_PER_PATCH + 2 * (width + height) * _BYTES_PER_SEAM
        if needed > self._memory or count > _MOST_PATCHES:
            what = f"a length of {length:,} cells of the grid" if length else "the grid"
            raise TooLargeError(f"{what} {grid} does not fit in {self._megabytes}")

    def _allocate(self, layout: _Layout) -> None:
        state = self._state
        count = layout.strips * layout.strip_length
        due = np.full((layout.strips, layout.strip_length), patches.NEVER)
        due[1:-1, 1:-1] = -1
        self._arrays: dict[str, NDArray[Any]] = {"due": due, **layout.arrays}
        for names, size, dtype in (
            (("now", "later"), SIDE * count, np.int32),
            (("counts", "later_counts"), count, np.int16),
            (("awake", "next_awake"), count, np.int32),
        ):
            self._arrays |= {name: np.zeros(size, dtype) for name in names}
        for name, array in self._arrays.items():
            setattr(state, name, array.ctypes.data)
        state.strips, state.strip_length = layout.strips, layout.strip_length
        state.rule = self._program.address
        state.generation = -1
        state.least = patches.NEVER


def _rounded_up(length: int) -> int:
    """Rounds a length up to one of a few, so that a layout can be used again."""
    grain = 1 << max(length.bit_length() - 3, 0)
    return -(-length // grain) * grain
