"""Eaters, reflectors and conduits: parts that recover from their input."""

from collections.abc import Iterator, Sequence
from math import atan2, degrees, lcm

import numpy as np

from lifecore.building.turning import QUARTER_TURNS, turned_cells
from lifecore.cells import in_order
from lifecore.fate.describe.attempts import Attempts
from lifecore.fate.verify.motion import Columns
from lifecore.mechanisms.actives import HERSCHEL
from lifecore.mechanisms.bench import Bench, are_same, joined, without
from lifecore.mechanisms.diagram import Diagram
from lifecore.mechanisms.passages import (
    Passage,
    Signal,
    about_to_arrive,
    first_meeting,
    marked_passage,
    passage,
    unmarked_passage,
)
from lifecore.mechanisms.repeating import repeat_time
from lifecore.objects.orbit import Orbit
from lifecore.rule import LIFE

Cycle = list[Passage]  # after which the parts are as they were; most have just one

_LONGEST_CYCLE, _MOST_CHANGED = 8, 24  # signals; and the cells of the parts that remember them
_LATEST_AT_A_GHOST, _LATEST_ELSEWHERE = 4096, 512  # generations at which an active output is sought
_GLIDER, _LEADING = np.array([(0, 0), (1, 0), (2, 0), (2, 1), (1, 2)]), np.array([2, 0])


def cycles_in(diagram: Diagram, bench: Bench) -> tuple[list[Cycle], list[Orbit]] | None:
    """One for each variant or lane, or else for all the inputs together; and the ships that come
    in. None if the parts do not recover."""
    if not (parts := diagram.parts):
        return None
    lanes = list(_lanes(diagram.ships, parts.period))
    if found := _one_by_one(diagram, parts, lanes, bench):
        return found
    if len(lanes) + len(diagram.actives) < 2 and len(diagram.ships) < 2:
        return None
    signal = Signal(diagram.ships, diagram.actives)
    if not diagram.actives:
        signal = about_to_arrive(diagram.ships, parts, bench)
    whole = _passage(signal, parts, diagram, False, bench)
    return (
        ([[whole]], diagram.ships)
        if whole and whole.restores(parts) and whole.touches(bench)
        else None
    )


def _one_by_one(
    diagram: Diagram, parts: Orbit, lanes: list[list[Orbit]], bench: Bench
) -> tuple[list[Cycle], list[Orbit]] | None:
    """Ships that only fly by are not inputs."""
    cycles, incoming, idle = [], [], []
    for lane in lanes:
        signal = about_to_arrive(lane[:1], parts, bench)
        if not (first := _passage(signal, parts, diagram, len(lanes) == 1, bench)):
            return None
        if first.restores(parts) and not first.touches(bench):
            idle += lane
            continue
        cycle = _completed(first, diagram, bench)
        # With no output and no second ship to say so, this is more likely a step of a synthesis.
        if not cycle or (cycle[len(lane) :] and not any(one.ships or one.taken for one in cycle)):
            return None
        cycles.append(cycle)
        incoming += lane
    if (conduits := _of_actives(diagram, parts, bench)) is None:
        return None
    if not (cycles := cycles + conduits):
        return None
    if idle:
        busy = joined([parts.phase(0), Signal(incoming, diagram.actives).cells()])
        time = max(first_meeting([ship, parts], bench) or 0 for ship in [*idle, *incoming])
        time += max(one.end for cycle in cycles for one in cycle)
        apart = [bench.after(busy, time), *(ship.at(time) for ship in idle)]
        if not are_same(
            bench.after(joined([busy, Signal(idle).cells()]), time), np.concatenate(apart)
        ):
            return None
    return cycles, incoming


def _of_actives(diagram: Diagram, parts: Orbit, bench: Bench) -> list[Cycle] | None:
    """None if one does not get through. Those that show where an output comes are not inputs."""
    signals = [Signal([], [one]) for one in diagram.actives]
    marks = diagram.actives if len({one.name for one in diagram.actives}) > 1 else []
    marked = [marked_passage(one, parts, marks, _LATEST_ELSEWHERE, bench) for one in signals]
    outputs, cycles = [output for one in marked if one for output in one.taken], []
    for signal, at_a_mark in zip(signals, marked, strict=True):
        if not any(output.is_marked_by(signal.actives[0]) for output in outputs):
            found = None if diagram.ghosts else at_a_mark
            found = found or _passage(signal, parts, diagram, True, bench)
            if not (found and found.restores(parts) and found.touches(bench)):
                return None
            cycles.append([found])
    return cycles


