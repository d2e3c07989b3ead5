"""Whether some ships can have come from infinity.

They can if the ships and the parts, each run backwards on its own, obey the rule at all earlier
times. They do while no two are NEAR each other, so only the other times are run.
"""

from collections.abc import Sequence
from math import lcm
from typing import NamedTuple

import numpy as np

from lifecore.fate.searching.history import History
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.mechanisms.runner import Runner
from lifecore.objects.cell_sets import differences
from lifecore.objects.constellation import Constellation, merged
from lifecore.objects.orbit import Orbit
from lifecore.shapes.cells import NEAR


class Fault(NamedTuple):
    """A ship that would have met something by some generation before 0."""

    ship: Orbit
    generation: int


def first_fault(ships: Sequence[Orbit], parts: Sequence[Orbit], runner: Runner) -> Fault | None:
    """Returns the meeting that comes first on the way back, or None if there is none."""
    whole = Constellation.in_place(*ships, *parts)
    near = []
    for first, last, a, b in whole.meetings(NEAR, runner.meter):
        if first == -FOR_EVER:  # they keep company, and one period shows all that they ever do
            first = -lcm(whole.orbits[a].period, whole.orbits[b].period)
        if first < 0:
            near.append((first, min(last, -1)))
    for first, last in reversed(merged(near)):
        history = History(whole.draw(first), runner.rule, runner.meter)
        time = history.seek(whole, -first, range(last - first + 2), agrees=False)
        if time is not None:
            wrong = differences(history.cells(time), whole.draw(first + time))
            distances = [
                np.abs(ship.at(first + time) - wrong[0]).max(axis=1).min() for ship in ships
            ]
            return Fault(ships[int(np.argmin(distances))], first + time)
    return None
