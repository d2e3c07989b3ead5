"""Advancing a pattern's cells or tree, with a store that is kept from one call to the next."""

from collections import deque

from lifecore.cells import Cells, in_order
from lifecore.kernels.blocks import to_blocks
from lifecore.meter import Meter
from lifecore.pattern import MAX_CELLS
from lifecore.quadtree import Quadtree
from lifecore.rule import LIFE, Rule
from lifecore.store import Store
from lifecore.team import cores
from lifecore.universe import Universe

DEFAULT_MEMORY = 2 << 30
_MOST_THREADS = 4  # by default; more would mostly wait for each other

_idle: deque[Store] = deque(maxlen=1)


def tree_of(cells: Cells) -> Quadtree:
    store = Store(LIFE, DEFAULT_MEMORY)
    store.load_blocks(to_blocks(cells))
    return store.tree(0, 0)


def _take_store(rule: Rule, memory: int) -> Store:
    try:
        store = _idle.pop()  # while we hold it, other threads make their own
    except IndexError:
        return Store(rule, memory)
    return store if (store.rule, store.memory) == (rule, memory) else Store(rule, memory)


def advance(
    shape: Cells | Quadtree, rule: Rule, generations: int, jobs: int | None, memory: int | None
) -> Cells | Quadtree:
    memory = (memory or DEFAULT_MEMORY) * 2 // 3  # the rest is for tiles
    store = _take_store(rule, memory)
    universe = Universe(rule, memory, Meter(), store, jobs or min(cores(), _MOST_THREADS))
    x = y = 0
    if isinstance(shape, Quadtree):
        x, y = (corner + (1 << shape.level - 1) for corner in (shape.left, shape.top))
        universe.load_tree(shape)
    else:
        universe.load_cells(shape)
    universe.advance(generations)
    after: Cells | Quadtree
    if (
        universe.is_on_tiles
        and universe.population <= min(MAX_CELLS, memory // 64)
        and not (x or y)
    ):
        after = in_order(universe.cells())
    else:
        after = universe.to_store().tree(x, y)
    _idle.append(store)
    return after
