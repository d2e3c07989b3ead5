"""The base case: a 32 x 32 square of cells, stepped in vector registers. The rule is only here.

A row is a 32-bit word, with column i in bit i, and a square is 8 *quads* of four rows. Neighbours
are counted for all cells at once with full adders. Each generation spoils one more ring of cells at
the edge, so HashLife keeps the middle 16 x 16 after up to 8 generations, and tiles the middle
24 x 24 after up to 4.

While stepping, rows are dealt round the registers like cards: with four lanes, 0 8 16 24, then
1 9 17 25, and so on. The rows above those in a register are then simply the previous register.
"""

from functools import reduce
from operator import add, or_
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from lifecore.kernels.intrinsics import instruction
from lifecore.kernels.vectors import I16, I32, I64, LANES, Vector
from lifecore.rule import LIFE

_SHUFFLES = LANES.bit_length() - 1
_Rule = tuple[Any, list[Vector]]  # its mask, and the mask's 18 bits, each filling a vector


def _add(a: Vector, b: Vector, c: Vector) -> tuple[Vector, Vector]:
    """A full adder: the sum bit and the carry."""
    differ = (a ^ b).opaque()
    return differ ^ c, differ.choose(c, a)


def _next_generation(square: list[Vector], rule: _Rule | None) -> list[Vector]:
    """A rule of None takes Life's short cut."""
    sums: dict[int, tuple[Vector, Vector]] = {}

    def across(place: int) -> tuple[Vector, Vector]:
        """Each cell and the two beside it, summed. Made as late as can be, to spare registers."""
        if place not in sums:
            turns, inside = divmod(place, len(square))
            if turns:
                ones, twos = (
                    s.pick((n + turns) % LANES for n in range(LANES)) for s in across(inside)
                )
            else:
                ones, twos = _add(square[place] << 1, square[place] >> 1, square[place])
            sums[place] = ones, twos
        return sums[place]

    after = []
    for place, alive in enumerate(square):
        above, below, west, east = across(place - 1), across(place + 1), alive << 1, alive >> 1
        ones, carry = _add(above[0], below[0], (west ^ east).opaque())
        part_twos, part_fours = _add(above[1], below[1], west & east)
        twos = part_twos ^ carry
        if rule is None:
            after.append(twos & ~part_fours.opaque() & (ones | alive))
        else:
            after.append(_by_rule(rule, alive, ones, twos, part_fours, part_twos & carry))
    return after


def _by_rule(rule: _Rule, alive: Vector, ones: Vector, twos: Vector, *fours: Vector) -> Vector:
    """Any Life-like rule, on ones + 2 twos + 4 (fours[0] + fours[1]) neighbours.

    Counts are taken in pairs, 0 and 1, 2 and 3, ..., and a branch that always goes the same way
    skips each pair that the rule has no use for.
    """
    builder, mask, outcomes = alive.builder, *rule
    lives = cgutils.alloca_once_value(builder, (alive & 0).value)
    for even in range(0, 10, 2):
        wanted = sum(1 << n | 1 << 9 + n for n in (even, even + 1) if n < 9)
        with builder.if_then(builder.icmp_signed("!=", builder.and_(mask, I64(wanted)), I64(0))):
            if even == 8:
                here = fours[0] & fours[1] & alive.choose(outcomes[17], outcomes[8])
            else:
                low, high = (alive.choose(outcomes[9 + n], outcomes[n]) for n in (even, even + 1))
                here = fours[0] ^ fours[1] if even & 4 else ~(fours[0] | fours[1])
                here &= (twos if even & 2 else ~twos) & ones.opaque().choose(high, low)
            builder.store((here | Vector(builder, builder.load(lives))).value, lives)
    return Vector(builder, builder.load(lives))


