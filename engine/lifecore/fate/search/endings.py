"""What a search proposes."""

from collections.abc import Sequence
from dataclasses import dataclass

from lifecore.fate.history import History
from lifecore.fate.proofs.collection import Collection, Member
from lifecore.fate.proofs.growth import Growth
from lifecore.fate.proofs.nets import Net
from lifecore.fate.proofs.parts import Parts
from lifecore.fate.proofs.recurrence import Recurrence

Single = Parts | Recurrence | Growth
Ending = Single | Collection | Net


def members_of(ending: Single | Collection, history: History) -> tuple[Sequence[Member], int]:
    """With the generation that is their 0."""
    if isinstance(ending, Collection):
        return ending.members, ending.origin
    return [Member(ending, history)], 0


@dataclass(frozen=True)
class NotYet:
    """The pattern looks regular, but parts of it may meet. Nothing happens before `generation`."""

    generation: int
