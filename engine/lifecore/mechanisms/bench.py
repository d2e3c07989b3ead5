"""Running the pieces of a diagram, all on one budget."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.cells import NEAR, NO_CELLS, Cells, in_order
from lifecore.engines import generations
from lifecore.engines.work import ROUND_TRIP, Meter, OutOfWorkError
from lifecore.fate.history import History
from lifecore.fate.search.budgets import Budgets
from lifecore.fate.search.witnesses import Search
from lifecore.fate.small_patterns import MOST_CELLS, settle
from lifecore.fate.verify.families import to_cells, to_keys
from lifecore.fate.verify.parts import Parts
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.kernels.lists.keys import absent
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.rule import Rule

Phases = tuple[Cells, NDArray[np.int64]]  # generations one after another, and where each starts

_SETTLING, _SETTLING_PER_CELL = 100_000, 1000  # work; parts that recover take far less


class Change(NamedTuple):
    """Cells that are put in at some time, or taken away."""

    time: int
    cells: Cells
    are_added: bool


def joined(pieces: Iterable[Cells]) -> Cells:
    return in_order(np.concatenate([NO_CELLS, *pieces]))


def without(cells: Cells, others: Cells) -> Cells:
    """In reading order."""
    return to_cells(absent(to_keys(cells), 0, to_keys(others)))


def are_same(cells: Cells, others: Cells) -> bool:
    return len(cells) == len(others) and np.array_equal(to_keys(cells), to_keys(others))


@dataclass(frozen=True)
class Bench:
    rule: Rule
    memory: int
    meter: Meter

    def after(self, cells: Cells, time: int) -> Cells:
        self.meter.charge(ROUND_TRIP)
        return generations.after(cells, self.rule, time, self.memory, self.meter) if time else cells

    def phases(self, cells: Cells, count: int) -> Phases:
        self.meter.charge(ROUND_TRIP)
        return generations.phases_of(cells, self.rule, count, self.memory, self.meter)

    def played(self, cells: Cells, start: int, changes: list[Change], stop: int) -> Cells | None:
        """None if something that should be taken away is not there."""
        for time, changed, are_added in sorted(changes, key=lambda change: change.time):
            cells, start = self.after(cells, time - start), time
            if not are_added and len(without(changed, cells)):
                return None
            cells = joined([cells, changed]) if are_added else without(cells, changed)
        return self.after(cells, stop - start)

    def in_place(self, cells: Cells, longest: int) -> Orbit | None:
        """Their orbit, if they are a still life or oscillator of up to that period."""
        cells, machine = in_order(cells), (self.memory, self.meter)
        found = len(cells) and generations.first_return(cells, self.rule, longest, *machine)
        if not found or found[1:] != (0, 0):
            return None
        return Orbit(self.rule, *self.phases(cells, found[0]), 0, 0)

    def ash(self, cells: Cells) -> tuple[Parts, int] | None:
        """Their ending if it is parts and soon found, and a generation by which it has begun."""
        meter = self.meter.free()
        meter.budget = _SETTLING + _SETTLING_PER_CELL * len(cells)
        try:
            with suppress(OutOfWorkError):
                if len(cells) <= MOST_CELLS:
                    settled = settle([cells], self.rule, self.memory, meter)
                    meter.charge(settled.work)
                    if found := settled.ending(0):
                        return found[:2]
                history = History(cells, self.rule, self.memory, meter)
                ending, _ = Search(history, Budgets.of(len(cells), 1), is_member=True).ending()
                if isinstance(ending, Parts):
                    return ending, ending.generation
            return None
        finally:
            self.meter.charge(meter.spent)

    def come_from_infinity(self, ships: Sequence[Orbit], parts: Orbit | None) -> bool:
        """Whether the ships and the parts, each run back on its own, obey the rule at all earlier
        times. They do while no two are NEAR, so the other times are run."""
        whole = Constellation.in_place(*ships, *filter(None, [parts]))
        stretches: list[list[int]] = []
        for first, last, a, b in sorted(whole.meetings(NEAR, self.meter)):
            if first == -FOR_EVER:  # in company, they go through all that they ever do
                first = -np.lcm(whole.orbits[a].period, whole.orbits[b].period).item()
            stretches.append([first, min(last + 1, 0)])
        merged: list[list[int]] = []
        for first, last in sorted(one for one in stretches if one[0] < 0):
            if merged and first <= merged[-1][1]:
                merged[-1][1] = max(last, merged[-1][1])
            else:
                merged.append([first, last])
        for first, last in merged:
            history = History(whole.draw(first), self.rule, self.memory, self.meter)
            if history.seek(whole, -first, range(last - first + 1), agrees=False) is not None:
                return False
        return True
