"""The period and speed at which an endless wick burns.

Claim: let generation g + T be generation g moved on by whole units, everywhere ahead of one line;
and let it be generation g in place, everywhere behind another. If the second line is far enough
ahead of the first, so it goes on for ever.

A cell T generations on depends only on the cells within T of it. Between the lines both hold, so
the ash there repeats along the wick. Generation g + kT is then generation g with more of that ash
put in, and has no window that generation g lacks.
"""

from dataclasses import dataclass, replace
from itertools import count, takewhile
from math import lcm
from typing import Any

import numpy as np

from lifecore.display.words import speed
from lifecore.engines.work import CELLS_LISTED, ROUND_TRIP
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.mechanisms.endless.units import Row
from lifecore.mechanisms.runner import Runner
from lifecore.objects.cell_sets import are_among, are_same, differences
from lifecore.objects.constellation import Constellation
from lifecore.objects.ships import ships_and_rest
from lifecore.shapes.cells import NEAR, Cells

_FIRST_LOOK, _LAST_LOOK = 128, 4096  # generations, the latter at effort 1
_PERIODS_PER_LOOK = 8  # fewer leave too short a trail for the proof
_ASH_PERIODS = 1, 2, 6, 30
_ROUND = 64  # generations; a piece of wick decays at its far end, so it is often renewed
_FEW_GENERATIONS = 4  # in which a wick that travels is itself again, moved
_FEWEST_UNITS = 4  # that must burn between two looks


