"""All that a check may ask of a pattern: its cells at any generation, from HashLife alone."""

from bisect import bisect_right, insort
from collections.abc import Iterator
from math import inf
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lifecore.building.shapes import box_of
from lifecore.compiler.intrinsics import PRIME
from lifecore.engines.replay import STEP, Replay
from lifecore.engines.store import EVERYWHERE
from lifecore.engines.work import CELLS_LISTED, ROUND_TRIP, Meter
from lifecore.errors import TooLargeError, TooManyCellsError
from lifecore.kernels.lists.blocks import cell_count, to_blocks, to_cells
from lifecore.kernels.trees import checksum
from lifecore.kernels.trees.nodes import MOST_COUNTED
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.pattern import Pattern
from lifecore.rule import Rule
from lifecore.shapes.cells import NEAR, NO_CELLS, Cells, in_order, inside
from lifecore.shapes.cutting import centred, joined, without_repeats
from lifecore.shapes.quadtree import Quadtree
from lifecore.stepping.plain import NOWHERE, Checkpoint, PlainUniverse

LAST_GENERATION = 1 << 52  # keeps every coordinate well inside 64 bits
BYTES_PER_CELL = 160  # a proof holds several generations' cells, and sorts them
_RECUT_NODE = 50  # work, to list a node and cut it afresh
_COMPARED_NODE = 8  # work, where a far generation has few windows for each node
_WORTH_REPLAYING = 1 << 22  # generations
_PHASES_PER_LIST = 2  # times the cells of a generation, in all the phases of one part
_AT_ONCE = 1024  # generations
_CHECKPOINTS_SHARE = 8  # of the memory, for checkpoints outside the store


