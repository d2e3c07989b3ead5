"""Splitting an orbit into the objects that a census counts.

*Islands* are the cells that touch, in one phase or from one phase to the next. A live cell's
neighbours, and the parents of a birth, all lie in one island. So a group of islands can act
differently alone in one way only: a cell that stays dead in company is born. The finest grouping
without such a birth is the split.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifecore.cells import Cells, bounds
from lifecore.errors import NotEstablishedError
from lifecore.kernels.geometry import TIME, components, link, within
from lifecore.objects.orbit import Orbit
from lifecore.objects.periods import least_period
from lifecore.rule import Rule

Site = tuple[tuple[int, int], ...]  # a dead cell's neighbours: (island, how many) for each

_AROUND = np.array([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)])
_MOST_TRIES = 300_000  # sites looked at for one company of islands: about a second
_BATCH = 50_000  # cells whose neighbourhoods are listed at once
_SMALL = 2000  # cells over all phases


def split(orbit: Orbit) -> tuple[Orbit, ...]:
    """The objects in `orbit`, in its own coordinates, each with its least period."""
    return _remembered_split(orbit) if len(orbit.cells) < _SMALL else _split(orbit)


def _split(orbit: Orbit) -> tuple[Orbit, ...]:
    cells, phases = orbit.closed()
    count = len(orbit.cells)
    groups = finest_groups(cells, phases, orbit.rule, np.arange(len(cells)) % count)[:count]
    if (groups == groups[0]).all():
        return (orbit,)
    order = np.argsort(groups, kind="stable")
    pieces = np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
    return tuple(_piece(orbit, piece, phases[piece]) for piece in pieces)


def finest_groups(
    cells: Cells, phases: NDArray[np.int64], rule: Rule, same_as: NDArray[np.int64] | None = None
) -> NDArray[np.int64]:
    """A label for each cell of some successive `phases`. `same_as` is as for `link`."""
    # The phases are laid one under another, so that the next phase is just one more offset.
    left, top, width, height = bounds(cells)
    points = cells - np.array([left - 1, top - 1])
    points[:, 1] += phases * (height + 2)
    offsets = np.concatenate([within(1), _AROUND + np.array([0, height + 2])])
    islands = link(points, offsets, same_as)
    if not islands.any():
        return islands
    keys = points[:, 1] * (width + 2) + points[:, 0]
    around = _AROUND @ np.array([1, width + 2])
    cuts = phases.searchsorted(np.unique(np.append(phases[::_BATCH], phases[-1]))).tolist()
    sites: set[Site] = set()
    for some in map(slice, cuts, cuts[1:]):  # all but the last phase, whose births are not known
        sites |= _shared_sites(keys[some] - keys[some].min(), islands[some], around, rule.birth)
    return np.array(_finest(int(islands.max()) + 1, sites, rule.birth))[islands]


_remembered_split = lru_cache(maxsize=5000)(_split)


def _shared_sites(
    keys: NDArray[np.int64],
    islands: NDArray[np.int64],
    around: NDArray[np.int64],
    birth: frozenset[int],
) -> set[Site]:
    """Each way in which a cell has more neighbours than a birth needs, in several islands."""
    count = int(islands.max()) + 1
    pairs = ((keys[:, None] + around) * count + islands[:, None]).ravel()
    pairs, neighbours = np.unique(pairs, return_counts=True)
    places, owners = np.divmod(pairs, count)
    firsts = np.flatnonzero(np.append(True, places[1:] != places[:-1]))
    sharers = np.append(firsts[1:], len(places)) - firsts
    crowded = np.add.reduceat(neighbours, firsts) > min(birth, default=8)
    shared = np.flatnonzero(np.repeat((sharers > 1) & crowded, sharers))
    sites: dict[int, list[tuple[int, int]]] = {}
    for place, owner, number in zip(
        *(a[shared].tolist() for a in (places, owners, neighbours)), strict=True
    ):
        sites.setdefault(place, []).append((owner, number))
    return {tuple(site) for site in sites.values()}


def _births(
    groups: dict[int, int], sites: list[Site], birth: frozenset[int]
) -> Iterator[list[int]]:
    """For each birth that a group alone would have: that group, then those that could stop it."""
    for site in sites:
        counts: Counter[int] = Counter()
        for island, number in site:
            counts[groups[island]] += number
        for group, number in counts.items():
            if number in birth:
                yield [group, *(other for other in counts if other != group)]


def _finest(count: int, sites: set[Site], birth: frozenset[int]) -> list[int]:
    """A group for each island. Islands that share no site are settled apart from each other."""
    ordered = sorted(sites)
    pairs = [(island, site[0][0]) for site in ordered for island, _ in site]
    company = components(count, np.array(pairs, np.int64).reshape(-1, 2)).tolist()
    puzzles: dict[int, list[Site]] = {}
    for site in ordered:
        puzzles.setdefault(company[site[0][0]], []).append(site)
    groups = dict(enumerate(range(count)))
    for puzzle in puzzles.values():
        groups |= _fewest_merges(puzzle, birth)
    return list(groups.values())


def _fewest_merges(sites: list[Site], birth: frozenset[int]) -> dict[int, int]:
    """Branch and bound: a group with a birth of its own must join one of the groups beside it."""
    apart = {island: island for site in sites for island, _ in site}
    best, most = dict.fromkeys(apart, min(apart)), 1
    stack, tries = [apart], 0
    while stack:
        groups = stack.pop()
        if (tries := tries + len(sites)) > _MOST_TRIES:
            raise NotEstablishedError("an object has too many ways to be split")
        size = len(set(groups.values()))
        choices = min(_births(groups, sites, birth), key=len, default=None)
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
