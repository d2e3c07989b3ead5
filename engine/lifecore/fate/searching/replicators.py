"""Telling a replicator by its population. It is an observation, not a proof.

Its copies cancel each other all at once, and now and then twice as many as ever before. A sawtooth
falls slowly, and a wick or agar that falls suddenly does so in every period.
"""

import numpy as np
from numpy.typing import NDArray

_SUDDEN = 64  # the part of the time that a collapse takes, at the most
_FEWEST_LOST = 100  # cells
_DOUBLE = 1.7  # times the last record, at the least
_RECORDS = 3
_LATE, _DEEP = 1 / 4, 1 / 3  # of the time and of the cells, for the last record


def keeps_collapsing(series: NDArray[np.int64]) -> bool:
    length, records, least = max(len(series) // _SUDDEN, 1), [], float(_FEWEST_LOST)
    lost = series[:-length] - series[length:]
    while (large := np.flatnonzero(lost >= least)).size:
        records.append(last := large[0] + lost[large[0] :][: 2 * length].argmax())
        least = _DOUBLE * lost[last]
    if len(records) < _RECORDS or last < _LATE * len(series) or lost[last] < _DEEP * series[last]:
        return False
    alike = np.flatnonzero(lost >= lost[last] / _DOUBLE)
    return bool(np.diff(alike, append=len(lost)).max() > length)  # so not in every short period
