"""Running a pattern on a budget of counted work, so that a site is the same on any machine."""

from lifecore import Pattern, TooLargeError
from lifecore.engines.work import Meter, OutOfWorkError
from lifecore.kernels.grids.tiles import PASS
from lifecore.stepping.bounded import advance_on_grid
from lifecore.stepping.universe import Universe

TOO_COSTLY = OutOfWorkError, TooLargeError
_MEMORY = 256 << 20


class Run:
    """Its methods raise one of `TOO_COSTLY` when the work or the memory is spent."""

    def __init__(self, pattern: Pattern, work: int) -> None:
        self._rule, self._meter, self._cells = pattern.rule, Meter(work), pattern.cells
        self._universe = None if pattern.rule.grid else Universe(self._rule, _MEMORY, self._meter)
        if self._universe:
            self._universe.load_cells(self._cells)

    def advance(self, generations: int, outlook: int = 0) -> int:
        """Returns the population. `outlook` is how much further the run is expected to go."""
        if self._universe:
            self._universe.advance(generations, outlook)
            return self._universe.population
        if len(self._cells):
            self._cells = advance_on_grid(
                self._cells, self._rule, generations, _MEMORY, self._meter
            )
        return len(self._cells)

    def populations(self, step: int, count: int, outlook: int) -> list[int]:
        """After each of `count` steps, whose length is a power of two."""
        if self._universe and step >= PASS:
            return self._universe.advance(step * count, outlook, step)
        return [self.advance(step, outlook) for _ in range(count)]

    def pattern(self) -> Pattern:
        if not self._universe:
            return Pattern(self._cells, self._rule)
        if self._universe.is_on_tiles:
            return Pattern.from_cells(self._universe.cells(), self._rule)
        return Pattern(self._universe.to_store().tree(0, 0), self._rule)