def _passage(
    signal: Signal, parts: Orbit, diagram: Diagram, is_alone: bool, bench: Bench
) -> Passage | None:
    """One that restores the parts if there is any, or else the plain one.

    An unmarked output may wreck the parts, but so does nearly any one ship of a synthesis. So it is
    then looked for only if the signal `is_alone`.
    """
    plain = passage(signal, parts, bench)
    if (plain and plain.restores(parts)) or bench.rule != LIFE:
        return plain
    if diagram.ghosts:
        last = min(plain.end, _LATEST_AT_A_GHOST) if plain else _LATEST_AT_A_GHOST
        if marked := marked_passage(signal, parts, diagram.ghosts, last, bench):
            return marked
    if plain and (is_alone or not len(without(parts.phase(0), plain.after.phase(0)))):
        return unmarked_passage(signal, parts, min(plain.end, _LATEST_ELSEWHERE), bench) or plain
    return plain


def _completed(first: Passage, diagram: Diagram, bench: Bench) -> Cycle | None:
    """Send the same signal again until the parts are as they were at first."""
    cycle, before = [first], first.before
    while not cycle[-1].restores(before):
        parts = cycle[-1].after
        changed = len(without(parts.phase(0), before.phase(0))) + len(
            without(before.phase(0), parts.phase(0))
        )
        if len(cycle) == _LONGEST_CYCLE or parts.period != before.period or changed > _MOST_CHANGED:
            return None
        one = _passage(first.signal, parts, diagram, False, bench)
        if (
            not one
            or one.restores(parts)
            or not bench.come_from_infinity(first.signal.ships, parts)
        ):
            return None
        cycle.append(one)
    return cycle


def _lanes(ships: Sequence[Orbit], period: int) -> Iterator[list[Orbit]]:
    """Ships that are one another, whole periods later. The hindmost is listed first."""
    lanes: dict[tuple[bytes, int], dict[int, Orbit]] = {}
    for ship in ships:
        axis = int(abs(ship.dy) > abs(ship.dx))
        step = (ship.dx, ship.dy)[axis]
        shape, time = min(
            ((cells - cells[0]).tobytes(), time)
            for time in range(ship.period)
            for cells in [in_order(ship.phase(time))]
        )
        time -= int(in_order(ship.phase(time))[0, axis]) // step * ship.period
        lane = in_order(ship.at(time)).tobytes() + shape, time % period
        lanes.setdefault(lane, {})[time] = ship
    return ([lane[time] for time in sorted(lane, reverse=True)] for lane in lanes.values())


def figures(cycle: Cycle, bench: Bench, attempt: Attempts) -> Columns:
    signal, period = cycle[0].signal, lcm(*(one.before.period for one in cycle))
    ships, taken = [s for one in cycle for s in one.ships], [t for one in cycle for t in one.taken]
    inputs = [one.name for one in signal.actives] + [ship.apgcode for ship in signal.ships]
    found: Columns = {
        "kind": "conduit" if ships or taken else "eater",
        "inputs": tuple(sorted(inputs * len(cycle))),
        "outputs": tuple(sorted([one.name for one in taken] + [ship.apgcode for ship in ships])),
        "parts_period": period,
        "repeat_time": attempt("repeat_time", repeat_time, cycle, period, bench),
    }
    if any(one.lead for one in taken):
        found["detail"] = "It needs its output Herschel's first glider, so that is left in."
    if len(inputs) == 1 and signal.ships and len(ships) == 1 and not taken:
        found |= _of_ships(signal.ships[0], ships[0])
    if len(inputs) == 1 and signal.actives and len(taken) == 1:
        (start,), (end,) = signal.actives, taken
        found["ticks"] = end.time + end.lead - start.lead
        if start.name == end.name == HERSCHEL:
            (a, b), (c, d) = (start.turn.T @ end.turn).tolist()
            found["dx"], found["dy"] = (start.turn.T @ (end.centre - start.centre)).tolist()
            found |= {"turn": round(degrees(atan2(c, a))), "flipped": a * d < b * c}
    return found


def _of_ships(ship: Orbit, output: Orbit) -> Columns:
    """The turn has no sign, so that a mirror image has the same."""
    along = ship.dx * output.dx + ship.dy * output.dy
    across = abs(ship.dx * output.dy - ship.dy * output.dx)
    found: Columns = {}
    if not (along and across) or abs(along) == across:
        found["turn"] = round(degrees(atan2(across, along)))
    if ship.apgcode == output.apgcode and (across or along < 0):
        found["kind"] = "reflector"
    if None not in (colours := (_colour(ship), _colour(output))):
        found["changes_colour"] = colours[0] != colours[1]
    return found


def _colour(ship: Orbit) -> int | None:
    """A glider's is that of its leading cell on a chessboard, in one phase of each four."""
    if (ship.period, ship.size, abs(ship.dx * ship.dy)) == (4, 20, 1):
        for turn in QUARTER_TURNS:
            form, leading = turned_cells(_GLIDER, turn), turned_cells(_LEADING[None], turn)[0]
            for cells in map(in_order, map(ship.phase, range(ship.period))):
                if np.array_equal(cells - cells[0], form - form[0]):
                    return int((leading + cells[0] - form[0]).sum() % 2)
    return None
