"""What depends on how the parts of a still life, oscillator or spaceship lie: its box and code,
and its symmetries in space and time."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import NotEstablishedError
from lifecore.kernels.objects import turns, wechsler, wholes
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit, apgcode
from lifecore.rule.symmetry_names import symmetry_name

_MOST_CELLS = 5_000_000  # in all phases that are drawn to find the apgcode
_MOST_BOXES = 5_000_000  # of all kinds of part in all phases of a ship
_LONGEST_PERIOD = (1 << 62) - 1


class Appearance:
    """`whole` has parts that all move alike."""

    def __init__(self, whole: Constellation) -> None:
        self._whole, self._period, first = whole, whole.period, whole.orbits[0]
        self._rule, self._moves = first.rule, first.moves
        self._times = _times_of_likeness(self._period)
        self._cells, self._starts = whole.phases(self._times)
        slots = np.zeros(2 << whole.most_cells.bit_length(), np.int64)
        found = np.empty(len(self._times), np.int64)
        turns.congruences(self._cells, self._starts, self._rule.symmetries, slots, found)
        self._likenesses: list[int] = found.tolist()

    def symmetry(self) -> str:
        """The rule keeps any symmetry that it has itself, so every phase has those of the first."""
        if (own := self._likenesses[0]) == 1:
            return "C1"
        kept = [turn for n, turn in enumerate(self._rule.symmetries.tolist()) if own >> n & 1]
        return symmetry_name(self._cells[: self._starts[1]], kept, self._rule)

    def mod(self) -> int:
        if self._period > _LONGEST_PERIOD:
            raise NotEstablishedError("its period is past 2^62")
        for n in range(1, len(self._likenesses)):
            if self._likenesses[n] and self._rule.is_in_step(self._times[n]):
                return int(self._times[n])
        return self._period

    def apgcode(self) -> str:
        """The code of all the parts together."""
        whole, period, code = self._whole, self._period, None
        if len(whole.orbits) == 1:
            return whole.orbits[0].apgcode
        # Every phase has a cell in each part's box, so it spans at least the gaps between boxes.
        _, _, width, height = _spans(whole)
        if (max(width, 1) + 2) * (max(height, 1) + 2) <= wechsler.MAX_AREA:
            if period * (whole.most_cells + 100) > _MOST_CELLS:
                raise NotEstablishedError("it has too many phases to compare")
            phases = self._cells, self._starts
            if len(self._times) < period:
                phases = whole.phases(np.arange(period))
            code = wechsler.canonical(*phases, self._rule)
        return apgcode(code, period, whole.most_cells, self._moves)


def envelope(whole: Constellation) -> tuple[int, int]:
    """The width and height around all phases. A ship's box goes along with it."""
    if whole.orbits[0].moves:
        return _greatest_box(whole)
    width, height, _, _ = _spans(whole)
    return width, height


def _spans(whole: Constellation) -> list[int]:
    spans = np.empty(4, np.int64)
    wholes.spans(whole.model, spans)
    found: list[int] = spans.tolist()
    return found


@lru_cache(maxsize=256)
def _times_of_likeness(period: int) -> NDArray[np.int64]:
    """0, and all that may be the mod: a symmetry that is done 2, 3, 4 or 6 times is none."""
    shares = (6, 4, 3, 2) if period <= _LONGEST_PERIOD else ()
    return np.array([0, *(period // share for share in shares if period % share == 0)], np.int64)


def _greatest_box(ship: Constellation) -> tuple[int, int]:
    """The greatest width and the greatest height of any phase."""
    if ship.period * len(ship.copies) > _MOST_BOXES:
        raise NotEstablishedError("its parts have too long a common period")
    places: dict[Orbit, list[int]] = {}
    for part, orbit in enumerate(ship.orbits):
        places.setdefault(orbit, []).append(part)
    sides = []
    for axis in range(2):
        ends = np.full((2, ship.period), np.iinfo(np.int64).min)  # the high end, and minus the low
        for orbit, parts in places.items():
            moves = np.arange(ship.period // orbit.period)[:, None] * (orbit.dx, orbit.dy)[axis]
            for end, sign in zip(ends, (1, -1), strict=True):
                reach = np.maximum.reduceat(sign * orbit.cells[:, axis], orbit.starts[:-1])
                reach += (sign * ship.corners[parts, axis]).max()
                np.maximum(end, (reach + sign * moves).ravel(), out=end)
        sides.append(int(ends.sum(axis=0).max()) + 1)
    return sides[0], sides[1]
