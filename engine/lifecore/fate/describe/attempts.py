"""Finding the columns of a proved ending, any of which may be given up without losing the rest."""

from collections.abc import Callable
from typing import Any, TypeVar

from lifecore.engines.work import Meter, OutOfWorkError
from lifecore.errors import NotEstablishedError, TooLargeError

T = TypeVar("T")
Columns = dict[str, Any]


class Attempts:
    """Gives each attempt the same allowance of work, and keeps the reasons why some failed."""

    def __init__(
        self, meter: Meter, allowance: float, recover: Callable[[], None] = lambda: None
    ) -> None:
        self._meter, self._allowance, self._recover = meter, allowance, recover
        self._reasons: list[str] = []

    @property
    def detail(self) -> str | None:
        return " ".join(self._reasons) or None

    def __call__(self, columns: str, find: Callable[..., T], *arguments: object) -> T | None:
        self._meter.budget = self._meter.spent + self._allowance
        try:
            return find(*arguments)
        except (OutOfWorkError, TooLargeError, NotEstablishedError) as error:
            self._reasons.append(f"No {columns}: {str(error) or 'more effort is needed'}.")
            self._recover()
            return None
