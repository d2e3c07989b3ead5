"""Where a mechanism's inputs are drawn and its outputs appear, for a picture to mark."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from lifecore.mechanisms.reactions.accounts import Account
from lifecore.mechanisms.runner import Runner
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.objects.presence import appearances
from lifecore.shapes.cells import Cells, bounds

_MOST = 100

Mark = dict[str, Any]


def marks(accounts: Sequence[Account], runner: Runner) -> str:
    """Returns the marks of some reactions as JSON, with the inputs first."""
    inputs = (mark for account in accounts for mark in _inputs(account, runner))
    outputs = (mark for account in accounts for mark in _outputs(account, runner))
    return json.dumps(list(islice(chain(inputs, outputs), _MOST)), separators=(",", ":"))


def _mark(role: str, generation: int, cells: Cells, thing: Orbit | None = None) -> Mark:
    heading = (thing.dx, thing.dy) if thing else (0, 0)
    return {"role": role, "box": bounds(cells), "heading": heading, "generation": generation}


def _inputs(account: Account, runner: Runner) -> Iterator[Mark]:
    for ship in account.diagram.ships:
        yield _mark("input", 0, ship.phase(0), ship)
    for active in account.diagram.actives:
        yield _mark("input", 0, runner.after(active.cells, -active.time))


def _outputs(account: Account, runner: Runner) -> Iterator[Mark]:
    for output in account.outputs:
        active, removal = output
        seen = active if output.leaves_its_glider else removal
        yield _mark("output", seen.time, seen.cells)
    for product in account.products:
        yield _mark("output", account.end, product.cells)
    ships = [one for one in account.made if one.moves][:_MOST]
    for ship, time in zip(ships, _first_free(ships, account, runner), strict=True):
        yield _mark("output", time, ship.at(time), ship)


def _first_free(ships: Sequence[Orbit], account: Account, runner: Runner) -> list[int]:
    """Returns for each new ship the generation from which it is there, and touches nothing."""
    if not ships:
        return []
    whole, stop = Constellation.in_place(*ships), account.end
    found = [stop] * len(ships)
    for start, cells in reversed(account.stages(runner)):
        since = appearances(cells, whole, range(start, stop + 1), runner.meter)
        # A ship that was there when a later stage began may have appeared in this one.
        found = [
            min(new, old) if old == stop else old
            for old, new in zip(found, since.tolist(), strict=True)
        ]
        stop = start
    return found
