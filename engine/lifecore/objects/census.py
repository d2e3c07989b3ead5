"""Counting objects by kind and direction."""

from collections import Counter
from collections.abc import Mapping

from lifecore.engines.work import Meter
from lifecore.objects.orbit import Orbit
from lifecore.objects.remembering import remembered
from lifecore.objects.splitting import split

Species = tuple[str, int, int, int]  # apgcode, period, dx, dy
WORK_PER_CELL = 2  # of each phase, to split it


def species_of(thing: Orbit) -> Species:
    return thing.apgcode, thing.period, thing.dx, thing.dy


def count_objects(orbits: Mapping[Orbit, int], meter: Meter) -> Counter[Species]:
    """The objects in so many copies of each orbit."""
    meter.charge(sum([orbit.size for orbit in orbits]) * WORK_PER_CELL)
    counts: Counter[Species] = Counter()
    for orbit, copies in orbits.items():
        for kind in _kinds_in(orbit):
            counts[kind] = counts.get(kind, 0) + copies
    return counts


@remembered
def _kinds_in(orbit: Orbit) -> list[Species]:
    return [species_of(thing) for thing in things_in(orbit)]


things_in = remembered(split)
