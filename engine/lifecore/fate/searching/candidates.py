"""What watchers tell deciders, and what a decider may say back."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Candidate:
    """After `mismatch`, up to `generation`, the population kept to a polynomial in each phase.

    The true period may be `period` over a power of two, or a multiple that population hides.
    A period of 0 says only that there is no law yet, and a degree of 0 then that it is not growing.
    With `is_repeat` it says more: the cells at `generation` look like those `period` earlier.
    """

    generation: int
    degree: int
    period: int
    mismatch: int
    stride: int  # generations between samples
    is_repeat: bool = False


@dataclass(frozen=True)
class NotYet:
    """The pattern looks regular, but parts of it may meet. Nothing happens before `generation`."""

    generation: int
