"""Counting objects by kind and direction."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

from lifecore.census_entry import CensusEntry
from lifecore.engines.work import Meter
from lifecore.objects.orbit import Orbit
from lifecore.objects.splitting import split

Kind = tuple[str, int, int, int]  # apgcode, period, dx, dy
_WORK_PER_CELL = 2  # of each phase, to split it


def kind_of(thing: Orbit) -> Kind:
    return thing.apgcode, thing.period, thing.dx, thing.dy


def count_objects(orbits: Mapping[Orbit, int], meter: Meter) -> Counter[Kind]:
    """The objects in so many copies of each orbit."""
    counts: Counter[Kind] = Counter()
    meter.charge(sum(len(orbit.cells) for orbit in orbits) * _WORK_PER_CELL)
    for orbit, copies in orbits.items():
        for thing in split(orbit):
            counts[kind_of(thing)] += copies
    return counts


def census(
    counts: Mapping[Kind, int] | None, output: Mapping[Kind, Fraction] | None = None
) -> tuple[CensusEntry, ...]:
    """The commonest first. `output` is what a growing pattern adds; None is no count at all."""
    known, output = counts or {}, output or {}
    kinds = sorted({*known, *output}, key=lambda kind: (-known.get(kind, 0), kind))
    return tuple(
        CensusEntry(*kind, None if counts is None else known.get(kind, 0), output.get(kind))
        for kind in kinds
    )
