"""The kinds of ending on the plane."""

from collections.abc import Sequence
from typing import TypeVar

from lifecore.fate.verify.collection import Collection, Member
from lifecore.fate.verify.growth import Growth
from lifecore.fate.verify.nets import Net
from lifecore.fate.verify.parts import Parts
from lifecore.fate.verify.recurrence import Recurrence
from lifecore.fate.verify.run import Run

R = TypeVar("R", bound=Run)

Single = Parts | Recurrence | Growth
Ending = Single | Collection[R] | Net


def members_of(ending: Single | Collection[R], run: R) -> tuple[Sequence[Member[R]], int]:
    """With the generation that is their 0."""
    if isinstance(ending, Collection):
        return ending.members, ending.origin
    return [Member(ending, run)], 0
