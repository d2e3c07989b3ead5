"""Reading a reaction as a device: parts that take one signal after another.

A diagram often shows several inputs that each work alone, on one lane or on several. The device's
figures are those of one *cycle*: the passages of one input after which the parts are as they were.
Most cycles have one passage. That of a semi-Snark has two, however many gliders are drawn.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from lifecore.mechanisms.reactions.accounts import Account, account_of, identity
from lifecore.mechanisms.reactions.diagram import Diagram, drawn
from lifecore.mechanisms.reactions.outputs import with_outputs
from lifecore.mechanisms.reactions.rewinding import first_fault
from lifecore.mechanisms.runner import Runner
from lifecore.objects.cell_sets import differences
from lifecore.objects.orbit import Orbit
from lifecore.shapes.cells import Cells, in_order

Cycle = list[Account]

_LONGEST_CYCLE = 8  # passages
_CLEAR_OF_PARTS = 64  # generations; a ship may be drawn where a later passage finds a part
_MOST_PHASES = 16  # of the parts, in which a ship is tried
_MOST_CHANGED = 40  # cells of the parts that remember how far a cycle has got


class Reading(NamedTuple):
    """The account of a reaction as it is drawn, and a cycle for each way through it.

    There are several accounts only for variants that were not drawn to be run together, and none
    if the reaction does not soon end.
    """

    accounts: list[Account]
    cycles: list[Cycle]


class _Way(NamedTuple):
    """The cycle of one input, and the delay of each of its drawn copies, the first one first."""

    cycle: Cycle
    delays: list[int]


def read(diagram: Diagram, plain: Account | None, runner: Runner) -> Reading:
    """Reads each input as a signal of its own if they work so, and otherwise all of them as one.

    `plain` is the account in which nothing is taken away, or None if that does not soon end.
    """
    if not diagram.parts:
        return _as_one_signal(plain)
    is_one_input = len(diagram.ships) + len(diagram.actives) == 1
    ways = _each_alone(diagram, plain if is_one_input else None, runner)
    busy = [way.cycle for way in ways if way.cycle[0].needs(diagram.parts, runner)]
    whole = _sum(diagram, plain, ways, runner) if busy else None
    if whole:
        return Reading([whole], busy)
    if is_one_input:  # its outputs have been looked for already
        return _as_one_signal(plain)
    together = with_outputs(diagram, plain, bool(diagram.actives), runner)
    if together and together.outputs and not together.needs(diagram.parts, runner):
        together = plain
    if busy and not diagram.ships and not (together and together.is_clean):
        return Reading([cycle[0] for cycle in busy], busy)
    return _as_one_signal(together)


def _as_one_signal(account: Account | None) -> Reading:
    return Reading([account], [[account]]) if account else Reading([], [])


def _each_alone(diagram: Diagram, known: Account | None, runner: Runner) -> list[_Way]:
    """Returns the way of each lane's input when there is no other, or none if any has none.

    If the diagram has just one input, its plain account may be `known`.
    """
    lanes, ways = list(_lanes(diagram)), []
    for alone, delays in lanes:
        plain = known or account_of(alone, [], runner)
        first = with_outputs(alone, plain, len(lanes) == 1 or bool(alone.actives), runner)
        way = _way_from(first, delays, runner) if first else None
        if not way:
            return []
        ways.append(way)
    return ways


def _way_from(first: Account, delays: list[int], runner: Runner) -> _Way | None:
    """Sends the same ship again until the parts are as they were. Failing that, it may be a
    factory.

    An oscillator may matter to just one passage of a cycle, so the ship is tried in each phase.
    """
    if first.is_clean:
        return _Way([first], delays)
    diagram = first.diagram
    has_a_state = diagram.ships and _changed_cells(first, diagram) <= _MOST_CHANGED
    further_back = -(-_CLEAR_OF_PARTS // diagram.period) * diagram.period
    for phase in range(min(diagram.period, _MOST_PHASES)) if has_a_state else ():
        wait = further_back + phase
        later = replace(diagram, ships=[ship.after(-wait) for ship in diagram.ships])
        cycle = _completed(_passage(later, runner), runner)
        # With no output, and no more ships drawn to say so, it is more likely a step of a
        # synthesis.
        if cycle and (
            len(delays) >= len(cycle) or any(one.leaving or one.outputs for one in cycle)
        ):
            return _Way(cycle, [delay - wait for delay in delays])
    is_factory = len(delays) == 1 and first.ending is not None and not first.consumed
    return _Way([first], delays) if is_factory else None


def _completed(first: Account | None, runner: Runner) -> Cycle | None:
    cycle, passage = list[Account](), first
    while first and passage and not passage.is_clean and len(cycle) < _LONGEST_CYCLE:
        cycle.append(passage)
        changed = _changed_cells(passage, first.diagram)
        if not changed:
            return cycle
        diagram = replace(first.diagram, parts=passage.parts_after)
        is_sound = (
            diagram.parts and changed <= _MOST_CHANGED and not first.diagram.period % diagram.period
        )
        if not is_sound or first_fault(diagram.ships, diagram.parts, runner):
            return None
        passage = _passage(diagram, runner)
    return None


def _passage(diagram: Diagram, runner: Runner) -> Account | None:
    return with_outputs(diagram, account_of(diagram, [], runner), False, runner)


def _changed_cells(passage: Account, diagram: Diagram) -> int:
    """Counts the cells in which the parts that a passage leaves differ from those of a diagram."""
    return len(differences(drawn(passage.parts_after, 0), drawn(diagram.parts, 0)))


def _sum(
    diagram: Diagram, plain: Account | None, ways: list[_Way], runner: Runner
) -> Account | None:
    """Returns the account of the whole diagram, if each input there does just as it does alone."""
    if len(ways) == 1 and ways[0].delays == [0]:
        return ways[0].cycle[0]
    parts = set(map(identity, diagram.parts))
    expected, outputs = set(parts), []
    for cycle, delays in ways:
        for number, delay in enumerate(delays):
            passage = cycle[number % len(cycle)]
            outputs += [output.delayed(delay) for output in passage.outputs]
            expected |= {identity(ship.after(-delay)) for ship in passage.leaving}
        expected ^= parts ^ set(map(identity, passage.parts_after))
    whole = account_of(diagram, outputs, runner) if outputs else plain
    return whole if whole and set(map(identity, whole.ending or ())) == expected else None


def _lanes(diagram: Diagram) -> Iterator[tuple[Diagram, list[int]]]:
    """Yields each input with all the parts, and the delay of each of its copies.

    Ships are copies, and share a lane, if they are one another at some other time.
    """
    lanes: dict[bytes, dict[int, Orbit]] = {}
    for ship in diagram.ships:
        time = _time_at_axis(ship)
        lanes.setdefault(in_order(ship.at(time)).tobytes(), {})[time] = ship
    for ships in lanes.values():
        last = max(ships)  # which is clear of the parts, whatever the others make of them
        yield (
            replace(diagram, ships=[ships[last]], actives=[]),
            sorted(time - last for time in ships),
        )
    for active in diagram.actives:
        yield replace(diagram, ships=[], actives=[active]), [0]


def _time_at_axis(ship: Orbit) -> int:
    """Returns when a ship is at an axis that it crosses, in a phase that its kind alone decides."""
    phases: Sequence[Cells] = [in_order(ship.phase(time)) for time in range(ship.period)]
    _, time = min(((cells - cells[0]).tobytes(), time) for time, cells in enumerate(phases))
    axis = int(abs(ship.dy) > abs(ship.dx))
    return time - int(phases[time][0, axis]) // (ship.dx, ship.dy)[axis] * ship.period
