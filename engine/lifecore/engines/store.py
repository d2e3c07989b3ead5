"""A store owns the memory behind HashLife. It grows up to a cap, and then collects garbage."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifecore.compiler.intrinsics import aligned_zeros, start_of
from lifecore.engines.programs import program_for
from lifecore.errors import TooLargeError
from lifecore.kernels.trees import hashlife, nodes
from lifecore.rule import Rule
from lifecore.shapes.quadtree import LEAF_LEVEL, MAX_LEVEL, Quadtree

BYTES_PER_NODE = 72  # record 32, slots up to 16, level, mark, population, and room to collect
_FIRST_CAPACITY, _SMALL_CAPACITY = 1 << 14, 1 << 18
_LEAST_CAPACITY, _MAX_CAPACITY = 1 << 10, 1 << 29
NODES_PER_LEVEL = 32  # more than one level of a recursion makes between checks for room
# A rule is compiled once enough squares have been stepped in it. A unit of HashLife's work counts
# as only one such step, since most of it is looking nodes up.
_GENERATIONS_PER_UNIT = 1

EVERYWHERE = np.array([[-1 << 62] * 2, [1 << 62] * 2])


class Store:
    """A store holds one pattern, the *root*, centred on (0, 0), and all that HashLife has learnt.

    `saved` maps keys of the caller's choice to earlier roots, which survive garbage collection.
    """

    def __init__(self, rule: Rule, memory: int) -> None:
        self.rule, self.memory = rule, memory
        self.collections = 0  # of garbage, each of which renumbers the nodes
        self.saved: dict[int, tuple[int, int]] = {}
        self._most_nodes = min(max(memory // BYTES_PER_NODE, _LEAST_CAPACITY), _MAX_CAPACITY)
        self.state = nodes.HEADER.new()
        self._program = program_for(rule)
        self.state.rule = self._program.address
        self.state.count = 1
        self.root = 0, hashlife.BASE_LEVEL
        self.frames = np.zeros((MAX_LEVEL + 4, hashlife.FRAME), np.int32)
        self.state.frames = self.frames.ctypes.data
        self._square = np.zeros(32, np.int32)  # scratch for the rows of a base node
        self.state.square = start_of(self._square)
        self._records = np.zeros((1, 8), np.int32)
        self._levels = np.zeros(1, np.int16)
        self._notes = _blank_notes(1)
        self._allocate(min(_FIRST_CAPACITY, self._most_nodes))

    @property
    def root(self) -> tuple[int, int]:
        """Returns the root's id and level."""
        return self.state.root, self.state.level

    @root.setter
    def root(self, root: tuple[int, int]) -> None:
        self.state.root, self.state.level = root

    @property
    def population(self) -> int:
        """Returns the root's population, or 2**60 if it is more."""
        return nodes.population(self.state, *self.root)

    def load_tree(self, tree: Quadtree) -> None:
        """Makes `tree` the root, with its centre on (0, 0)."""
        ids = np.zeros(1 + len(tree.leaves) + len(tree.nodes), np.int64)
        self.root = 0, tree.level
        while not self.has_room(tree.level, len(ids)):
            self._make_room(len(ids))
        leaves = np.ascontiguousarray(tree.leaves, np.uint16).view(np.int64)
        nodes.adopt(self.state, leaves, np.ascontiguousarray(tree.nodes, np.int64), ids)
        self.root = int(ids[-1]), tree.level

    def load_blocks(self, blocks: NDArray[np.int64]) -> None:
        """Builds the root from `blocks`, which it reorders."""
        reach = int(np.abs(blocks[:, :2]).max(initial=1))
        level = reach.bit_length() + 4
        corner = -1 << reach.bit_length()
        self.root = 0, level
        made = 0
        while True:
            before = self.state.count
            if self.has_room(level):
                root = nodes.build(self.state, blocks, 0, len(blocks), level, corner, corner)
                if root != nodes.UNKNOWN:
                    self.root = root, level
                    return
            made = max(made, self.state.count - before)
            self._make_room(made + NODES_PER_LEVEL * level)

    def tree(self, x: int, y: int) -> Quadtree:
        """Returns the root as an immutable quadtree, with its centre on (x, y)."""
        root, level = self.root
        ids = self._reach([root], with_results=False)
        ids = ids[np.argsort(self._levels[ids], kind="stable")]
        is_leaf = self._levels[ids] == LEAF_LEVEL
        leaves, inner = ids[is_leaf], ids[~is_leaf]
        self._marks[ids] = np.arange(1, len(ids) + 1)
        rows = np.column_stack([self._levels[inner], self._marks[self._records[inner, :4]]])
        self._marks[ids] = 0
        if not root:
            rows = np.array([[level, 0, 0, 0, 0]], np.int32)
        half = 1 << level - 1
        population = self.population
        known = population if population < nodes.MOST_COUNTED else None
        return Quadtree(self._records[leaves].view(np.uint16), rows, x - half, y - half, known)

    def blocks(self, most: int, window: NDArray[np.int64] = EVERYWHERE) -> NDArray[np.int64] | None:
        """Returns the root's blocks that are in or beside a window, which is counted in blocks.

        Returns None if there are more than `most`, or if the root reaches past 2**61.
        """
        root, level = self.root
        if level > 62:
            return None
        out = np.empty((min(most, self.population) + 1, 3), np.int64)
        corner = -1 << level - 4
        count = nodes.unbuild(self.state, root, level, corner, corner, window, out, 0)
        return out[:count] if count < len(out) else None

    def reserve(self, count: int) -> range:
        """Sets aside `count` ids for another thread to hand out, and returns them."""
        ids = range(self.state.count, self.state.count + count)
        self._levels[ids.start : ids.stop] = 0
        self.state.count = ids.stop
        return ids

    def clear_way(self, level: int) -> None:
        """Makes enough room for a kernel to make progress from a root of `level`."""
        self._program.note(_GENERATIONS_PER_UNIT * self.state.work)  # that of the kernel before
        while not self.has_room(level, NODES_PER_LEVEL * level):
            self._make_room(2 * NODES_PER_LEVEL * level)

    def has_room(self, level: int, more: int = 0) -> bool:
        """Tells whether `more` nodes fit, besides a recursion from `level`.

        It also sets the count of nodes at which kernels stop.
        """
        self.state.room = room = self.capacity - NODES_PER_LEVEL * level
        return bool(self.state.count + more <= room)

    def _make_room(self, wanted: int) -> None:
        """Grows the store or, at its cap, collects garbage to leave room for `wanted` nodes."""
        capacity = self.capacity
        if capacity < self._most_nodes:
            self._allocate(
                min((4 if capacity < _SMALL_CAPACITY else 2) * capacity, self._most_nodes)
            )
            return
        count = self.state.count
        level = self.root[1]
        wanted += NODES_PER_LEVEL * (level + 4)
        held = [self.root[0], *(root for root, _ in self.saved.values())]
        working = np.concatenate([held, self.frames[: level + 1].ravel()])
        newest = np.concatenate([working, np.arange(count - count // 8, count)])
        # Keep as much as leaves room to work in; a store left fuller would collect again at once.
        for roots, with_results, share in (
            (newest, True, 0.6),
            (working, True, 0.6),
            (working, False, 0.9),
        ):
            ids = self._reach(roots, with_results)
            if len(ids) + wanted <= share * capacity:
                self._keep_only(np.sort(ids[self._levels[ids] > 0]))
                return
        raise TooLargeError(f"the pattern does not fit in {self.memory / 2**20:.3g} MB of memory")

    def _reach(self, roots: Any, with_results: bool) -> NDArray[np.int64]:
        """Returns the ids of the nodes that can be reached from `roots`."""
        found = np.empty(self.state.count, np.int64)
        return found[: nodes.reach(self.state, np.asarray(roots, np.int64), with_results, found)]

    def _keep_only(self, ids: NDArray[np.int64]) -> None:
        """Packs these nodes together, in order, and forgets results that are not among them."""
        count = self.state.count
        renumbered = np.full(count + 1, nodes.UNKNOWN, np.int32)  # the last place is UNKNOWN's own
        renumbered[0] = 0
        renumbered[ids] = np.arange(1, len(ids) + 1)
        for start in range(0, len(ids), _FIRST_CAPACITY):
            some = ids[start : start + _FIRST_CAPACITY]
            records, levels = self._records[some], self._levels[some]
            links = (
                np.flatnonzero(levels > LEAF_LEVEL)[:, None],
                [0, 1, 2, 3, nodes.FULL, nodes.PARTIAL],  # a record's quadrants and its two results
            )
            records[links] = renumbered[records[links]]
            places = slice(1 + start, 1 + start + len(some))
            self._records[places], self._levels[places] = records, levels
        self.frames[:] = np.maximum(renumbered[self.frames], 0)
        self.root = int(renumbered[self.root[0]]), self.root[1]
        self.saved = {key: (int(renumbered[n]), level) for key, (n, level) in self.saved.items()}
        self.state.count = len(ids) + 1
        self.collections += 1
        self._carry_notes(np.append(0, ids), len(self._records))
        self._rebuild_slots()

    def _allocate(self, capacity: int) -> None:
        if capacity > len(self._records):
            # Untouched pages cost nothing, so a large store takes all it may need, and never moves.
            count = self.state.count
            size = capacity if capacity <= _SMALL_CAPACITY else self._most_nodes
            records = aligned_zeros(8 * size, np.int32).reshape(-1, 8)
            levels = np.zeros(size, np.int16)
            records[:count], levels[:count] = self._records[:count], self._levels[:count]
            self._records, self._levels = records, levels
            self._marks = np.zeros(size, np.int32)
            self._carry_notes(np.arange(count), size)
        self.capacity = capacity
        self._rebuild_slots()

    def _carry_notes(self, ids: NDArray[np.int64], size: int) -> None:
        """Makes notes for `size` nodes, and copies those of `ids` to the first places."""
        notes = self._notes
        self._notes = _blank_notes(size)
        for name, old in notes.items():
            if old[: ids[-1] + 1].any():  # most are never used, and need not be touched
                self._notes[name][: len(ids)] = old[ids]

    def _rebuild_slots(self) -> None:
        """Gives the kernels the arrays' addresses, and enters every node in a new hash table."""
        self._slots = np.zeros(1 << (3 * self.capacity // 2).bit_length(), np.int32)
        for name in ("records", "levels", "marks", "slots"):
            setattr(self.state, name, start_of(getattr(self, f"_{name}")))
        for name, notes in self._notes.items():
            setattr(self.state, name, start_of(notes))
        self.state.slot_mask = len(self._slots) - 1
        nodes.fill_slots(self.state)


def _blank_notes(size: int) -> dict[str, NDArray[np.int64]]:
    """Returns empty arrays for the *notes*: what kernels work out about a node when asked.

    Those are its population, its checksum over time, and its fingerprint. Memory is taken for them
    only where they are written.
    """
    words = {"populations": 1, "sums": 3, "prints": 2}
    return {name: np.zeros((size, count), np.int64) for name, count in words.items()}
