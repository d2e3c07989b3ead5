"""Advancing cells on a bounded grid, with a short cut once they repeat."""

from lifecore.engines.board import Board
from lifecore.engines.work import Meter
from lifecore.rule import Rule
from lifecore.shapes.cells import Cells, bounds
from lifecore.stepping.plain import PlainUniverse

_FIRST_SPAN = 4096  # generations; longer spends less on new boards, and sees repetition later


def advance_on_grid(cells: Cells, rule: Rule, generations: int, memory: int, meter: Meter) -> Cells:
    """Spans double, so any period is met. In a tube they need room, and grow with the pattern."""
    assert rule.grid
    span, axis = _FIRST_SPAN, rule.grid.endless_axis
    while generations:
        board = Board(cells, rule, min(span, generations), memory, meter)
        is_back = board.run()
        cells, generations = board.cells(), generations - board.generation
        rule = rule.after(board.generation)
        if is_back:
            generations %= board.generation
        span = 2 * span if axis is None else max(_FIRST_SPAN, bounds(cells)[2 + axis] // 2)
    return cells


class BoundedUniverse(PlainUniverse):
    """The store only holds the cells, and a board steps them."""

    def advance(self, generations: int, lookahead: int = 0) -> None:
        with self._moving():
            rule = self.rule.after(self.generation)
            self.load_cells(
                advance_on_grid(self.cells(), rule, generations, self.memory, self.meter)
            )
        self.generation += generations
