"""Running a pattern very far, for as long as that stays cheap.

Once growth is regular, each doubling of the time costs HashLife about as much as the last. Until
then it costs several times as much. So going far is either cheap, or soon seen to be hopeless.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from lifecore.engines.work import Meter

_CHEAP = 500_000  # work at effort 1, which any doubling may take
_STEADY = 1.6  # times the work of the dearest doubling so far, which the next may take


class Doublings:
    def __init__(self, meter: Meter, effort: float) -> None:
        self._meter = meter
        self._allowed = _CHEAP * effort

    @contextmanager
    def next(self) -> Iterator[None]:
        """Runs one more doubling, which raises OutOfWorkError if it is far dearer than the last."""
        meter = self._meter
        before = meter.spent
        with meter.within(min(before + self._allowed, meter.budget)):
            yield
        self._allowed = max(self._allowed, _STEADY * (meter.spent - before))
