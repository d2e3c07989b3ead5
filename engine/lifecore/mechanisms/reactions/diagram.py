"""Cutting generation 0 into inputs, stationary parts, and sparks that die without effect."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from math import lcm

import numpy as np

from lifecore.engines.work import Meter
from lifecore.kernels.lists.geometry import within
from lifecore.kernels.lists.linking import link
from lifecore.mechanisms.reactions.actives import (
    GHOST,
    HERSCHEL,
    OLDEST,
    Active,
    SeenActive,
    drawn_in,
)
from lifecore.mechanisms.runner import Change, Runner
from lifecore.objects.cell_sets import are_among, are_same, joined, without
from lifecore.objects.census import WORK_PER_CELL, things_in
from lifecore.objects.clusters import Clusters
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.objects.ships import may_have_ships, ships_and_rest
from lifecore.rule import LIFE, Rule
from lifecore.shapes.cells import NEAR, Cells

_SPANS = 32, 1024  # generations, in which each part must come back
_SPARKS_DIE = 16  # generations, at the most
_SPARKS_RETURN = 2  # generations, after which a ship that was drawn without its sparks has them
_SMALL_SHIP = 18  # cells


@dataclass(frozen=True)
class Diagram:
    """Some objects, each with generation 0 as its first phase. `ghosts` mark active outputs."""

    ships: Sequence[Orbit] = ()
    actives: Sequence[Active] = ()
    parts: Sequence[Orbit] = ()
    ghosts: Sequence[Active] = ()

    @property
    def period(self) -> int:
        """The period of all the parts together."""
        return lcm(*(part.period for part in self.parts))

    def cells(self, generation: int) -> Cells:
        """Returns the cells of the ships and the parts, each run alone to that generation."""
        return drawn([*self.ships, *self.parts], generation)

    def arrivals(self) -> list[Change]:
        """Returns the changes that put in the active objects."""
        return [Change(active.time, active.cells, True) for active in self.actives]

    def start(self, runner: Runner) -> int:
        """Returns a generation until which nothing has met. Ships may be drawn very far off."""
        if self.actives:
            return min(active.time for active in self.actives)
        meetings = Constellation.in_place(*self.ships, *self.parts).meetings(NEAR, runner.meter)
        return max(min((first for first, last, _, _ in meetings if last >= 0), default=0), 0)

    def less(self, objects: Iterable[Orbit]) -> "Diagram":
        gone = set(objects)
        ships = [ship for ship in self.ships if ship not in gone]
        return replace(self, ships=ships, parts=[part for part in self.parts if part not in gone])


def drawn(objects: Sequence[Orbit], generation: int) -> Cells:
    """Returns the cells of some objects, each run alone to that generation."""
    return Constellation.in_place(*objects).draw(generation)


def cut(cells: Cells, marked: Cells, runner: Runner) -> Diagram | None:
    """Returns the diagram, or None unless it has an input and all the rest is parts and sparks.

    Active objects among the `marked` cells, which are dead, are ghosts.
    """
    is_life = runner.rule == LIFE
    seen = drawn_in(cells) if is_life else []
    if seen:  # a piece of a still life may look like an active object, but it stays
        later = runner.after(cells, _SPARKS_DIE)
        seen = [one for one in seen if not are_among(one.cells, later)]
    if not seen and not may_have_ships(cells, _SPARKS_RETURN, runner.rule, runner.meter):
        return None
    for ships, rest in _ways_to_take_ships(cells, runner):
        for inputs in _ways_to_take_actives(seen, bool(ships)):
            left = without(rest, joined(one.cells for one in inputs))
            parts = _parts_in(left, runner)
            if parts is None:
                continue
            diagram = Diagram(ships, [one.active for one in inputs], parts)
            sparks = without(left, drawn(parts, 0))
            if not len(runner.after(sparks, _SPARKS_DIE)) and _goes_on_alike(
                diagram, cells, runner
            ):
                ghosts = [one for one in seen if one.active.name == GHOST]
                ghosts = [one for one in ghosts if are_among(one.cells, sparks)]
                ghosts += [one for one in drawn_in(marked) if is_life and not one.active.time]
                return replace(diagram, ghosts=[ghost.active for ghost in ghosts])
    return None


def _ways_to_take_ships(cells: Cells, runner: Runner) -> Iterator[tuple[list[Orbit], Cells]]:
    """Yields ever more ships, with the other cells: those that are near nothing else, then also
    those that touch nothing else, and then also those that are drawn without their sparks."""
    ships, rest = ships_and_rest(cells, NEAR, runner.rule, runner.meter)
    yield ships, rest
    closer, rest = ships_and_rest(rest, 1, runner.rule, runner.meter)
    ships = ships + closer
    if closer:
        yield ships, rest
    bare = list(_bare_ships(rest, runner))
    if bare:
        yield ships + bare, without(rest, drawn(bare, 0))


def _bare_ships(cells: Cells, runner: Runner) -> Iterator[Orbit]:
    """Yields the ships of which a small island of the cells is all but some sparks."""
    labels = link(cells, within(1))
    for island in np.flatnonzero(np.bincount(labels) <= _SMALL_SHIP):
        own = cells[labels == island]
        ship = _ship_around((own - own[0]).tobytes(), runner.rule)
        if ship:
            yield ship.moved(own[0])


@lru_cache(maxsize=4096)
def _ship_around(island: bytes, rule: Rule) -> Orbit | None:
    cells = np.frombuffer(island, np.int64).reshape(-1, 2).copy()
    later = Runner(rule, Meter()).after(cells, _SPARKS_RETURN)
    ships, rest = ships_and_rest(later, NEAR, rule, Meter())
    if len(ships) != 1 or len(rest):
        return None
    ship = ships[0].after(-_SPARKS_RETURN)
    return ship if are_among(cells, ship.phase(0)) else None


def _ways_to_take_actives(seen: list[SeenActive], has_ships: bool) -> Iterator[list[SeenActive]]:
    """Yields the likeliest first, since a piece of an oscillator may look like an active object."""
    if has_ships:
        yield []
    tried: list[list[int]] = [[]]
    for oldest, only_herschels in product((0, OLDEST), (True, False)):
        choice = [
            number
            for number, (active, _, _) in enumerate(seen)
            if active.time >= -oldest
            and (active.name == HERSCHEL if only_herschels else active.name != GHOST)
        ]
        if choice not in tried:
            tried.append(choice)
            yield [seen[number] for number in choice]


def _parts_in(cells: Cells, runner: Runner) -> list[Orbit] | None:
    """Returns the still lifes and oscillators that some cells are, but for sparks; or else None."""
    later = runner.after(cells, _SPARKS_DIE)
    for span in _SPANS if len(later) else ():
        clusters = Clusters.over(later, runner.rule, span, runner.meter)
        orbits = clusters.orbits()
        if orbits:
            runner.meter.charge(WORK_PER_CELL * sum(orbit.size for orbit in set(orbits)))
            parts = objects_of(Constellation(orbits, clusters.corners), -_SPARKS_DIE)
            missing = without(drawn(parts, 0), cells)
            # A part may be drawn without one cell, as a pre-block is.
            are_drawn = not len(missing) or all(
                len(part.phase(0)) - len(without(part.phase(0), missing)) <= 1 for part in parts
            )
            return parts if are_drawn and not any(part.moves for part in parts) else None
    return None if len(later) else []


def _goes_on_alike(diagram: Diagram, cells: Cells, runner: Runner) -> bool:
    """Tells whether the diagram soon has the real pattern's cells, so that nothing was lost."""
    start = min((active.time for active in diagram.actives), default=0)
    if not start and are_same(
        joined([diagram.cells(0), *(a.cells for a in diagram.actives)]), cells
    ):
        return True
    tidy = runner.played(diagram.cells(start), start, diagram.arrivals(), _SPARKS_DIE)
    return tidy is not None and are_same(tidy, runner.after(cells, _SPARKS_DIE))


def objects_of(whole: Constellation, time: int) -> list[Orbit]:
    """Returns the objects that a census would count, in place, with that time as first phase."""
    placed = zip(whole.orbits, whole.corners, strict=True)
    return [one.after(time).moved(corner) for orbit, corner in placed for one in things_in(orbit)]
