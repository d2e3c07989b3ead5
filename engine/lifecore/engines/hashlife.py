"""HashLife: advancing a store's root by a power of two, on one thread or several."""

import ctypes
import math
from typing import Any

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

_ALONE = 40_000  # work that a step does before other threads are worth waking
_SQUARE_WORK = 100  # to put a square together from 16 x 16 others
_HELPERS_SHARE = 1 << 16  # ids given to another thread at a time


class HashLife(Store):
    def __init__(self, rule: Rule, memory: int) -> None:
        super().__init__(rule, memory)
        self._halt = aligned_zeros(8, np.int64)
        self._helpers: list[tuple[Any, NDArray[np.int32]]] = []  # headers and frames
        self._helped_after = 0  # collections; the next one takes back the helpers' ids
        self.state.threads, self.state.halt = 1, self._halt.ctypes.data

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
        """The populations after up to `count` steps, each of which adds `pay` to the allowance."""
        self._prepare(log2, min(allowance, SLICE))
        out = np.empty(count, np.int64)
        done = hashlife.sample(self.state, log2, ROUND_TRIP, int(min(pay, SLICE // count)), out)
        meter.charge(self.state.work)
        populations: list[int] = out[:done].tolist()
        return populations

    def _step_together(self, root: int, level: int, log2: int, jobs: int) -> int:
        """One slice of a step. The first thread to finish, or to run out, halts the others."""
        share = min(_HELPERS_SHARE, self.capacity // (8 * jobs))
        reserve = NODES_PER_LEVEL * level
        if self._helped_after != self.collections:
            self._helpers, self._helped_after = [], self.collections
        while len(self._helpers) < jobs - 1:
            self._helpers.append((nodes.HEADER.new(), np.zeros_like(self.frames)))
        heads = []
        for thread, (state, frames) in enumerate(self._helpers[: jobs - 1], 1):
            count, end = state.count, state.end
            if count + 2 * reserve > end:
                if share < 4 * reserve or not self.has_room(level, share):
                    break
                ids = self.reserve(share)
                count, end = ids.start, ids.stop
            ctypes.pointer(state)[0] = self.state
            state.count, state.room, state.end = count, end - reserve, end
            state.thread, state.threads, state.frames = thread, jobs, frames.ctypes.data
            heads.append(state)

        results = []

        def step(head: Any) -> None:
            results.append(hashlife.step(head, root, level, log2))
            self._halt[0] = 1

        self.state.threads = jobs
        with helped(step, heads):
            step(self.state)
        self.state.threads, self._halt[0] = 1, 0
        return max(results)

    def step_around(self, log2: int, x: int, y: int, level: int, meter: Meter) -> tuple[int, int]:
        """Step only a square of that level around a point, and keep its middle as the root.

        Returns where the point now is: within a 32nd of the square's side from its centre.
        """
        grain, (_, whole) = level - 4, self._prepare(level, 0)
        column, row = (n + (1 << grain - 1) >> grain for n in (x, y))
        corner = (1 << whole - 1) - (1 << level - 1) >> grain
        self.root = nodes.square_at(self.state, corner + column, corner + row, level, grain), level
        result = nodes.UNKNOWN
        while result == nodes.UNKNOWN:
            self.clear_way(level)
            self.state.work, self.state.work_limit = 0, SLICE
            result = hashlife.step(self.state, *self.root, log2) if self.root[0] else 0
            meter.charge(self.state.work + _SQUARE_WORK)
        self.root = result, level - 1
        return x - (column << grain), y - (row << grain)

    def checksum(self, log2: int, meter: Meter, draw: int) -> int:
        """The sum in `kernels.trees.checksum`, over the root's next 2**log2 generations."""
        from lifecore.kernels.trees import checksum  # which a plain run need not load

        total = nodes.UNKNOWN
        while total == nodes.UNKNOWN:
            root, level = self._prepare(log2, SLICE, wider=1)  # the summed square drifts
            total = checksum.of_step(self.state, root, level, log2, draw, *checksum.tables(draw))
            meter.charge(self.state.work)
        across, down, _ = checksum.bases(draw)
        corner = pow(across * down, -1 << level - 1, PRIME)
        return total * corner % PRIME

    def fingerprint(self, meter: Meter) -> int:
        """A hash of the root's cells that is the same wherever they lie."""
        from lifecore.kernels.trees import checksum

        root, level = self._prepare(0, SLICE)
        checksum.of_node(self.state, root, level, *checksum.tables(0))
        meter.charge(self.state.work)
        upright, turned = self._notes["prints"][root].tolist()
        return int((upright - 1) * (turned - 1) * checksum.over_side(level) % PRIME)

    def _prepare(self, log2: int, work: float, wider: int = 0) -> tuple[int, int]:
        level = max(self.state.level, log2 + 1) + 2 + wider
        if level > MAX_LEVEL:
            raise TooLargeError(f"the pattern or the run is past the limit of 2^{MAX_LEVEL - 4}")
        self.clear_way(level)
        hashlife.fit_root(self.state, log2, wider)
        self.state.work, self.state.work_limit = 0, int(work)
        return self.root
