"""What each ending's search must do, and what it is given to do that with."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from lifecore.fate.checking.ending import Ending, SingleEnding
from lifecore.fate.searching.candidates import Candidate, NotYet, Suggestions
from lifecore.fate.searching.doublings import Doublings
from lifecore.fate.searching.history import History
from lifecore.fate.searching.surveys import Surveys
from lifecore.fate.searching.trends import Trend

# A decider yields witnesses, the likeliest first, and is asked for the next only if one has failed
# its check. It may also end with a NotYet, or pass Suggestions on to the other deciders.
Guesses = Iterator[Ending | NotYet | Suggestions]


@dataclass(frozen=True)
class Subject:
    """The pattern whose ending is sought, and what the deciders know of it in common.

    `trend` has its populations so far, `surveys` cuts it into clusters, and `doublings` is for
    running it very far.
    """

    history: History
    trend: Trend
    surveys: Surveys
    doublings: Doublings
    prove_member: Callable[[History], SingleEnding]  # searches some of its cells on their own


class Decider(ABC):
    """Guesses at endings of one kind. It has no say in how much work it gets.

    The history charges for all that it runs. Other work that is dear must be charged to its meter.
    """

    suits_a_member: ClassVar[bool] = False  # true if its witnesses are `SingleEnding`s

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.history = subject.history
        # If the work runs out while this is true, an unsettled row says that more would help.
        self.is_close = False

    @abstractmethod
    def is_worth_trying(self, candidate: Candidate) -> bool:
        """Tells, at next to no cost, whether a candidate may point to an ending of this kind."""

    @abstractmethod
    def guesses(self, candidate: Candidate) -> Guesses:
        """Yields the witnesses that a candidate suggests. They need not be true."""
