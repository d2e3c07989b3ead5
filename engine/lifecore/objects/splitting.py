"""Splitting an orbit into the objects that a census counts.

*Islands* are the cells that are neighbours in the rule, in one phase or from one phase to the next.
A live cell's neighbours, and the parents of a birth, all lie in one island. So a group of islands
can act differently alone in one way only: a cell that stays dead in company is born. The finest
grouping without such a birth is the split.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import NotEstablishedError
from lifecore.kernels.lists.geometry import TIME, components, link, slots_for
from lifecore.kernels.objects.sites import DEAD, shared_sites
from lifecore.objects.orbit import Orbit
from lifecore.objects.periods import least_period
from lifecore.rule import Rule
from lifecore.rule.neighbourhoods import ALL, BITS, CENTRE, OFFSETS
from lifecore.shapes.cells import Cells, bounds

# A dead cell: the islands beside it, and the sets of those, as bits, that alone would bear it.
Site = tuple[tuple[int, ...], tuple[int, ...]]
_Offsets = list[tuple[int, int]]

_MOST_TRIES = 300_000  # sites looked at for one company of islands: about a second
_BATCH = 1000  # sites that are listed at once
_FIRST_LOOK, _LOOK_GROWTH = 8, 4  # phases; with a growth of 4, failed looks add at most a third


def split(orbit: Orbit) -> tuple[Orbit, ...]:
    """The objects in `orbit`, in its own coordinates, each with its least period."""
    if _is_soon_one_island(orbit):
        return (orbit,)
    cells, phases = orbit.closed()
    count = len(orbit.cells)
    groups = finest_groups(cells, phases, orbit.rule, np.arange(len(cells)) % count)[:count]
    if not groups.any():
        return (orbit,)
    order, ends = groups.argsort(kind="stable"), np.bincount(groups).cumsum().tolist()
    cells, phases = cells[order], phases[order]
    return tuple(_piece(orbit, cells[a:b], phases[a:b]) for a, b in pairwise([0, *ends]) if a < b)


def _is_soon_one_island(orbit: Orbit) -> bool:
    """A short cut for long periods. Every cell has a parent, so if one phase is in one island, all
    later ones are in it too, and they include every phase."""
    count = _FIRST_LOOK
    while count * _LOOK_GROWTH <= orbit.period:
        phases = np.repeat(np.arange(count), orbit.populations[:count])
        last = _islands(orbit.cells[: len(phases)], phases, orbit.rule)[0][
            orbit.starts[count - 1] :
        ]
        if (last == last[0]).all():
            return True
        count *= _LOOK_GROWTH
    return False


def _islands(
    cells: Cells, phases: NDArray[np.int64], rule: Rule, same_as: NDArray[np.int64] | None = None
) -> tuple[NDArray[np.int64], Cells, NDArray[np.int64]]:
    """Their labels; the cells with the phases laid one under another; and a table of those."""
    (_, onward, near), apart = _neighbours(rule), bounds(cells)[3] + 2
    points, slots = cells - cells[0], slots_for(len(cells))
    points[:, 1] += phases * apart
    offsets = np.array(onward + [(x, y + apart) for x, y in near])
    return link(points, offsets, same_as, slots), points, slots


def finest_groups(
    cells: Cells, phases: NDArray[np.int64], rule: Rule, same_as: NDArray[np.int64] | None = None
) -> NDArray[np.int64]:
    """A label for each cell of some successive `phases`. `same_as` is as for `link`."""
    islands, points, slots = _islands(cells, phases, rule, same_as)
    if not islands.any():
        return islands
    last = int(phases[-1])  # whose births are not known
    cuts = phases.searchsorted(range(last + 1) if rule.blinks else (0, last))
    sites = {
        site
        for phase, span in enumerate(pairwise(cuts))
        for site in _sites(points, islands, slots, np.array(span), rule.after(phase))
    }
    if not sites:
        return islands
    return np.array(_finest(int(islands.max()) + 1, sites))[islands]


def _sites(points: Cells, islands: Cells, slots: Cells, span: Cells, rule: Rule) -> Iterator[Site]:
    """Those beside a span of the points."""
    around = _neighbours(rule)[0]
    ways: set[tuple[int, ...]] = set()
    out = np.empty((_BATCH, len(around)), np.int64)
    while span[0] < span[1]:
        count = shared_sites(points, islands, slots, around, _is_crowded(rule), span, out)
        ways.update(map(tuple, out[:count].tolist()))
    return filter(None, (_site(way, rule) for way in ways))


@lru_cache(maxsize=64)
def _neighbours(rule: Rule) -> tuple[NDArray[np.int64], _Offsets, _Offsets]:
    """The x, y and bit of each neighbour; the offsets of those after a cell; and of all with it."""
    around = [(*OFFSETS[bit], bit) for bit in BITS if bit & rule.neighbours]
    onward = [(x, y) for x, y, bit in around if bit < CENTRE]
    return (
        np.array(around),
        onward,
        sorted([(0, 0), *((x, y) for x, y, _ in around)], key=lambda xy: xy[::-1]),
    )


@lru_cache(maxsize=64)
def _is_crowded(rule: Rule) -> NDArray[np.uint8]:
    """For each neighbourhood, whether a smaller part of it gives birth."""
    births = np.flatnonzero((rule.outcomes == 1) & (ALL & CENTRE == 0))[:, None]
    return np.asarray(((ALL & births == births) & (births != ALL)).any(axis=0), np.uint8)


@lru_cache(maxsize=5000)
def _site(neighbours: tuple[int, ...], rule: Rule) -> Site | None:
    """A dead cell whose neighbours are in these islands, if some of those would give it birth."""
    shares: dict[int, int] = {}
    for island, (_, _, bit) in sorted(zip(neighbours, _neighbours(rule)[0].tolist(), strict=True)):
        if island != DEAD:
            shares[island] = shares.get(island, 0) | bit
    unions = [0]
    for share in shares.values():
        unions += [union | share for union in unions]
    fertile = tuple(chosen for chosen, union in enumerate(unions) if rule.outcomes[union])
    return (tuple(shares), fertile) if fertile else None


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


def _piece(orbit: Orbit, cells: Cells, phases: NDArray[np.int64]) -> Orbit:
    starts = phases.searchsorted(np.arange(orbit.period + 1))

    def shift(time: int) -> tuple[int, int]:
        return orbit.dx * time // orbit.period, orbit.dy * time // orbit.period

    def repeats(time: int) -> bool:
        first, later = cells[: starts[1]], cells[starts[time] : starts[time + 1]]
        if time % orbit.velocity[TIME]:
            return False
        return sorted(first.tolist()) == sorted(
            (later - shift(time) if orbit.moves else later).tolist()
        )

    period = least_period(orbit.period, repeats, orbit.rule.background_period)
    return Orbit(orbit.rule, cells[: starts[period]], starts[: period + 1], *shift(period))
