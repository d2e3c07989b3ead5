"""An object that repeats when it is alone, with all its phases."""

from functools import cached_property
from math import gcd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifecore.kernels.objects import wechsler
from lifecore.kernels.objects.parts import LOW, complete_record
from lifecore.rule import Rule
from lifecore.shapes.cells import Cells

Velocity = tuple[int, int, int]  # dx, dy and the time that they take, in lowest terms
AT_REST = 0, 0, 1


class Orbit:
    """Phase p is `cells[starts[p] : starts[p + 1]]`; after the last comes the first, moved."""

    def __init__(
        self, rule: Rule, cells: Cells, starts: NDArray[np.int64], dx: int, dy: int
    ) -> None:
        self.rule, self.dx, self.dy, self.moves = rule, dx, dy, bool(dx or dy)
        self.cells, self.starts = np.ascontiguousarray(cells), np.ascontiguousarray(starts)
        self.populations: NDArray[np.int64] = starts[1:] - starts[:-1]
        self.period, self.most_cells = len(starts) - 1, int(self.populations.max())
        self.size = len(cells)  # over all phases
        self.velocity = velocity_of(dx, dy, self.period)
        self._record = np.array([self.period, dx, dy, 0, 0, *self.velocity, 0, 0, 0, 0], np.int64)
        self.address = complete_record(self._record, self.starts, self.cells)  # for kernels

    def __reduce__(self) -> tuple[Any, ...]:
        return Orbit, (self.rule, self.cells, self.starts, self.dx, self.dy)

    def phase(self, phase: int) -> Cells:
        return self.cells[self.starts[phase] : self.starts[phase + 1]]

    def at(self, time: int) -> Cells:
        """Its cells at any time, before its first phase or after."""
        periods, phase = divmod(time, self.period)
        return np.add(self.phase(phase), (self.dx * periods, self.dy * periods))

    def after(self, time: int) -> "Orbit":
        """The same object, with that time as its first phase."""
        turns, phase = divmod(time, self.period)
        cut, shift = self.starts[phase], np.array([self.dx, self.dy])
        cells = np.concatenate([self.cells[cut:], self.cells[:cut] + shift]) + turns * shift
        starts = np.append(self.starts[phase:-1], self.starts[: phase + 1] + self.size) - cut
        return Orbit(self.rule.after(time), cells, starts, self.dx, self.dy)

    def moved(self, shift: Cells) -> "Orbit":
        return Orbit(self.rule, self.cells + shift, self.starts, self.dx, self.dy)

    def phase_of_each_cell(self) -> NDArray[np.int64]:
        return np.repeat(np.arange(self.period), self.populations)

    def closed(self) -> tuple[Cells, NDArray[np.int64]]:
        """The cells and their phases, up to and including the return of the first phase."""
        again = self.phase(0) + np.array([self.dx, self.dy])
        phases = np.concatenate([self.phase_of_each_cell(), np.full(len(again), self.period)])
        return np.concatenate([self.cells, again]), phases

    @property
    def box(self) -> tuple[int, int, int, int]:
        """Left, top, right and bottom of a box that holds the object if it moves at its speed."""
        left, top, right, bottom = self._record[LOW:].tolist()
        return left, top, right, bottom

    @cached_property
    def apgcode(self) -> str:
        code = wechsler.canonical(self.cells, self.starts, self.rule)
        return apgcode(code, self.period, len(self.cells), bool(self.dx or self.dy))


def velocity_of(dx: int, dy: int, time: int) -> Velocity:
    common = gcd(dx, dy, time)
    return dx // common, dy // common, time // common


def apgcode(code: str | None, period: int, population: int, moves: bool) -> str:
    """An apgcode from its Wechsler string, or from None for an object too large to have one."""
    kind = f"q{period}" if moves else f"p{period}" if period > 1 else f"s{population}"
    return f"x{kind}_{code}" if code else f"ov_{kind}"
