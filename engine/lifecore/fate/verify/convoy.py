"""Endings in a tube or strip: periodic parts in a line, of which none gains on the next."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

import numpy as np

from lifecore.cells import NEAR, NO_CELLS, in_order, in_order_by_phase
from lifecore.fate.verify.grid_history import GridHistory
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit


@dataclass(frozen=True)
class Convoy:
    """From `generation` on, the pattern is `parts`, which are in order along the endless axis."""

    generation: int
    parts: tuple[Orbit, ...]

    @cached_property
    def constellation(self) -> Constellation:
        return Constellation.in_place(*self.parts)

    def holds(self, history: GridHistory) -> bool:
        """The grid is alike all along its axis, and a seam joins only cells that are level on it.
        So a part that comes back once, moved along the axis, does so for ever; and parts that are
        never NEAR each other along it have no neighbour in common."""
        axis = history.grid.endless_axis
        cells = np.concatenate([NO_CELLS, *(part.phase(0) for part in self.parts)])
        return (
            axis is not None
            and all(_keeps_behind(a, b, axis) for a, b in pairwise(self.parts))
            and all(_is_true(part, axis, history) for part in self.parts)
            and np.array_equal(in_order(cells), history.cells(self.generation))
        )


def _keeps_behind(a: Orbit, b: Orbit, axis: int) -> bool:
    a_speed, b_speed = (Fraction((part.dx, part.dy)[axis], part.period) for part in (a, b))
    return a_speed <= b_speed and a.box[2 + axis] + NEAR < b.box[axis]


def _is_true(part: Orbit, axis: int, history: GridHistory) -> bool:
    """Whether its first phase, alone, goes through just these phases and comes back so moved."""
    true = history.orbit_along(axis, in_order(part.phase(0)), part.period)
    return (
        true is not None
        and np.array_equal(true.starts, part.starts)
        and np.array_equal(in_order_by_phase(*true.closed()), in_order_by_phase(*part.closed()))
    )
