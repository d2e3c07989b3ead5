"""A `Pattern` is the immutable value in which users hold cells and their rule."""

import hashlib
import operator
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifecore.building import combining, finding, shapes, soups, turning
from lifecore.errors import PatternError, TooLargeError
from lifecore.formats import apgcodes, macrocell, rle
from lifecore.formats.common import NO_NOTES, Notes
from lifecore.rule import LIFE, Rule
from lifecore.shapes.cells import MAX_CELLS, MAX_COORDINATE, NO_CELLS, Cells, in_order
from lifecore.shapes.quadtree import Quadtree
from lifecore.system.cores import thread_count

if TYPE_CHECKING:
    from scipy.sparse import coo_array

MAX_ARRAY_AREA = 1 << 31
_MOST_HASHED = 2_000_000  # cells that are hashed as a list; more are hashed through their tree
_MOST_THREADS = 4  # by default; more would mostly wait for each other


class Pattern:
    """A pattern is a set of live cells with a rule, which may bound the grid.

    x runs right and y runs down. No method changes a pattern.
    """

    def __init__(self, shape: Cells | Quadtree, rule: Rule) -> None:
        """Wraps a shape as it is. Prefer `from_cells`, `from_array` or `random`, which check."""
        self._shape = shape
        self._rule = rule
        if isinstance(shape, np.ndarray):
            shape.flags.writeable = False
        if rule.grid and self.population:
            rule.grid.check(self.bounds)

    @classmethod
    def from_cells(cls, cells: ArrayLike, rule: Rule | str = LIFE) -> "Pattern":
        """Makes a pattern from (x, y) pairs in any order."""
        pairs = np.asarray(cells if isinstance(cells, np.ndarray) else list(cells))  # type: ignore[arg-type]
        if pairs.size and (pairs.shape[1:] != (2,) or pairs.dtype.kind not in "iuO"):
            raise PatternError("cells are pairs of integers, x and y")
        if pairs.size and not -MAX_COORDINATE <= pairs.min() <= pairs.max() <= MAX_COORDINATE:
            raise TooLargeError("a cell lies past the limit of 2^60 from the origin")
        return cls(in_order(pairs.astype(np.int64, order="C").reshape(-1, 2)), Rule.parse(rule))

    @classmethod
    def from_array(cls, array: Any, rule: Rule | str = LIFE) -> "Pattern":
        """Makes a pattern from a NumPy or scipy.sparse array that is indexed [y, x].

        What is not zero is alive. The array's corner is at the origin, but on a bounded grid its
        middle is.
        """
        array = array if hasattr(array, "nonzero") else np.asarray(array)
        if array.ndim != 2:
            raise PatternError(f"a pattern's array has 2 dimensions, not {array.ndim}")
        y, x = array.nonzero()
        cells = in_order(np.stack([x, y], axis=1, dtype=np.int64))
        rule = Rule.parse(rule)
        return cls(cells - np.array(array.shape[::-1]) // 2 if rule.grid else cells, rule)

    @classmethod
    def from_tree(cls, tree: Quadtree, rule: Rule | str = LIFE) -> "Pattern":
        return cls(tree, Rule.parse(rule))

    @classmethod
    def random(
        cls,
        width: int,
        height: int,
        density: float = 0.5,
        seed: int | None = None,
        rule: Rule | str = LIFE,
    ) -> "Pattern":
        """Makes a soup in which each cell is alive with probability `density`."""
        if not (0 <= density <= 1 and width >= 0 and height >= 0):
            raise PatternError("a soup has a density from 0 to 1, and no negative side")
        if width * height > 4 * MAX_CELLS:
            raise TooLargeError(f"a soup is past the limit of {4 * MAX_CELLS:,} cells in area")
        return cls.from_array(np.random.default_rng(seed).random((height, width)) < density, rule)

    @classmethod
    def soup(cls, name: str, symmetry: str = "C1", rule: Rule | str = LIFE) -> "Pattern":
        """Makes Catagolue's soup of that name, which is a seed followed by a number."""
        return cls(soups.soup(name, symmetry, Rule.parse(rule)), LIFE).fitted_to(rule)

    @classmethod
    def from_apgcode(cls, code: str, rule: Rule | str = LIFE) -> "Pattern":
        """Makes a still life, oscillator or spaceship from a code such as `xq4_153`.

        It is in the phase that the code spells.
        """
        rule = Rule.parse(rule)
        # Where the background blinks, a code spells an even generation.
        even = rule.after(1) if rule.is_odd else rule
        return cls(apgcodes.cells(code), LIFE).fitted_to(even)

    @property
    def rule(self) -> Rule:
        return self._rule

    @property
    def shape(self) -> Cells | Quadtree:
        """Returns the list of cells or the tree, whichever the pattern was made from."""
        return self._shape

    @property
    def population(self) -> int:
        return self._shape.population if isinstance(self._shape, Quadtree) else len(self._shape)

    @cached_property
    def bounds(self) -> tuple[int, int, int, int]:
        """Returns the left, top, width and height of the live cells, or zeros if there are none."""
        return shapes.box_of(self._shape)

    @property
    def width(self) -> int:
        return self.bounds[2]

    @property
    def height(self) -> int:
        return self.bounds[3]

    @cached_property
    def cells(self) -> Cells:
        """Returns a row of (x, y) for each live cell, in reading order."""
        if not isinstance(self._shape, Quadtree):
            return self._shape
        return Pattern.from_cells(shapes.points(self._shape)).cells

    @cached_property
    def tree(self) -> Quadtree:
        return shapes.as_tree(self._shape)

    @cached_property
    def digest(self) -> str:
        """Returns a SHA-256 hash of the cells, which is the same wherever they lie.

        On a bounded grid their position matters, so there it is hashed too. A very large pattern is
        hashed through its tree.
        """
        if self._rule.is_odd:  # so that the same cells on the other background have another
            even = self.with_rule(self._rule.after(1)).digest
            return hashlib.sha256(f"odd {even}".encode()).hexdigest()
        if self._rule.grid:
            shape = self.with_rule(self._rule.unbounded()).digest
            return hashlib.sha256(f"{self.bounds} {shape}".encode()).hexdigest()
        if self.population <= _MOST_HASHED and max(self.width, self.height) <= MAX_COORDINATE:
            return hashlib.sha256(self.cells_in_box().astype("<i8", copy=False).data).hexdigest()
        return hashlib.sha256(f"{self.bounds[2:]} {self.tree.fingerprint()}".encode()).hexdigest()

    @cached_property
    def canonical_digest(self) -> str:
        """Returns a hash of the cells that ignores position and the rule's symmetries."""
        from lifecore.building.canonical import digest

        return digest(self._shape, self._rule)

    def advance(
        self, generations: int, jobs: int | None = None, memory: int | None = None
    ) -> "Pattern":
        """Returns the pattern that many generations on.

        It uses up to `jobs` threads and `memory` bytes. The result's rule is
        `rule.after(generations)`, which knows whether a blinking background is alive.
        """
        generations = operator.index(generations)
        if generations < 0:
            raise PatternError("a pattern cannot run backwards")
        jobs = thread_count(jobs, _MOST_THREADS)
        if memory is not None and memory < 1:
            raise PatternError(f"the memory must be a positive number of bytes, not {memory}")
        if not (generations and self.population):
            return self.with_rule(self._rule.after(generations)) if generations else self
        from lifecore.stepping.advance import advance

        shape = self.cells if self._rule.grid else self._shape
        return Pattern(
            advance(shape, self._rule, generations, jobs, memory), self._rule.after(generations)
        )

    def sizes(
        self, generations: int, step: int = 1, memory: int | None = None
    ) -> Iterator[NDArray[Any]]:
        """Yields rows of the population, left, top, width and height, in arrays of a few rows each.

        There is a row for generation 0, and for every `step` generations up to `generations`.
        """
        generations, step = map(operator.index, (generations, step))
        if generations < 0 or step < 1:
            raise PatternError("a history has 0 generations or more, in steps of 1 or more")
        from lifecore.engines.work import Meter
        from lifecore.stepping.advance import DEFAULT_MEMORY
        from lifecore.stepping.course import Course

        shape = self.cells if self._rule.grid else self._shape
        course = Course(shape, self._rule, (memory or DEFAULT_MEMORY) * 2 // 3, Meter())
        return chain([course.size()], course.sizes(step, generations // step))

    def moved(self, dx: int, dy: int) -> "Pattern":
        return self._with(shapes.moved(self._shape, operator.index(dx), operator.index(dy)))

    def rotated(self, turns: int = 1) -> "Pattern":
        """Returns the pattern after some quarter turns clockwise about the origin.

        Each turn takes (x, y) to (-y, x).
        """
        return self._with(turning.turned(self._shape, turning.QUARTER_TURNS[turns % 4]))

    def flipped(self, axis: Literal["x", "y"] = "x") -> "Pattern":
        """Returns the mirror image in which the coordinate `axis` is negated."""
        if axis not in turning.FLIPS:
            raise PatternError(f"a pattern is flipped in 'x' or in 'y', not in {axis!r}")
        return self._with(turning.turned(self._shape, turning.FLIPS[axis]))

    def cropped(self, left: int, top: int, width: int, height: int) -> "Pattern":
        """Returns the cells that lie in a box, without moving them."""
        box = map(operator.index, (left, top, width, height))
        return self._with(combining.cropped(self._shape, *box))

    def canonical(self) -> "Pattern":
        """Returns the pattern in a standard orientation and place.

        They are the same for all patterns that have its `canonical_digest`.
        """
        from lifecore.building.canonical import canonical

        return Pattern(canonical(self._shape, self._rule), LIFE).fitted_to(self._rule)

    def rewound(self, generations: int) -> "Pattern":
        """Returns the pattern's ships, oscillators and still lifes as they were some time earlier.

        Raises PatternError if an object does not repeat, or if the objects would have met.
        """
        generations = operator.index(generations)
        if generations < 0 or self._rule.grid:
            raise PatternError("a pattern is run backwards on the plane, by 0 generations or more")
        from lifecore.building.rewinding import rewound

        # A rule only keeps whether the generation is odd, which going back changes as going on
        # does.
        earlier = Pattern(
            rewound(self._shape, self._rule, generations), self._rule.after(generations)
        )
        if earlier.advance(generations) != self:
            raise PatternError(
                f"its objects would have met in the last {generations:,} generations"
            )
        return earlier

    def find(
        self, wanted: "Pattern", phases: bool = False, orientations: bool = False
    ) -> list[tuple[int, int]]:
        """Returns the left and top of each copy of `wanted` that no other cell touches.

        With `phases`, a copy may be in any of its phases in this rule. With `orientations`, it may
        be turned by any of the rule's symmetries.
        """
        forms = [wanted.cells_in_box()]
        if phases and wanted.population:
            from lifecore.building.rewinding import orbit_of

            # If the backgrounds differ, run it in its own, and then go on a generation to ours.
            lag = self._rule.is_odd != wanted.rule.is_odd and self._rule.blinks
            orbit = orbit_of(forms[0], self._rule.unbounded().after(lag)).after(lag)
            forms = [
                in_order(orbit.phase(phase))
                for phase in range(0, orbit.period, self._rule.background_period)
            ]
        if orientations:
            forms = [
                turning.turned_cells(one, turn)
                for one in forms
                for turn in self._rule.symmetries.tolist()
            ]
        return finding.places(self._shape, forms)

    def components(self) -> list["Pattern"]:
        """Returns the pattern's separate objects, in place, as a census would split them."""
        from lifecore.building.separating import components

        return [self._with(shape) for shape in components(self._shape, self._rule)]

    def exhibits(
        self, gap: int | None = None, dividers: "Pattern | None" = None
    ) -> list["Pattern"]:
        """Returns the separate exhibits of a sheet, in place and in reading order.

        They are at least `gap` dead cells apart, or by default as far as the drawing suggests. No
        object or reaction is cut in two, and no exhibit reaches across the `dividers`.
        """
        from lifecore.building.exhibits import exhibits

        if gap is not None and operator.index(gap) < 1:
            raise PatternError(f"a gap is at least 1 cell, not {gap}")
        if self._rule.grid:
            return [self]
        left, top, _, _ = self.bounds
        lines = dividers.moved(-left, -top).cells if dividers else NO_CELLS
        pieces = exhibits(self.cells_in_box(), self._rule, gap, lines)
        return [self._with(piece).moved(left, top) for piece in pieces]

    def __or__(self, other: "Pattern") -> "Pattern":
        return self._combined(other, operator.or_)

    def __and__(self, other: "Pattern") -> "Pattern":
        return self._combined(other, operator.and_)

    def __sub__(self, other: "Pattern") -> "Pattern":
        return self._combined(other, combining.without)

    def __xor__(self, other: "Pattern") -> "Pattern":
        return self._combined(other, operator.xor)

    def _combined(self, other: object, operation: combining.Operation) -> "Pattern":
        if not isinstance(other, Pattern):
            return NotImplemented  # type: ignore[no-any-return]
        if other.rule != self._rule:
            raise PatternError(f"the rules {self._rule} and {other.rule} differ; use with_rule")
        return self._with(combining.combined(self._shape, other.shape, operation))

    def _with(self, shape: Cells | Quadtree) -> "Pattern":
        return Pattern(shape, self._rule)

    def with_rule(self, rule: Rule | str) -> "Pattern":
        """Returns the same cells in the same place, with another rule."""
        return Pattern(self._shape, Rule.parse(rule))

    def fitted_to(self, rule: Rule | str) -> "Pattern":
        """Returns the same cells with another rule, centred if they would be off its grid."""
        rule = Rule.parse(rule)
        if not rule.grid or rule.grid.holds(self.bounds):
            return self.with_rule(rule)
        left, top, width, height = self.bounds
        free = self.with_rule(rule.unbounded())
        return free.moved(-left - width // 2, -top - height // 2).with_rule(rule)

    def density(
        self, left: int, top: int, width: int, height: int, zoom: int
    ) -> NDArray[np.float64]:
        """Returns the share of live cells in each pixel of a picture, indexed [y, x].

        A pixel is 2**zoom cells a side. The picture's left, top, width and height are in pixels.
        """
        window = left << zoom, top << zoom, width << zoom, height << zoom
        if isinstance(self._shape, Quadtree):
            points, counts = self._shape.samples(zoom, window)
        else:
            points, counts = self._shape, np.ones(len(self._shape), np.int64)
        if max(map(abs, window)) > MAX_COORDINATE:
            points = points.astype(object)
        x, y = (points[:, 0] >> zoom) - left, (points[:, 1] >> zoom) - top
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        pixels = (y[inside] * width + x[inside]).astype(np.int64)
        counts = counts[inside].astype(object) if zoom > 30 else counts[inside]
        shares = np.maximum((counts / 4**zoom).astype(float), np.finfo(float).tiny)
        return np.minimum(np.bincount(pixels, shares, width * height), 1.0).reshape(height, width)

    def to_sparse(self) -> "coo_array[np.bool_]":
        """Returns the bounding box as a scipy.sparse array, indexed [y, x]."""
        from scipy.sparse import coo_array

        x, y = self.cells_in_box().T
        return coo_array((np.ones(len(x), np.bool_), (y, x)), shape=(self.height, self.width))

    def to_array(self) -> NDArray[np.bool_]:
        """Returns the bounding box as a NumPy array, indexed [y, x]."""
        if self.width * self.height > MAX_ARRAY_AREA:
            raise TooLargeError("the bounding box is past the limit of 2^31 cells; use to_sparse")
        array = np.zeros((self.height, self.width), np.bool_)
        x, y = self.cells_in_box().T
        array[y, x] = True
        return array

    def to_rle(self, notes: Notes = NO_NOTES) -> str:
        rle.check_size(self.population, self.width, self.height)
        return rle.write(self.cells_in_box(), self.bounds, self._rule, notes)

    def to_macrocell(self) -> str:
        return macrocell.write(self.tree, self._rule)

    def cells_in_box(self) -> Cells:
        """Returns the cells, counted from the corner of the bounding box."""
        left, top, _, _ = self.bounds
        if isinstance(self._shape, Quadtree):
            return self.with_rule(LIFE).moved(-left, -top).cells
        return self._shape - np.array([left, top]) if left or top else self._shape

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._summary() == other._summary() and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self._summary())

    def _summary(self) -> tuple[object, ...]:
        return self._rule, self.population, self.bounds

    def __reduce__(self) -> tuple[Any, ...]:
        if isinstance(self._shape, Quadtree):
            return Pattern, (self._shape, self._rule)
        # As bytes, since Dask sends each array as a frame of its own and holds on to it.
        return _unpickled, (self._shape.astype("<i8", copy=False).tobytes(), self._rule)

    def _repr_png_(self) -> bytes:
        from lifecore.display.drawing import png

        return png(self, 640, 400)

    def __repr__(self) -> str:
        return f"<Pattern: {self.population} cells in {self.width} x {self.height}, {self._rule}>"


def _unpickled(cells: bytes, rule: Rule) -> Pattern:
    return Pattern(np.frombuffer(cells, "<i8").astype(np.int64).reshape(-1, 2), rule)
