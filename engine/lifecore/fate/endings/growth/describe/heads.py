"""A growing pattern's heads: the period of their machinery, and the objects that stand free."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import permutations
from math import lcm

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.ending import Columns
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.describing.contents import StreamContents
from lifecore.fate.endings.growth.check import Growth
from lifecore.fate.endings.growth.describe import machinery
from lifecore.fate.endings.growth.describe.boat_bits import without_boat_bits
from lifecore.fate.endings.growth.describe.products import Products
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.searching.history import History
from lifecore.kernels.lists.geometry import TIME, components
from lifecore.kernels.lists.keys import Keys, absent, present, sort
from lifecore.objects.cell_sets import to_cells, to_keys, vector
from lifecore.objects.clusters import Clusters, envelope, linked
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import AT_REST, Orbit, Velocity, velocity_of
from lifecore.objects.periods import least_period
from lifecore.shapes.cells import NEAR, Cells, inside

_SHORT_SPAN = 32  # generations, in which most ash shows its period
_LARGE = 10_000  # cells; HashLife knows a head at rest already, which matters for so many
_CELLS_SWEPT = 2000  # a generation on in a unit of work, at the very most
_FIRST_MARGIN = 64  # cells around a head that are run with it; often that is all it needs


def when_parted(ending: Growth, history: History) -> Growth:
    """The same ending, from when no head has another in its window."""
    pairs = permutations(_heads(ending, history, []).values(), 2)
    wait = max(0, *(head.periods_to_leave(other) for head, other in pairs))
    families = [family.after(wait) for family in ending.families]
    return replace(ending, families=families, generation=ending.generation + wait * ending.period)


def _heads(
    ending: Growth, history: History, streams: Sequence[StreamContents]
) -> dict[int, "_Head"]:
    velocities = {velocity for family in ending.families for velocity in family.velocities}
    return {velocity: _Head(ending, velocity, history, streams) for velocity in sorted(velocities)}


class Heads:
    """Those of an ending, once they have parted.

    A survey follows a head through every generation of its period, which
    is dear for a large one, so it is made only for what nothing else can tell."""

    def __init__(self, ending: Growth, products: Products, history: History) -> None:
        self._ending, self._products, self._history = ending, products, history
        self._heads = _heads(
            ending, history, products.output.contents if ending.degree == 1 else []
        )
        self._at_work = products.producers | products.meetings

    def period(self) -> int:
        """That of all the machinery together."""
        at_least = {velocity: self._of_output(velocity) for velocity in sorted(self._at_work)}
        known = lcm(*at_least.values())
        for velocity in sorted(at_least, key=lambda velocity: not velocity):
            if known < self._ending.period and known % self._heads[velocity].period:
                known = lcm(known, self._surveyed(velocity, known))
        return known

    def free_objects(self) -> Parts:
        """Along the sides of an area, objects are cut between families, so this is for streams."""
        found: list[tuple[Orbit, Cells]] = []
        for velocity, head in self._heads.items():
            found += head.free_objects(is_likely_all=velocity not in self._at_work)
        return Parts(Constellation.of(found), self._ending.generation)

    def machinery(self, attempt: Attempts) -> Columns:
        """The figures of the one head that sends out ships."""
        emissions, head = self._products.output.emissions(), self._heads[min(self._at_work)]
        if len(self._at_work) > 1 or self._products.output.is_fed(emissions[0].head):
            raise NotEstablishedError("its machinery is in several places that move apart")
        cells, window = head.working_cells()
        return machinery.columns(cells, window, head.period, emissions, self._history, attempt)

    def _of_output(self, velocity: int) -> int:
        """A divisor of the machinery's period, since output repeats whenever its maker does."""
        head = self._heads[velocity]
        output = np.concatenate([np.empty(0, np.int64), *self._products.fresh_output[velocity]])
        repeats = partial(head.has_again, output)
        background_period = self._history.rule.background_period
        is_periodic = len(output) and repeats(head.period)
        return (
            least_period(head.period, repeats, background_period)
            if is_periodic
            else background_period
        )

    def _surveyed(self, velocity: int, known: int) -> int:
        """The period of the machinery, without what only keeps pace with it."""
        head, ending = self._heads[velocity], self._ending
        used = head.machinery(self._products.sides[velocity])
        period = head.least_period(head.period, used) if len(used) else 1
        if velocity or self._history.rule.blinks:  # where there are no still lifes
            return period
        used = to_keys(inside(to_cells(used), *head.core))
        return without_boat_bits(period, known, used, ending, self._products, self._history)


