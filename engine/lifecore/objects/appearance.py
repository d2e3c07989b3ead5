"""This module finds the box, apgcode, symmetry and mod of a still life, oscillator or spaceship.

Unlike the figures in `statistics`, these depend on how the parts lie relative to each other.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import NotEstablishedError
from lifecore.kernels.objects import turns, wechsler, wholes
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit, apgcode
from lifecore.rule.symmetry_names import symmetry_name

_OVERHEAD_CELLS = 100  # what a phase costs to encode, however few cells it has
_MOST_CELLS = 5_000_000  # in all phases that are drawn to find the apgcode
_MOST_BOXES = 5_000_000  # a ship's period, times the number of its distinct orbits
_LONGEST_PERIOD = (1 << 62) - 1


class Appearance:
    """This compares and encodes the phases of a constellation whose parts all move alike."""

    def __init__(self, whole: Constellation) -> None:
        self._whole = whole
        self._period = whole.period
        self._rule = whole.orbits[0].rule
        self._moves = whole.orbits[0].moves
        self._times = _possible_mods(self._period)
        self._cells, self._starts = whole.phases(self._times)
        slots = np.zeros(2 << whole.most_cells.bit_length(), np.int64)  # for a hash table
        found = np.empty(len(self._times), np.int64)
        turns.congruences(self._cells, self._starts, self._rule.symmetries, slots, found)
        # For each time, a bit for each of the rule's symmetries that takes its phase to the first.
        self._congruences: list[int] = found.tolist()

    def symmetry(self) -> str:
        """Returns Catagolue's name for the symmetry of the pattern.

        Only the rule's own symmetries count. The rule preserves those, so the first phase is
        enough.
        """
        own = self._congruences[0]
        if own == 1:  # only the identity
            return "C1"
        kept = [turn for n, turn in enumerate(self._rule.symmetries.tolist()) if own >> n & 1]
        return symmetry_name(self._cells[: self._starts[1]], kept, self._rule)

    def mod(self) -> int:
        """Returns the first time at which the pattern recurs, allowing turns and reflections."""
        if self._period > _LONGEST_PERIOD:
            raise NotEstablishedError("its period is past 2^62")
        for n in range(1, len(self._congruences)):
            if self._congruences[n] and self._rule.is_in_step(self._times[n]):
                return int(self._times[n])
        return self._period

    def apgcode(self) -> str:
        """Returns the apgcode of all the parts taken as one object."""
        whole = self._whole
        period = self._period
        code = None  # which gives the code of an oversized object, such as ov_p30
        if len(whole.orbits) == 1:
            return whole.orbits[0].apgcode
        # Every phase has a cell in each part's box, so it spans at least the gaps between boxes.
        _, _, width, height = _spans(whole)
        if (max(width, 1) + 2) * (max(height, 1) + 2) <= wechsler.MAX_AREA:
            if period * (whole.most_cells + _OVERHEAD_CELLS) > _MOST_CELLS:
                raise NotEstablishedError("it has too many phases to compare")
            phases = self._cells, self._starts
            if len(self._times) < period:
                phases = whole.phases(np.arange(period))
            code = wechsler.canonical(*phases, self._rule)
        return apgcode(code, period, whole.most_cells, self._moves)


def envelope(whole: Constellation) -> tuple[int, int]:
    """Returns the width and height of a box that holds every phase, and moves with a ship."""
    if whole.orbits[0].moves:
        return _greatest_box(whole)
    width, height, _, _ = _spans(whole)
    return width, height


def _spans(whole: Constellation) -> list[int]:
    """Returns the width and height around all the parts' boxes, and then the gaps between them.

    A gap runs along x or y, from where the first box ends to where the last one starts.
    """
    spans = np.empty(4, np.int64)
    wholes.spans(whole.model, spans)
    found: list[int] = spans.tolist()
    return found


@lru_cache(maxsize=256)
def _possible_mods(period: int) -> NDArray[np.int64]:
    """Returns 0, and then each time short of the period that could be the mod.

    A turn or reflection comes back to the identity after 2, 3, 4 or 6 repeats, so the period is the
    mod times one of those, or is the mod itself.
    """
    orders = (6, 4, 3, 2) if period <= _LONGEST_PERIOD else ()
    return np.array([0, *(period // order for order in orders if period % order == 0)], np.int64)


def _greatest_box(ship: Constellation) -> tuple[int, int]:
    """Returns the greatest width and the greatest height of any phase of a ship."""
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
