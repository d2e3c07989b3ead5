"""The kinds of ending."""

from collections.abc import Sequence
from typing import TypeVar

from lifecore.fate.checking.run import Run
from lifecore.fate.endings.collections.check import Collection, Member
from lifecore.fate.endings.cycles.check import Cycles
from lifecore.fate.endings.growth.check import Growth
from lifecore.fate.endings.nets.check import Net
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.recurrence.check import Recurrence

R = TypeVar("R", bound=Run)

Single = Parts | Recurrence | Growth
Ending = Single | Collection[R] | Net | Cycles


def members_of(ending: Single | Collection[R], run: R) -> tuple[Sequence[Member[R]], int]:
    """With the generation that is their 0."""
    if isinstance(ending, Collection):
        return ending.members, ending.origin
    return [Member(ending, run)], 0


def fastest_growing(members: Sequence[Member[R]]) -> Sequence[tuple[Growth, R]]:
    growing = [(one.ending, one.run) for one in members if isinstance(one.ending, Growth)]
    degree = max((ending.degree for ending, _ in growing), default=0)
    return [(ending, run) for ending, run in growing if ending.degree == degree]