def _dealt(quads: list[Vector]) -> list[Vector]:
    square = quads
    while square[0].count < LANES:
        pairs = zip(square[::2], square[1::2], strict=True)
        square = [a.pick(range(2 * a.count), b) for a, b in pairs]
    half = len(square) // 2
    riffle = [n // 2 + LANES * (n % 2) for n in range(2 * LANES)]
    for _ in range(_SHUFFLES):
        pairs = zip(square[:half], square[half:], strict=True)
        square = [a.pick(riffle[n : n + LANES], b).opaque() for a, b in pairs for n in (0, LANES)]
    return square


def _gathered(square: list[Vector]) -> list[Vector]:
    for _ in range(_SHUFFLES):
        both = list(zip(square[::2], square[1::2], strict=True))
        square = [a.pick(range(n, 2 * LANES, 2), b).opaque() for n in (0, 1) for a, b in both]
    return [vector.pick(range(n, n + 4)) for vector in square for n in range(0, LANES, 4)]


def _evolve(quads: list[Vector], generations: Any, rule: Any) -> list[Vector]:
    builder = quads[0].builder
    state = [cgutils.alloca_once_value(builder, vector.value) for vector in _dealt(quads)]

    def square() -> list[Vector]:
        return [Vector(builder, builder.load(place)) for place in state]

    def run(general: _Rule | None) -> None:
        with cgutils.for_range(builder, generations):
            for vector, place in zip(_next_generation(square(), general), state, strict=True):
                builder.store(vector.value, place)

    def outcome(bit: int) -> Vector:
        lives = builder.trunc(builder.lshr(rule, I64(bit)), ir.IntType(1))
        return Vector.filled(builder, builder.sext(lives, I32)).opaque()

    with builder.if_else(builder.icmp_signed("==", rule, I64(LIFE.mask))) as (life, other):
        with life:
            run(None)
        with other:
            run((rule, [outcome(bit) for bit in range(18)]))
    return _gathered(square())


@instruction(types.void)
def step_leaves(builder: Any, generations: Any, rule: Any, out: Any, *leaves: Any) -> None:
    """Write to `out` the middle of four 16 x 16 leaves (nw ne sw se), up to 8 generations on."""

    def quad(west: Any, east: Any, row: int) -> Vector:
        left, right = (Vector.load(builder, at, row & 8, 8, I16) for at in (west, east))
        rows = left.pick((row % 8 + n // 2 + 8 * (n % 2) for n in range(8)), right)
        return Vector(builder, builder.bitcast(rows.value, ir.VectorType(I32, 4)))

    quads = [quad(leaves[n], leaves[n + 1], row) for n in (0, 2) for row in range(0, 16, 4)]
    after = _evolve(quads, generations, rule)
    for n in (2, 4):
        (after[n].pick(range(8), after[n + 1]) >> 8).resized("trunc", I16).store(out, 4 * n - 8)


@instruction(types.UniTuple(types.int64, 4))
def step_tile(builder: Any, generations: Any, rule: Any, out: Any, *tiles: Any) -> Any:
    """Write to `out` the middle one of 3 x 3 tiles, up to 4 generations on.

    A tile is 24 rows with its cells in bits 4 to 27. Returns the new population, and the columns
    that changed in the top four rows, in any row, and in the bottom four.
    """

    def quad(three: tuple[Any, ...], row: int) -> Vector:
        west, middle, east = (Vector.load(builder, at, row, 4) for at in three)
        return west >> 24 | middle | east << 24

    rows = range(0, 24, 4)
    quads = [quad(tiles[:3], 20), *(quad(tiles[3:6], row) for row in rows), quad(tiles[6:], 0)]
    after = [rows & 0x0FFFFFF0 for rows in _evolve(quads, generations, rule)[1:-1]]
    changed = [after[row // 4] ^ Vector.load(builder, tiles[4], row, 4) for row in rows]
    for row in rows:
        after[row // 4].store(out, row)
    counts = reduce(add, (rows.bits_per_byte() for rows in after)).resized("zext", I16)
    columns = (rows.reduced("or") for rows in (changed[0], reduce(or_, changed), changed[-1]))
    return cgutils.pack_array(builder, [counts.reduced("add"), *columns])
