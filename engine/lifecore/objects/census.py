"""A census counts objects by *species*, which is an apgcode together with its motion.

So gliders that fly in different directions are counted apart.
"""

from collections import Counter
from collections.abc import Mapping

from lifecore.engines.work import Meter
from lifecore.objects.orbit import Orbit
from lifecore.objects.remembering import remembered
from lifecore.objects.splitting import split

Species = tuple[str, int, int, int]  # apgcode, period, dx, dy
WORK_PER_CELL = 2  # the charge for splitting an orbit, for each cell of each phase


def species_of(thing: Orbit) -> Species:
    return thing.apgcode, thing.period, thing.dx, thing.dy


def count_objects(orbits: Mapping[Orbit, int], meter: Meter) -> Counter[Species]:
    """Returns the number of objects of each species, given how many copies each orbit has."""
    meter.charge(sum([orbit.size for orbit in orbits]) * WORK_PER_CELL)
    counts: Counter[Species] = Counter()
    for orbit, copies in orbits.items():
        for species in _species_in(orbit):
            counts[species] = counts.get(species, 0) + copies
    return counts


@remembered
def _species_in(orbit: Orbit) -> list[Species]:
    return [species_of(thing) for thing in things_in(orbit)]


things_in = remembered(split)
