"""A plain universe runs a pattern on HashLife alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.hashlife import HashLife, Sums
from lifecore.engines.store import EVERYWHERE
from lifecore.engines.work import BLOCKS_LISTED, Meter
from lifecore.errors import TooLargeError
from lifecore.kernels.lists.blocks import to_blocks, to_cells
from lifecore.kernels.trees.hashlife import ODD_STEP
from lifecore.rule import Rule
from lifecore.shapes.cells import Cells
from lifecore.shapes.quadtree import Quadtree

_BYTES_PER_BLOCK = 24
NOWHERE = -1  # the generation of a universe that an error has stopped, until it is restored


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A checkpoint is a generation to come back to.

    Its `blocks` are None if the store has saved its root instead.
    """

    generation: int
    blocks: NDArray[np.int64] | None


class PlainUniverse:
    """A plain universe holds a running pattern in a store, which may take `memory` bytes."""

    def __init__(
        self, rule: Rule, memory: int, meter: Meter, store: HashLife | None = None
    ) -> None:
        self.rule, self.memory, self.meter = rule, memory, meter
        self.generation = 0
        self._store = store
        self._most_blocks = memory // _BYTES_PER_BLOCK

    @property
    def is_on_tiles(self) -> bool:
        return False

    @property
    def population(self) -> int:
        """Returns the population, or 2**60 if it is more."""
        return self.to_store().population

    def load_cells(self, cells: Cells) -> None:
        self._load_blocks(to_blocks(cells))

    def load_tree(self, tree: Quadtree) -> None:
        """Replaces the pattern with `tree`, centred on (0, 0)."""
        self._forget()
        self.to_store().load_tree(tree)

    def to_store(self) -> HashLife:
        """Returns the HashLife store that holds the pattern, making it on first use."""
        if self.generation == NOWHERE:
            raise RuntimeError("an error has left the universe between two generations")
        self._store = self._store or HashLife(self.rule, self.memory)
        return self._store

    def advance(self, generations: int, lookahead: int = 0) -> object:
        """Runs so many generations, by one step for each binary digit. It ignores `lookahead`."""
        end = self.generation + generations
        with self._moving():
            while self.generation < end:
                log2 = self._next_step(end - self.generation)
                self.to_store().step(log2, self.meter)
                self.generation += 1 << max(log2, 0)
        return None

    def _next_step(self, ahead: int) -> int:
        """Returns the log2 of the next step, which is the lowest binary digit of `ahead`.

        Where the background blinks, an odd generation is left by ODD_STEP, and entered only at the
        end.
        """
        if not self.rule.is_in_step(self.generation):
            return ODD_STEP
        ahead = ahead - ahead % self.rule.background_period or 1
        return (ahead & -ahead).bit_length() - 1

    def checksum(self, log2: int, draw: int) -> Sums:
        """Advances 2**log2 generations, and returns the sums of all but the one it ends on.

        The present generation must be a multiple of 2**log2.
        """
        store = self.to_store()
        sums = store.checksum(log2, self.meter, draw)
        with self._moving():
            store.step(self._next_step(1 << log2), self.meter)
        self.generation += 1 << log2
        return sums

    def blocks(self, window: NDArray[np.int64] = EVERYWHERE) -> NDArray[np.int64]:
        """Returns all the pattern's blocks, or at least those in a window of blocks."""
        blocks = self._listed(window)
        if blocks is None:
            raise TooLargeError("the pattern is too large or too wide to list its cells")
        self.meter.charge(len(blocks) // BLOCKS_LISTED)
        return blocks

    def cells(self) -> Cells:
        return to_cells(self.blocks())

    def save(self) -> Checkpoint:
        """Returns a checkpoint from which `restore` can bring back the present generation."""
        if self.is_on_tiles:
            return Checkpoint(self.generation, self.blocks())
        store = self.to_store()
        store.saved[self.generation] = store.root
        return Checkpoint(self.generation, None)

    def restore(self, checkpoint: Checkpoint) -> None:
        self.generation = checkpoint.generation
        if checkpoint.blocks is None:
            self._forget()
            self.to_store().root = self.to_store().saved[checkpoint.generation]
        else:
            with self._moving():
                self._load_blocks(checkpoint.blocks)

    @contextmanager
    def _moving(self) -> Iterator[None]:
        """Marks the universe as NOWHERE if an error comes while the pattern is being moved.

        The cells may by then have moved when `generation` has not.
        """
        try:
            yield
        except BaseException:
            self.generation = NOWHERE
            self._forget()
            raise

    def _listed(self, window: NDArray[np.int64]) -> NDArray[np.int64] | None:
        return self.to_store().blocks(self._most_blocks, window)

    def _load_blocks(self, blocks: NDArray[np.int64]) -> None:
        self.to_store().load_blocks(blocks)

    def _forget(self) -> None:
        """Drops whatever holds the pattern outside the store."""
