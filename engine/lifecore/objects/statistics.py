"""This module measures the heat, volatility, population and rule range of a periodic pattern.

These figures are found for each part of a constellation and then combined, because no cell is in
two parts or has neighbours in two. So a common period of 10**10 is no obstacle.
"""

from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from typing import NamedTuple

import numpy as np

from lifecore.errors import NotEstablishedError
from lifecore.kernels.lists.keys import sort
from lifecore.kernels.objects.activity import tally
from lifecore.kernels.objects.transitions import END, mark_neighbourhoods
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.objects.periods import prime_factors
from lifecore.objects.remembering import SMALL, remembered
from lifecore.rule import ranges
from lifecore.shapes.cells import bounds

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
        return Activity(1, 0, len(orbit.cells), 0, 0)
    cells, phases = orbit.closed()
    left, top, width, _ = bounds(cells)
    places = (cells[:, 1] - top) * width + cells[:, 0] - left
    keys = sort(places * (period + 2) + phases)
    totals = np.zeros(4, np.int64)
    tally(keys, period, np.array(prime_factors(period), np.int64), totals)
    survivals, active, rotor, strict = totals.tolist()
    return Activity(period, 2 * (len(orbit.cells) - survivals), active, rotor, strict)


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
    """Returns the transitions that occur in an orbit, as bits of an integer."""
    left, top, width, height = bounds(orbit.cells)
    x, y = orbit.cells.T
    rows = orbit.phase_of_each_cell() * (height + 2) + (y - top)  # each phase under the last
    keys = rows * (width + 2) + (x - left)
    rule = orbit.rule
    used = 0
    for phase in range(rule.background_period):
        seen = np.zeros(512, np.int64)
        own = keys[orbit.phase_of_each_cell() % 2 == phase] if rule.blinks else keys
        seen[0] = 1  # empty space
        mark_neighbourhoods(np.append(sort(own), END), width + 2, seen)
        used |= ranges.transitions(seen.nonzero()[0] ^ 511 * rule.background(phase), rule)
    return used


def rule_range(whole: Constellation) -> tuple[str, str]:
    """Returns the least and greatest isotropic rules that give a constellation the same phases."""
    used = ranges.transitions(np.zeros(1, np.intp), whole.orbits[0].rule)  # B0 sets the background
    for orbit in whole.copies:
        used |= _transitions_of(orbit)
    return ranges.rule_range(used, whole.orbits[0].rule)
