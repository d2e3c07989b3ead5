"""This module advances cells on a bounded grid, with a short cut once they repeat."""

from lifecore.engines.board import Board
from lifecore.engines.work import Meter
from lifecore.rule import Rule
from lifecore.shapes.cells import Cells, bounds
from lifecore.stepping.plain import PlainUniverse

_FIRST_SPAN = 4096  # generations; longer spends less on new boards, and sees repetition later


def advance_on_grid(cells: Cells, rule: Rule, generations: int, memory: int, meter: Meter) -> Cells:
    """Returns the cells that many generations on, running them for one span after another.

    On a finite grid the spans double, so that any period is met. In a tube, which is endless along
    one axis, a longer span needs more room. So there a span is half of the pattern's length.
    """
    assert rule.grid
    span = _FIRST_SPAN
    axis = rule.grid.endless_axis
    while generations:
        board = Board(cells, rule, min(span, generations), memory, meter)
        is_back = board.run()
        cells = board.cells()
        generations -= board.generation
        rule = rule.after(board.generation)
        if is_back:
            generations %= board.generation
        span = 2 * span if axis is None else max(_FIRST_SPAN, bounds(cells)[2 + axis] // 2)
    return cells


class BoundedUniverse(PlainUniverse):
    """This universe is on a bounded grid.

    Its store only holds the cells, and a board steps them.
    """

    def advance(self, generations: int, lookahead: int = 0) -> None:
        with self._moving():
            rule = self.rule.after(self.generation)
            self.load_cells(
                advance_on_grid(self.cells(), rule, generations, self.memory, self.meter)
            )
        self.generation += generations