@dataclass(frozen=True)
class Wick:
    """An endless row, with its first unit in each of its phases."""

    row: Row
    phases: list[Cells]
    runner: Runner

    @property
    def light(self) -> int:
        """The places that light crosses in a generation."""
        return int(np.abs(self.row.step).sum())

    def between(self, low: int, high: int, time: int) -> Cells:
        """Returns its cells after the first place, and up to the second."""
        cells = self.row.copies(self.phases[time % len(self.phases)], low + 1, high + 1)
        self.runner.meter.charge(ROUND_TRIP + len(cells) // CELLS_LISTED)
        return cells

    def travels(self) -> bool:
        """Tells whether it moves along its line, as ants or a stream of ships do."""
        direction = np.sign(self.row.step)
        return any(
            are_same(self.row.folded(self.phases[0] + cells * direction), phase)
            for time, phase in enumerate(self.phases[1 : _FEW_GENERATIONS + 1], 1)
            for cells in range(-time, time + 1)
        )


def burning(cells: Cells, wick: Wick, effort: float, reasons: list[str]) -> dict[str, Any] | None:
    """Returns the period and speed at which a wick burns, from the end before its row.

    Returns None if the front there stops, or moves on without using up the wick. A wick that
    travels is no fuse either: its cut ends fray by themselves.
    """
    if wick.travels():
        return None
    row, fuse = (
        wick.row,
        _Fuse(wick, cells[cells @ wick.row.step < wick.row.low], wick.row.low - 1, 0),
    )
    looks = (_FIRST_LOOK << doublings for doublings in count())
    for generation in takewhile(lambda look: look <= _LAST_LOOK * max(effort, 1), looks):
        before, fuse = fuse.front, fuse.after(generation - fuse.time).without_escapees()
        if fuse.front < before + _FEWEST_UNITS * row.length and generation > 2 * _FIRST_LOOK:
            return None
        motion = _motion(fuse) if fuse.front > before else None
        if motion:
            period, shift = motion
            burns_at = speed(shift.item(0), shift.item(1), period)
            if fuse.leaves_the_wick():
                reasons.append(f"A signal of period {period} runs along it at {burns_at}.")
                return None
            return {"period": period, "speed": burns_at}
    if fuse.leaves_the_wick():
        return None
    reasons.append("No period or speed: it was not shown to burn regularly and leave only ash.")
    return {"period": None}


def _motion(fuse: "_Fuse") -> tuple[int, Cells] | None:
    """Returns the least period in which the front is proved to move on by whole units, and how
    far."""
    wick, later = fuse.wick, fuse
    for period in range(len(wick.phases), fuse.time // _PERIODS_PER_LOOK + 1, len(wick.phases)):
        later = later.after(len(wick.phases))
        units, rest = divmod(later.front - fuse.front, wick.row.length)
        if units > 0 and not rest and _repeats(fuse, later, units):
            return period, units * wick.row.step
    return None


@dataclass(frozen=True)
class _Fuse:
    """At some `time`, it is these `cells` up to the place `front`, and the wick beyond."""

    wick: Wick
    cells: Cells
    front: int
    time: int

    def up_to(self, place: int) -> Cells:
        return np.concatenate([self.cells, self.wick.between(self.front, place, self.time)])

    def after(self, generations: int) -> "_Fuse":
        """Runs it on. Its new front is the last place that differs from the wick, if not far
        back."""
        fuse, wick, step = self, self.wick, self.wick.row.step
        while fuse.time < self.time + generations:
            time = min(self.time + generations - fuse.time, _ROUND)
            reach, now = time * wick.light, fuse.time + time
            low, high = fuse.front - reach, fuse.front + reach
            cells = wick.runner.after(fuse.up_to(high + reach), time)
            near = cells[(cells @ step > low) & (cells @ step <= high)]
            front = int(_differences(near, wick.between(low, high, now), wick).max(initial=low))
            fuse = _Fuse(wick, cells[cells @ step <= front], front, now)
        return fuse

    def leaves_the_wick(self) -> bool:
        """Tells whether the wick is still whole, in some phase, well behind the front."""
        wick, burnt = self.wick, self.front - self.wick.row.low
        low, high = wick.row.low + burnt // 4, wick.row.low + burnt // 2 + wick.row.length
        times = range(len(wick.phases))
        return any(are_among(wick.between(low, high, time), self.cells) for time in times)

    def without_escapees(self) -> "_Fuse":
        """Drops the ships, if all are far behind the rest or beside it, and are not coming
        closer."""
        runner, (x, y) = self.wick.runner, self.wick.row.step.tolist()
        ships, rest = ships_and_rest(self.cells, NEAR, runner.rule, runner.meter)
        ways, room = np.array([(-x, -y), (y, -x), (-y, x)]).T, self.time // _PERIODS_PER_LOOK
        edges = (np.concatenate([rest, self.wick.phases[0]]) @ ways).max(
            axis=0
        ) + room * self.wick.light
        gone = [
            ship
            for ship in ships
            if (((ship.cells @ ways).min(axis=0) > edges) & ((ship.dx, ship.dy) @ ways >= 0)).any()
        ]
        if gone == ships and Constellation.in_place(*ships).keeps_apart(NEAR, runner.meter):
            return replace(self, cells=rest)
        return self


def _repeats(fuse: _Fuse, later: _Fuse, units: int) -> bool:
    """Checks the claim, for the least multiple of that time in which the ash repeats too."""
    wick, period = fuse.wick, later.time - fuse.time
    step, length = wick.row.step, wick.row.length
    first = _differences(later.cells, fuse.cells + units * step, wick).max(initial=-FOR_EVER)
    for time in sorted({lcm(period, own) for own in _ASH_PERIODS}):
        shift = time // period * units
        width = 2 * time * wick.light + shift * length
        if time * _PERIODS_PER_LOOK > fuse.time or first + width >= fuse.front:
            break
        end = fuse.after(time)
        place = max(end.front, fuse.front + shift * length)
        moved = fuse.up_to(place - shift * length) + shift * step
        ahead = _differences(end.up_to(place), moved, wick).max(initial=first)
        behind = _differences(end.up_to(place), fuse.up_to(place), wick).min(initial=place)
        if behind - ahead > width:
            return True
    return False


def _differences(cells: Cells, others: Cells, wick: Wick) -> Cells:
    """Returns the places of the cells that are in just one of two lists."""
    wick.runner.meter.charge(len(cells) // 4)
    return differences(cells, others) @ wick.row.step
