"""Where a mechanism's inputs are drawn and its outputs appear, for a picture to mark."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lifecore.cells import NEAR, Cells, bounds, inside
from lifecore.mechanisms.passages import Passage
from lifecore.objects.orbit import Orbit

_MOST = 100

Mark = dict[str, Any]


def marks(ships: Sequence[Orbit], passages: Sequence[Passage], made: Sequence[Orbit]) -> str:
    """Those of the ships that come in, of a device's passages, and of what a synthesis makes."""
    found = [_mark("input", ship.phase(0), ship) for ship in ships]
    found += [_mark("output", thing.cells) for thing in made if not thing.moves]
    found += [mark for passage in passages for mark in _of_passage(passage)]
    distinct = dict.fromkeys(json.dumps(mark, separators=(",", ":")) for mark in found[:_MOST])
    return f"[{','.join(distinct)}]"


def _mark(role: str, cells: Cells, ship: Orbit | None = None) -> Mark:
    return {"role": role, "box": bounds(cells), "heading": (ship.dx, ship.dy) if ship else (0, 0)}


def _of_passage(passage: Passage) -> Iterator[Mark]:
    yield from (_mark("input", active.cells) for active in passage.signal.actives)
    yield from (_mark("output", active.cells) for active in passage.taken)
    parts = passage.before.cells
    box = np.subtract(parts.min(axis=0), NEAR), np.add(parts.max(axis=0), NEAR)
    for ship in passage.ships:  # each where it leaves the box of the parts
        time = passage.end
        while time >= ship.period and not len(inside(ship.at(time - ship.period), *box)):
            time -= ship.period
        yield _mark("output", ship.at(time), ship)
