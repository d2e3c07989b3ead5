"""The memory behind HashLife: it grows up to a cap, and then collects garbage."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import TooLargeError
from lifecore.kernels import SLICE, hashlife, nodes
from lifecore.kernels.memory import aligned_zeros, start_of
from lifecore.meter import Meter
from lifecore.quadtree import LEAF_LEVEL, MAX_LEVEL, Quadtree
from lifecore.rule import Rule
from lifecore.team import helped

BYTES_PER_NODE = 72  # record 32, slots up to 16, level, mark, population, and room to collect
_FIRST_CAPACITY, _SMALL = 1 << 14, 1 << 18
_LEAST_CAPACITY, _MAX_CAPACITY = 1 << 10, 1 << 29
_ALONE = 40_000  # work that a step does before other threads are worth waking
_HELPERS_SHARE = 1 << 16  # ids given to another thread at a time
_NODES_PER_LEVEL = 32  # more than one level of a recursion makes between checks for room


class Store:
    """Holds one pattern, the *root*, centred on (0, 0), and all that HashLife has learnt.

    `saved` maps keys of the caller's choice to earlier roots, which survive garbage collection.
    """

    def __init__(self, rule: Rule, memory: int) -> None:
        self.rule, self.memory = rule, memory
        self._halt = aligned_zeros(8, np.int64)
        self._helpers: list[tuple[Any, Any, NDArray[np.int32]]] = []  # headers and frames
        self.saved: dict[int, tuple[int, int]] = {}
        self._most = min(max(memory // BYTES_PER_NODE, _LEAST_CAPACITY), _MAX_CAPACITY)
        self._head, self._state = nodes.HEADER.new()  # one record, for kernels and for Python
        self._state.rule, self._state.count = self.rule.mask, 1
        self._state.threads, self._state.halt = 1, self._halt.ctypes.data
        self.root = 0, hashlife.BASE_LEVEL
        self._frames = np.zeros((MAX_LEVEL + 4, hashlife.FRAME), np.int32)
        self._state.frames = self._frames.ctypes.data
        self._records = np.zeros((1, 8), np.int32)
        self._levels = np.zeros(1, np.int16)
        self._allocate(min(_FIRST_CAPACITY, self._most))

    @property
    def root(self) -> tuple[int, int]:
        """The root's id and level."""
        return self._state.root, self._state.level

    @root.setter
    def root(self, root: tuple[int, int]) -> None:
        self._state.root, self._state.level = root

    @property
    def population(self) -> int:
        """The root's population, or 2**60 if it is more."""
        return nodes.population(self._head, *self.root)

    def load_tree(self, tree: Quadtree) -> None:
        """Make `tree` the root, with its centre on (0, 0)."""
        ids = np.zeros(1 + len(tree.leaves) + len(tree.nodes), np.int64)
        self.root = 0, tree.level
        while not self._has_room(tree.level, len(ids)):
            self._make_room(len(ids))
        leaves = np.ascontiguousarray(tree.leaves, np.uint16).view(np.int64)
        nodes.adopt(self._head, leaves, np.ascontiguousarray(tree.nodes, np.int64), ids)
        self.root = int(ids[-1]), tree.level

    def load_blocks(self, blocks: NDArray[np.int64]) -> None:
        """Make the root from `blocks`, which are reordered."""
        reach = int(np.abs(blocks[:, :2]).max(initial=1))
        level, corner = reach.bit_length() + 4, -1 << reach.bit_length()
        self.root = 0, level
        made = 0
        while True:
            before = self._state.count
            if self._has_room(level):
                root = nodes.build(self._head, blocks, 0, len(blocks), level, corner, corner)
                if root != nodes.UNKNOWN:
                    self.root = root, level
                    return
            made = max(made, self._state.count - before)
            self._make_room(made + _NODES_PER_LEVEL * level)

    def tree(self, x: int, y: int) -> Quadtree:
        """The root as a value, with its centre on (x, y)."""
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
        return Quadtree(self._records[leaves].view(np.uint16), rows, x - half, y - half)

    def blocks(self, most: int) -> NDArray[np.int64] | None:
        """The root's blocks; None if there are more than `most`, or they lie past 2**61."""
        root, level = self.root
        if level > 62:
            return None
        out = np.empty((min(most, self.population) + 1, 3), np.int64)
        corner = -1 << level - 4
        count = nodes.unbuild(self._head, root, level, corner, corner, out, 0)
        return out[:count] if count < len(out) else None

    def step(self, log2: int, meter: Meter, allowance: float = math.inf, jobs: int = 1) -> bool:
        """Advance the root 2**log2 generations; False if that takes more than `allowance`."""
        start, result = meter.spent, nodes.UNKNOWN
        while result == nodes.UNKNOWN and (left := start + allowance - meter.spent) > 0:
            alone = jobs == 1 or meter.spent == start
            root, level = self._prepare(
                log2, min(SLICE if jobs == 1 or not alone else _ALONE, left)
            )
            if not root:
                result = 0
            elif alone:
                result = hashlife.step(self._head, root, level, log2)
            else:
                result = self._step_together(root, level, log2, jobs)
            if result != nodes.UNKNOWN:
                self.root = result, level - 1
            meter.charge(self._state.work)
        return result != nodes.UNKNOWN

    def _step_together(self, root: int, level: int, log2: int, jobs: int) -> int:
        """One slice of a step. The first thread to finish, or to run out, halts the others."""
        share = min(_HELPERS_SHARE, self._capacity // (8 * jobs))
        reserve = _NODES_PER_LEVEL * level
        while len(self._helpers) < jobs - 1:
            self._helpers.append((*nodes.HEADER.new(), np.zeros_like(self._frames)))
        heads = []
        for thread, (head, state, frames) in enumerate(self._helpers[: jobs - 1], 1):
            count, end = state.count, state.end
            if count + 2 * reserve > end:
                if share < 4 * reserve or not self._has_room(level, share):
                    break
                count, end = self._state.count, self._state.count + share
                self._levels[count:end], self._state.count = 0, end
            head.base[0] = self._head
            state.count, state.room, state.end = count, end - reserve, end
            state.thread, state.threads, state.frames = thread, jobs, frames.ctypes.data
            heads.append(head)

        results = []

        def step(head: Any) -> None:
            results.append(hashlife.step(head, root, level, log2))
            self._halt[0] = 1

        self._state.threads = jobs
        with helped(step, heads):
            step(self._head)
        self._state.threads, self._halt[0] = 1, 0
        return max(results)

    def tally(self, log2: int, meter: Meter) -> int:
        """A weighted sum of the root's populations over its next 2**log2 generations."""
        total = nodes.UNKNOWN
        while total == nodes.UNKNOWN:
            root, level = self._prepare(log2, SLICE, wider=1)  # the counted square drifts
            total = hashlife.tally(self._head, root, level, log2)
            meter.charge(self._state.work)
        return total

    def _prepare(self, log2: int, work: float, wider: int = 0) -> tuple[int, int]:
        level = max(self._state.level, log2 + 1) + 2 + wider
        if level > MAX_LEVEL:
            raise TooLargeError(f"the pattern or the run is past the limit of 2^{MAX_LEVEL - 4}")
        while not self._has_room(level, _NODES_PER_LEVEL * level):
            self._make_room(2 * _NODES_PER_LEVEL * level)
        hashlife.fit_root(self._head, log2, wider)
        self._state.work, self._state.work_limit = 0, int(work)
        return self.root

    def _has_room(self, level: int, more: int = 0) -> bool:
        self._state.room = room = self._capacity - _NODES_PER_LEVEL * level
        return bool(self._state.count + more <= room)

    def _make_room(self, wanted: int) -> None:
        capacity = self._capacity
        if capacity < self._most:
            self._allocate(min((4 if capacity < _SMALL else 2) * capacity, self._most))
            return
        count, level = self._state.count, self.root[1]
        wanted += _NODES_PER_LEVEL * (level + 4)
        held = [self.root[0], *(root for root, _ in self.saved.values())]
        working = np.concatenate([held, self._frames[: level + 1].ravel()])
        newest = np.concatenate([working, np.arange(count - count // 8, count)])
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
        found = np.empty(self._state.count, np.int64)
        return found[: nodes.reach(self._head, np.asarray(roots, np.int64), with_results, found)]

    def _keep_only(self, ids: NDArray[np.int64]) -> None:
        """Pack these nodes together, in order, and forget results that are not among them."""
        count = self._state.count
        renumbered = np.full(count + 1, nodes.UNKNOWN, np.int32)  # the last place is UNKNOWN's own
        renumbered[0], renumbered[ids] = 0, np.arange(1, len(ids) + 1)
        for start in range(0, len(ids), _FIRST_CAPACITY):
            some = ids[start : start + _FIRST_CAPACITY]
            records, levels = self._records[some], self._levels[some]
            links = (
                np.flatnonzero(levels > LEAF_LEVEL)[:, None],
                [0, 1, 2, 3, nodes.FULL, nodes.PARTIAL],
            )
            records[links] = renumbered[records[links]]
            places = slice(1 + start, 1 + start + len(some))
            self._records[places], self._levels[places] = records, levels
        self._frames[:] = np.maximum(renumbered[self._frames], 0)
        self.root = int(renumbered[self.root[0]]), self.root[1]
        self.saved = {key: (int(renumbered[n]), level) for key, (n, level) in self.saved.items()}
        self._state.count = len(ids) + 1
        self._helpers.clear()
        self._index()

    def _allocate(self, capacity: int) -> None:
        if capacity > len(self._records):
            # Untouched pages cost nothing, so a large store takes all it may need, and never moves.
            count, size = self._state.count, capacity if capacity <= _SMALL else self._most
            records = aligned_zeros(8 * size, np.int32).reshape(-1, 8)
            levels = np.zeros(size, np.int16)
            records[:count], levels[:count] = self._records[:count], self._levels[:count]
            self._records, self._levels, self._marks = records, levels, np.zeros(size, np.int32)
        self._capacity = capacity
        self._index()

    def _index(self) -> None:
        self._slots = np.zeros(1 << (3 * self._capacity // 2).bit_length(), np.int32)
        self._populations = np.zeros(self._capacity, np.int64)
        self._tallies = np.zeros((self._capacity, 2), np.int64)
        for name in ("records", "levels", "marks", "slots", "populations", "tallies"):
            setattr(self._state, name, start_of(getattr(self, f"_{name}")))
        self._state.slot_mask = len(self._slots) - 1
        nodes.fill_slots(self._head)
