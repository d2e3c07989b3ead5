"""The ships that a gun or rake sends out give its number of barrels and the period of its output.

A *barrel* is a lane on which ships of one kind leave a head. An *emission* is all the ships that a
head sends out in one stream, which may take up several lanes.
"""

from collections.abc import Sequence
from math import lcm
from typing import NamedTuple

from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.ending import Columns
from lifecore.fate.describing.contents import StreamContents
from lifecore.objects.orbit import Orbit, Velocity
from lifecore.objects.periods import least_period
from lifecore.shapes.cells import in_order


class Emission(NamedTuple):
    """An emission is the objects of a stream's unit that the head with that velocity sends out."""

    head: Velocity
    stream: StreamContents
    ships: list[Orbit]


def columns(emissions: Sequence[Emission], period: int) -> Columns:
    """Returns `barrels` and `output_period`, given the period of the machinery."""
    barrels = 0
    for emission in emissions:
        barrels += len({_lane(ship, emission.head) for ship in emission.ships})
    output_period = lcm(*(period_of(emission, period) for emission in emissions))
    return {"barrels": barrels, "output_period": output_period}


def _lane(ship: Orbit, head: Velocity) -> tuple[bytes, int]:
    """Returns a key that is equal for all copies of a ship that leave a head from the same place.

    One agreed phase of the ship is a point in space and time. Moving that point as the ship moves,
    or as the head does, keeps it on its lane. Neither changes the volume that the point and those
    two motions span, so the key is that volume and the ship's shape.
    """
    shape, (x, y), time = _least_phase(ship)
    dx, dy, duration = head
    # These are the cross product of the two motions.
    per_x = ship.dy * duration - ship.period * dy
    per_y = ship.period * dx - ship.dx * duration
    per_time = ship.dx * dy - ship.dy * dx
    return shape, x * per_x + y * per_y + time * per_time


def _least_phase(ship: Orbit) -> tuple[bytes, list[int], int]:
    """Returns the shape, first cell and time of the phase of a ship whose shape sorts first."""
    phases = []
    for time in range(0, ship.period, ship.rule.background_period):
        cells = in_order(ship.phase(time))
        phases.append(((cells - cells[0]).tobytes(), cells[0].tolist(), time))
    return min(phases)


def period_of(emission: Emission, period: int) -> int:
    """Returns the least time after which each ship is where another was, as seen from the head."""
    dx, dy, duration = emission.head

    def repeats(time: int) -> bool:
        if time % duration:
            return False
        shift = dx * time // duration, dy * time // duration
        return all(emission.stream.has(ship.at(time) - shift) for ship in emission.ships)

    if not repeats(period):
        raise NotEstablishedError("its output does not repeat in its period")
    return least_period(period, repeats, emission.ships[0].rule.background_period)
