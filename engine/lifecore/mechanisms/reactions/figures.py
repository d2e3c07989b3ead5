"""The figures of one way through a device, or of one move."""

from math import atan2, degrees
from typing import Any

import numpy as np

from lifecore.building.turning import QUARTER_TURNS, turned_cells
from lifecore.errors import NotEstablishedError
from lifecore.fate.describing.attempts import Attempts
from lifecore.mechanisms.reactions.accounts import Account, account_of
from lifecore.mechanisms.reactions.actives import HERSCHEL, Active
from lifecore.mechanisms.reactions.kinds import ground, new_ships
from lifecore.mechanisms.reactions.outputs import with_first_glider
from lifecore.mechanisms.reactions.repeating import repeat_time
from lifecore.mechanisms.reactions.signals import Cycle
from lifecore.mechanisms.runner import Runner
from lifecore.objects.cell_sets import are_same
from lifecore.objects.orbit import Orbit
from lifecore.shapes.cells import in_order

Figures = dict[str, Any]

_GLIDER = np.array([(0, 0), (1, 0), (2, 0), (2, 1), (1, 2)])
_LEADING_CELL = np.array([(2, 0)])


def of_device(cycle: Cycle, runner: Runner, attempt: Attempts) -> Figures:
    diagram, ships = cycle[0].diagram, new_ships(cycle)
    actives = [output.active for passage in cycle for output in passage.outputs]
    products = cycle[0].products if len(cycle) == 1 else []
    inputs = [one.name for one in diagram.actives] + [ship.apgcode for ship in diagram.ships]
    outputs = [one.name for one in actives] + [one.apgcode for one in (*ships, *products)]
    found: Figures = {
        "inputs": tuple(sorted(inputs * len(cycle))),
        "outputs": tuple(sorted(outputs)),
        "consumed": (),
        "parts_period": diagram.period,
    }
    if not products:  # which would be in the way of a second input
        found |= _repeat_times(cycle, runner, attempt)
    if len(inputs) == 1 and diagram.ships and len(ships) == 1 and not actives:
        found |= _from_ship_to_ship(diagram.ships[0], ships[0])
    if len(inputs) == 1 and diagram.actives and len(actives) == 1:
        found |= _from_active_to_active(diagram.actives[0], actives[0])
    return found


def shift_of_move(account: Account) -> tuple[int, int]:
    before, after = ground(account.consumed), ground(account.made)
    if len(before) != len(after) or np.ptp(after - before, axis=0).any():
        raise NotEstablishedError("what it moves is also turned or rearranged")
    dx, dy = (after[0] - before[0]).tolist()
    return dx, dy


def _repeat_times(cycle: Cycle, runner: Runner, attempt: Attempts) -> Figures:
    time = attempt("repeat_time", repeat_time, cycle, runner)
    herschels = [one for passage in cycle for one in passage.outputs if one.active.name == HERSCHEL]
    if not herschels:
        return {"repeat_time": time}
    if all(output.leaves_its_glider for output in herschels):
        attempt.reasons.append("It needs its output Herschel's first glider, so that is left in.")
        return {"repeat_time": time, "repeat_time_with_glider": time}
    with_glider = attempt("repeat_time_with_glider", _repeat_time_with_glider, cycle, runner)
    return {"repeat_time": time, "repeat_time_with_glider": with_glider}


def _repeat_time_with_glider(cycle: Cycle, runner: Runner) -> int:
    passages = []
    for usual in cycle:
        outputs = [with_first_glider(output, runner) for output in usual.outputs]
        passage = account_of(usual.diagram, outputs, runner)
        if not passage or not are_same(ground(passage.parts_after), ground(usual.parts_after)):
            raise NotEstablishedError("its parts are in the way of its output's first glider")
        passages.append(passage)
    return repeat_time(passages, runner)


def _from_active_to_active(start: Active, end: Active) -> Figures:
    """Returns a conduit's figures, measured from its input as that would stand facing east."""
    found: Figures = {"ticks": end.time - start.time - start.early_by}
    if start.name == end.name == HERSCHEL:
        (a, b), (c, d) = (start.turn.T @ end.turn).tolist()
        found["dx"], found["dy"] = (start.turn.T @ (end.centre - start.centre)).tolist()
        found["turn"] = round(degrees(atan2(c, a)))
        found["flipped"] = a * d < b * c
    return found


def _from_ship_to_ship(ship: Orbit, output: Orbit) -> Figures:
    """Returns a reflector's figures. The turn has no sign, so a mirror image has the same."""
    along = ship.dx * output.dx + ship.dy * output.dy
    across = abs(ship.dx * output.dy - ship.dy * output.dx)
    found: Figures = {}
    if not (along and across) or abs(along) == across:  # so it is a whole number of degrees
        found["turn"] = round(degrees(atan2(across, along)))
    colours = _colour(ship), _colour(output)
    if None not in colours:
        found["changes_colour"] = colours[0] != colours[1]
    return found


def _colour(ship: Orbit) -> int | None:
    """Returns a glider's colour: that of its front cell on a chessboard, in one phase of each
    four."""
    if (ship.period, ship.size, abs(ship.dx * ship.dy)) == (4, 20, 1):
        phases = [in_order(ship.phase(time)) for time in range(ship.period)]
        for turn in QUARTER_TURNS:
            form, (leading,) = turned_cells(_GLIDER, turn), turned_cells(_LEADING_CELL, turn)
            for cells in phases:
                if np.array_equal(cells - cells[0], form - form[0]):
                    return int((leading + cells[0] - form[0]).sum() % 2)
    return None
