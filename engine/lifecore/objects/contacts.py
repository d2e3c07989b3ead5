"""This module runs some objects together, to see which of them meet.

Two objects *meet* when cells that descend from them are NEAR each other in one generation. Until
then no cell has neighbours from both, so each has done just what it would do alone.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.generations import phases_of
from lifecore.engines.work import CELLS_LISTED, ROUND_TRIP, Meter
from lifecore.kernels.lists.geometry import components, slots_for
from lifecore.kernels.objects.contacts import follow
from lifecore.objects.cell_sets import KEY
from lifecore.rule import Rule
from lifecore.shapes.cells import NO_CELLS, Cells

_CELLS_AT_ONCE = 1 << 20  # over all the generations that are listed in one go


class Contact(NamedTuple):
    """A contact is the first meeting of two groups. It names the object of each that met."""

    generation: int
    one: int
    other: int


class Contacts:
    """This runs `count` numbered objects together, and lists their contacts in `found`.

    The run starts empty, and objects can be added at any generation.
    """

    def __init__(self, count: int, generation: int, rule: Rule, meter: Meter) -> None:
        self.generation = generation
        self.found: list[Contact] = []
        self.cells = NO_CELLS
        self.labels = np.empty(0, np.int64)  # for each cell, an object from which it descends
        self._parents = np.arange(count)  # a union-find forest of the objects that have met
        self._rule = rule
        self._meter = meter

    def add(self, cells: Cells, labels: NDArray[np.int64]) -> None:
        """Puts in some cells, each with the number of its object."""
        self.cells = np.concatenate([self.cells, cells])
        self.labels = np.concatenate([self.labels, labels])

    def remove(self, cells: Cells) -> None:
        stays = np.isin(self.cells @ KEY, cells @ KEY, invert=True)
        self.cells, self.labels = self.cells[stays], self.labels[stays]

    def owners(self, cells: Cells) -> NDArray[np.int64]:
        """Returns an object from which each of some live cells descends."""
        keys = self.cells @ KEY
        order = keys.argsort()
        return self.labels[order[keys.searchsorted(cells @ KEY, sorter=order)]]

    def groups(self, contacts: Sequence[Contact] | None = None) -> NDArray[np.int64]:
        """Returns a number for each object, which is the same for those that have met.

        If some `contacts` are given, only they count.
        """
        pairs = [contact[1:] for contact in (self.found if contacts is None else contacts)]
        return components(len(self._parents), np.array(pairs, np.int64).reshape(-1, 2))

    def run_to(self, generation: int) -> None:
        while self.generation < generation and len(self.cells):
            self._run(min(generation - self.generation, _CELLS_AT_ONCE // len(self.cells) + 8))
        self.generation = generation

    def _run(self, generations: int) -> None:
        rule = self._rule.after(self.generation)
        cells, starts = phases_of(self.cells, rule, generations + 1, self._meter)
        self._meter.charge(ROUND_TRIP + len(cells) // CELLS_LISTED)
        labels = np.empty(len(cells), np.int64)
        labels[: starts[1]] = self.owners(cells[: starts[1]])
        most = int(np.diff(starts).max())
        room = slots_for(most), slots_for(most), slots_for(most), np.empty(most, np.int64)
        contacts = np.empty((len(self._parents), 3), np.int64)
        count = follow(cells, starts, labels, self._parents, *room, contacts)
        for time, one, other in contacts[:count].tolist():
            self.found.append(Contact(self.generation + time, one, other))
        self.cells, self.labels = cells[starts[-2] :], labels[starts[-2] :]
        self.generation += generations