class Run:
    """Keeps checkpoints, and returns to the nearest one before the generation asked for.

    So it can be used again after any error. Cells that it is handed are run as from generation 0,
    so where the background blinks they must be those of an even generation.
    """

    def __init__(self, shape: Cells | Quadtree, rule: Rule, meter: Meter) -> None:
        self.rule, self.meter = rule, meter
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
        self._saved: list[int] = []
        self._bytes_saved = 0
        self._sums: dict[tuple[int, int, int], int] = {}  # by start, log2 of the length, and draw
        self._changes: dict[tuple[int, int, int] | None, Quadtree] = {}
        self._compared = -1  # the generation that those are of
        self._replay: tuple[int, Replay] | None = None  # with the generation that is its time 0
        self.has_replayed, self.is_from_a_tree = False, isinstance(shape, Quadtree)
        self._orbits: set[Orbit] = set()  # that have been run
        self._scratch: PlainUniverse | None = None
        self.save()

    def _new_universe(self) -> PlainUniverse:
        return PlainUniverse(self.rule, self.meter.memory // 2, self.meter)

    def branch(self, cells: Cells) -> Self:
        """The run of other cells, on the same budget."""
        return type(self)(cells, self.rule, self.meter)

    def save(self) -> None:
        """Make it cheap to come back to the generation that was last visited."""
        generation = self._universe.generation
        if generation in self._checkpoints or generation == NOWHERE:
            return
        if self._bytes_saved > self.meter.memory // _CHECKPOINTS_SHARE:
            self._universe.to_store()  # where checkpoints share what they have in common
        self._checkpoints[generation] = checkpoint = self._universe.save()
        self._bytes_saved += 0 if checkpoint.blocks is None else checkpoint.blocks.nbytes
        insort(self._saved, generation)

    def at(self, generation: int, keep: bool = True) -> PlainUniverse:
        """The universe, brought to that generation. Without `keep`, it makes no checkpoint."""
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
        """One from that generation, which from now on also takes this run's long journeys."""
        if self.rule.blinks:
            raise TooLargeError("a blinking background leaves nothing at rest to replay around")
        replay = Replay(self.cells(generation), self.phases, self.meter.memory // 2, self.meter)
        self._replay = generation, replay
        return replay

    def _replay_towards(self, generation: int, origin: int, replay: Replay) -> None:
        steps = (generation - origin) // STEP
        if origin + STEP * steps <= max(origin, self._universe.generation) or replay.is_in_vain:
            return
        try:
            blocks = to_blocks(replay.cells_after(steps))
        except TooLargeError:
            self._replay = None
        else:
            self._universe.restore(Checkpoint(origin + STEP * steps, blocks))
            self.has_replayed = True

    def population(self, generation: int) -> int:
        """Or 2**60, if it is more."""
        return self.at(generation).population

    def exact_population(self, generation: int) -> int:
        counted = self.population(generation)
        return counted if counted < MOST_COUNTED else self.pattern(generation).population

    def cells(self, generation: int) -> Cells:
        """In no particular order."""
        self._allow(self.population(generation))
        return to_cells(self.blocks(generation))

    def consists_of(self, generation: int, pieces: list[Cells]) -> bool:
        """Whether the pieces have each of that generation's cells just once, and no other."""
        cells = np.concatenate(pieces)
        return len(cells) == self.population(generation) and np.array_equal(
            in_order(self.cells(generation)), in_order(cells)
        )

    def cells_within(self, generation: int, low: Cells, high: Cells) -> Cells:
        """Those in the box with these corners."""
        window = np.array([low, high]) >> 3
        blocks = inside(self.blocks(generation, window), *window)
        self._allow(cell_count(blocks))
        return inside(to_cells(blocks), low, high)

    def _allow(self, cells: int) -> None:
        if cells > self.most_cells:
            raise TooManyCellsError(f"it passes {self.most_cells:,} cells")
        self.meter.charge(cells // CELLS_LISTED)

    def blocks(self, generation: int, window: Cells = EVERYWHERE) -> Cells:
        universe = self.at(generation)
        self.save()
        blocks = self._checkpoints[generation].blocks
        return universe.blocks(window) if blocks is None else blocks

    def pattern(self, generation: int) -> Pattern:
        store = self.at(generation).to_store()
        self.save()
        return Pattern.from_tree(store.tree(0, 0), self.rule.after(generation))

    def is_moved(self, earlier: int, later: int, dx: int, dy: int) -> bool:
        """Whether one generation has cells, and is another, moved. They may be of any size."""
        trees = self.pattern(earlier).tree, self.pattern(later).tree
        difference = self._difference(*trees, -dx, -dy, _RECUT_NODE)
        return bool(trees[0].population) and not difference.population

    def changes(self, generation: int, motion: tuple[int, int, int] | None) -> Quadtree:
        """Where a generation differs from the cells dx and dy further on and some time later, or
        with no motion, from empty space. The tree is centred on the origin."""
        if generation != self._compared:
            self._changes, self._compared = {None: self.pattern(generation).tree}, generation
        if motion and motion not in self._changes:
            dx, dy, time = motion
            trees = self._changes[None], self.pattern(generation + time).tree
            self._changes[motion] = self._difference(*trees, -dx, -dy, _COMPARED_NODE)
        return self._changes[motion]

    def boundary(self, generation: int, shifts: list[tuple[int, int]], most: int) -> Cells | None:
        """What is left when, for each shift in turn, the cells and their moved copy cancel out.

        None if that is more than `most`.
        """
        tree = self.pattern(generation).tree
        for shift in shifts:
            tree = self._difference(tree, tree, *shift, _RECUT_NODE / 2)
        return Pattern.from_tree(tree).cells if tree.population <= most else None

    def _difference(
        self, one: Quadtree, other: Quadtree, dx: int, dy: int, work: float
    ) -> Quadtree:
        """The cells that are in just one of a tree and another, moved. `work` is for each node."""
        self.meter.charge(int(work * (len(one.nodes) + len(other.nodes))))
        (ours, theirs), levels, corner = centred([one, Pattern.from_tree(other).moved(dx, dy).tree])
        return joined(*without_repeats(ours ^ theirs, levels), corner, corner)

    def keeps_apart(self, whole: Constellation) -> bool:
        """Whether no two of its parts are ever NEAR each other, from its time 0 on."""
        return whole.keeps_apart(NEAR, self.meter)

    def meetings(self, whole: Constellation) -> list[tuple[int, int]]:
        """The first and last time of each stretch in which two of its parts may be NEAR."""
        return [(first, last) for first, last, _, _ in whole.meetings(NEAR, self.meter)]

    def seek(self, model: Constellation, origin: int, among: range, agrees: bool) -> int | None:
        """The first of some generations whose cells are, or are not, the model's.

        The model's time 0 is generation `origin`.
        """
        if not agrees:
            self.meter.foresee(ROUND_TRIP * len(among))
        for generation in among:
            self.meter.charge(ROUND_TRIP)
            if self.consists_of(generation, [model.draw(generation - origin)]) == agrees:
                return generation
        return None

    def phases(self, cells: Cells, count: int) -> tuple[Cells, NDArray[np.int64]]:
        """The first `count` generations of any cells, one after another, and where each starts."""
        self._allow(len(cells) * count // _PHASES_PER_LIST)
        listed, starts = [], [0]
        for blocks in self._alone(cells, count):
            listed.append(to_cells(blocks))
            starts.append(starts[-1] + len(listed[-1]))
            if starts[-1] > _PHASES_PER_LIST * self.most_cells:
                raise TooManyCellsError(f"{count:,} of its phases have too many cells to keep")
        return np.concatenate(listed), np.array(starts)

    def populations(self, cells: Cells, count: int) -> NDArray[np.int64]:
        """Those of the first `count` generations of any cells."""
        universe, found = (
            PlainUniverse(self.rule, self.meter.memory // 2, self.meter.free()),
            [len(cells)],
        )
        universe.load_cells(cells)
        store = universe.to_store()
        while (left := count - len(found)) > 0:
            if not (more := store.sample(0, min(left, _AT_ONCE), universe.meter, inf, 0)):
                store.step(0, universe.meter)
            found += more or [store.population]
            self.meter.charge(max(len(more), 1) * (1 + found[-1] // CELLS_LISTED))
        return np.array(found)

    def envelope(self, cells: Cells, span: int) -> Cells:
        """Every cell that is alive in the first `span` generations of any cells."""
        used, recent, count = NO_CELLS, [], 0
        for blocks in self._alone(cells, span):
            recent.append(to_cells(blocks))
            self._allow(len(recent[-1]))
            if (count := count + len(recent[-1])) > 4 * len(used):
                used, recent, count = in_order(np.concatenate([used, *recent])), [], 0
                self._allow(len(used))
        return in_order(np.concatenate([used, *recent]))

    def _alone(self, cells: Cells, count: int) -> Iterator[Cells]:
        """The blocks of so many generations of any cells."""
        self.meter.foresee(ROUND_TRIP * count)
        universe = self._scratch = self._scratch or self._new_universe()
        universe.restore(Checkpoint(0, to_blocks(cells)))
        for generation in range(count):
            self.meter.charge(ROUND_TRIP)
            universe.advance(generation - universe.generation)
            yield universe.blocks()

    def orbit(self, cells: Cells, period: int, dx: int, dy: int) -> Orbit | None:
        """That of some cells alone, if they come back so moved after that time and no sooner."""
        listed, starts = self.phases(cells, period + 1)
        first, *later = np.split(listed, starts[1:-1])
        first = in_order(first)
        for time, phase in enumerate(later, 1):
            if len(phase) == len(first) and self.rule.is_in_step(time):
                shifts = in_order(phase) - first
                if (shifts == shifts[0]).all():
                    if (time, *shifts[0].tolist()) != (period, dx, dy):
                        return None
                    self._orbits.add(
                        found := Orbit(self.rule, listed[: starts[-2]], starts[:-1], dx, dy)
                    )
                    return found
        return None

    def is_true(self, orbit: Orbit) -> bool:
        """Whether its first phase, alone, is known to go through the others and come back."""
        return orbit in self._orbits

    def checksum(self, start: int, stop: int, draw: int) -> int:
        """The kernel's sum over the generations from `start`, and before `stop`."""
        total, now = 0, start
        while now < stop:
            log2 = min((now & -now or stop).bit_length(), (stop - now).bit_length()) - 1
            if (now, log2, draw) not in self._sums:
                own = self.at(now).checksum(log2, draw)
                self._sums[now, log2, draw] = pow(checksum.bases(draw).later, now, PRIME) * own
                self.save()
            total += self._sums[now, log2, draw]
            now += 1 << log2
        return total % PRIME
