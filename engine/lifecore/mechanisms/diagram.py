"""Splitting generation 0 into inputs, marks that die untouched, and parts that repeat in place."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lifecore.cells import NEAR, NO_CELLS, Cells
from lifecore.mechanisms.actives import GHOST, HERSCHEL, Active, sightings
from lifecore.mechanisms.bench import Bench, are_same, joined, without
from lifecore.objects.orbit import Orbit
from lifecore.objects.ships import ships_and_rest
from lifecore.rule import LIFE

LONGEST_PERIOD = 1024  # of all the parts together
_MARKS_DIE = 16  # generations, at the most


class Diagram(NamedTuple):
    ships: list[Orbit]
    actives: list[Active]
    ghosts: list[Active]
    parts: Orbit | None


def split(cells: Cells, bench: Bench) -> Diagram | None:
    """None unless it has an input, and all the rest is parts and marks."""
    seen = list(sightings(cells, np.zeros(len(cells), np.int64))) if bench.rule == LIFE else []
    ghosts = [one for one in seen if one.name == GHOST]
    for ships, rest in _ships(cells, bench):
        for actives in _choices([one for one in seen if one.name != GHOST], bool(ships)):
            left = without(rest, joined(one.cells for one in actives))
            parts, marks = _parts_and_marks(left, bench)
            if marks is not None and _are_untouched(marks, cells, bench):
                drawn = [ghost for ghost in ghosts if not len(without(ghost.cells, marks))]
                return Diagram(ships, actives, drawn, parts)
    return None


def _ships(cells: Cells, bench: Bench) -> Iterator[tuple[list[Orbit], Cells]]:
    """Those that are near nothing else, and then also those that touch nothing else."""
    machine = bench.rule, bench.memory, bench.meter
    ships, rest = ships_and_rest(cells, NEAR, *machine)
    yield ships, rest
    closer, rest = ships_and_rest(rest, 1, *machine)
    if closer:
        yield ships + closer, rest


def _choices(actives: list[Active], has_ships: bool) -> Iterator[list[Active]]:
    """As few as will do, since a piece of an oscillator may look like an active object."""
    herschels = [one for one in actives if one.name == HERSCHEL]
    if has_ships:
        yield []
    if herschels:
        yield herschels
    if len(actives) > len(herschels):
        yield actives


def _parts_and_marks(cells: Cells, bench: Bench) -> tuple[Orbit | None, Cells | None]:
    """The marks are None if the cells are no such things."""
    if not len(later := bench.after(cells, _MARKS_DIE)):
        return None, cells
    if not (orbit := bench.in_place(later, LONGEST_PERIOD)):
        return None, None
    parts = orbit.after(-_MARKS_DIE)
    marks = without(cells, parts.phase(0))
    return parts, marks if len(marks) + len(parts.phase(0)) == len(cells) else None


def _are_untouched(marks: Cells, cells: Cells, bench: Bench) -> bool:
    """Whether they die alone, and the diagram then goes on as it would have without them."""
    if not len(marks):
        return True
    alone, real, bare = (
        bench.after(one, _MARKS_DIE) for one in (marks, cells, without(cells, marks))
    )
    return are_same(alone, NO_CELLS) and are_same(real, bare)
