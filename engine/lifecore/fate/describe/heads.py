"""A growing pattern's heads: the period of those that produce, and the objects that stand free."""

from collections import Counter
from contextlib import suppress
from functools import cached_property, partial
from math import lcm

import numpy as np

from lifecore.cells import Cells, inside
from lifecore.errors import TooManyCellsError
from lifecore.fate.describe.boat_bits import without_boat_bits
from lifecore.fate.describe.products import Products
from lifecore.fate.history import History
from lifecore.fate.proofs.families import to_cells, to_keys, vector
from lifecore.fate.proofs.growth import Growth
from lifecore.kernels.geometry import TIME
from lifecore.kernels.keys import Keys, absent, present
from lifecore.objects.clusters import NEAR, Clusters
from lifecore.objects.orbit import AT_REST, Orbit, velocity_of
from lifecore.objects.periods import least_period

_SHORT_SPAN = 32  # generations, in which most ash shows its period
_LARGE = 10_000  # cells; HashLife knows a head at rest already, which matters for so many
_WORTH_A_LOOK = 1_000_000  # cells times generations
_CELLS_SWEPT = 2000  # a generation on in a unit of work, at the very most
_FIRST_MARGIN = 64  # cells around a head that are run with it; often that is all it needs


class Heads:
    """Those of one ending. A survey follows a head through every generation of its period, which
    is dear for a large one, so it is made only for what nothing else can tell."""

    def __init__(self, ending: Growth, products: Products, history: History) -> None:
        self._ending, self._products, self._history = ending, products, history
        with_cells = {family.velocities[0] for family in ending.families if not family.dimension}
        self._heads = {v: _Head(ending, v, history, with_output=False) for v in sorted(with_cells)}

    def period(self) -> int:
        """That of the producing heads together."""
        producers = {
            velocity: self._heads.get(velocity) or self._with_output(velocity)
            for velocity in sorted(self._products.producers)
        }
        at_least = {v: self._of_output(v, head) for v, head in producers.items()}
        known = lcm(*at_least.values())
        for velocity in sorted(producers, key=lambda velocity: not velocity):
            head = producers[velocity]
            if known < self._ending.period and not at_least[velocity] == head.period > 1:
                known = lcm(known, self._surveyed(velocity, head, known))
        return known

    def free_objects(self) -> Counter[Orbit]:
        """Along the sides of an area, objects are cut between families, so this is for streams."""
        found: Counter[Orbit] = Counter()
        for velocity, head in self._heads.items():
            span = min(self._ending.period, _SHORT_SPAN)
            if velocity in self._products.producers or len(head.machinery(span)):
                span = head.period
            found += head.free_objects(span)
        return found

    def _with_output(self, velocity: int) -> "_Head":
        return _Head(self._ending, velocity, self._history, with_output=True)

    def _of_output(self, velocity: int, head: "_Head") -> int:
        """A divisor of the machinery's period, since output repeats whenever its maker does."""
        output = np.concatenate([np.empty(0, np.int64), *self._products.outlets[velocity]])
        repeats = partial(head.has_again, output)
        return least_period(head.period, repeats) if len(output) and repeats(head.period) else 1

    def _surveyed(self, velocity: int, head: "_Head", known: int) -> int:
        """The period of the machinery, without what only keeps pace with it."""
        machinery = head.machinery(head.period)
        if not len(machinery):  # as where two streams collide and make a third
            head = self._with_output(velocity)
            machinery = head.machinery(head.period)
        period = head.least_period(head.period, machinery)
        if velocity:
            return period
        return without_boat_bits(
            period, known, machinery, self._ending, self._products, self._history
        )


