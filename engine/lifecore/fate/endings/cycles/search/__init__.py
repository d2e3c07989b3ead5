"""Guessing cycles that lengthen, by following a pattern's sites until their story starts again.

`sketches` finds the sites in a late generation, and `tracks` their motions. `flights` follows them
from one meeting to the next. When a meeting comes round again, `stretching` works out how the cycle
lengthens, and `events` fills in the meetings to make a witness.
"""

from collections import defaultdict
from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.fate.checking.knot import Knot
from lifecore.fate.checking.run import LAST_GENERATION
from lifecore.fate.endings.cycles.check import Cycles
from lifecore.fate.endings.cycles.check.sites import Site, SiteModel, dot
from lifecore.fate.endings.cycles.search.events import Events
from lifecore.fate.endings.cycles.search.flights import Flight, flights, sketches_at
from lifecore.fate.endings.cycles.search.sketches import fitted
from lifecore.fate.endings.cycles.search.stretching import stretched
from lifecore.fate.endings.cycles.search.tracks import Tracker
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.deciders import Decider, Guesses
from lifecore.fate.searching.history import History
from lifecore.kernels.lists.keys import absent
from lifecore.objects.cell_sets import KEY, REACH, to_cells, to_keys
from lifecore.objects.ships import ships_and_rest
from lifecore.shapes.cells import NEAR, NO_CELLS, Cells, inside

_TRIES = [eighths << log2 for log2 in range(11, 27) for eighths in (9, 11, 14)]  # generations
_TRIES_TO_SPREAD = 4  # in which the pattern must reach some new row or column
_MOST_CELLS = 30_000
_MOST_FLIGHTS = 64
_FEW_SITES = 5  # more than these, if they are still too close, will hardly part later
_MOST_CROWDED_TRIES = 3
_ROOM = 64  # cells around a ship
_WIDE_GAP = 1024  # cells between ships that have escaped
_OUTWARDS = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)]).T


class _Birth(NamedTuple):
    """Where a site came from, which tells what takes its place a cycle later."""

    flight: int  # the number of the first flight that has it
    model: SiteModel
    rank: int  # among the sites of that model which that flight began with


_Births = dict[Site, _Birth]


class CyclesDecider(Decider):
    _has_tried = False  # its search does not depend on the candidate, so once is enough

    def is_worth_trying(self, candidate: Candidate) -> bool:
        if self._has_tried or not (candidate.keeps_changing or candidate.is_last):
            return False
        return not self.history.rule.blinks and self.history.population(0) < _MOST_CELLS

    def guesses(self, candidate: Candidate) -> Guesses:
        """Tries ever later generations, in which the sites are further apart."""
        self._has_tried = True
        history = self.history
        history.lookahead = LAST_GENERATION
        spread = _Spread()
        tracker_of_all = Tracker(history)
        had_sites = False
        crowded_tries = 0
        for generation in _TRIES:
            if had_sites:
                now = history.pattern(generation)
            else:  # with no sign of order yet, give up as soon as going further gets dear
                with self.subject.doublings.next():
                    now = history.pattern(generation)
            if now.population > _MOST_CELLS or max(now.bounds[2:]) >= REACH // 2:
                return
            if not spread.goes_on(now.cells):
                return
            cells, escaped = _without_escapees(history, generation)
            tracker = Tracker(history.branch(cells), generation) if escaped else tracker_of_all
            sketches = sketches_at(tracker, cells, generation)
            had_sites = bool(sketches)
            if sketches:
                may_do_better = yield from _cycles_among(
                    flights(tracker, escaped, sketches), tracker
                )
                if not may_do_better:
                    return
            if not sketches or len(sketches) > _FEW_SITES:
                crowded_tries += 1
                if crowded_tries == _MOST_CROWDED_TRIES:
                    return


class _Spread:
    """The rows and columns in which cells have been seen.

    Unlike a pattern's box, these grow even if something else lies further out.
    """

    def __init__(self) -> None:
        self._columns, self._rows = NO_CELLS.T
        self._counts = [0] * _TRIES_TO_SPREAD

    def goes_on(self, cells: Cells) -> bool:
        """Adds some cells, and tells whether any of the last few tries has added a row or
        column."""
        self._columns = np.union1d(self._columns, cells[:, 0])
        self._rows = np.union1d(self._rows, cells[:, 1])
        self._counts.append(len(self._columns) + len(self._rows))
        return self._counts[-1] > self._counts[-1 - _TRIES_TO_SPREAD]


