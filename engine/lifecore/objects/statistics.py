"""The code and figures of a still life, oscillator or spaceship, worked out from its parts.

The parts never share a cell, so the figures add up, and a period of 10**10 is no obstacle.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm

import numpy as np

from lifecore.cells import Cells, bounds, in_order
from lifecore.errors import NotEstablishedError
from lifecore.kernels import wechsler
from lifecore.kernels.activity import tally
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit, apgcode
from lifecore.objects.periods import prime_factors
from lifecore.rule import Rule

_MOST_PHASES = 5_000_000  # that are listed to find the least and greatest population
_MOST_CELLS = 5_000_000  # in all phases that are drawn to find the apgcode
_SMALL = 2000  # cells in all phases of an orbit whose activity is remembered


@dataclass(frozen=True)
class _Activity:
    changes: int  # births and deaths in a period
    active: int  # cells that are ever alive
    rotor: int  # those of them that change
    strict: int  # those that take the whole period to repeat


def _measure(orbit: Orbit) -> _Activity:
    period = orbit.period
    cells, phases = orbit.closed()
    left, top, width, height = bounds(cells)
    places = (cells[:, 1] - top) * width + cells[:, 0] - left
    keys = places * (period + 2) + phases
    if width * height <= 1 << 16:  # NumPy has a radix sort for these, and the phases are in order
        keys = keys[places.astype(np.uint16).argsort(kind="stable")]
    else:
        keys.sort()
    totals = np.zeros(4, np.int64)
    tally(keys, period, np.array(prime_factors(period), np.int64), totals)
    survivals, active, rotor, strict = totals.tolist()
    return _Activity(2 * (len(orbit.cells) - survivals), active, rotor, strict)


_remembered_measure = lru_cache(maxsize=5000)(_measure)


def _activity(orbit: Orbit) -> _Activity:
    if orbit.period == 1 and not (orbit.dx or orbit.dy):
        return _Activity(0, len(orbit.cells), 0, 0)
    return _remembered_measure(orbit) if len(orbit.cells) < _SMALL else _measure(orbit)


def heat_and_volatilities(whole: Constellation) -> tuple[Fraction, Fraction, Fraction]:
    """Heat, volatility and strict volatility; the last two mean nothing for a ship."""
    period, changes, active, rotor, strict = whole.period, 0, 0, 0, 0
    for orbit, copies in whole.copies.items():
        activity = _activity(orbit)
        changes += copies * activity.changes * (period // orbit.period)
        active += copies * activity.active
        rotor += copies * activity.rotor
        strict += copies * activity.strict * (orbit.period == period)
    return Fraction(changes, period), Fraction(rotor, active), Fraction(strict, active)


def population_range(whole: Constellation) -> tuple[int, int]:
    """Least and greatest. Groups of parts with coprime periods reach their extremes together."""
    groups: dict[int, list[Orbit]] = {}
    steady = 0
    for orbit, copies in whole.copies.items():
        if orbit.most_cells * orbit.period == len(orbit.cells):
            steady += copies * orbit.most_cells
            continue
        related = [period for period in groups if gcd(period, orbit.period) > 1]
        members = [member for period in related for member in groups.pop(period)]
        groups[lcm(orbit.period, *related)] = [orbit, *members]
    least = greatest = steady
    for period, members in groups.items():
        if period > _MOST_PHASES:
            raise NotEstablishedError("its parts have too long a common period")
        totals = np.zeros(period, np.int64)
        for orbit in members:
            totals.reshape(-1, orbit.period)[:] += whole.copies[orbit] * orbit.populations
        least, greatest = least + int(totals.min()), greatest + int(totals.max())
    return least, greatest


def _congruent(a: Cells, b: Cells, rule: Rule) -> bool:
    """Whether one of the rule's symmetries, and a move, takes `b` to `a`."""
    if len(a) != len(b):
        return False
    a, turned = a - a.min(axis=0), rule.symmetries.reshape(-1, 2, 2) @ b.T
    turned -= turned.min(axis=2, keepdims=True)
    likely = turned[(turned.sum(axis=2) == a.sum(axis=0)).all(axis=1)]
    return any(np.array_equal(in_order(cells.T), in_order(a)) for cells in likely)


def mod(whole: Constellation) -> int:
    """A symmetry done 2, 3, 4 or 6 times is none, so the mod is the period over one of those."""
    period = whole.period
    if period >> 62:
        raise NotEstablishedError("its period is past 2^62")
    for time in (period // parts for parts in (6, 4, 3, 2) if period % parts == 0):
        if _congruent(whole.draw(0), whole.draw(time), whole.orbits[0].rule):
            return time
    return period


def whole_apgcode(whole: Constellation) -> str:
    """The code of all the parts together."""
    first, period = whole.orbits[0], whole.period
    if len(whole.orbits) == 1:
        return first.apgcode
    # Every phase has a cell in each part's box, so it spans at least the gaps between boxes.
    width, height = (whole.lows.max(axis=0) - whole.highs.min(axis=0)).tolist()
    code = None
    if (max(width, 1) + 2) * (max(height, 1) + 2) <= wechsler.MAX_AREA:
        if period * (whole.most_cells + 100) > _MOST_CELLS:
            raise NotEstablishedError("it has too many phases to compare")
        phases = [whole.draw(time) for time in range(period)]
        starts = np.cumsum([0, *map(len, phases)])
        code = wechsler.canonical(np.concatenate(phases), starts, first.rule)
    return apgcode(code, period, whole.most_cells, bool(first.dx or first.dy))
