"""What a growing pattern makes, and which of its heads make it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

import numpy as np
from numpy.typing import NDArray

from lifecore.analysis import CensusEntry, GrowthKind
from lifecore.cells import Cells
from lifecore.fate.families import Family, to_cells, to_keys, vector
from lifecore.fate.run import Run
from lifecore.kernels.keys import Keys, absent
from lifecore.objects.census import Kind, census, count_objects, kind_of
from lifecore.objects.numbers import prime_factors
from lifecore.objects.orbit import Orbit
from lifecore.objects.splitting import split

_SPANS = (4, 32, 192)  # longer surveys find slower objects, but blur the faster together
_HEAD_SPAN = 256  # oscillators up to this period are told apart from a head that produces
_KINDS: tuple[GrowthKind, ...] = ("breeder", "filler", "puffer", "stretcher", "rake", "gun")


@dataclass(frozen=True)
class Output:
    kind: GrowthKind
    period: int
    dx: int | None
    dy: int | None
    census: tuple[CensusEntry, ...]


def describe(run: Run, families: Sequence[Family], generation: int, period: int) -> Output:
    """A mixed pattern takes the first kind in `_KINDS` that any of its output calls for."""
    made: Counter[Kind] = Counter()
    kinds: set[GrowthKind] = set()
    producers: set[int] = set()
    for family in families:
        if family.dimension:
            things = _contents(run, family, period)
            for producer, kind in _sources(family, things, period):
                producers.add(producer)
                kinds.add(kind)
            if family.dimension == 1:
                made.update(map(kind_of, things or ()))
    left: Counter[Orbit] = Counter()
    own_periods = []
    heads = {f.velocities[0]: f.corners for f in families if not f.dimension}
    for velocity in sorted({*heads, *producers}):
        span = min(period, _HEAD_SPAN) if velocity in producers else _SPANS[1]
        cells = heads.get(velocity, np.empty(0, np.int64))
        free, active = _free_and_active(run, velocity, cells, families, period, span)
        left += free
        if velocity in producers:
            own_periods.append(_least_period(run, velocity, to_keys(active), generation, period))
    own = lcm(*own_periods)
    shifts = {tuple(n * own // period for n in vector(producer)) for producer in producers}
    dx, dy = shifts.pop() if len(shifts) == 1 else (None, None)
    output = {kind: Fraction(count * own, period) for kind, count in made.items()}
    return Output(min(kinds, key=_KINDS.index), own, dx, dy, census(count_objects(left), output))


def _shift(thing: Orbit, period: int) -> tuple[Fraction | int, Fraction | int]:
    return Fraction(thing.dx * period, thing.period), Fraction(thing.dy * period, thing.period)


def _sources(
    family: Family, things: list[Orbit] | None, period: int
) -> Iterator[tuple[int, GrowthKind]]:
    """The velocities of the family's ends that add to it, and what that makes them."""
    moving = [velocity for velocity in family.velocities if velocity]
    if not things:
        yield from ((v, "stretcher" if family.dimension == 1 else "filler") for v in moving)
        return
    for x, y in {_shift(thing, period) for thing in things}:
        if family.dimension == 2:
            yield from ((v, "breeder") for v in family.velocities if vector(v) != (x, y))
            continue
        for end, other in (family.velocities, family.velocities[::-1]):
            (end_x, end_y), (along_x, along_y) = vector(end), vector(other - end)
            if (x - end_x) * along_x + (y - end_y) * along_y > 0:  # the things flow away from it
                yield end, "gun" if not end else "rake" if x or y else "puffer"


def _contents(run: Run, family: Family, period: int) -> list[Orbit] | None:
    """The objects in one unit of a stream or area; None for a wick or agar, which has none."""
    steps = to_cells(family.steps).astype(float)
    to_units = np.linalg.pinv(steps)
    corners = to_cells(family.corners - family.corners[0])
    corners -= np.floor(corners @ to_units).astype(np.int64) @ to_cells(family.steps)
    for span in _SPANS if family.dimension == 1 and period >= _SPANS[1] else _SPANS[:2]:
        # Enough units that the cut ends cannot reach the middle one.
        units = 1 + int((2 * span + 32) * np.abs(to_units).sum(axis=0).max())
        cells = corners
        for step in to_cells(family.steps):
            cells = (cells + np.arange(-units, units + 1)[:, None, None] * step).reshape(-1, 2)
        things = _middle_objects(run, cells, to_units, span)
        if things is not None and sum(len(placed) for _, placed in things) == len(corners):
            return [thing for thing, _ in things]
    return None


def _middle_objects(
    run: Run, cells: Cells, to_units: NDArray[np.float64], span: int
) -> list[tuple[Orbit, Cells]] | None:
    """The objects whose first cell is in the unit at the origin, if all of them are free."""

    def in_middle(some: Cells) -> NDArray[np.bool_]:
        return np.asarray((np.floor(some @ to_units + 1e-9) == 0).all(axis=1))

    survey, things = run.survey(cells, span), []
    for cluster in np.unique(survey.labels[in_middle(cells)]).tolist():
        if not (orbit := survey.orbit(cluster)):
            return None
        for thing in split(orbit):
            placed = thing.phase(0) + survey.corners[cluster]
            if in_middle(to_cells(to_keys(placed)[:1]))[0]:
                things.append((thing, placed))
    return things


def _free_and_active(
    run: Run, velocity: int, head: Keys, families: Sequence[Family], period: int, span: int
) -> tuple[Counter[Orbit], Cells]:
    """The orbits in a head that keep its pace on their own, and the cells that the rest uses."""
    parts = [head]
    for family in families:
        if family.dimension == 1 and velocity in family.velocities:
            # Some of each stream, lest objects be cut in two where the head ends.
            end = family.velocities.index(velocity)
            step = family.steps[0] * (1 - 2 * end)
            units = np.arange(min(2 + 64 // max(map(abs, vector(step))), family.sizes.min() + 1))
            parts.append((family.tips()[end][:, None] + step * units).ravel())
    survey = run.survey(to_cells(np.concatenate(parts)), span)
    labels = survey.labels[: len(head)]
    free: Counter[Orbit] = Counter()
    is_free = np.zeros(len(survey.corners), np.bool_)
    in_head, in_all = np.bincount(labels, minlength=len(is_free)), np.bincount(survey.labels)
    for cluster in np.flatnonzero(in_head).tolist():
        orbit = survey.orbit(cluster)
        if orbit and _shift(orbit, period) == vector(velocity):
            is_free[cluster] = True
            free[orbit] += int(in_head[cluster] == in_all[cluster])
    return +free, survey.history[~is_free[survey.history_labels]]


def _least_period(run: Run, velocity: int, active: Keys, generation: int, period: int) -> int:
    """The least time after which the `active` cells, moved at this velocity, are as they were."""
    x, y = vector(velocity)
    dead = absent(active, 0, to_keys(run.cells(generation)))

    def repeats(time: int) -> bool:
        if x * time % period or y * time % period:
            return False
        later = to_keys(run.cells(generation + time))
        return np.array_equal(absent(active, velocity * time // period, later), dead)

    least = period
    for prime in prime_factors(period):
        while least % prime == 0 and repeats(least // prime):
            least //= prime
    return least
