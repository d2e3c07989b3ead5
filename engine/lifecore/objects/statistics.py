"""This module measures the heat, volatility, population and rule range of a periodic pattern.

These figures are found for each part of a constellation and then combined, because no cell is in
two parts or has neighbours in two. So a common period of 10**10 is no obstacle.
"""

from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from typing import NamedTuple

import numpy as np

from lifecore.engines.work import Meter
from lifecore.errors import NotEstablishedError
from lifecore.kernels.lists.geometry import slots_for
from lifecore.kernels.objects.activity import PHASES_ALIVE, PRIMES_NEEDED, tally
from lifecore.objects.constellation import Constellation
from lifecore.objects.measuring import measured
from lifecore.objects.orbit import Orbit
from lifecore.objects.periods import prime_factors
from lifecore.objects.remembering import SMALL, remembered
from lifecore.rule import ranges

_MOST_PHASES = 5_000_000  # that are listed to find the least and greatest population

_Copies = tuple[tuple[Orbit, int], ...]  # each orbit, with how many parts have it
_ratio = lru_cache(maxsize=4096)(Fraction)  # which takes ten times as long to make as to recall


class Activity(NamedTuple):
    """An activity counts what a pattern's cells do in one period.

    For a ship, only the heat means anything.
    """

    period: int
    changes: int  # births and deaths
    active: int  # cells that are ever alive
    rotor: int  # those of them that change
    strict: int  # those that take the whole period to repeat

    @property
    def heat(self) -> Fraction:
        return _ratio(self.changes, self.period)

    @property
    def temperature(self) -> Fraction:
        return _ratio(self.changes, self.period * self.active)

    @property
    def volatility(self) -> Fraction:
        return _ratio(self.rotor, self.active)

    @property
    def strict_volatility(self) -> Fraction:
        return _ratio(self.strict, self.active)


@remembered
def _activity_of(orbit: Orbit) -> Activity:
    period = orbit.period
    if period == 1 and not orbit.moves:
        return Activity(1, 0, orbit.size, 0, 0)
    left, top, right, bottom = orbit.box
    swept = (right - left + 1 + abs(orbit.dx)) * (bottom - top + 1 + abs(orbit.dy))
    slots = slots_for(min(orbit.size, swept) // 2 + 1)
    notes = np.zeros((len(slots), 5), np.int64)
    primes = np.array([] if orbit.moves else prime_factors(period), np.int64)
    places = np.empty(orbit.size, np.int64)
    survivals = tally(orbit.cells, orbit.starts, orbit.dx, orbit.dy, primes, slots, places, notes)
    notes = notes[slots > 0]
    rotor = np.count_nonzero(notes[:, PHASES_ALIVE] < period)
    strict = np.count_nonzero(notes[:, PRIMES_NEEDED] == len(primes))
    return Activity(period, 2 * (orbit.size - survivals), len(notes), int(rotor), int(strict))


def activity(whole: Constellation) -> Activity:
    """Returns the activity of a whole constellation over its common period."""
    period = whole.period
    changes = active = rotor = strict = 0
    for orbit, copies in whole.copies.items():
        own_period, own_changes, own_active, own_rotor, own_strict = _activity_of(orbit)
        active += copies * own_active
        if own_changes:
            changes += copies * own_changes * (period // own_period)
            rotor += copies * own_rotor
            if own_period == period:
                strict += copies * own_strict
    return Activity(period, changes, active, rotor, strict)


def population_range(whole: Constellation) -> tuple[int, int]:
    """Returns the least and the greatest population of a constellation.

    Parts whose periods share a factor are grouped. The groups' periods are then coprime, so every
    combination of their phases occurs, and their extremes can be added.
    """
    groups: dict[int, _Copies] = {}
    constant_population = 0
    for orbit, copies in whole.copies.items():
        if orbit.most_cells * orbit.period == len(orbit.cells):
            constant_population += copies * orbit.most_cells
            continue
        related = [period for period in groups if gcd(period, orbit.period) > 1]
        members = [(orbit, copies)]
        for period in related:
            members += groups.pop(period)
        groups[lcm(orbit.period, *related)] = tuple(members)
    least = greatest = constant_population
    for period, group in groups.items():
        if all(len(orbit.cells) < SMALL for orbit, _ in group):
            low, high = _remembered_extremes(group, period)
        else:
            low, high = _extremes(group, period)
        least += low
        greatest += high
    return least, greatest


def _extremes(group: _Copies, period: int) -> tuple[int, int]:
    if period > _MOST_PHASES:
        raise NotEstablishedError("its parts have too long a common period")
    totals = np.zeros(period, np.int64)
    for orbit, copies in group:
        totals.reshape(-1, orbit.period)[:] += copies * orbit.populations
    return int(totals.min()), int(totals.max())


_remembered_extremes = lru_cache(maxsize=1024)(_extremes)


@remembered
def _transitions_of(orbit: Orbit) -> int:
    return measured(orbit.phase(0), orbit.rule, orbit.period, Meter()).transitions


def transitions(whole: Constellation) -> int:
    """Returns the transitions of the rule that a constellation uses, as bits of an integer."""
    used = ranges.transitions(np.zeros(1, np.intp), whole.orbits[0].rule)  # B0 sets the background
    for orbit in whole.copies:
        used |= _transitions_of(orbit)
    return used
