"""What the ways of proving an ending have in common."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class NotYet:
    """The pattern looks regular, but parts of it may meet. Nothing happens before `generation`."""

    generation: int


def first_true(holds: Callable[[int], bool], low: int, high: int, leap: int = 1) -> int:
    """A generation that holds just after one that does not, given that `high` does and `low` not.

    The search gallops up from `low`, since the answer is usually close to it.
    """
    start = low
    while high - low > 1:
        probe = min(start + leap, (low + high) // 2)
        if holds(probe):
            high = probe
        else:
            low, leap = probe, leap * (2 if leap < 16 else 8)
    return high
