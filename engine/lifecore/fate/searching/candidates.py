"""What watchers tell deciders, and what a decider may say back.

A pattern's population has a *law* if, in each phase of some period, it keeps to a polynomial. The
degree is 0 for a pattern that repeats, 1 for a gun or puffer, and 2 for a breeder.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from lifecore.kernels.grids.tiles import PASS


@dataclass(frozen=True)
class Candidate:
    """A sign that a pattern may have ended by `generation`.

    Usually the sign is a law of that `degree` and `period`, which has held since just after
    generation `mismatch`. The true period may be `period` over a power of two, or a multiple that
    the population hides.

    A period of 0 means that there is no law, and asks for a survey. The degree then says only
    whether the pattern is growing.
    """

    generation: int
    degree: int
    period: int = 0
    mismatch: int = -1
    stride: int = PASS  # the generations between the populations that were seen
    is_repeat: bool = False  # the cells themselves look like those of a period earlier
    is_last: bool = False  # watching has ended, and `generation` is as far as it got
    keeps_changing: bool = False  # it has broken one law of growth after another

    @property
    def is_a_law_of_growth(self) -> bool:
        return self.period > 0 and self.degree > 0

    @property
    def asks_for_a_survey(self) -> bool:
        return not (self.period or self.is_last or self.keeps_changing)


@dataclass(frozen=True)
class NotYet:
    """The pattern looks regular, but parts of it may meet. Nothing happens before `generation`."""

    generation: int


@dataclass(frozen=True)
class Suggestions:
    """Candidates that one decider has come across, and that others may make more of."""

    candidates: Sequence[Candidate]
