"""A `Run` is all that a check may ask of a pattern: its cells at any generation.

It knows nothing of the search. It keeps *checkpoints*, which are saved generations, and reaches any
other generation by running on from the nearest one before it. It can also run other cells alone,
such as one part of an ending. Its work is charged to a meter, which may stop it with an error.
"""

from bisect import bisect_right, insort
from collections.abc import Iterator
from functools import lru_cache
from math import inf
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lifecore.building.shapes import box_of
from lifecore.compiler.intrinsics import PRIME
from lifecore.engines.hashlife import Sums
from lifecore.engines.replay import STEP, Replay
from lifecore.engines.store import EVERYWHERE
from lifecore.engines.work import CELLS_LISTED, ROUND_TRIP, Meter
from lifecore.errors import TooLargeError, TooManyCellsError
from lifecore.kernels.lists.blocks import cell_count, clipped, to_blocks, to_cells
from lifecore.kernels.trees import checksum
from lifecore.kernels.trees.nodes import MOST_COUNTED
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.pattern import Pattern
from lifecore.rule import Rule
from lifecore.shapes.cells import NEAR, NO_CELLS, Cells, in_order
from lifecore.shapes.cutting import centred, joined, without_repeats
from lifecore.shapes.quadtree import Quadtree
from lifecore.stepping.plain import NOWHERE, Checkpoint, PlainUniverse

LAST_GENERATION = 1 << 52  # keeps every coordinate well inside 64 bits
BYTES_PER_CELL = 160  # a proof holds several generations' cells, and sorts them
_WORK_PER_RECUT_NODE = 50  # to list a node and cut it afresh
_WORK_PER_COMPARED_NODE = 8  # where a far generation has few windows for each node
_WORTH_REPLAYING = 1 << 22  # generations
_PHASES_PER_LIST = 2  # times the cells of a generation, in all the phases of one part
_SAMPLED_AT_ONCE = 1024  # generations
_CHECKPOINTS_SHARE = 8  # checkpoints outside the store may take the memory over this
# An object within both of these limits is quick to run, even if it explodes.
_SMALL_CELLS = 100
_SHORT_PERIOD = 30


