"""The decider for cycles that lengthen: it follows the pattern until a flight comes round again."""

from collections import defaultdict
from collections.abc import Generator, Iterator
from contextlib import nullcontext
from dataclasses import replace
from itertools import islice

import numpy as np

from lifecore.fate.checking.knot import Knot
from lifecore.fate.checking.run import LAST_GENERATION
from lifecore.fate.endings.cycles.check import Cycles
from lifecore.fate.endings.cycles.check.sites import Site, SiteModel, dot
from lifecore.fate.endings.cycles.search.events import Events
from lifecore.fate.endings.cycles.search.flights import Flight, flights, sketches_at
from lifecore.fate.endings.cycles.search.sketches import fitted
from lifecore.fate.endings.cycles.search.stretching import stretched
from lifecore.fate.endings.cycles.search.tracks import Tracker
from lifecore.fate.searching.history import History
from lifecore.fate.searching.schedule import Schedule
from lifecore.kernels.lists.keys import absent
from lifecore.objects.cell_sets import KEY, REACH, to_cells, to_keys
from lifecore.objects.ships import ships_and_rest
from lifecore.shapes.cells import NEAR, NO_CELLS, Cells, inside

_TRIES = [eighths << log2 for log2 in range(11, 27) for eighths in (9, 11, 14)]  # generations
_MOST_CELLS, _MOST_FLIGHTS = 30_000, 64
_MOST_CROWDED_TRIES, _FEW_SITES = (
    3,
    5,
)  # tries that fail with more sites, which will hardly part later
_ROOM, _WIDE_GAP = 64, 1024  # cells
_OUTWARDS = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)]).T

Birth = tuple[
    int, SiteModel, int
]  # a flight, and which of that kind among those that it began with


def cycles_of(history: History, schedule: Schedule) -> Iterator[Cycles]:
    """Later tries find the sites further apart. They are made while the pattern keeps spreading."""
    whole, sizes, crowded_tries = Tracker(history), [0] * 4, 0
    columns, rows = NO_CELLS.T
    sketches: list[SiteModel] | None = None
    history.lookahead = LAST_GENERATION
    schedule.grant(schedule.budgets.cycles)
    for generation in _TRIES if history.population(0) < _MOST_CELLS else ():
        with nullcontext() if sketches else schedule.doubling():
            now = history.pattern(generation)
        if now.population > _MOST_CELLS or max(now.bounds[2:]) >= REACH // 2:
            return
        # Unlike its box, these grow even if something else lies further out.
        columns, rows = np.union1d(columns, now.cells[:, 0]), np.union1d(rows, now.cells[:, 1])
        sizes.append(len(columns) + len(rows))
        if sizes[-1] == sizes[-5]:
            return
        cells, escaped = _without_escapees(history, generation)
        tracker = Tracker(history.branch(cells), generation) if escaped else whole  # less to step
        sketches = sketches_at(tracker, cells, generation)
        if sketches and not (
            yield from _among(flights(tracker, escaped, sketches), tracker, schedule)
        ):
            return
        if (
            crowded_tries := crowded_tries + (not sketches or len(sketches) > _FEW_SITES)
        ) == _MOST_CROWDED_TRIES:
            return


def _among(
    following: Iterator[Flight], tracker: Tracker, schedule: Schedule
) -> Generator[Cycles, None, bool]:
    """Returns whether a later try may do better."""
    events, seen, births = Events(tracker), list[Flight](), list[dict[Site, Birth]]()
    for flight in islice(following, _MOST_FLIGHTS):
        if not flight.meetings:  # so its ending is of another kind
            return False
        schedule.note_a_flight()
        births.append(_births(flight, births))
        alike = [n for n, earlier in enumerate(seen) if earlier.event == flight.event]
        seen.append(flight)
        for first in reversed(alike):
            cycle = seen[first:]
            if successors := _successors(cycle, births[first], births[-1]):
                tracker.meter.charge(sum(one.work for one in cycle))
                if found := stretched(cycle, successors):
                    yield from filter(None, [events.cycles(cycle, found, successors.values())])
                    if found[0] == 1:  # so going on would part the sites only slowly
                        return True
    return len(seen) < _MOST_FLIGHTS


def _without_escapees(history: History, generation: int) -> tuple[Cells, list[Site]]:
    """Earlier cycles may have sent out very many ships. Those far ahead become one site."""
    cells, sites = history.cells(generation), []
    for far in np.unique(cells[(cells @ _OUTWARDS).argmax(axis=0)], axis=0):
        near = inside(cells, far - _ROOM, far + _ROOM)
        ships, rest = (
            ships_and_rest(near, NEAR, history.rule, history.meter) if len(near) else ([], near)
        )
        if ships and not len(rest):
            knot = Knot(ships[0].dx, ships[0].dy, ships[0].period)
            later = to_keys(history.cells(generation + knot.period))
            others = to_cells(absent(to_keys(cells), dot(knot[:2], KEY), later))
            along = cells @ knot[:2] // max(map(abs, knot[:2]))
            front = (others @ knot[:2] // max(map(abs, knot[:2]))).max(initial=along.min())
            ahead = np.unique(along[along >= front])
            # The last few are followed one by one, since the nearest may yet meet something.
            if len(cuts := ahead[:-1][np.diff(ahead) > _WIDE_GAP][1:3]):
                kind = fitted(cells[along > cuts[-1]], {}, generation, _ROOM)
                sites.append(Site(replace(kind, knot=knot), kind.source))
                cells = cells[along <= cuts[-1]]
    return cells, sites


def _births(flight: Flight, earlier: list[dict[Site, Birth]]) -> dict[Site, Birth]:
    last = earlier[-1] if earlier else {}
    births = {site: last[site] for site in flight.sites if site in last.keys() - flight.met}
    ranks: defaultdict[SiteModel, int] = defaultdict(int)
    for site in sorted(flight.sites, key=lambda site: site.centre(flight.start)):
        if site not in births:
            ranks[site.kind] += 1
            births[site] = len(earlier), site.kind, ranks[site.kind]
    return births


def _successors(
    seen: list[Flight], before: dict[Site, Birth], after: dict[Site, Birth]
) -> dict[Site, Site] | None:
    """For each site of the first flight, the one that has its place in the last."""
    met = set[Site]().union(*(flight.met for flight in seen[1:]))
    born = {(number - len(seen) + 1, *rest): site for site, (number, *rest) in after.items()}
    if any(before[site] not in born for site in met.intersection(seen[0].sites)):
        return None
    return {site: born[before[site]] if site in met else site for site in seen[0].sites}
