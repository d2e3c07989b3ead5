"""The heads of a growing pattern give the period of its machinery, and its free objects.

A *head* here is all that moves at one of the proof's velocities, which is a shift per period, as a
key. A head is *at work* if it makes output, or if streams destroy each other there.

Each head is watched through a *window* that moves with it. A *survey* runs the head through its
period, and groups the window's cells into clusters that keep off each other's ground. A cluster is
*attached* if it reaches the window's edge, as it does if a stream flows to or from it. One that is
not attached *stands free*, like a block that only lies beside a gun. The *machinery* is what is
attached, less any stream that only passes.
"""

from collections.abc import Iterator, Sequence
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
from lifecore.fate.describing.barrels import period_of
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
from lifecore.shapes.cells import NEAR, Cells, are_inside, inside

_SHORT_SPAN = 32  # generations, in which most ash shows its period
_LARGE_HEAD = 10_000  # cells; HashLife knows a head at rest already, which matters for so many
_CELLS_SWEPT = 2000  # a generation on in a unit of work, at the very most
_FIRST_MARGIN = 64  # cells around a head that are run with it; often that is all it needs

Sides = Sequence[tuple[StreamContents, StreamContents]]  # the streams on both sides of a head


def when_parted(ending: Growth, history: History) -> Growth:
    """Returns the same ending, begun late enough that no head has another in its window."""
    pairs = permutations(_heads(ending, history, []).values(), 2)
    wait = max(0, *(head.periods_to_leave(other) for head, other in pairs))
    families = [family.after(wait) for family in ending.families]
    return replace(ending, families=families, generation=ending.generation + wait * ending.period)


def _heads(
    ending: Growth, history: History, streams: Sequence[StreamContents]
) -> dict[int, "_WatchedHead"]:
    """Returns the head at each of an ending's velocities."""
    velocities = {velocity for family in ending.families for velocity in family.velocities}
    return {
        velocity: _WatchedHead(ending, velocity, history, streams)
        for velocity in sorted(velocities)
    }


class Heads:
    """Describes all the heads of an ending, which must have parted.

    A survey follows a head through every generation of its period, which is dear for a large one.
    So it is made only for what nothing else can tell.
    """

    def __init__(self, ending: Growth, products: Products, history: History) -> None:
        self._ending = ending
        self._products = products
        self._history = history
        streams = products.output.contents if ending.degree == 1 else []
        self._heads = _heads(ending, history, streams)
        self._at_work = products.producers | products.meetings

    def period(self) -> int:
        """Returns the period of all the machinery together.

        It is a multiple of the output's period. A head is surveyed only if it could add to that.
        """
        at_work = sorted(self._at_work)
        known = lcm(*(self._period_of_output(velocity) for velocity in at_work))
        at_rest_last = sorted(at_work, key=lambda velocity: velocity == 0)
        for velocity in at_rest_last:
            if known < self._ending.period and known % self._heads[velocity].period:
                known = lcm(known, self._period_of_machinery(velocity, known))
        return known

    def free_objects(self) -> Parts:
        """Returns the objects that stand free in all the heads of an ending that has no areas.

        Along the sides of an area, objects are cut between families, so they would not be found.
        """
        found: list[tuple[Orbit, Cells]] = []
        for velocity, head in self._heads.items():
            found += head.free_objects(is_likely_all=velocity not in self._at_work)
        return Parts(Constellation.of(found), self._ending.generation)

    def machinery(self, attempt: Attempts) -> Columns:
        """Returns the box, heat and rule range of the one head that sends out ships."""
        emissions = self._products.output.emissions()
        head = self._heads[min(self._at_work)]
        if len(self._at_work) > 1 or self._products.output.is_fed(emissions[0].head):
            raise NotEstablishedError("its machinery is in several places that move apart")
        cells, window = head.working_cells()
        return machinery.columns(cells, window, head.period, emissions, self._history, attempt)

    def _period_of_output(self, velocity: int) -> int:
        """Returns a divisor of a head's period, since output repeats whenever its maker does."""
        head = self._heads[velocity]
        output = np.concatenate([np.empty(0, np.int64), *self._products.fresh_output[velocity]])
        background_period = self._history.rule.background_period
        if not len(output):
            return background_period
        if self._sends_out_with_full_period(velocity):  # as is usual, and needs nothing to be run
            return self._ending.period
        repeats = partial(head.has_again, output)
        if repeats(head.period):
            return least_period(head.period, repeats, background_period)
        return background_period

    def _sends_out_with_full_period(self, velocity: int) -> bool:
        """Tells whether the objects that a head makes on its own take the proof's whole period."""
        output, period = self._products.output, self._ending.period
        head = velocity_of(*vector(velocity), period)
        if self._products.sides[velocity] or output.is_fed(head):
            return False
        own = [one for one in output.emissions() if one.head == head and not one.stream.joined]
        return bool(own) and lcm(*(period_of(one, period) for one in own)) == period

    def _period_of_machinery(self, velocity: int, known: int) -> int:
        """Returns the period of one head's machinery, without what only travels beside it.

        `known` is a divisor of the period of all the machinery together.
        """
        head = self._heads[velocity]
        used = head.machinery(self._products.sides[velocity])
        period = head.least_period(head.period, used) if len(used) else 1
        if velocity or self._history.rule.blinks:  # no still life is possible, so no boat-bit
            return period
        used = to_keys(inside(to_cells(used), *head.core))
        return without_boat_bits(period, known, used, self._ending, self._products, self._history)


