"""Splitting an account into its steps: the separate reactions that are drawn."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple, TypeVar

import numpy as np

from lifecore.kernels.lists.geometry import components
from lifecore.mechanisms.reactions.accounts import Account, without_idle_oscillators
from lifecore.mechanisms.reactions.diagram import Diagram, drawn
from lifecore.mechanisms.runner import Runner
from lifecore.objects.contacts import Contact, Contacts
from lifecore.objects.orbit import Orbit
from lifecore.objects.reading_order import Box, reading_order
from lifecore.shapes.cells import Cells, bounds

T = TypeVar("T")

_FIRST_LOOK = 32  # generations; most diagrams show within a few that they are one reaction
_IN_A_PICTURE = 3  # cells from a pictured product, within which an object is part of that picture
_TINY = 4  # cells
_CLOSE = 8  # cells from a step's box, within which an idle object belongs to it


class Step(NamedTuple):
    """The account of just what takes part in a reaction, and the idle parts that stand by it."""

    account: Account
    idle: Sequence[Orbit]


def steps_of(whole: Account, runner: Runner) -> list[Step]:
    """Returns the steps in reading order. Ships that only fly by are in none of them."""
    reactions, first_meeting = _reactions(whole, runner)
    reactions = [_what_takes_part(reaction, runner) for reaction in reactions]
    reactions = [one for one in reactions if one.diagram.ships or one.diagram.actives]
    accounts = _overlapping_as_one(reactions, first_meeting)
    boxes = [_box(account.diagram, 0) for account in accounts]
    idle: list[list[Orbit]] = [[] for _ in accounts]
    for part in _possible_obstacles(whole.diagram, accounts):
        # It may be an obstacle or a label. Where there are several steps, only nearness can tell.
        distances = [_distance(bounds(part.cells), box) for box in boxes]
        for step, distance in enumerate(distances):
            if len(accounts) == 1 or distance == min(distances) <= _CLOSE:
                idle[step].append(part)
    return [Step(accounts[step], idle[step]) for step in reading_order(boxes)]


def _possible_obstacles(diagram: Diagram, accounts: Sequence[Account]) -> list[Orbit]:
    """Returns the parts that are in no step, less any in a picture of what a step makes.

    One tiny object, such as a block, is too common to be taken for such a picture.
    """
    idle = diagram.less(part for account in accounts for part in account.diagram.parts).parts
    codes, pictured = Counter(part.apgcode for part in idle), set[str]()
    for account in accounts:
        made = Counter(product.apgcode for product in account.products)
        if made <= codes and sum(product.most_cells for product in account.products) > _TINY:
            pictured |= made.keys()
    pictures = [bounds(part.cells) for part in idle if part.apgcode in pictured]
    return [
        part
        for part in idle
        if all(_distance(bounds(part.cells), picture) > _IN_A_PICTURE for picture in pictures)
    ]


def _reactions(whole: Account, runner: Runner) -> tuple[list[Account], int]:
    """Returns the accounts of the groups of objects that meet, and when an input first meets
    any."""
    diagram = whole.diagram
    inputs = len(diagram.actives) + len(diagram.ships)
    if inputs == 1:
        return [whole], whole.start
    # The objects are numbered in this order: active objects, ships, parts.
    orbits = [*diagram.ships, *diagram.parts]
    count = len(diagram.actives) + len(orbits)
    run = Contacts(count, whole.start, runner.rule, runner.meter)
    sizes = [len(orbit.phase(whole.start % orbit.period)) for orbit in orbits]
    run.add(drawn(orbits, whole.start), np.repeat(np.arange(len(diagram.actives), count), sizes))
    owners = _make_changes(run, whole)
    look = _FIRST_LOOK
    while run.generation < whole.end:
        run.run_to(min(run.generation + look, whole.end))
        if not run.groups()[:inputs].any():
            return [whole], whole.start
        look *= 2

    # The ending may begin before all the pieces of a new oscillator have met.
    finals = [run.owners(thing.at(whole.end)).tolist() for thing in whole.ending or ()]
    pieces = [Contact(whole.end, own[0], other) for own in finals for other in set(own)]
    groups = run.groups(run.found + pieces).tolist()
    actives = _by_group(diagram.actives, groups[: len(diagram.actives)])
    ships = _by_group(diagram.ships, groups[len(diagram.actives) : inputs])
    parts = _by_group(diagram.parts, groups[inputs:])
    outputs = _by_group(whole.outputs, [groups[owner] for owner in owners])
    endings = _by_group(whole.ending or (), [groups[own[0]] for own in finals])
    accounts = [
        Account(
            Diagram(ships[group], actives[group], parts[group], diagram.ghosts),
            outputs[group],
            None if whole.ending is None else endings[group],
            whole.start,
            whole.end,
        )
        for group in sorted(set(groups[:inputs]))
    ]
    meetings = (one.generation for one in run.found if min(one.one, one.other) < inputs)
    return accounts, min(meetings, default=whole.start)


def _make_changes(run: Contacts, whole: Account) -> list[int]:
    """Puts in the active inputs and takes away the outputs. Returns an object that led to each."""
    inputs, owners = len(whole.diagram.actives), [0] * len(whole.outputs)
    for number, change in sorted(enumerate(whole.changes()), key=lambda pair: pair[1].time):
        run.run_to(change.time)
        if change.are_added:
            run.add(change.cells, np.full(len(change.cells), number))
        else:
            owners[number - inputs] = run.owners(change.cells[:1]).item()
            run.remove(change.cells)
    return owners


def _by_group(things: Sequence[T], groups: Sequence[int]) -> defaultdict[int, list[T]]:
    found: defaultdict[int, list[T]] = defaultdict(list)
    for thing, group in zip(things, groups, strict=True):
        found[group].append(thing)
    return found


def _what_takes_part(account: Account, runner: Runner) -> Account:
    """Drops each ship without which the rest ends as it did, and likewise the parts that recover.

    Of a growing ending it is not known what recovers, so there every ship is tried, and all parts.
    """
    unchanged = account.kept if account.ending is not None else account.diagram.ships
    for ship in [one for one in unchanged if one.moves]:
        if not account.needs([ship], runner):
            account = account.less([ship])
    parts = account.diagram.less(account.consumed if account.ending is not None else ()).parts
    if parts and not account.needs(parts, runner):
        return account.less(parts)
    return without_idle_oscillators([account], runner)[0] if account.is_clean else account


def _overlapping_as_one(reactions: list[Account], generation: int) -> list[Account]:
    """Joins reactions that are drawn in one place, as are those that make two halves of a
    product."""
    while len(reactions) > 1:
        boxes = [_box(reaction.diagram, generation) for reaction in reactions]
        pairs = combinations(range(len(boxes)), 2)
        overlapping = [(a, b) for a, b in pairs if _distance(boxes[a], boxes[b]) <= 0]
        if not overlapping:
            break
        groups = components(len(boxes), np.array(overlapping)).tolist()
        reactions = list(map(_together, _by_group(reactions, groups).values()))
    return reactions


def _together(accounts: Sequence[Account]) -> Account:
    first, diagrams = accounts[0], [account.diagram for account in accounts]
    diagram = Diagram(
        [ship for one in diagrams for ship in one.ships],
        [active for one in diagrams for active in one.actives],
        [part for one in diagrams for part in one.parts],
        first.diagram.ghosts,
    )
    outputs = [output for account in accounts for output in account.outputs]
    ending = [thing for account in accounts for thing in account.ending or ()]
    return Account(
        diagram, outputs, None if first.ending is None else ending, first.start, first.end
    )


def _box(diagram: Diagram, generation: int) -> Box:
    pieces: list[Cells] = [diagram.cells(generation), *(one.cells for one in diagram.actives)]
    return bounds(np.concatenate(pieces))


def _distance(one: Box, other: Box) -> int:
    """Returns how far apart the nearest cells of two boxes are, or at most 0 if they overlap."""
    return max(
        max(one[axis] - other[axis] - other[axis + 2], other[axis] - one[axis] - one[axis + 2]) + 1
        for axis in (0, 1)
    )
