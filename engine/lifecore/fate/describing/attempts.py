"""Finding one group of columns, or giving it up without harm to the others."""

from collections.abc import Callable
from typing import TypeVar

from lifecore.engines.work import Meter, OutOfWorkError
from lifecore.errors import NotEstablishedError, TooLargeError

T = TypeVar("T")


class Attempts:
    """Gives each attempt the same allowance of work, and keeps the reasons why some failed."""

    def __init__(self, meter: Meter, allowance: float) -> None:
        self._meter, self._allowance = meter, allowance
        self.reasons: list[str] = []

    def __call__(self, columns: str, find: Callable[..., T], *arguments: object) -> T | None:
        meter = self._meter
        meter.budget = meter.spent + self._allowance
        try:
            return find(*arguments)
        except (OutOfWorkError, TooLargeError, NotEstablishedError) as error:
            self.reasons.append(f"No {columns}: {str(error) or 'more effort is needed'}.")
            return None
