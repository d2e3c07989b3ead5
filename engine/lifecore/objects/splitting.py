"""This module splits an orbit into the objects that a census counts.

An *island* is a set of cells that are joined as neighbours in the rule, in one phase or from one
phase to the next. A live cell's neighbours, and the parents of a birth, all lie in one island. So a
group of islands can act differently alone in one way only: a cell that stays dead in company is
born. A dead cell at which that could happen is a *site*. The split is the finest grouping without
such a birth.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import NotEstablishedError
from lifecore.kernels.lists.geometry import TIME, components, table_of
from lifecore.kernels.lists.linking import link
from lifecore.kernels.objects.sites import DEAD, close_to_others, shared_sites
from lifecore.objects.orbit import Orbit
from lifecore.objects.periods import least_period
from lifecore.rule import Rule
from lifecore.rule.neighbourhoods import ALL, BITS, CENTRE, OFFSETS
from lifecore.shapes.cells import Cells, bounds

# The islands beside a dead cell, and the sets of those, as bits, that alone would give it birth.
Site = tuple[tuple[int, ...], tuple[int, ...]]
_Offsets = list[tuple[int, int]]

_MOST_TRIES = 300_000  # sites looked at for one connected set of islands: about a second
_BATCH = 1000  # sites that are listed at once
_FIRST_PHASES_TRIED = 8
_GROWTH_OF_TRIES = 4  # so that the tries that fail add at most a third to the work


def split(orbit: Orbit) -> tuple[Orbit, ...]:
    """Returns the objects in an orbit, where they lie in it, each with its least period."""
    if _is_soon_one_island(orbit):
        return (orbit,)
    cells, phases = orbit.closed()
    count = len(orbit.cells)
    groups = finest_groups(cells, phases, orbit.rule, returning=len(cells) - count)[:count]
    if not groups.any():
        return (orbit,)
    order = groups.argsort(kind="stable")
    ends = np.bincount(groups).cumsum().tolist()
    cells, phases = cells[order], phases[order]
    return tuple(
        _piece(orbit, cells[start:end], phases[start:end])
        for start, end in pairwise([0, *ends])
        if start < end
    )


def _is_soon_one_island(orbit: Orbit) -> bool:
    """Tells whether an orbit's first few phases show that it is all one island.

    This is a short cut for long periods. Every cell has a parent, so if one phase is in one island,
    all later ones are in it too, and they include every phase.
    """
    count = _FIRST_PHASES_TRIED
    while count * _GROWTH_OF_TRIES <= orbit.period:
        phases = np.repeat(np.arange(count), orbit.populations[:count])
        islands = _islands(*_stacked(orbit.cells[: len(phases)], phases), orbit.rule)
        of_last_phase = islands[orbit.starts[count - 1] :]
        if (of_last_phase == of_last_phase[0]).all():
            return True
        count *= _GROWTH_OF_TRIES
    return False


def _stacked(cells: Cells, phases: NDArray[np.int64]) -> tuple[Cells, int]:
    """Returns the cells with each phase laid under the one before, and the height of each."""
    height = 8 << (bounds(cells)[3] // 8 + 1).bit_length()  # a round number, for `link`
    points = cells - cells[0]
    points[:, 1] += phases * height
    return points, height


def _islands(points: Cells, height: int, rule: Rule) -> NDArray[np.int64]:
    """Returns the island of each of the points of some stacked phases."""
    _, onward, near = _neighbours(rule)
    return link(points, np.array(onward + [(x, y + height) for x, y in near]))


def finest_groups(
    cells: Cells, phases: NDArray[np.int64], rule: Rule, returning: int = 0
) -> NDArray[np.int64]:
    """Returns a label for each cell, for the finest groups that act as they would alone.

    The cells are those of some successive `phases`, in order. If so many of the first are
    `returning` as the last ones, each is kept with its return.
    """
    points, height = _stacked(cells, phases)
    islands = _islands(points, height, rule)
    if returning:
        ties = np.stack([islands[:returning], islands[-returning:]], axis=1)
        islands = components(islands.max() + 1, ties)[islands]
    if not islands.any():
        return islands
    last = int(phases[-1])  # whose births are not known
    close = close_to_others(points, islands)
    points, phases = points[close], phases[close]
    cuts = phases.searchsorted(range(last + 1) if rule.blinks else (0, last))
    of_close = points, islands[close], table_of(points)
    sites: set[Site] = set()
    for phase, span in enumerate(pairwise(cuts)):
        sites.update(_sites(*of_close, np.array(span), rule.after(phase)))
    if not sites:
        return islands
    return np.array(_finest(int(islands.max()) + 1, sites))[islands]


def _sites(points: Cells, islands: Cells, slots: Cells, span: Cells, rule: Rule) -> Iterator[Site]:
    """Yields the sites beside the points from index `span[0]` up to `span[1]`."""
    around = _neighbours(rule)[0]
    surroundings: set[tuple[int, ...]] = set()
    out = np.empty((_BATCH, len(around)), np.int64)
    while span[0] < span[1]:  # the kernel moves `span[0]` on
        count = shared_sites(points, islands, slots, around, _is_crowded(rule), span, out)
        surroundings.update(map(tuple, out[:count].tolist()))
    for neighbours in surroundings:
        site = _site(neighbours, rule)
        if site:
            yield site


@lru_cache(maxsize=64)
def _neighbours(rule: Rule) -> tuple[NDArray[np.int64], _Offsets, _Offsets]:
    """Returns a cell's neighbours in a rule, in three forms.

    The first has the x, y and bit of each. The second has the offsets of those that follow the cell
    in reading order. The third has the offsets of all, and of the cell itself.
    """
    around = [(*OFFSETS[bit], bit) for bit in BITS if bit & rule.neighbours]
    onward = [(x, y) for x, y, bit in around if bit < CENTRE]
    near = [(0, 0)] + [(x, y) for x, y, _ in around]
    near.sort(key=lambda offset: offset[::-1])
    return np.array(around), onward, near


@lru_cache(maxsize=64)
def _is_crowded(rule: Rule) -> NDArray[np.uint8]:
    """Returns, for each neighbourhood, whether some smaller part of it gives birth."""
    births = np.flatnonzero((rule.outcomes == 1) & (ALL & CENTRE == 0))[:, None]
    return np.asarray(((ALL & births == births) & (births != ALL)).any(axis=0), np.uint8)


@lru_cache(maxsize=5000)
def _site(neighbours: tuple[int, ...], rule: Rule) -> Site | None:
    """Returns the site at a dead cell, given the island of each neighbour or DEAD.

    Returns None if no set of those islands would give the cell birth.
    """
    shares: dict[int, int] = {}
    for island, (_, _, bit) in sorted(zip(neighbours, _neighbours(rule)[0].tolist(), strict=True)):
        if island != DEAD:
            shares[island] = shares.get(island, 0) | bit
    unions = [0]
    for share in shares.values():
        unions += [union | share for union in unions]
    giving_birth = tuple(chosen for chosen, union in enumerate(unions) if rule.outcomes[union])
    return (tuple(shares), giving_birth) if giving_birth else None


def _births(groups: dict[int, int], sites: list[Site]) -> Iterator[list[int]]:
    """Yields a list for each birth that a group would wrongly have if it were alone.

    The list has that group first, and then the groups that could prevent the birth.
    """
    for islands, giving_birth in sites:
        sets: dict[int, int] = {}
        for place, island in enumerate(islands):
            sets[groups[island]] = sets.get(groups[island], 0) | 1 << place
        for group, chosen in sets.items():
            if chosen in giving_birth:
                yield [group, *(other for other in sets if other != group)]


def _finest(count: int, sites: set[Site]) -> list[int]:
    """Returns a group for each island, such that no site has a birth.

    Islands that are not connected through sites are separate problems, and are solved separately.
    """
    ordered = sorted(sites)
    pairs = [(island, islands[0]) for islands, _ in ordered for island in islands]
    problem_of = components(count, np.array(pairs, np.int64).reshape(-1, 2)).tolist()
    problems: dict[int, list[Site]] = {}
    for site in ordered:
        problems.setdefault(problem_of[site[0][0]], []).append(site)
    groups = dict(enumerate(range(count)))
    for problem in problems.values():
        groups |= _fewest_merges(problem)
    return list(groups.values())


def _fewest_merges(sites: list[Site]) -> dict[int, int]:
    """Returns a group for each island at some sites, keeping as many groups as possible.

    It searches by branch and bound: a group that has a birth of its own must join one of the other
    groups beside that site.
    """
    apart = {island: island for islands, _ in sites for island in islands}
    best = dict.fromkeys(apart, min(apart))  # one group for all is always right
    best_count = 1
    stack = [apart]
    tries = 0
    while stack:
        groups = stack.pop()
        tries += len(sites)
        if tries > _MOST_TRIES:
            raise NotEstablishedError("an object has too many ways to be split")
        count = len(set(groups.values()))
        birth = min(_births(groups, sites), key=len, default=None)
        if birth is None and count > best_count:
            best = groups
            best_count = count
        elif birth and count - 1 > best_count:
            parent, *others = birth
            for other in others:
                stack.append(
                    {
                        island: other if group == parent else group
                        for island, group in groups.items()
                    }
                )
    return best


def _piece(orbit: Orbit, cells: Cells, phases: NDArray[np.int64]) -> Orbit:
    """Returns some of an orbit's cells as an orbit of their own, with its least period."""
    starts = phases.searchsorted(np.arange(orbit.period + 1))

    def shift(time: int) -> tuple[int, int]:
        return orbit.dx * time // orbit.period, orbit.dy * time // orbit.period

    def repeats(time: int) -> bool:
        if time % orbit.velocity[TIME]:
            return False
        first = cells[: starts[1]]
        later = cells[starts[time] : starts[time + 1]]
        if orbit.moves:
            later = later - shift(time)
        return sorted(first.tolist()) == sorted(later.tolist())

    period = least_period(orbit.period, repeats, orbit.rule.background_period)
    return Orbit(orbit.rule, cells[: starts[period]], starts[: period + 1], *shift(period))
