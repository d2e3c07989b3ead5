"""A course runs a pattern forward, and measures its population and bounding box as it goes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.work import Meter
from lifecore.kernels.grids import probes
from lifecore.kernels.grids.tiles import PASS
from lifecore.rule import Rule
from lifecore.shapes.cells import MAX_COORDINATE, Cells, bounds, in_order
from lifecore.shapes.quadtree import Quadtree
from lifecore.stepping.bounded import advance_on_grid
from lifecore.stepping.universe import Universe

_ROWS_AT_ONCE = 4096
_SHORT_STEP = 200_000  # cells times generations, that tiles take sooner than Python makes a row
_BYTES_PER_CELL = 256  # on tiles, if they are sparse


class Course:
    """A course is one pattern's run. On a bounded grid, its `shape` must be given as cells."""

    def __init__(self, shape: Cells | Quadtree, rule: Rule, memory: int, meter: Meter) -> None:
        self._universe = Universe(rule, memory, meter)
        self._origin = (0, 0)
        self._grid_cells = shape if rule.grid and not isinstance(shape, Quadtree) else None
        if isinstance(shape, Quadtree):
            half = 1 << shape.level - 1
            self._origin = shape.left + half, shape.top + half
            self._universe.load_tree(shape)
        elif not rule.grid:
            self._universe.load_cells(shape)

    @property
    def population(self) -> int:
        """Returns the population, or 2**60 if it is more."""
        return self._universe.population if self._grid_cells is None else len(self._grid_cells)

    def shape(self) -> Cells | Quadtree:
        """Returns the pattern as it is now, as cells or as a quadtree."""
        if self._grid_cells is not None:
            return self._grid_cells
        if self._universe.is_on_tiles and max(map(abs, self._origin)) < MAX_COORDINATE // 2:
            return np.add(in_order(self._universe.cells()), self._origin)
        return self._universe.to_store().tree(*self._origin)

    def advance(self, generations: int, lookahead: int = 0) -> None:
        """Runs so many generations. `lookahead` is how much further the run is expected to go."""
        universe = self._universe
        if self._grid_cells is None:
            universe.advance(generations, lookahead)
        elif len(self._grid_cells):
            rule = universe.rule.after(universe.generation)
            self._grid_cells = advance_on_grid(
                self._grid_cells, rule, generations, universe.memory, universe.meter
            )
            universe.generation += generations

    def populations(self, step: int, count: int, lookahead: int) -> list[int]:
        """Takes `count` steps of `step` generations, and returns the population after each.

        Since no boxes are needed, steps of a power of two can be taken inside a kernel.
        """
        if self._grid_cells is None and step >= PASS and step.bit_count() == 1:
            return self._universe.advance(step * count, lookahead, step)
        populations: list[int] = []
        for rows in self.sizes(step, count):
            populations += rows[:, 0].tolist()
        return populations

    def size(self) -> NDArray[Any]:
        """Returns one row: the population, and the left, top, width and height of the box."""
        shape = self.shape()
        if isinstance(shape, Quadtree):
            return np.array([(shape.population, *shape.bounds)], object)
        return np.array([(len(shape), *bounds(shape))])

    def sizes(self, step: int, count: int) -> Iterator[NDArray[Any]]:
        """Yields the `size` after each of `count` steps, a few rows at a time."""
        while count:
            if self._suits_tiles(step):
                rows = self._sizes_on_tiles(step, min(count, _ROWS_AT_ONCE))
            else:
                self.advance(step, step * (count - 1))
                rows = self.size()
            count -= len(rows)
            yield rows

    def _suits_tiles(self, step: int) -> bool:
        """Tells whether steps of this length are best taken and measured on tiles."""
        universe = self._universe
        population = self.population
        return (
            self._grid_cells is None
            and (step <= PASS or step * max(population, 1) < _SHORT_STEP)
            and population * _BYTES_PER_CELL < universe.memory
            and max(map(abs, self._origin)) < MAX_COORDINATE // 2
            and (universe.is_on_tiles or 1 << universe.to_store().root[1] < MAX_COORDINATE)
        )

    def _sizes_on_tiles(self, step: int, most: int) -> NDArray[np.int64]:
        """Takes from one to `most` steps on tiles, and returns the `size` after each."""
        universe = self._universe
        rows = np.empty((most, 5), np.int64)
        count = 0
        start = universe.generation
        length = next(n for n in range(PASS, 0, -1) if step % n == 0)
        while not count or (universe.generation - start) % step:
            ahead = start + step * (count + 1) - universe.generation
            room = rows[count : count + 1] if count else rows
            count += universe.probe(probes.record_sizes, ahead, step, length, room)
        has_cells = rows[:count, :1] > 0  # the box of an empty pattern stays at (0, 0)
        rows[:count, 1:3] += has_cells * self._origin
        return rows[:count]
