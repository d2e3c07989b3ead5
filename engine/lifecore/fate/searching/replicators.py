"""A replicator can be told by its population. This is an observation, not a proof.

Its copies cancel each other all at once, in a *collapse*. Now and then a collapse sets a *record*,
by losing about twice as many cells as the last one did. A sawtooth falls slowly, and a wick or agar
that falls suddenly does so in every period.
"""

import numpy as np
from numpy.typing import NDArray

_SUDDENNESS = 64  # a collapse takes at most the whole time over this
_FEWEST_LOST = 100  # cells, in the first record
_LEAST_RATIO = 1.7  # of a record to the last one
_FEWEST_RECORDS = 3
_EARLIEST_LAST_RECORD = 1 / 4  # of the time
_LEAST_SHARE_LOST = 1 / 3  # of the cells, in the last record


def keeps_collapsing(series: NDArray[np.int64]) -> bool:
    """Tells whether a series of populations has ever greater collapses, as a replicator's does."""
    duration = max(len(series) // _SUDDENNESS, 1)
    lost = series[:-duration] - series[duration:]
    records = _records(lost, duration)
    if len(records) < _FEWEST_RECORDS:
        return False
    last = records[-1]
    if last < _EARLIEST_LAST_RECORD * len(series) or lost[last] < _LEAST_SHARE_LOST * series[last]:
        return False
    # Collapses that are nearly as great must not go on coming in every short period.
    nearly_as_great = np.flatnonzero(lost >= lost[last] / _LEAST_RATIO)
    return bool(np.diff(nearly_as_great, append=len(lost)).max() > duration)


def _records(lost: NDArray[np.int64], duration: int) -> list[int]:
    """Returns when each record collapse began, given the cells lost in each `duration`."""
    records: list[int] = []
    least = float(_FEWEST_LOST)
    while True:
        great_enough = np.flatnonzero(lost >= least)
        if not great_enough.size:
            return records
        first = int(great_enough[0])
        greatest = first + int(lost[first : first + 2 * duration].argmax())
        records.append(greatest)
        least = _LEAST_RATIO * lost[greatest]
