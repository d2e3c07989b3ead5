"""What a search proposes."""

from dataclasses import dataclass

from lifecore.fate.proofs.collection import Collection
from lifecore.fate.proofs.growth import Growth
from lifecore.fate.proofs.nets import Net
from lifecore.fate.proofs.parts import Parts
from lifecore.fate.proofs.recurrence import Recurrence

Single = Parts | Recurrence | Growth
Ending = Single | Collection | Net


@dataclass(frozen=True)
class NotYet:
    """The pattern looks regular, but parts of it may meet. Nothing happens before `generation`."""

    generation: int
