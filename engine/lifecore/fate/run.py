"""A pattern's history, any generation of which can be visited."""

from bisect import bisect_right, insort

from lifecore.cells import Cells
from lifecore.errors import TooLargeError, TooManyCellsError
from lifecore.grid import Grid
from lifecore.kernels.blocks import to_cells
from lifecore.kernels.hashlife import WEIGHT
from lifecore.meter import Meter
from lifecore.objects.survey import Survey
from lifecore.pattern import Pattern
from lifecore.quadtree import Quadtree
from lifecore.universe import Checkpoint, Universe

LAST_GENERATION = 1 << 52  # keeps every coordinate well inside 64 bits
_BYTES_PER_CELL = 160  # a proof holds several generations' cells, and sorts them


class Run:
    """Keeps checkpoints, and returns to the nearest one before the generation asked for."""

    def __init__(self, pattern: Pattern, memory: int, meter: Meter) -> None:
        self.rule, self.memory, self.meter = pattern.rule, memory, meter
        self.most_cells = memory // _BYTES_PER_CELL
        self.universe = Universe(pattern.rule, memory // 2, meter)
        if max(pattern.width, pattern.height) >= LAST_GENERATION:
            raise TooLargeError("it is over 2^52 wide")
        if pattern.population > self.most_cells and isinstance(pattern.shape, Quadtree):
            self.universe.load_tree(pattern.shape)
        else:
            meter.charge(pattern.population // 8)
            self.universe.load_cells(pattern.cells_in_box())  # work depends on nothing else
        self._checkpoints: dict[int, Checkpoint] = {}
        self._saved: list[int] = []
        self._bytes_saved = 0
        self.save()

    def save(self) -> None:
        generation = self.universe.generation
        if generation in self._checkpoints:
            return
        if self._bytes_saved > self.memory // 8:
            self.universe.to_store()  # where checkpoints share what they have in common
        self._checkpoints[generation] = checkpoint = self.universe.save()
        self._bytes_saved += 0 if checkpoint.blocks is None else checkpoint.blocks.nbytes
        insort(self._saved, generation)

    def at(self, generation: int) -> Universe:
        """The universe, brought to that generation."""
        universe = self.universe
        if generation != universe.generation:
            if generation > LAST_GENERATION:
                raise TooLargeError("it has not settled by generation 2^52")
            nearest = self._saved[bisect_right(self._saved, generation) - 1]
            if not nearest <= universe.generation < generation:
                universe.restore(self._checkpoints[nearest])
            universe.advance(generation - universe.generation)
            if not universe.is_on_tiles:  # where a checkpoint is free
                self.save()
        return universe

    def population(self, generation: int) -> int:
        return self.at(generation).population

    def cells(self, generation: int) -> Cells:
        """In no particular order."""
        population = self.population(generation)
        if population > self.most_cells:
            raise TooManyCellsError(f"it passes {self.most_cells:,} cells")
        self.save()
        self.meter.charge(population // 8)
        blocks = self._checkpoints[generation].blocks
        return self.universe.cells() if blocks is None else to_cells(blocks)

    def grid(self, generation: int) -> Grid:
        """Tiles holding that generation. Whoever steps them must say so with `stepped`."""
        return self.at(generation).to_tiles()

    def stepped(self, grid: Grid, generations: int) -> None:
        self.universe.generation += generations
        grid.charge(self.meter)

    def survey(self, cells: Cells, span: int) -> Survey:
        return Survey(cells, self.rule, span, self.memory, self.meter)

    def tally(self, start: int, stop: int) -> int:
        """The sum of population(start + t) * WEIGHT**t up to `stop`, modulo 2**63."""
        total, now = 0, start
        while now < stop:
            log2 = min((now & -now or stop).bit_length(), (stop - now).bit_length()) - 1
            store = self.at(now).to_store()
            total += pow(WEIGHT, now - start, 2**63) * store.tally(log2, self.meter)
            store.step(log2, self.meter)
            self.universe.generation = now = now + (1 << log2)
        return total % 2**63
