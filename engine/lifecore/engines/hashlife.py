"""This module advances a store's root by a power of two, on one thread or several."""

import ctypes
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.compiler.intrinsics import PRIME, aligned_zeros
from lifecore.engines.store import NODES_PER_LEVEL, Store
from lifecore.engines.threads import helped
from lifecore.engines.work import ROUND_TRIP, Meter
from lifecore.errors import TooLargeError
from lifecore.kernels import SLICE
from lifecore.kernels.trees import hashlife, nodes
from lifecore.rule import Rule
from lifecore.shapes.quadtree import MAX_LEVEL

_WORK_BEFORE_THREADS = 40_000  # a step does this much before others are worth waking
_SQUARE_WORK = 100  # to put a square together from 16 x 16 others
_IDS_PER_HELPER = 1 << 16  # ids given to another thread at a time


class Sums(NamedTuple):
    """These are sums over some generations, modulo the prime."""

    checksum: int
    populations: int


class HashLife(Store):
    """A HashLife is a store that can also advance its root, and take checksums of it."""

    def __init__(self, rule: Rule, memory: int) -> None:
        super().__init__(rule, memory)
        self._halt = aligned_zeros(8, np.int64)
        self._helpers: list[tuple[Any, NDArray[np.int32]]] = []  # headers and frames
        self._helped_after = 0  # collections; the next one takes back the helpers' ids
        self.state.threads = 1
        self.state.halt = self._halt.ctypes.data

    def step(self, log2: int, meter: Meter, allowance: float = math.inf, jobs: int = 1) -> bool:
        """Advances the root 2**log2 generations.

        Returns False, with the pattern where it was, if that takes more work than `allowance`.
        """
        start = meter.spent
        result = nodes.UNKNOWN
        while result == nodes.UNKNOWN:
            work_left = start + allowance - meter.spent
            if work_left <= 0:
                break
            alone = jobs == 1 or meter.spent == start
            work = _WORK_BEFORE_THREADS if alone and jobs != 1 else SLICE
            root, level = self._prepare(log2, min(work, work_left))
            if not root:
                result = 0
            elif alone:
                result = hashlife.step(self.state, root, level, log2)
            else:
                result = self._step_together(root, level, log2, jobs)
            if result != nodes.UNKNOWN:
                self.root = result, level - 1
            meter.charge(self.state.work)
        return result != nodes.UNKNOWN

    def sample(
        self, log2: int, count: int, meter: Meter, allowance: float, pay: float
    ) -> list[int]:
        """Takes up to `count` steps of 2**log2 generations, and returns the population after each.

        Each step adds `pay` to the `allowance` of work.
        """
        self._prepare(log2, min(allowance, SLICE))
        out = np.empty(count, np.int64)
        done = hashlife.sample(self.state, log2, ROUND_TRIP, int(min(pay, SLICE // count)), out)
        meter.charge(self.state.work)
        populations: list[int] = out[:done].tolist()
        return populations

    def _step_together(self, root: int, level: int, log2: int, jobs: int) -> int:
        """Runs one slice of a step on several threads, and returns its result or UNKNOWN.

        The first thread to finish, or to run out, halts the others.
        """
        share = min(_IDS_PER_HELPER, self.capacity // (8 * jobs))
        reserve = NODES_PER_LEVEL * level
        if self._helped_after != self.collections:
            self._helpers = []
            self._helped_after = self.collections
        while len(self._helpers) < jobs - 1:
            self._helpers.append((nodes.HEADER.new(), np.zeros_like(self.frames)))
        headers = []
        for thread, (state, frames) in enumerate(self._helpers[: jobs - 1], 1):
            count, end = state.count, state.end
            if count + 2 * reserve > end:
                if share < 4 * reserve or not self.has_room(level, share):
                    break
                ids = self.reserve(share)
                count, end = ids.start, ids.stop
            ctypes.pointer(state)[0] = self.state
            state.count, state.end = count, end
            state.room = end - reserve
            state.thread, state.threads = thread, jobs
            state.frames = frames.ctypes.data
            headers.append(state)

        results = []

        def step(header: Any) -> None:
            results.append(hashlife.step(header, root, level, log2))
            self._halt[0] = 1

        self.state.threads = jobs
        with helped(step, headers):
            step(self.state)
        self.state.threads = 1
        self._halt[0] = 0
        return max(results)

    def step_around(self, log2: int, x: int, y: int, level: int, meter: Meter) -> tuple[int, int]:
        """Steps only a square of that level around a point, and keeps its middle as the root.

        Returns where the point now is, which is within a 32nd of the square's side from its centre.
        """
        grain = level - 4  # the square is put together from 16 x 16 nodes of this level
        _, root_level = self._prepare(level, 0)
        column, row = (n + (1 << grain - 1) >> grain for n in (x, y))
        corner = (1 << root_level - 1) - (1 << level - 1) >> grain
        self.root = nodes.square_at(self.state, corner + column, corner + row, level, grain), level
        result = nodes.UNKNOWN
        while result == nodes.UNKNOWN:
            self.clear_way(level)
            self.state.work, self.state.work_limit = 0, SLICE
            result = hashlife.step(self.state, *self.root, log2) if self.root[0] else 0
            meter.charge(self.state.work + _SQUARE_WORK)
        self.root = result, level - 1
        return x - (column << grain), y - (row << grain)

    def checksum(self, log2: int, meter: Meter, draw: int) -> Sums:
        """Returns the sums in `kernels.trees.checksum` over the root's next 2**log2 generations."""
        from lifecore.kernels.trees import checksum  # which a plain run need not load

        total = nodes.UNKNOWN
        while total == nodes.UNKNOWN:
            root, level = self._prepare(log2, SLICE, wider=1)  # the summed square drifts
            total = checksum.of_step(self.state, root, level, log2, draw, *checksum.tables(draw))
            meter.charge(self.state.work)
        across, down, _ = checksum.bases(draw)
        corner = pow(across * down, -1 << level - 1, PRIME)
        return Sums(total * corner % PRIME, int(self._notes["sums"][root, checksum.POPULATIONS]))

    def fingerprint(self, meter: Meter) -> int:
        """Returns a hash of the root's cells that is the same wherever they lie."""
        from lifecore.kernels.trees import checksum

        root, level = self._prepare(0, SLICE)
        checksum.of_node(self.state, root, level, *checksum.tables(0))
        meter.charge(self.state.work)
        upright, turned = self._notes["prints"][root].tolist()
        return int((upright - 1) * (turned - 1) * checksum.over_side(level) % PRIME)

    def _prepare(self, log2: int, work: float, wider: int = 0) -> tuple[int, int]:
        """Sizes the root for a step, makes room and sets the work limit. Returns the root."""
        level = max(self.state.level, log2 + 1) + 2 + wider
        if level > MAX_LEVEL:
            raise TooLargeError(f"the pattern or the run is past the limit of 2^{MAX_LEVEL - 4}")
        self.clear_way(level)
        hashlife.fit_root(self.state, log2, wider)
        self.state.work, self.state.work_limit = 0, int(work)
        return self.root