class _Head:
    """All that moves at one velocity, seen from on board.

    Its `core` is the box of its own cells and of the ends of streams, in the phase of the proof.
    Its window has a margin round that, which holds the sparks of the other phases.
    """

    def __init__(
        self, ending: Growth, velocity: int, history: History, streams: Sequence[StreamContents]
    ) -> None:
        self._streams = streams
        self._history, self._base, self._ending = history, ending.generation, ending
        self.velocity = velocity
        self._locals: dict[int, tuple[Keys, History]] = {}
        self._pace = velocity_of(*vector(velocity), ending.period)
        here = [family for family in ending.families if velocity in family.velocities]
        self._tips = np.concatenate([family.tips_at(velocity) for family in here])
        cells, margin = to_cells(self._tips), ending.period + _SHORT_SPAN
        self.core = cells.min(axis=0) - NEAR, cells.max(axis=0) + NEAR
        self._low, self._high = self.core[0] - margin, self.core[1] + margin

    def periods_to_leave(self, other: "_Head") -> int:
        """Until the other's core is out of this window for good."""
        gaps = np.concatenate([other.core[0] - self._high, self._low - other.core[1]])
        x, y = vector(other.velocity - self.velocity)
        speeds = zip(gaps.tolist(), (x, y, -x, -y), strict=True)
        return int(min(-gap // speed + 1 for gap, speed in speeds if speed > 0))

    @cached_property
    def period(self) -> int:
        """The least of all that is in the window."""
        return self.least_period(self._ending.period)

    def has_again(self, keys: Keys, time: int) -> bool:
        """Whether these cells, in the window or not, are all alive again after that time."""
        if time % self._pace[TIME]:
            return False
        cells = to_cells(keys) + self._shift(time)
        later = self._history.cells_within(self._base + time, cells.min(axis=0), cells.max(axis=0))
        return not len(absent(to_keys(cells), 0, to_keys(later)))

    def _shift(self, time: int) -> Cells:
        dx, dy, duration = self._pace
        return np.array([dx * time // duration, dy * time // duration])

    def _view(self, history: History, start: int, time: int, margin: int = 0) -> Keys:
        """The cells in the window, that long after generation `start`, moved back."""
        shift = self._shift(time)
        window = self._low - margin + shift, self._high + margin + shift
        return to_keys(history.cells_within(start + time, *window) - shift)

    def least_period(self, period: int, among: Keys | None = None) -> int:
        """That of the window, or of the cells `among` it, given one of their periods."""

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
        is_alone = len(self._own_cells(0)) == len(self._view(local, start, 0))
        if self._pace != AT_REST or len(self._tips) < _LARGE or not is_alone:
            local, start = self._surroundings(period)[1], 0
        first = view(0)
        return least_period(period, repeats, local.rule.background_period)

    def free_objects(self, is_likely_all: bool) -> list[tuple[Orbit, Cells]]:
        """The orbits in the core that keep pace on their own, with their corners."""
        if is_likely_all:
            span = min(self._ending.period, _SHORT_SPAN)
            with suppress(NotEstablishedError):
                return self._orbits(self._survey(self._own_cells(2 * span), span), True)
        return self._orbits(self._whole_survey, False)

    def working_cells(self) -> tuple[Cells, tuple[Cells, Cells]]:
        """Those in the window that do not stand free, and the window."""
        free = to_keys(Constellation.of(self.free_objects(is_likely_all=False)).draw(0))
        return to_cells(absent(self._own_cells(0), 0, free)), (self._low, self._high)

    def _orbits(self, clusters: Clusters, must_be_all: bool) -> list[tuple[Orbit, Cells]]:
        is_in_core = self._are_in_core(clusters.cells)
        is_attached, found = self._are_attached(clusters), []
        for cluster in np.unique(clusters.labels[is_in_core]).tolist():
            orbit = None if is_attached[cluster] else clusters.orbit(cluster)
            if orbit and orbit.velocity == self._pace:
                found.append((orbit, clusters.corners[cluster]))
            elif must_be_all or not is_attached[cluster]:
                raise NotEstablishedError("an object beside a head is too large to follow")
        return found

    def machinery(self, sides: Sequence[tuple[StreamContents, StreamContents]]) -> Keys:
        """The cells that are used by all that neither stands free nor only passes.

        The proof may have cut a stream here that is the same on both `sides`.
        """
        clusters, tips = self._whole_survey, np.sort(self._tips)
        labels = clusters.labels[to_keys(clusters.cells).searchsorted(tips)]
        is_attached = self._are_attached(clusters)
        is_machinery = np.zeros_like(is_attached)
        for label, tip in zip(labels.tolist(), to_cells(tips), strict=True):
            if is_attached[label] and not is_machinery[label]:
                things = ((one.thing_at(tip), other) for one, other in sides)
                is_machinery[label] = not any(len(it) and other.has(it) for it, other in things)
        return to_keys(clusters.envelope[is_machinery[clusters.envelope_labels]])

    def _are_attached(self, clusters: Clusters) -> NDArray[np.bool_]:
        """Which clusters reach the window's edge, as all do that are near to one that flows."""
        used, labels = clusters.envelope, clusters.envelope_labels
        is_at_edge = np.any((used <= self._low + NEAR) | (used >= self._high - NEAR), axis=1)
        return np.bincount(labels, is_at_edge) > 0

    @cached_property
    def _whole_survey(self) -> Clusters:
        self._history.meter.foresee(self.period * len(self._tips) / _CELLS_SWEPT)
        return self._survey(self._surroundings(self.period)[0], self.period)

    def _survey(self, keys: Keys, span: int) -> Clusters:
        """The window's groups, when those cells are run, that no rounding of the motion joins.

        With just one rounding, they would depend on the phase that happens to come first. Only the
        groups in the core are sure to be whole.
        """
        for stream in self._streams:  # or the window's edge would cut some of its objects
            keys = absent(keys, 0, to_keys(stream.clear_of(to_cells(keys), *self.core, self._pace)))
        history, cells, window = self._history, to_cells(keys), (self._low, self._high)
        run = history.rule, span, history.meter
        swept = (inside(envelope(cells, *run, self._pace, n), *window) for n in _leads(self._pace))
        seen, used, meter = inside(cells, *window), next(swept), history.meter
        labels, count = linked(seen, used, meter), len(seen)
        if self._pace[TIME] > 1:  # no rounding joins what is further apart than NEAR + 1
            loose = linked(seen, used, meter, NEAR + 1)[:count]
            matters = np.isin(loose, loose[self._are_in_core(seen)])
            fewest = len(np.unique(loose[matters]))
            while len(np.unique(labels[:count][matters])) > fewest and len(
                other := next(swept, ())
            ):
                others = labels.max() + 1 + linked(seen, np.asarray(other), meter)[:count]
                labels = components(others.max() + 1, np.stack([labels[:count], others], 1))[labels]
        clusters = Clusters(seen, labels[:count], *run)
        clusters.envelope, clusters.envelope_labels = used, labels[count:]
        return clusters

    def _are_in_core(self, cells: Cells) -> NDArray[np.bool_]:
        return np.asarray(np.all((cells >= self.core[0]) & (cells <= self.core[1]), axis=1))

    def _surroundings(self, span: int) -> tuple[Keys, History]:
        """Enough of the pattern for the window to come back after `span`, one of its periods."""
        margin = _FIRST_MARGIN
        while span not in self._locals:
            keys = self._own_cells(margin)
            local = self._history.branch(to_cells(keys))
            if np.array_equal(self._view(local, 0, 0), self._view(local, 0, span)):
                self._locals[span] = keys, local
            elif margin >= 2 * span:
                raise NotEstablishedError("a head depends on a stream that passes it")
            margin *= 4
        return self._locals[span]

    def _own_cells(self, margin: int) -> Keys:
        """Those in and around the window, without what only passes through."""
        keys = self._view(self._history, self._base, 0, margin)
        for family in self._ending.families:
            if self.velocity not in family.velocities:
                rows = self._low[1] - margin, self._high[1] + margin
                keys = absent(keys, 0, sort(family.members(*rows)))
        return keys


def _leads(pace: Velocity) -> list[tuple[int, int]]:
    """The ways to round a motion: from each of its phases, and alike in opposite directions."""
    dx, dy, time = pace
    return [((n * dx - (dx < 0)) % time, (n * dy - (dy < 0)) % time) for n in range(time)]
