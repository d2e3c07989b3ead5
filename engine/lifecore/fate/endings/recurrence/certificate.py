"""A recurrence in a certificate.

"replay" asks the checker to use the replay engine, without which a counter would take too long.
"""

from dataclasses import asdict
from typing import Any

from lifecore.fate.checking.fields import Data, fields, read_motion, require
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.recurrence.check import Recurrence


def read(generation: int, data: Any, run: Run) -> Recurrence:
    period, dx, dy, replay = fields(data, "a recurrence", "period dx dy", "replay")
    ending = Recurrence(generation, *read_motion(period, dx, dy))
    if "replay" in data:
        require(replay is True and not ending.moves, "only a counter is replayed")
        run.replay(generation)
    return ending


def write(ending: Recurrence, run: Run) -> Data:
    data: Data = {"kind": "recurrence", **asdict(ending)}
    if run.has_replayed:
        data["replay"] = True
    return data


READERS = {"recurrence": read}
