"""A pattern that is run on, and measured as it goes."""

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
    """On a bounded grid, `shape` is cells."""

    def __init__(self, shape: Cells | Quadtree, rule: Rule, memory: int, meter: Meter) -> None:
        self._universe, self._origin = Universe(rule, memory, meter), (0, 0)
        self._on_grid = shape if rule.grid and not isinstance(shape, Quadtree) else None
        if isinstance(shape, Quadtree):
            half = 1 << shape.level - 1
            self._origin = shape.left + half, shape.top + half
            self._universe.load_tree(shape)
        elif not rule.grid:
            self._universe.load_cells(shape)

    @property
    def population(self) -> int:
        """Or 2**60, if it is more."""
        return self._universe.population if self._on_grid is None else len(self._on_grid)

    def shape(self) -> Cells | Quadtree:
        if self._on_grid is not None:
            return self._on_grid
        if self._universe.is_on_tiles and max(map(abs, self._origin)) < MAX_COORDINATE // 2:
            return np.add(in_order(self._universe.cells()), self._origin)
        return self._universe.to_store().tree(*self._origin)

    def advance(self, generations: int, lookahead: int = 0) -> None:
        """`lookahead` is how much further the run is expected to go."""
        universe = self._universe
        if self._on_grid is None:
            universe.advance(generations, lookahead)
        elif len(self._on_grid):
            rule, machine = (
                universe.rule.after(universe.generation),
                (universe.memory, universe.meter),
            )
            self._on_grid = advance_on_grid(self._on_grid, rule, generations, *machine)
            universe.generation += generations

    def populations(self, step: int, count: int, lookahead: int) -> list[int]:
        """After each of `count` steps. With no boxes, a power of two can be stepped in a kernel."""
        if self._on_grid is None and step >= PASS and step.bit_count() == 1:
            return self._universe.advance(step * count, lookahead, step)
        return [
            population for rows in self.sizes(step, count) for population in rows[:, 0].tolist()
        ]

    def size(self) -> NDArray[Any]:
        """One row: the population, and the left, top, width and height of the box."""
        if isinstance(shape := self.shape(), Quadtree):
            return np.array([(shape.population, *shape.bounds)], object)
        return np.array([(len(shape), *bounds(shape))])

    def sizes(self, step: int, count: int) -> Iterator[NDArray[Any]]:
        """The `size` after each of `count` steps, a few rows at a time."""
        while count:
            if self._suits_tiles(step):
                rows = self._on_tiles(step, min(count, _ROWS_AT_ONCE))
            else:
                self.advance(step, step * (count - 1))
                rows = self.size()
            count -= len(rows)
            yield rows

    def _suits_tiles(self, step: int) -> bool:
        universe, population = self._universe, self.population
        return (
            self._on_grid is None
            and (step <= PASS or step * max(population, 1) < _SHORT_STEP)
            and population * _BYTES_PER_CELL < universe.memory
            and max(map(abs, self._origin)) < MAX_COORDINATE // 2
            and (universe.is_on_tiles or 1 << universe.to_store().root[1] < MAX_COORDINATE)
        )

    def _on_tiles(self, step: int, most: int) -> NDArray[np.int64]:
        """Up to so many rows, and at least one."""
        universe, rows, count = self._universe, np.empty((most, 5), np.int64), 0
        start, length = universe.generation, next(n for n in range(PASS, 0, -1) if step % n == 0)
        while not count or (universe.generation - start) % step:
            ahead = start + step * (count + 1) - universe.generation
            room = rows[count : count + 1] if count else rows
            count += universe.probe(probes.record_sizes, ahead, step, length, room)
        rows[:count, 1:3] += (rows[:count, :1] > 0) * self._origin
        return rows[:count]
