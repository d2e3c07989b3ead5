"""Endings made of periodic parts that never touch again."""

from dataclasses import dataclass

from lifecore.engines.work import CELLS_MERGED
from lifecore.fate.checking.run import Run
from lifecore.objects.constellation import Constellation


@dataclass(frozen=True)
class Parts:
    """From `generation` on, the pattern is `constellation`, whose time 0 that is."""

    constellation: Constellation
    generation: int

    def holds(self, run: Run) -> bool:
        """If each part repeats when alone, and no two are ever NEAR each other, then no cell ever
        has neighbours in two parts. So a pattern that is the parts once is the parts for ever."""
        whole, now = self.constellation, range(self.generation, self.generation + 1)
        # Whether or not they are known to be true already.
        run.meter.charge(sum(orbit.size for orbit in whole.copies) // CELLS_MERGED)
        return (
            all(orbit.rule == run.rule for orbit in whole.copies)
            and run.rule.is_in_step(self.generation, *(orbit.period for orbit in whole.copies))
            and all(run.is_true(orbit) for orbit in whole.copies)
            and run.keeps_apart(whole)
            and run.seek(whole, self.generation, now, agrees=True) is not None
        )
