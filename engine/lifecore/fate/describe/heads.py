"""A growing pattern's heads: the period of those that produce, and the objects that stand free."""

from collections import Counter
from math import lcm

import numpy as np

from lifecore.cells import Cells, inside
from lifecore.fate.describe.boat_bits import without_boat_bits
from lifecore.fate.describe.products import Products
from lifecore.fate.history import History
from lifecore.fate.proofs.families import to_cells, to_keys, vector
from lifecore.fate.proofs.growth import Growth
from lifecore.kernels.geometry import TIME
from lifecore.kernels.keys import Keys, present
from lifecore.objects.clusters import NEAR
from lifecore.objects.orbit import Orbit, velocity_of
from lifecore.objects.periods import least_period

_SHORT_SPAN = 32  # generations, in which most ash shows its period
_FIRST_MARGIN = 64  # cells around a head that are run with it; often that is all it needs


def heads(ending: Growth, products: Products, history: History) -> tuple[int, Counter[Orbit]]:
    """The period of the producing heads together, and the orbits that stand free."""
    left: Counter[Orbit] = Counter()
    periods, degree = [], ending.degree
    with_cells = {family.velocities[0] for family in ending.families if not family.dimension}
    # Along the sides of an area, whole objects are cut between families, and cannot be counted.
    for velocity in sorted({*products.producers, *(with_cells if degree == 1 else ())}):
        produces = velocity in products.producers
        machinery, span = np.empty(0, np.int64), min(ending.period, _SHORT_SPAN)
        if velocity in with_cells:
            head = _Head(ending, velocity, history, with_output=False)
            if produces or len((found := head.survey(span))[1]):
                found = head.survey(span := head.least_period(ending.period))
            free, machinery = found
            left += free
        if produces and not len(machinery):  # as where two streams collide and make a third
            head = _Head(ending, velocity, history, with_output=True)
            _, machinery = head.survey(span := head.least_period(ending.period))
        if produces:
            period = head.least_period(span, machinery)
            if not velocity:
                period = without_boat_bits(period, machinery, ending, products, history)
            periods.append(period)
    return lcm(*periods), left


class _Head:
    """All that moves at one velocity, seen from on board, in a box that holds it."""

    def __init__(self, ending: Growth, velocity: int, history: History, with_output: bool) -> None:
        self._history, self._base = history, ending.generation
        self._pace = velocity_of(*vector(velocity), ending.period)
        here = [family for family in ending.families if velocity in family.velocities]
        tips = np.concatenate([f.tips()[f.velocities.index(velocity)] for f in here])
        self._own = np.concatenate([tips[:0], *(f.corners for f in here if not f.dimension)])
        self._anchors = tips if with_output else self._own
        cells = to_cells(self._anchors)
        self._low, self._high = cells.min(axis=0) - NEAR, cells.max(axis=0) + NEAR

    def _shift(self, time: int) -> Cells:
        dx, dy, duration = self._pace
        return np.array([dx * time // duration, dy * time // duration])

    def _view(self, history: History, start: int, time: int, margin: int = 0) -> Keys:
        """The cells in the box, that long after generation `start`, moved back to where it was."""
        shift = self._shift(time)
        window = self._low - margin + shift, self._high + margin + shift
        return to_keys(history.cells_within(start + time, *window) - shift)

    def least_period(self, period: int, among: Keys | None = None) -> int:
        """That of the box, or of the cells `among` it, given one of their periods."""

        def view(time: int) -> Keys:
            keys = self._view(local, 0, time)
            return keys if among is None else present(keys, 0, among)

        def repeats(time: int) -> bool:
            nonlocal period
            times = range(time, period, time)
            if time % self._pace[TIME] or not all(np.array_equal(view(t), first) for t in times):
                return False
            period = time
            return True

        local = self._history.branch(to_cells(self._surroundings(period)))
        first = view(0)
        return least_period(period, repeats)

    def survey(self, span: int) -> tuple[Counter[Orbit], Keys]:
        """The orbits that keep pace on their own, and the cells that everything else uses."""
        keys = self._surroundings(span)
        clusters = self._history.clusters(to_cells(keys), span, self._pace)
        sizes = np.bincount(clusters.labels)
        own = np.bincount(clusters.labels[keys.searchsorted(self._own)], minlength=len(sizes))
        free: Counter[Orbit] = Counter()
        is_machinery = np.zeros(len(sizes), np.bool_)
        for cluster in np.unique(clusters.labels[keys.searchsorted(self._anchors)]).tolist():
            orbit = clusters.orbit(cluster)
            if not orbit or orbit.velocity != self._pace:
                is_machinery[cluster] = True
            elif own[cluster] == sizes[cluster]:
                free[orbit] += 1
        used = clusters.envelope[is_machinery[clusters.envelope_labels]]
        return free, to_keys(inside(used, self._low, self._high))

    def _surroundings(self, span: int) -> Keys:
        """Enough of the pattern for the box to do as it really does for `span` generations."""
        history, margin = self._history, _FIRST_MARGIN
        while True:
            keys = self._view(history, self._base, 0, margin)
            if margin >= 2 * span or np.array_equal(
                self._view(history.branch(to_cells(keys)), 0, span),
                self._view(history, self._base, span),
            ):
                return keys
            margin *= 4