def _cycles_among(following: Iterator[Flight], tracker: Tracker) -> Generator[Cycles, None, bool]:
    """Yields a witness whenever a flight ends as an earlier one did.

    Returns whether a later try may do better.
    """
    events = Events(tracker)
    seen: list[Flight] = []
    births: list[_Births] = []
    for flight in islice(following, _MOST_FLIGHTS):
        if not flight.meetings:  # nothing more ever happens, so its ending is of another kind
            return False
        alike = [number for number, earlier in enumerate(seen) if earlier.event == flight.event]
        seen.append(flight)
        births.append(_births_in(flight, births))
        for first in reversed(alike):
            cycle = seen[first:]
            successors = _successors(cycle, births[first], births[-1])
            if not successors:
                continue
            tracker.meter.charge(sum(one.work for one in cycle))
            found = stretched(cycle, successors)
            if found is None:
                continue
            witness = events.cycles(cycle, found, successors.values())
            if witness:
                yield witness
            factor, _ = found
            if factor == 1:  # going on would part the sites only slowly
                return True
    return len(seen) < _MOST_FLIGHTS


def _births_in(flight: Flight, earlier: list[_Births]) -> _Births:
    """Returns the birth of each of a flight's sites, given those of all the flights before it."""
    last = earlier[-1] if earlier else {}
    births = {site: last[site] for site in flight.sites if site in last and site not in flight.met}
    ranks: defaultdict[SiteModel, int] = defaultdict(int)
    for site in sorted(flight.sites, key=lambda site: site.centre(flight.start)):
        if site not in births:
            ranks[site.kind] += 1
            births[site] = _Birth(len(earlier), site.kind, ranks[site.kind])
    return births


def _successors(cycle: list[Flight], before: _Births, after: _Births) -> dict[Site, Site] | None:
    """Returns, for each site of a cycle's first flight, the one that has its place in the last.

    That is the site that was born in the same way a cycle later, or itself if it met nothing.
    """
    met = {site for flight in cycle[1:] for site in flight.met}
    length = len(cycle) - 1
    born_again = {
        birth._replace(flight=birth.flight - length): site for site, birth in after.items()
    }
    successors = {}
    for site in cycle[0].sites:
        if site not in met:
            successors[site] = site
        elif before[site] in born_again:
            successors[site] = born_again[before[site]]
        else:
            return None
    return successors


def _without_escapees(history: History, generation: int) -> tuple[Cells, list[Site]]:
    """Returns a generation's cells less the ships that are far ahead, and sites for those.

    Earlier cycles may have sent out very many ships. All that fly the same way become one site.
    """
    cells = history.cells(generation)
    sites = []
    for outermost in np.unique(cells[(cells @ _OUTWARDS).argmax(axis=0)], axis=0):
        knot = _motion_of_ships(inside(cells, outermost - _ROOM, outermost + _ROOM), history)
        if knot is None:
            continue
        has_escaped = _are_far_ahead(cells, knot, history.cells(generation + knot.period))
        if has_escaped.any():
            model = fitted(cells[has_escaped], {}, generation, _ROOM)
            sites.append(Site(replace(model, knot=knot), model.source))
            cells = cells[~has_escaped]
    return cells, sites


def _motion_of_ships(cells: Cells, history: History) -> Knot | None:
    """Returns the motion of the first of some ships, or None unless the cells are all ships."""
    if not len(cells):
        return None
    ships, rest = ships_and_rest(cells, NEAR, history.rule, history.meter)
    if len(rest) or not ships:
        return None
    return Knot(ships[0].dx, ships[0].dy, ships[0].period)


def _are_far_ahead(cells: Cells, knot: Knot, later: Cells) -> NDArray[np.bool_]:
    """Tells which cells have that motion, and are well ahead of all that do not.

    `later` has the pattern's cells a period of the motion later.
    """
    shift = knot.dx, knot.dy
    speed = max(abs(knot.dx), abs(knot.dy))
    others = to_cells(absent(to_keys(cells), dot(shift, KEY), to_keys(later)))
    along = cells @ shift // speed
    front = (others @ shift // speed).max(initial=along.min())
    ahead = np.unique(along[along >= front])
    gaps = ahead[:-1][np.diff(ahead) > _WIDE_GAP]
    # The nearest ships may yet meet something, so they stay sites of their own. Cut at the third
    # wide gap, or if there are only two, at the second.
    cuts = gaps[1:3]
    if not len(cuts):
        return np.zeros(len(cells), np.bool_)
    return np.asarray(along > cuts[-1])


DECIDER = CyclesDecider