class Run:
    """Runs one pattern to whatever generation is asked for, in any order.

    It can always go back to a checkpoint, so it can be used again after any error. Cells that it is
    handed are run as from generation 0, so where the background blinks they must be those of an
    even generation.
    """

    def __init__(self, shape: Cells | Quadtree, rule: Rule, meter: Meter) -> None:
        self.rule = rule
        self.meter = meter
        self.most_cells = meter.memory // BYTES_PER_CELL
        self.lookahead = 0  # generations that are sure to be run besides those asked for
        self._universe = self._new_universe()
        if isinstance(shape, Quadtree):
            self._universe.load_tree(shape)
        else:
            meter.charge(len(shape) // CELLS_LISTED)
            self._universe.load_cells(shape)
        self.first_side = max(box_of(shape)[2:])  # the longer, at generation 0
        self._checkpoints: dict[int, Checkpoint] = {}
        self._saved: list[int] = []  # the checkpoints' generations, in order
        self._bytes_saved = 0
        self._sums: dict[tuple[int, int, int], Sums] = {}  # by start, log2 of the length and draw
        self._changes: dict[tuple[int, int, int] | None, Quadtree] = {}
        self._compared = -1  # the generation that those are of
        self._replay: tuple[int, Replay] | None = None  # with the generation that is its time 0
        self.has_replayed = False
        self.is_from_a_tree = isinstance(shape, Quadtree)
        self._orbits: set[Orbit] = set()  # that have been run
        self._scratch: PlainUniverse | None = None  # for running other cells alone
        self.save()

    def _new_universe(self) -> PlainUniverse:
        return PlainUniverse(self.rule, self.meter.memory // 2, self.meter)

    def branch(self, cells: Cells) -> Self:
        """Returns a run of other cells, on the same budget."""
        return type(self)(cells, self.rule, self.meter)

    def start_again(self, cells: Cells) -> None:
        """Makes other cells generation 0, and keeps all that HashLife has learnt."""
        self._universe.restore(Checkpoint(0, to_blocks(cells)))
        self._checkpoints.clear()
        self._saved.clear()
        self._sums.clear()
        self._compared = -1
        self.save()

    def run_laps(self, start: int, length: int, shift: tuple[int, int], laps: int) -> None:
        """Makes a checkpoint some *laps* after generation `start`, each of so many generations.

        After each lap the cells are moved back by `shift`. A machine that has moved so far then
        does just what it did before, in the same squares, so HashLife knows it all already.
        """
        cells = self.cells(start)
        lap = Run(cells, self.rule, self.meter)
        for _ in range(laps):
            cells = lap.cells(length) - shift
            lap.start_again(cells)
        blocks = to_blocks(cells + np.multiply(shift, laps))
        self._universe.restore(Checkpoint(start + laps * length, blocks))
        self.save()

    def save(self) -> None:
        """Makes it cheap to come back to the generation that was last visited."""
        generation = self._universe.generation
        if generation in self._checkpoints or generation == NOWHERE:
            return
        if self._bytes_saved > self.meter.memory // _CHECKPOINTS_SHARE:
            self._universe.to_store()  # where checkpoints share what they have in common
        checkpoint = self._universe.save()
        self._checkpoints[generation] = checkpoint
        if checkpoint.blocks is not None:
            self._bytes_saved += checkpoint.blocks.nbytes
        insort(self._saved, generation)

    def at(self, generation: int, keep: bool = True) -> PlainUniverse:
        """Returns the universe, brought to a generation. Without `keep`, no checkpoint is made."""
        universe = self._universe
        if generation != universe.generation:
            if generation > LAST_GENERATION:
                raise TooLargeError("it had not settled by generation 2^52")
            nearest = self._saved[bisect_right(self._saved, generation) - 1]
            if not nearest <= universe.generation < generation:
                universe.restore(self._checkpoints[nearest])
            if self._replay and generation - universe.generation > _WORTH_REPLAYING:
                self._replay_towards(generation, *self._replay)
            universe.advance(generation - universe.generation, self.lookahead)
            if keep and not universe.is_on_tiles:  # where a checkpoint is free
                self.save()
        return universe

    def replay(self, generation: int) -> Replay:
        """Returns a replay from a generation, which this run then also uses for its long jumps."""
        if self.rule.blinks:
            raise TooLargeError("a blinking background leaves nothing at rest to replay around")
        replay = Replay(self.cells(generation), self.phases, self.meter.memory // 2, self.meter)
        self._replay = generation, replay
        return replay

    def _replay_towards(self, generation: int, origin: int, replay: Replay) -> None:
        """Brings the universe as near to a generation as the replay's whole steps can take it."""
        steps = (generation - origin) // STEP
        reached = origin + STEP * steps
        if reached <= max(origin, self._universe.generation) or replay.is_in_vain:
            return
        try:
            blocks = to_blocks(replay.cells_after(steps))
        except TooLargeError:
            self._replay = None
        else:
            self._universe.restore(Checkpoint(reached, blocks))
            self.has_replayed = True

    def population(self, generation: int) -> int:
        """Returns the population of a generation, or 2**60 if it is more than that."""
        return self.at(generation).population

    def exact_population(self, generation: int) -> int:
        """Returns the population of a generation, however large it is."""
        counted = self.population(generation)
        return counted if counted < MOST_COUNTED else self.pattern(generation).population

    def cells(self, generation: int) -> Cells:
        """Returns the cells of a generation, in no particular order."""
        self._allow(self.population(generation))
        return to_cells(self.blocks(generation))

    def consists_of(self, generation: int, pieces: list[Cells]) -> bool:
        """Tells whether the pieces have each of a generation's cells just once, and no other."""
        cells = np.concatenate(pieces)
        if len(cells) != self.population(generation):
            return False
        return np.array_equal(in_order(self.cells(generation)), in_order(cells))

    def cells_within(self, generation: int, low: Cells, high: Cells) -> Cells:
        """Returns the cells of a generation that are in the box with these corners."""
        box = np.array([low, high], np.int64)
        blocks = clipped(self.blocks(generation, box >> 3), box)  # a block is 8 x 8
        self._allow(cell_count(blocks))
        return to_cells(blocks)

    def _allow(self, cells: int) -> None:
        """Charges for listing so many cells, or raises TooManyCellsError if they would not fit."""
        if cells > self.most_cells:
            raise TooManyCellsError(f"it passes {self.most_cells:,} cells")
        self.meter.charge(cells // CELLS_LISTED)

    def blocks(self, generation: int, window: Cells = EVERYWHERE) -> Cells:
        """Returns a generation's 8 x 8 blocks: all those in the window, and perhaps others too."""
        universe = self.at(generation)
        self.save()
        blocks = self._checkpoints[generation].blocks
        return universe.blocks(window) if blocks is None else blocks

    def pattern(self, generation: int) -> Pattern:
        """Returns a generation as a pattern, without listing its cells."""
        store = self.at(generation).to_store()
        self.save()
        return Pattern.from_tree(store.tree(0, 0), self.rule.after(generation))

    def is_moved(self, earlier: int, later: int, dx: int, dy: int) -> bool:
        """Tells whether a later generation is an earlier one moved by (dx, dy), and not empty."""
        trees = self.pattern(earlier).tree, self.pattern(later).tree
        difference = self._difference(*trees, -dx, -dy, _WORK_PER_RECUT_NODE)
        return bool(trees[0].population) and not difference.population

    def changes(self, generation: int, motion: tuple[int, int, int] | None) -> Quadtree:
        """Returns the cells at which a motion (dx, dy, time) fails to repeat a generation.

        These are where it differs from the generation that much later, moved back by (dx, dy).
        With no motion, all its cells are returned. The tree is centred on the origin.
        """
        if generation != self._compared:
            self._changes = {None: self.pattern(generation).tree}
            self._compared = generation
        if motion and motion not in self._changes:
            dx, dy, time = motion
            trees = self._changes[None], self.pattern(generation + time).tree
            self._changes[motion] = self._difference(*trees, -dx, -dy, _WORK_PER_COMPARED_NODE)
        return self._changes[motion]

    def boundary(self, generation: int, shifts: list[tuple[int, int]], most: int) -> Cells | None:
        """Returns a generation's boundary, or None if that has more than `most` cells.

        The boundary is what is left when, for each shift in turn, the cells are added modulo 2 to
        a copy of them moved by that shift.
        """
        tree = self.pattern(generation).tree
        for shift in shifts:
            tree = self._difference(tree, tree, *shift, _WORK_PER_RECUT_NODE / 2)
        return Pattern.from_tree(tree).cells if tree.population <= most else None

    def _difference(
        self, one: Quadtree, other: Quadtree, dx: int, dy: int, work: float
    ) -> Quadtree:
        """Returns the cells that are in just one of two trees, once the other is moved by (dx, dy).

        `work` is charged for each node.
        """
        self.meter.charge(int(work * (len(one.nodes) + len(other.nodes))))
        moved = Pattern.from_tree(other).moved(dx, dy).tree
        (ours, theirs), levels, corner = centred([one, moved])
        return joined(*without_repeats(ours ^ theirs, levels), corner, corner)

    def keeps_apart(self, whole: Constellation) -> bool:
        """Tells whether no two parts of a constellation are ever NEAR, from its time 0 on."""
        return whole.keeps_apart(NEAR, self.meter)

    def meetings(self, whole: Constellation) -> list[tuple[int, int]]:
        """Returns the first and last time of each interval in which two parts may be NEAR."""
        return [(first, last) for first, last, _, _ in whole.meetings(NEAR, self.meter)]

    def seek(self, model: Constellation, origin: int, among: range, agrees: bool) -> int | None:
        """Returns the first of some generations whose cells are the model's, or None if none are.

        If `agrees` is false, it is the first whose cells are not. The model's time 0 is generation
        `origin`.
        """
        if not agrees:
            self.meter.foresee(ROUND_TRIP * len(among))
        for generation in among:
            self.meter.charge(ROUND_TRIP)
            if self.consists_of(generation, [model.draw(generation - origin)]) == agrees:
                return generation
        return None

    def phases(self, cells: Cells, count: int) -> tuple[Cells, NDArray[np.int64]]:
        """Returns the first `count` generations of any cells in one list, and where each starts.

        The last of the starts is the end of the list.
        """
        self._allow(len(cells) * count // _PHASES_PER_LIST)
        listed = []
        starts = [0]
        for blocks in self._alone(cells, count):
            listed.append(to_cells(blocks))
            starts.append(starts[-1] + len(listed[-1]))
            if starts[-1] > _PHASES_PER_LIST * self.most_cells:
                raise TooManyCellsError(f"{count:,} of its phases have too many cells to keep")
        return np.concatenate(listed), np.array(starts)

    def populations(self, cells: Cells, count: int) -> NDArray[np.int64]:
        """Returns the populations of the first `count` generations of any cells."""
        universe = PlainUniverse(self.rule, self.meter.memory // 2, self.meter.free())
        universe.load_cells(cells)
        store = universe.to_store()
        found = [len(cells)]
        while len(found) < count:
            wanted = min(count - len(found), _SAMPLED_AT_ONCE)
            more = store.sample(0, wanted, universe.meter, inf, 0)
            if not more:
                store.step(0, universe.meter)
                more = [store.population]
            found += more
            self.meter.charge(len(more) * (1 + found[-1] // CELLS_LISTED))
        return np.array(found)

    def envelope(self, cells: Cells, span: int) -> Cells:
        """Returns every cell that is alive in the first `span` generations of any cells."""
        used = NO_CELLS
        recent: list[Cells] = []  # generations that wait to be merged, since sorting is dear
        waiting = 0
        for blocks in self._alone(cells, span):
            recent.append(to_cells(blocks))
            self._allow(len(recent[-1]))
            waiting += len(recent[-1])
            if waiting > 4 * len(used):
                used = in_order(np.concatenate([used, *recent]))
                recent = []
                waiting = 0
                self._allow(len(used))
        return in_order(np.concatenate([used, *recent]))

    def _alone(self, cells: Cells, count: int) -> Iterator[Cells]:
        """Yields the blocks of each of the first `count` generations of any cells, run alone."""
        self.meter.foresee(ROUND_TRIP * count)
        if self._scratch is None:
            self._scratch = self._new_universe()
        universe = self._scratch
        universe.restore(Checkpoint(0, to_blocks(cells)))
        for generation in range(count):
            self.meter.charge(ROUND_TRIP)
            universe.advance(generation - universe.generation)
            yield universe.blocks()

    def orbit(self, cells: Cells, period: int, dx: int, dy: int) -> Orbit | None:
        """Returns the orbit of some cells alone, and remembers that it is true.

        Returns None unless they first come back after just that period, moved by (dx, dy).
        """
        if len(cells) <= _SMALL_CELLS and period <= _SHORT_PERIOD:
            self.meter.charge(ROUND_TRIP * period)  # alike whether or not it is known
            orbit = _small_orbit(cells.tobytes(), self.rule, period, dx, dy)
        else:
            orbit = self._run_orbit(cells, period, dx, dy)
        if orbit:
            self._orbits.add(orbit)
        return orbit

    def _run_orbit(self, cells: Cells, period: int, dx: int, dy: int) -> Orbit | None:
        listed, starts = self.phases(cells, period + 1)
        first, *later = np.split(listed, starts[1:-1])
        first = in_order(first)
        for time, phase in enumerate(later, 1):
            if len(phase) == len(first) and self.rule.is_in_step(time):
                shifts = in_order(phase) - first
                if (shifts == shifts[0]).all():
                    if (time, *shifts[0].tolist()) != (period, dx, dy):
                        return None
                    return Orbit(self.rule, listed[: starts[-2]], starts[:-1], dx, dy)
        return None

    def is_true(self, orbit: Orbit) -> bool:
        """Tells whether an orbit has been run alone, and seen to go through its phases."""
        return orbit in self._orbits

    def checksum(self, start: int, stop: int, draw: int) -> int:
        """Returns the checksum of the generations from `start` up to, but not including, `stop`."""
        later = checksum.bases(draw).later
        pieces = self._sums_between(start, stop, draw)
        return sum(pow(later, now, PRIME) * sums.checksum for now, sums in pieces) % PRIME

    def sum_of_populations(self, start: int, stop: int) -> int:
        """Returns the sum, modulo the prime, of the populations from `start` and before `stop`."""
        return sum(sums.populations for _, sums in self._sums_between(start, stop, 0)) % PRIME

    def _sums_between(self, start: int, stop: int, draw: int) -> Iterator[tuple[int, Sums]]:
        """Cuts some generations into aligned powers of two, and yields each one's start and sums.

        Those are kept for later calls.
        """
        now = start
        while now < stop:
            alignment = now & -now if now else stop  # the greatest power of two that divides it
            log2 = min(alignment, stop - now).bit_length() - 1
            if (now, log2, draw) not in self._sums:
                self._sums[now, log2, draw] = self.at(now).checksum(log2, draw)
                self.save()
            yield now, self._sums[now, log2, draw]
            now += 1 << log2


@lru_cache(maxsize=4096)
def _small_orbit(cells: bytes, rule: Rule, period: int, dx: int, dy: int) -> Orbit | None:
    """Runs an object once for all certificates, since ash has the same few again and again."""
    listed = np.frombuffer(cells, np.int64).reshape(-1, 2).copy()
    return Run(listed, rule, Meter())._run_orbit(listed, period, dx, dy)