class _Head:
    """All that moves at one velocity, seen from on board, in a box that holds it."""

    def __init__(self, ending: Growth, velocity: int, history: History, with_output: bool) -> None:
        self._history, self._base, self._known_period = history, ending.generation, ending.period
        self._surveys: dict[int, tuple[Keys, Clusters]] = {}
        self._locals: dict[int, tuple[Keys, History]] = {}
        self._pace = velocity_of(*vector(velocity), ending.period)
        here = [family for family in ending.families if velocity in family.velocities]
        tips = np.concatenate([f.tips()[f.velocities.index(velocity)] for f in here])
        self._own = np.concatenate([tips[:0], *(f.corners for f in here if not f.dimension)])
        self._anchors = tips if with_output else self._own
        cells = to_cells(self._anchors)
        self._low, self._high = cells.min(axis=0) - NEAR, cells.max(axis=0) + NEAR

    @cached_property
    def period(self) -> int:
        """The least of all that is in the box."""
        return self.least_period(self._known_period)

    def has_again(self, keys: Keys, time: int) -> bool:
        """Whether these cells, in the box or not, are all alive again after that time."""
        if time % self._pace[TIME]:
            return False
        cells = to_cells(keys) + self._shift(time)
        later = self._history.cells_within(self._base + time, cells.min(axis=0), cells.max(axis=0))
        return not len(absent(to_keys(cells), 0, to_keys(later)))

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
            keys = self._view(local, start, time)
            return keys if among is None else present(keys, 0, among)

        def repeats(time: int) -> bool:
            nonlocal period
            times = range(time, period, time)
            if time % self._pace[TIME] or not all(np.array_equal(view(t), first) for t in times):
                return False
            period = time
            return True

        local, start = self._history, self._base
        if self._pace != AT_REST or len(self._anchors) < _LARGE:
            with suppress(TooManyCellsError):
                local, start = self._surroundings(period)[1], 0
        first = view(0)
        return least_period(period, repeats)

    def free_objects(self, span: int) -> Counter[Orbit]:
        """The orbits that keep pace on their own."""
        keys, clusters = self._survey(span)
        sizes = np.bincount(clusters.labels)
        own = np.bincount(clusters.labels[keys.searchsorted(self._own)], minlength=len(sizes))
        whole = np.flatnonzero(own == sizes).tolist()
        return Counter(filter(None, (self._keeping_pace(clusters, cluster) for cluster in whole)))

    def machinery(self, span: int) -> Keys:
        """The cells that are used by all that does not keep pace on its own."""
        keys, clusters = self._survey(span)
        is_machinery = np.zeros(len(clusters), np.bool_)
        for cluster in np.unique(clusters.labels[keys.searchsorted(self._anchors)]).tolist():
            is_machinery[cluster] = not self._keeping_pace(clusters, cluster)
        used = clusters.envelope[is_machinery[clusters.envelope_labels]]
        return to_keys(inside(used, self._low, self._high))

    def _keeping_pace(self, clusters: Clusters, cluster: int) -> Orbit | None:
        cells, span = clusters.cells[clusters.members(cluster)], clusters.span
        # A long span is the box's period, after which machinery alone is soon seen to differ.
        is_long = span > _SHORT_SPAN and len(cells) * span > _WORTH_A_LOOK
        if is_long and self._history.branch(cells).population(span) != len(cells):
            return None
        orbit = clusters.orbit(cluster)
        return orbit if orbit and orbit.velocity == self._pace else None

    def _survey(self, span: int) -> tuple[Keys, Clusters]:
        if span not in self._surveys:
            self._history.meter.foresee(span * len(self._anchors) / _CELLS_SWEPT)
            keys, _ = self._surroundings(span)
            self._surveys[span] = keys, self._history.clusters(to_cells(keys), span, self._pace)
        return self._surveys[span]

    def _surroundings(self, span: int) -> tuple[Keys, History]:
        """Enough of the pattern for the box to do as it really does for `span` generations."""
        history, margin = self._history, _FIRST_MARGIN
        while span not in self._locals:
            keys = self._view(history, self._base, 0, margin)
            local = history.branch(to_cells(keys))
            if margin >= 2 * span or np.array_equal(
                self._view(local, 0, span), self._view(history, self._base, span)
            ):
                self._locals[span] = keys, local
            margin *= 4
        return self._locals[span]
