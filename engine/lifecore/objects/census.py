"""Counting objects by kind and direction."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from lifecore.census_entry import CensusEntry
from lifecore.engines.work import Meter
from lifecore.objects.orbit import Orbit
from lifecore.objects.remembering import remembered
from lifecore.objects.splitting import split

Kind = tuple[str, int, int, int]  # apgcode, period, dx, dy
WORK_PER_CELL = 2  # of each phase, to split it


def kind_of(thing: Orbit) -> Kind:
    return thing.apgcode, thing.period, thing.dx, thing.dy


def count_objects(orbits: Mapping[Orbit, int], meter: Meter) -> Counter[Kind]:
    """The objects in so many copies of each orbit."""
    meter.charge(sum([orbit.size for orbit in orbits]) * WORK_PER_CELL)
    counts: Counter[Kind] = Counter()
    for orbit, copies in orbits.items():
        for kind in _kinds_in(orbit):
            counts[kind] = counts.get(kind, 0) + copies
    return counts


@remembered
def _kinds_in(orbit: Orbit) -> list[Kind]:
    return [kind_of(thing) for thing in things_in(orbit)]


things_in = remembered(split)


def census(
    counts: Mapping[Kind, int] | None, output: Mapping[Kind, Fraction] | None = None
) -> tuple[CensusEntry, ...]:
    """The commonest first. `output` is what a growing pattern adds; None is no count at all."""
    known = {**dict.fromkeys(output or (), 0), **(counts or {})}
    rows = sorted([(-count, kind) for kind, count in known.items()])
    if output or counts is None:
        made = output or {}
        return tuple(
            CensusEntry(*kind, None if counts is None else -minus, made.get(kind))
            for minus, kind in rows
        )
    return tuple(map(_entry, rows))


@lru_cache(maxsize=4096)
def _entry(row: tuple[int, Kind]) -> CensusEntry:
    return CensusEntry(*row[1], -row[0])
