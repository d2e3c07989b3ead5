"""Columns are found in groups, so that one group can be given up without harm to the others."""

from collections.abc import Callable
from typing import TypeVar

from lifecore.engines.work import Meter, OutOfWorkError
from lifecore.errors import NotEstablishedError, TooLargeError

T = TypeVar("T")


class Attempts:
    """Gives each attempt the same allowance of work, and keeps the reasons why some failed."""

    def __init__(self, meter: Meter, allowance: float) -> None:
        self._meter = meter
        self._allowance = allowance
        self.reasons: list[str] = []

    def __call__(self, columns: str, find: Callable[..., T], *arguments: object) -> T | None:
        """Returns `find(*arguments)`, or None if that gives up.

        `columns` names what is sought, for the reason that is then kept.
        """
        self._meter.budget = self._meter.spent + self._allowance
        try:
            return find(*arguments)
        except (OutOfWorkError, TooLargeError, NotEstablishedError) as error:
            self.reasons.append(f"No {columns}: {str(error) or 'more effort is needed'}.")
            return None