class _WatchedHead:
    """Watches all that moves at one velocity, through a window that moves with it.

    The `core` is the box of the head's own cells and of the ends of streams, in the phase of the
    proof. The window has a margin round that, which holds the sparks of the other phases.
    """

    def __init__(
        self, ending: Growth, velocity: int, history: History, streams: Sequence[StreamContents]
    ) -> None:
        self.velocity = velocity
        self._motion = velocity_of(*vector(velocity), ending.period)  # as dx, dy and a time
        self._ending = ending
        self._history = history
        self._streams = streams
        self._surroundings_by_span: dict[int, tuple[Keys, History]] = {}
        families = [family for family in ending.families if velocity in family.velocities]
        self._tips = np.concatenate([family.tips_at(velocity) for family in families])
        cells = to_cells(self._tips)
        self.core = cells.min(axis=0) - NEAR, cells.max(axis=0) + NEAR
        margin = ending.period + _SHORT_SPAN
        self._low, self._high = self.core[0] - margin, self.core[1] + margin

    def periods_to_leave(self, other: "_WatchedHead") -> int:
        """Returns the periods until another head's core is out of this one's window for good."""
        # The other may leave on any of the four sides that it is moving towards.
        gaps = np.concatenate([other.core[0] - self._high, self._low - other.core[1]])
        x, y = vector(other.velocity - self.velocity)
        sides = zip(gaps.tolist(), (x, y, -x, -y), strict=True)
        return int(min(-gap // speed + 1 for gap, speed in sides if speed > 0))

    @cached_property
    def period(self) -> int:
        """Returns the least period of all that is in the window."""
        return self.least_period(self._ending.period)

    def has_again(self, keys: Keys, time: int) -> bool:
        """Tells whether some cells, moved along with the head, are all alive again after a time."""
        if time % self._motion[TIME]:
            return False
        cells = to_cells(keys) + self._shift(time)
        generation = self._ending.generation + time
        later = self._history.cells_within(generation, cells.min(axis=0), cells.max(axis=0))
        return not len(absent(to_keys(cells), 0, to_keys(later)))

    def _shift(self, time: int) -> Cells:
        """Returns how far the head moves in a time, rounded down."""
        dx, dy, duration = self._motion
        return np.array([dx * time // duration, dy * time // duration])

    def _view(self, history: History, start: int, time: int, margin: int = 0) -> Keys:
        """Returns the window's cells `time` generations after `start`, moved back with the head."""
        shift = self._shift(time)
        window = self._low - margin + shift, self._high + margin + shift
        return to_keys(history.cells_within(start + time, *window) - shift)

    def least_period(self, period: int, among: Keys | None = None) -> int:
        """Returns the least period of the window, or of the cells `among` it, given any period."""
        history, start = self._history_to_watch(period)

        def view(time: int) -> Keys:
            keys = self._view(history, start, time)
            return keys if among is None else present(keys, 0, among)

        first = view(0)
        shortest = period  # so far, which leaves fewer multiples of the next time to compare

        def repeats(time: int) -> bool:
            nonlocal shortest
            if time % self._motion[TIME]:
                return False
            multiples = range(time, shortest, time)
            if not all(np.array_equal(view(multiple), first) for multiple in multiples):
                return False
            shortest = time
            return True

        return least_period(period, repeats, history.rule.background_period)

    def _history_to_watch(self, period: int) -> tuple[History, int]:
        """Returns a run in which to watch the head for a period, and the generation to start at.

        A large head at rest, with nothing passing through its window, is watched in the whole
        pattern. Any other is run with only its surroundings.
        """
        start = self._ending.generation
        is_alone = len(self._own_cells(0)) == len(self._view(self._history, start, 0))
        if self._motion == AT_REST and len(self._tips) >= _LARGE_HEAD and is_alone:
            return self._history, start
        _, history = self._surroundings(period)
        return history, 0

    def free_objects(self, is_likely_all: bool) -> list[tuple[Orbit, Cells]]:
        """Returns the objects that stand free in the core, each with its corner.

        If the head is likely to be nothing else, a short survey is tried first.
        """
        if is_likely_all:
            span = min(self._ending.period, _SHORT_SPAN)
            with suppress(NotEstablishedError):
                return self._orbits(self._survey(self._own_cells(2 * span), span), must_be_all=True)
        return self._orbits(self._whole_survey, must_be_all=False)

    def working_cells(self) -> tuple[Cells, tuple[Cells, Cells]]:
        """Returns the cells in the window that do not stand free, and the window's corners."""
        free = to_keys(Constellation.of(self.free_objects(is_likely_all=False)).draw(0))
        return to_cells(absent(self._own_cells(0), 0, free)), (self._low, self._high)

    def _orbits(self, clusters: Clusters, must_be_all: bool) -> list[tuple[Orbit, Cells]]:
        """Returns the orbit and corner of each of a survey's clusters that stands free in the core.

        Raises NotEstablishedError if one is no object with the head's velocity, or if they
        `must_be_all` and another is attached.
        """
        is_in_core = self._are_in_core(clusters.cells)
        is_attached = self._are_attached(clusters)
        found = []
        for cluster in np.unique(clusters.labels[is_in_core]).tolist():
            orbit = None if is_attached[cluster] else clusters.orbit(cluster)
            if orbit and orbit.velocity == self._motion:
                found.append((orbit, clusters.corners[cluster]))
            elif must_be_all or not is_attached[cluster]:
                raise NotEstablishedError("an object beside a head is too large to follow")
        return found

    def machinery(self, sides: Sides) -> Keys:
        """Returns every cell that is used by what neither stands free nor only passes.

        The proof may have cut a stream here that is the same on both `sides`.
        """
        clusters = self._whole_survey
        tips = np.sort(self._tips)
        labels = clusters.labels[to_keys(clusters.cells).searchsorted(tips)]
        is_attached = self._are_attached(clusters)
        is_machinery = np.zeros_like(is_attached)
        for label, tip in zip(labels.tolist(), to_cells(tips), strict=True):
            if is_attached[label] and not is_machinery[label]:
                is_machinery[label] = not _only_passes(tip, sides)
        return to_keys(clusters.envelope[is_machinery[clusters.envelope_labels]])

    def _are_attached(self, clusters: Clusters) -> NDArray[np.bool_]:
        """Tells which clusters reach the window's edge, as all do that are near a flowing one."""
        used = clusters.envelope
        is_at_edge = ~are_inside(used, self._low + NEAR + 1, self._high - NEAR - 1)
        return np.bincount(clusters.envelope_labels, is_at_edge) > 0

    @cached_property
    def _whole_survey(self) -> Clusters:
        """Returns the survey of the head through its whole period."""
        self._history.meter.foresee(self.period * len(self._tips) / _CELLS_SWEPT)
        keys, _ = self._surroundings(self.period)
        return self._survey(keys, self.period)

    def _survey(self, keys: Keys, span: int) -> Clusters:
        """Returns the clusters in the window, when some cells are run for `span` generations.

        Only the clusters in the core are sure to be whole.
        """
        rule, meter = self._history.rule, self._history.meter
        for stream in self._streams:  # or the window's edge would cut some of its objects
            outside = stream.clear_of(to_cells(keys), *self.core, self._motion)
            keys = absent(keys, 0, to_keys(outside))
        cells = to_cells(keys)
        seen = inside(cells, self._low, self._high)
        envelopes = self._envelopes(cells, span)
        used = next(envelopes)
        labels = linked(seen, used, meter)
        if self._motion[TIME] > 1:
            labels = self._joined_by_other_roundings(labels, seen, used, envelopes)
        clusters = Clusters(seen, labels[: len(seen)], rule, span, meter)
        clusters.envelope = used
        clusters.envelope_labels = labels[len(seen) :]
        return clusters

    def _envelopes(self, cells: Cells, span: int) -> Iterator[Cells]:
        """Yields the window's cells that are used in a span, for each way to round its motion."""
        rule, meter = self._history.rule, self._history.meter
        for rounding in _roundings(self._motion):
            used = envelope(cells, rule, span, meter, self._motion, rounding)
            yield inside(used, self._low, self._high)

    def _joined_by_other_roundings(
        self, labels: NDArray[np.int64], seen: Cells, used: Cells, envelopes: Iterator[Cells]
    ) -> NDArray[np.int64]:
        """Returns new labels, which also join the clusters that any of the other envelopes joins.

        The labels are those of the cells `seen`, and then of their first envelope, `used`. With
        just one rounding, the clusters would depend on the phase that happens to come first.
        """
        meter = self._history.meter
        count = len(seen)
        # No rounding joins what is further apart than NEAR + 1, which tells when to stop.
        loosest = linked(seen, used, meter, NEAR + 1)[:count]
        matters = np.isin(loosest, loosest[self._are_in_core(seen)])
        fewest = len(np.unique(loosest[matters]))
        while len(np.unique(labels[:count][matters])) > fewest:
            other = next(envelopes, None)
            if other is None or not len(other):
                break
            other_labels = labels.max() + 1 + linked(seen, other, meter)[:count]
            pairs = np.stack([labels[:count], other_labels], 1)
            labels = components(other_labels.max() + 1, pairs)[labels]
        return labels

    def _are_in_core(self, cells: Cells) -> NDArray[np.bool_]:
        return are_inside(cells, *self.core)

    def _surroundings(self, span: int) -> tuple[Keys, History]:
        """Returns enough of the pattern for the window to come back after `span`, and its run.

        `span` must be one of the window's periods.
        """
        margin = _FIRST_MARGIN
        while span not in self._surroundings_by_span:
            keys = self._own_cells(margin)
            alone = self._history.branch(to_cells(keys))
            if np.array_equal(self._view(alone, 0, 0), self._view(alone, 0, span)):
                self._surroundings_by_span[span] = keys, alone
            elif margin >= 2 * span:
                raise NotEstablishedError("a head depends on a stream that passes it")
            margin *= 4
        return self._surroundings_by_span[span]

    def _own_cells(self, margin: int) -> Keys:
        """Returns the cells within a margin of the window, less the families that only pass."""
        keys = self._view(self._history, self._ending.generation, 0, margin)
        top, bottom = self._low[1] - margin, self._high[1] + margin
        for family in self._ending.families:
            if self.velocity not in family.velocities:
                keys = absent(keys, 0, sort(family.members(top, bottom)))
        return keys


def _only_passes(cell: Cells, sides: Sides) -> bool:
    """Tells whether a cell is in an object that the streams on both sides of a head have."""
    for one, other in sides:
        thing = one.thing_at(cell)
        if len(thing) and other.has(thing):
            return True
    return False


def _roundings(velocity: Velocity) -> list[tuple[int, int]]:
    """Returns the ways to round a motion to whole cells, each as a head start for `envelope`.

    There is one for each phase of the motion, and opposite directions are treated alike.
    """
    dx, dy, time = velocity
    bias_x = 1 if dx < 0 else 0
    bias_y = 1 if dy < 0 else 0
    return [((phase * dx - bias_x) % time, (phase * dy - bias_y) % time) for phase in range(time)]
