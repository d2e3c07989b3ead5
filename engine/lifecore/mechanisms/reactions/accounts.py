"""The account of a run: what went in, what recovered, what was used up, and what is new.

Every object that a run ends as is run backwards on its own to generation 0. If it is then an object
of the diagram, that one has recovered or flown on. The diagram's other objects have been used up,
and the ending's others are new.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from lifecore.mechanisms.reactions.actives import Active
from lifecore.mechanisms.reactions.diagram import Diagram, drawn, objects_of
from lifecore.mechanisms.runner import Change, MissingCellsError, Runner
from lifecore.objects.cell_sets import are_among, are_same, to_keys, without
from lifecore.objects.orbit import Orbit
from lifecore.shapes.cells import Cells

FIRST_GLIDER = 21  # generations in which a Herschel makes one


class ActiveOutput(NamedTuple):
    """An active output, which must be taken away as the next conduit would take it.

    It is taken away as soon as it is seen, or else later, so that its first glider is left in.
    """

    active: Active
    removal: Change

    @property
    def leaves_its_glider(self) -> bool:
        return self.removal.time == self.active.time + FIRST_GLIDER

    def delayed(self, delay: int) -> "ActiveOutput":
        active, removal = self
        return ActiveOutput(
            active._replace(time=active.time + delay), removal._replace(time=removal.time + delay)
        )


@dataclass(frozen=True)
class Account:
    """Nothing meets before `start`. From `end` on there are just the objects of the `ending`.

    The ending is None if it is no list of objects, because it grows for ever.
    """

    diagram: Diagram
    outputs: Sequence[ActiveOutput]
    ending: Sequence[Orbit] | None
    start: int
    end: int

    @cached_property
    def kept(self) -> list[Orbit]:
        """The diagram's parts that recover, and its ships that fly on as if nothing had
        happened."""
        final = set(map(identity, self.ending or ()))
        return [one for one in (*self.diagram.ships, *self.diagram.parts) if identity(one) in final]

    @cached_property
    def consumed(self) -> list[Orbit]:
        """The stationary parts that are used up."""
        return list(self.diagram.less(self.kept).parts)

    @cached_property
    def made(self) -> list[Orbit]:
        """The ships and stationary objects that are new."""
        kept = set(map(identity, self.kept))
        return [one for one in self.ending or () if identity(one) not in kept]

    @property
    def products(self) -> list[Orbit]:
        """The stationary objects that are new."""
        return [one for one in self.made if not one.moves]

    @property
    def parts_after(self) -> list[Orbit]:
        """All the stationary objects that are left, whether they are new or not."""
        return [one for one in self.ending or () if not one.moves]

    @property
    def leaving(self) -> list[Orbit]:
        """All the ships that fly away, whether they are new or not."""
        return [one for one in self.ending or () if one.moves]

    @property
    def is_clean(self) -> bool:
        """This is true if it leaves its parts just as they were, with nothing beside them."""
        return self.ending is not None and not (self.consumed or self.products)

    def changes(self) -> list[Change]:
        return self.diagram.arrivals() + [output.removal for output in self.outputs]

    def stages(self, runner: Runner) -> list[tuple[int, Cells]]:
        """Returns the time and the cells at the start, and after each of its changes."""
        cells = self.diagram.cells(self.start)
        return [(self.start, cells), *runner.stages(cells, self.start, self.changes())]

    def final_cells(self, runner: Runner) -> Cells:
        if self.ending is not None:
            return drawn(self.ending, self.end)
        time, cells = self.stages(runner)[-1]
        return runner.after(cells, self.end - time)

    def needs(self, objects: Sequence[Orbit], runner: Runner) -> bool:
        """Tells whether some objects take part: whether the rest would end otherwise alone."""
        final, theirs = self.final_cells(runner), drawn(objects, self.end)
        if not are_among(theirs, final):
            return True
        cells = self.diagram.less(objects).cells(self.start)
        alone = runner.played(cells, self.start, self.changes(), self.end)
        return alone is None or not are_same(alone, without(final, theirs))

    def beside(self, idle: Sequence[Orbit]) -> "Account":
        """Returns the account with some more parts, which it leaves alone."""
        diagram = replace(self.diagram, parts=[*self.diagram.parts, *idle])
        return replace(self, diagram=diagram, ending=[*(self.ending or ()), *idle])

    def less(self, idle: Sequence[Orbit]) -> "Account":
        """Returns the account without some objects that it does not need."""
        gone = set(map(identity, idle))
        ending = self.ending and [one for one in self.ending if identity(one) not in gone]
        return replace(self, diagram=self.diagram.less(idle), ending=ending)


def identity(thing: Orbit) -> bytes:
    """Returns what is equal for two objects just if they have the same cells in generation 0."""
    return to_keys(thing.phase(0)).tobytes()


def account_of(diagram: Diagram, outputs: Sequence[ActiveOutput], runner: Runner) -> Account | None:
    """Runs a diagram, and takes those outputs away. Returns None if one of them is not there, or if
    the rest does not soon end as a list of objects."""
    start = diagram.start(runner)
    unfinished = Account(diagram, outputs, None, start, start)
    try:
        time, cells = unfinished.stages(runner)[-1]
    except MissingCellsError:
        return None
    found = runner.ash(cells)
    if not found:
        return None
    parts, settled = found
    ending = objects_of(parts.constellation, -time - parts.generation)
    return replace(unfinished, ending=ending, end=time + settled)


def without_idle_oscillators(passages: list[Account], runner: Runner) -> list[Account]:
    """Drops the oscillators that none of some passages needs, so that their periods do not
    count."""
    for period in {part.period for part in passages[0].diagram.parts} - {1}:
        alike = [[part for part in one.diagram.parts if part.period == period] for one in passages]
        pairs = list(zip(passages, alike, strict=True))
        if not any(passage.needs(parts, runner) for passage, parts in pairs):
            passages = [passage.less(parts) for passage, parts in pairs]
    return passages
