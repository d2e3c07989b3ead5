"""Endings that repeat as a whole, however large they are and however long that takes."""

from dataclasses import dataclass

from lifecore.fate.checking.run import Run


@dataclass(frozen=True)
class Recurrence:
    """From `generation` on, the pattern is itself again after each `period`, moved by (dx, dy)."""

    generation: int
    period: int
    dx: int
    dy: int

    def holds(self, run: Run) -> bool:
        """The rule is the same everywhere and always, so what has happened once happens again."""
        later = self.generation + self.period
        is_period = self.period >= 1 and run.rule.is_in_step(self.period)
        return is_period and run.is_moved(self.generation, later, self.dx, self.dy)
