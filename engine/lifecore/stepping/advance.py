"""This module advances cells or a tree, with a store that is kept from one call to the next."""

from collections import deque

from lifecore.engines.hashlife import HashLife
from lifecore.engines.work import Meter
from lifecore.kernels.lists.blocks import to_blocks, to_cells_in_order
from lifecore.rule import LIFE, Rule
from lifecore.shapes.cells import MAX_CELLS, Cells
from lifecore.shapes.quadtree import Quadtree
from lifecore.stepping.universe import Universe

DEFAULT_MEMORY = 2 << 30
_BYTES_PER_CELL = 64  # while a list of cells is sorted

_idle_store: deque[HashLife] = deque(maxlen=1)


def tree_of(cells: Cells) -> Quadtree:
    """Returns some cells as a quadtree that is centred on (0, 0)."""
    store = HashLife(LIFE, DEFAULT_MEMORY)
    store.load_blocks(to_blocks(cells))
    return store.tree(0, 0)


def _take_store(rule: Rule, memory: int) -> HashLife:
    """Returns the idle store if it has this rule and memory, or else a new one."""
    try:
        store = _idle_store.pop()  # while we hold it, other threads make their own
    except IndexError:
        return HashLife(rule, memory)
    return store if (store.rule, store.memory) == (rule, memory) else HashLife(rule, memory)


def advance(
    shape: Cells | Quadtree, rule: Rule, generations: int, jobs: int, memory: int | None
) -> Cells | Quadtree:
    """Returns a pattern that many generations on, as cells or as a quadtree.

    On a bounded grid, `shape` must be cells.
    """
    memory = memory or DEFAULT_MEMORY
    if rule.grid:
        from lifecore.stepping.bounded import advance_on_grid  # whose kernels few runs need

        assert not isinstance(shape, Quadtree)
        return advance_on_grid(shape, rule, generations, memory, Meter())
    memory = memory * 2 // 3  # for HashLife; its tiles take half as much again
    store = _take_store(rule, memory)
    universe = Universe(rule, memory, Meter(), store, jobs)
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
        and universe.population <= min(MAX_CELLS, memory // _BYTES_PER_CELL)
        and not (x or y)  # a tree is run about its own centre, which may be too far off for a list
    ):
        after = to_cells_in_order(universe.blocks())
    else:
        after = universe.to_store().tree(x, y)
    _idle_store.append(store)
    return after
