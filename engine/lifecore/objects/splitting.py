"""Splitting an orbit into the objects that a census counts.

*Islands* are the cells that are neighbours in the rule, in one phase or from one phase to the next.
A live cell's neighbours, and the parents of a birth, all lie in one island. So a group of islands
can act differently alone in one way only: a cell that stays dead in company is born. The finest
grouping without such a birth is the split.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifecore.cells import Cells, bounds
from lifecore.errors import NotEstablishedError
from lifecore.kernels.geometry import TIME, components, link
from lifecore.objects.orbit import Orbit
from lifecore.objects.periods import least_period
from lifecore.rule import Rule
from lifecore.rule.neighbourhoods import ALL, BITS, CENTRE, OFFSETS

# A dead cell: the islands beside it, and the sets of those, as bits, that alone would bear it.
Site = tuple[tuple[int, ...], tuple[int, ...]]

_MOST_TRIES = 300_000  # sites looked at for one company of islands: about a second
_BATCH = 50_000  # cells whose neighbourhoods are listed at once
_FIRST_LOOK, _LOOK_GROWTH = 8, 4  # phases; with a growth of 4, failed looks add at most a third
_SMALL = 2000  # cells over all phases


def split(orbit: Orbit) -> tuple[Orbit, ...]:
    """The objects in `orbit`, in its own coordinates, each with its least period."""
    return _remembered_split(orbit) if len(orbit.cells) < _SMALL else _split(orbit)


def _split(orbit: Orbit) -> tuple[Orbit, ...]:
    if _is_soon_one_island(orbit):
        return (orbit,)
    cells, phases = orbit.closed()
    count = len(orbit.cells)
    groups = finest_groups(cells, phases, orbit.rule, np.arange(len(cells)) % count)[:count]
    if (groups == groups[0]).all():
        return (orbit,)
    order = np.argsort(groups, kind="stable")
    pieces = np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
    return tuple(_piece(orbit, piece, phases[piece]) for piece in pieces)


def _is_soon_one_island(orbit: Orbit) -> bool:
    """A short cut for long periods. Every cell has a parent, so if one phase is in one island, all
    later ones are in it too, and they include every phase."""
    count = _FIRST_LOOK
    while count * _LOOK_GROWTH <= orbit.period:
        phases = np.repeat(np.arange(count), orbit.populations[:count])
        last = _islands(orbit.cells[: len(phases)], phases, orbit.rule)[orbit.starts[count - 1] :]
        if (last == last[0]).all():
            return True
        count *= _LOOK_GROWTH
    return False


def _stacked(cells: Cells, phases: NDArray[np.int64]) -> tuple[Cells, int, int]:
    """The phases laid one under another, and the width and height that each has, with a margin."""
    left, top, width, height = bounds(cells)
    points = cells - np.array([left - 1, top - 1])
    points[:, 1] += phases * (height + 2)
    return points, width + 2, height + 2


def _islands(
    cells: Cells, phases: NDArray[np.int64], rule: Rule, same_as: NDArray[np.int64] | None = None
) -> NDArray[np.int64]:
    (points, _, height), (_, around, onward) = _stacked(cells, phases), _neighbours(rule)
    return link(points, np.concatenate([onward, around + np.array([0, height])]), same_as)


def finest_groups(
    cells: Cells, phases: NDArray[np.int64], rule: Rule, same_as: NDArray[np.int64] | None = None
) -> NDArray[np.int64]:
    """A label for each cell of some successive `phases`. `same_as` is as for `link`."""
    islands = _islands(cells, phases, rule, same_as)
    if not islands.any():
        return islands
    (points, width, _), (bits, around, _) = _stacked(cells, phases), _neighbours(rule)
    keys, steps = points[:, 1] * width + points[:, 0], around @ np.array([1, width])
    cuts = phases.searchsorted(np.unique(np.append(phases[::_BATCH], phases[-1]))).tolist()
    sites: set[Site] = set()
    for some in map(slice, cuts, cuts[1:]):  # all but the last phase, whose births are not known
        sites |= _shared_sites(keys[some] - keys[some].min(), islands[some], steps, bits, rule)
    return np.array(_finest(int(islands.max()) + 1, sites))[islands]


_remembered_split = lru_cache(maxsize=5000)(_split)


@lru_cache(maxsize=64)
def _neighbours(rule: Rule) -> tuple[NDArray[np.int64], Cells, Cells]:
    """The bits and offsets of a cell and its neighbours, and the offsets of those after it."""
    bits = np.array([bit for bit in BITS if bit & (rule.neighbours | CENTRE)])
    around = np.array([OFFSETS[bit] for bit in bits])
    return bits, around, around[bits < CENTRE]


@lru_cache(maxsize=64)
def _is_crowded(rule: Rule) -> NDArray[np.bool_]:
    """For each neighbourhood, whether a smaller part of it gives birth."""
    births = np.flatnonzero((rule.outcomes == 1) & (ALL & CENTRE == 0))[:, None]
    return np.asarray(((ALL & births == births) & (births != ALL)).any(axis=0))


@lru_cache(maxsize=5000)
def _fertile_sets(shares: tuple[int, ...], table: bytes) -> tuple[int, ...]:
    """The sets of these shares of a neighbourhood that give birth."""
    unions = [0]
    for share in shares:
        unions += [union | share for union in unions]
    return tuple(chosen for chosen, union in enumerate(unions) if table[union])


def _shared_sites(
    keys: NDArray[np.int64],
    islands: NDArray[np.int64],
    steps: NDArray[np.int64],
    bits: NDArray[np.int64],
    rule: Rule,
) -> set[Site]:
    """Each way in which some of the islands around a cell would give it birth."""
    count = int(islands.max()) + 1
    seen = (((keys[:, None] - steps) * count + islands[:, None]) * len(ALL) + bits).ravel()
    seen.sort()
    pairs, bits = np.divmod(seen, len(ALL))
    firsts = _firsts(pairs)
    (places, owners), shares = np.divmod(pairs[firsts], count), np.add.reduceat(bits, firsts)
    firsts = _firsts(places)
    sharers = np.append(firsts[1:], len(places)) - firsts
    matters = (sharers > 1) & _is_crowded(rule)[np.add.reduceat(shares, firsts)]
    ends, shared = sharers[matters].cumsum().tolist(), np.repeat(matters, sharers)
    owned, parts = tuple(owners[shared].tolist()), tuple(shares[shared].tolist())
    ways = {(owned[some], parts[some]) for some in map(slice, [0, *ends], ends)}
    return {(beside, sets) for beside, way in ways if (sets := _fertile_sets(way, rule.table))}


def _firsts(values: NDArray[np.int64]) -> NDArray[np.intp]:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.append(True, values[1:] != values[:-1]))


def _births(groups: dict[int, int], sites: list[Site]) -> Iterator[list[int]]:
    """For each birth that a group alone would have: that group, then those that could stop it."""
    for islands, fertile in sites:
        sets: dict[int, int] = {}
        for place, island in enumerate(islands):
            sets[groups[island]] = sets.get(groups[island], 0) | 1 << place
        for group, chosen in sets.items():
            if chosen in fertile:
                yield [group, *(other for other in sets if other != group)]


def _finest(count: int, sites: set[Site]) -> list[int]:
    """A group for each island. Islands that share no site are settled apart from each other."""
    ordered = sorted(sites)
    pairs = [(island, islands[0]) for islands, _ in ordered for island in islands]
    company = components(count, np.array(pairs, np.int64).reshape(-1, 2)).tolist()
    puzzles: dict[int, list[Site]] = {}
    for site in ordered:
        puzzles.setdefault(company[site[0][0]], []).append(site)
    groups = dict(enumerate(range(count)))
    for puzzle in puzzles.values():
        groups |= _fewest_merges(puzzle)
    return list(groups.values())


def _fewest_merges(sites: list[Site]) -> dict[int, int]:
    """Branch and bound: a group with a birth of its own must join one of the groups beside it."""
    apart = {island: island for islands, _ in sites for island in islands}
    best, most = dict.fromkeys(apart, min(apart)), 1
    stack, tries = [apart], 0
    while stack:
        groups = stack.pop()
        if (tries := tries + len(sites)) > _MOST_TRIES:
            raise NotEstablishedError("an object has too many ways to be split")
        size = len(set(groups.values()))
        choices = min(_births(groups, sites), key=len, default=None)
        if choices is None and size > most:
            best, most = groups, size
        elif choices and size - 1 > most:
            for other in choices[1:]:
                stack.append({i: other if g == choices[0] else g for i, g in groups.items()})
    return best


def _piece(orbit: Orbit, members: NDArray[np.intp], phases: NDArray[np.int64]) -> Orbit:
    cells, starts = orbit.cells[members], np.searchsorted(phases, np.arange(orbit.period + 1))
    first = set(map(tuple, cells[: starts[1]].tolist()))

    def shift(time: int) -> tuple[int, int]:
        return orbit.dx * time // orbit.period, orbit.dy * time // orbit.period

    def repeats(time: int) -> bool:
        later = cells[starts[time] : starts[time + 1]] - shift(time)
        return time % orbit.velocity[TIME] == 0 and first == set(map(tuple, later.tolist()))

    period = least_period(orbit.period, repeats)
    return Orbit(orbit.rule, cells[: starts[period]], starts[: period + 1], *shift(period))
