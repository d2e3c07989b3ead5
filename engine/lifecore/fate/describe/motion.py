"""The fate, period and shift of an ending that does not grow."""

from math import lcm

from lifecore.analysis import Fate
from lifecore.fate.describe.attempts import Columns
from lifecore.objects.constellation import Constellation


def motion(period: int, dx: int, dy: int) -> Columns:
    fate: Fate = "spaceship" if dx or dy else "oscillator" if period > 1 else "still_life"
    return {"fate": fate, "period": period, "dx": dx, "dy": dy}


def motion_of_parts(whole: Constellation) -> Columns:
    velocities = {orbit.velocity for orbit in whole.copies}
    if not velocities:
        return {"fate": "dies"}
    if len(velocities) > 1:
        still = [orbit.period for orbit in whole.copies if not (orbit.dx or orbit.dy)]
        return {"fate": "disperses", "period": lcm(*still) if still else whole.period}
    (dx, dy, time), period = velocities.pop(), whole.period
    return motion(period, dx * period // time, dy * period // time)
