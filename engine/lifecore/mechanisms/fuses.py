"""The period and speed at which an endless wick burns.

Claim: let generation g + T be generation g moved on by whole units, everywhere ahead of one line;
and let it be generation g in place, everywhere behind another. If the second line is far enough
ahead of the first, so it goes on for ever.

A cell T generations on depends only on the cells within T of it. Between the lines both hold, so
the ash there repeats along the wick. Generation g + kT is then generation g with more of that ash
put in, and has no window that generation g lacks.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from math import lcm

import numpy as np

from lifecore.cells import NEAR, Cells
from lifecore.display.words import speed
from lifecore.fate.verify.families import to_cells, to_keys
from lifecore.fate.verify.motion import Columns
from lifecore.kernels.lists.geometry import FOR_EVER
from lifecore.kernels.lists.keys import absent
from lifecore.mechanisms.bench import Bench
from lifecore.mechanisms.units import Stretch
from lifecore.objects.constellation import Constellation
from lifecore.objects.ships import ships_and_rest

_LOOKS = 128, 256, 1024, 4096  # generations
_PERIODS_PER_LOOK, _LONGEST_PERIOD = 8, 256  # fewer leave too short a trail for the proof
_ASH_PERIODS = 1, 2, 6, 30
_ROUND = 64  # generations; a piece of wick decays at its far end, so it is often renewed
_FEWEST_UNITS = 4  # that must burn between two looks


def burning(cells: Cells, stretch: Stretch, wick_period: int, bench: Bench) -> Columns | None:
    """From the end before the stretch. None if that does not go on burning."""
    wick = _Wick(stretch.unit(cells), stretch, wick_period, bench)
    fuse = _Fuse(wick, cells[cells @ stretch.step < stretch.low], stretch.low - 1, 0)
    for generation in _LOOKS:
        before, fuse = fuse.front, fuse.after(generation - fuse.time).without_escapees()
        if fuse.front < before + _FEWEST_UNITS * stretch.length and generation > _LOOKS[0]:
            return None
        later, longest = fuse, min(generation // _PERIODS_PER_LOOK, _LONGEST_PERIOD)
        for period in range(wick_period, longest + 1, wick_period) if fuse.front > before else ():
            later = later.after(wick_period)
            units, rest = divmod(later.front - fuse.front, stretch.length)
            if units > 0 and not rest and _repeats(fuse, later, units):
                dx, dy = (units * stretch.step).tolist()
                return {"kind": "fuse", "period": period, "speed": speed(dx, dy, period)}
    reason = "No period or speed: it was not shown to burn regularly and leave only ash."
    return {"kind": "fuse", "period": None, "detail": reason}


@dataclass(frozen=True)
class _Wick:
    """A *place* is a cell's product with the step."""

    unit: Cells
    stretch: Stretch
    period: int
    bench: Bench

    @property
    def light(self) -> int:
        """Places in a generation."""
        return int(np.abs(self.stretch.step).sum())

    def between(self, low: int, high: int, time: int) -> Cells:
        """Its cells after the first place, and up to the second."""
        return self.stretch.copies(self._units[time % self.period], low + 1, high + 1)

    @cached_property
    def _units(self) -> list[Cells]:
        """In each phase."""
        low, reach = self.stretch.low, self.period * self.light
        cells = self.stretch.copies(self.unit, low - reach, low + self.stretch.length + reach)
        return [self.stretch.unit(self.bench.after(cells, time)) for time in range(self.period)]


@dataclass(frozen=True)
class _Fuse:
    """At some `time`, it is these `cells` up to the place `front`, and the wick beyond."""

    wick: _Wick
    cells: Cells
    front: int
    time: int

    def up_to(self, place: int) -> Cells:
        return np.concatenate([self.cells, self.wick.between(self.front, place, self.time)])

    def after(self, generations: int) -> "_Fuse":
        """Its front is the last place that is not the wick's, if that is not far back."""
        fuse, wick, step = self, self.wick, self.wick.stretch.step
        while time := min(self.time + generations - fuse.time, _ROUND):
            reach, now = time * wick.light, fuse.time + time
            low, high = fuse.front - reach, fuse.front + reach
            cells = wick.bench.after(fuse.up_to(high + reach), time)
            near = cells[(cells @ step > low) & (cells @ step <= high)]
            front = int(_differences(near, wick.between(low, high, now), wick).max(initial=low))
            fuse = _Fuse(wick, cells[cells @ step <= front], front, now)
        return fuse

    def without_escapees(self) -> "_Fuse":
        """Ships that are far behind all the rest, or beside it, and are not coming closer."""
        bench, (x, y) = self.wick.bench, self.wick.stretch.step.tolist()
        ships, rest = ships_and_rest(self.cells, NEAR, bench.rule, bench.memory, bench.meter)
        ways, room = np.array([(-x, -y), (y, -x), (-y, x)]).T, self.time // _PERIODS_PER_LOOK
        edges = (np.concatenate([rest, self.wick.unit]) @ ways).max(axis=0) + room * self.wick.light
        gone = [
            ship
            for ship in ships
            if (((ship.cells @ ways).min(axis=0) > edges) & ((ship.dx, ship.dy) @ ways >= 0)).any()
        ]
        if gone == ships and Constellation.in_place(*ships).keeps_apart(NEAR, bench.meter):
            return replace(self, cells=rest)
        return self


def _repeats(fuse: _Fuse, later: _Fuse, units: int) -> bool:
    """The claim, for the least multiple of that time in which the ash repeats too."""
    wick, period = fuse.wick, later.time - fuse.time
    step, length = wick.stretch.step, wick.stretch.length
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


def _differences(cells: Cells, others: Cells, wick: _Wick) -> Cells:
    """Their places."""
    wick.bench.meter.charge(len(cells) // 4)
    ours, theirs = to_keys(cells), to_keys(others)
    return to_cells(np.append(absent(ours, 0, theirs), absent(theirs, 0, ours))) @ wick.stretch.step
