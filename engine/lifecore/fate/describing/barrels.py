"""The streams of ships that a gun or rake sends out."""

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
    """Those objects of a stream's unit that a head sends out. They may be on several lanes."""

    head: Velocity
    stream: StreamContents
    ships: list[Orbit]


def columns(emissions: Sequence[Emission], period: int) -> Columns:
    """`period` is that of the machinery."""
    return {
        "barrels": sum(len({_lane(ship, one.head) for ship in one.ships}) for one in emissions),
        "output_period": lcm(*(_period_of(one, period) for one in emissions)),
    }


def _lane(ship: Orbit, head: Velocity) -> tuple[bytes, int]:
    """What is the same for all copies of a ship that leave the head from one place, at any time.

    One of its phases is a point in space and time. The motions of the ship and the head, which both
    keep it on its lane, leave the volume between them and that point as it is.
    """
    phases = (
        (in_order(ship.phase(t)), t) for t in range(0, ship.period, ship.rule.background_period)
    )
    shape, (x, y), t = min(((c - c[0]).tobytes(), c[0].tolist(), time) for c, time in phases)
    dx, dy, time = head
    across = ship.dy * time - ship.period * dy, ship.period * dx - ship.dx * time
    return shape, x * across[0] + y * across[1] + t * (ship.dx * dy - ship.dy * dx)


def _period_of(emission: Emission, period: int) -> int:
    """The least time after which each ship is where another was, as seen from the head."""
    dx, dy, duration = emission.head

    def repeats(time: int) -> bool:
        turns, rest = divmod(time, duration)
        moved = (ship.at(time) - (dx * turns, dy * turns) for ship in emission.ships)
        return not rest and all(map(emission.stream.has, moved))

    if not repeats(period):
        raise NotEstablishedError("its output does not repeat in its period")
    return least_period(period, repeats, emission.ships[0].rule.background_period)
