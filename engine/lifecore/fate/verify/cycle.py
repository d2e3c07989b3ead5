"""Endings on a bounded grid in which every cell comes back."""

from dataclasses import dataclass

from lifecore.fate.verify.grid_history import GridHistory


@dataclass(frozen=True)
class Cycle:
    """From `generation` on, the pattern has this least `period`."""

    generation: int
    period: int

    def holds(self, history: GridHistory) -> bool:
        """A generation decides all that follow it. So if it first comes back after the period,
        they all do."""
        is_back, board = history.run(self.generation, self.period)
        return is_back and board.generation == self.period
