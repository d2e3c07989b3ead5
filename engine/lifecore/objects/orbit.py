"""An *orbit* is a group of cells that repeats when it is alone, listed in all its phases.

It may be one still life, oscillator or spaceship, or several that lie close and move alike.
"""

from functools import cached_property
from math import gcd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifecore.kernels.objects import wechsler
from lifecore.kernels.objects.parts import LOW, MOST_CELLS, complete_record
from lifecore.rule import Rule
from lifecore.shapes.cells import Cells

Velocity = tuple[int, int, int]  # dx, dy and the time that they take, in lowest terms
AT_REST = 0, 0, 1


class Orbit:
    """An orbit holds every phase of a periodic object, and how far it moves in a period.

    Phase p is `cells[starts[p] : starts[p + 1]]`. After the last phase comes the first again, moved
    by (dx, dy).
    """

    def __init__(
        self, rule: Rule, cells: Cells, starts: NDArray[np.int64], dx: int, dy: int
    ) -> None:
        self.rule = rule
        self.dx, self.dy = dx, dy
        self.moves = bool(dx or dy)
        self.cells = np.ascontiguousarray(cells)
        self.starts = np.ascontiguousarray(starts)
        self.period = len(starts) - 1
        self.size = len(cells)  # over all phases
        self.velocity = velocity_of(dx, dy, self.period)
        # Kernels read the orbit through the address of this record, whose zeros are filled in next.
        self._record = np.array([self.period, dx, dy, 0, 0, *self.velocity, *[0] * 5], np.int64)
        self.address = complete_record(self._record, self.starts, self.cells)
        self.most_cells: int = self._record.item(MOST_CELLS)  # in any one phase

    @cached_property
    def populations(self) -> NDArray[np.int64]:
        return self.starts[1:] - self.starts[:-1]

    def __reduce__(self) -> tuple[Any, ...]:
        return Orbit, (self.rule, self.cells, self.starts, self.dx, self.dy)

    def phase(self, phase: int) -> Cells:
        return self.cells[self.starts[phase] : self.starts[phase + 1]]

    def at(self, time: int) -> Cells:
        """Returns the object's cells at any time, which may be negative."""
        periods, phase = divmod(time, self.period)
        return np.add(self.phase(phase), (self.dx * periods, self.dy * periods))

    def after(self, time: int) -> "Orbit":
        """Returns the orbit of the same object, with the given time as its first phase."""
        periods, phase = divmod(time, self.period)
        if not (phase or self.moves):  # most objects are still lifes
            return self
        cut = self.starts[phase]
        shift = np.array([self.dx, self.dy])
        cells = np.concatenate([self.cells[cut:], self.cells[:cut] + shift]) + periods * shift
        starts = np.concatenate([self.starts[phase:-1], self.starts[: phase + 1] + self.size]) - cut
        return Orbit(self.rule.after(time), cells, starts, self.dx, self.dy)

    def moved(self, shift: Cells) -> "Orbit":
        return Orbit(self.rule, self.cells + shift, self.starts, self.dx, self.dy)

    def phase_of_each_cell(self) -> NDArray[np.int64]:
        return np.repeat(np.arange(self.period), self.populations)

    def closed(self) -> tuple[Cells, NDArray[np.int64]]:
        """Returns the cells of one period and the next generation, and the phase of each cell."""
        again = self.phase(0) + np.array([self.dx, self.dy])
        phases = np.concatenate([self.phase_of_each_cell(), np.full(len(again), self.period)])
        return np.concatenate([self.cells, again]), phases

    @property
    def box(self) -> tuple[int, int, int, int]:
        """Returns the left, top, right and bottom of a box that holds the object as both move."""
        left, top, right, bottom = self._record[LOW:MOST_CELLS].tolist()
        return left, top, right, bottom

    @cached_property
    def apgcode(self) -> str:
        code = wechsler.canonical(self.cells, self.starts, self.rule)
        return apgcode(code, self.period, len(self.cells), bool(self.dx or self.dy))


def velocity_of(dx: int, dy: int, time: int) -> Velocity:
    """Returns a displacement and the time that it takes, in lowest terms."""
    common = gcd(dx, dy, time)
    return dx // common, dy // common, time // common


def apgcode(code: str | None, period: int, population: int, moves: bool) -> str:
    """Returns the apgcode for a Wechsler string, which is None if the object is too large."""
    if moves:
        prefix = f"q{period}"
    elif period > 1:
        prefix = f"p{period}"
    else:
        prefix = f"s{population}"
    return f"x{prefix}_{code}" if code else f"ov_{prefix}"
