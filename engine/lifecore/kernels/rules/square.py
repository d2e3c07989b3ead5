"""Every engine comes down to stepping a square of 32 x 32 cells in vector registers.

A row is a 32-bit word, with column i in bit i, and a square is 8 *quads* of four rows. Each
generation spoils one more ring of cells at the edge, so HashLife keeps the middle 16 x 16 after up
to 8 generations, tiles the middle 24 x 24 after up to 4, and patches the middle 30 x 30 after one.

`rule` is the address of a program, as in `steppers`, or 0 for Life, whose circuit is built in.
"""

from functools import cache, reduce
from operator import add, or_
from typing import Any, cast

from llvmlite import ir

from lifecore.compiler.intrinsics import int64s
from lifecore.compiler.jit import helper, instruction
from lifecore.compiler.vectors import I16, I32, I64, LANES, Vector
from lifecore.kernels.rules import steppers
from lifecore.kernels.rules.circuit import Circuit
from lifecore.kernels.rules.drafting import circuit_for
from lifecore.kernels.rules.steppers import NEXT
from lifecore.rule import LIFE

_SHUFFLES = LANES.bit_length() - 1


@cache
def _life() -> Circuit:
    return cast(Circuit, circuit_for(LIFE))


@helper
def rule_after(rule: int, generations: int) -> int:
    """Returns the program that applies so many generations later.

    It differs from `rule` only where the background blinks.
    """
    return int(int64s(rule)[NEXT]) if rule and generations & 1 else rule


def _dealt(quads: list[Vector]) -> list[Vector]:
    """Returns a square's rows dealt round the registers, in the order that `steppers` describes."""
    square = quads
    while square[0].count < LANES:
        pairs = zip(square[::2], square[1::2], strict=True)
        square = [a.pick(range(2 * a.count), b) for a, b in pairs]
    half = len(square) // 2
    riffle = [n // 2 + LANES * (n % 2) for n in range(2 * LANES)]
    for _ in range(_SHUFFLES):
        pairs = zip(square[:half], square[half:], strict=True)
        square = []
        for a, b in pairs:
            square += [a.pick(riffle[:LANES], b).opaque(), a.pick(riffle[LANES:], b).opaque()]
    return square


def _gathered(square: list[Vector]) -> list[Vector]:
    """Returns the quads of a square whose rows were dealt round the registers."""
    for _ in range(_SHUFFLES):
        both = list(zip(square[::2], square[1::2], strict=True))
        evens = [a.pick(range(0, 2 * LANES, 2), b).opaque() for a, b in both]
        odds = [a.pick(range(1, 2 * LANES, 2), b).opaque() for a, b in both]
        square = evens + odds
    quads = []
    for vector in square:
        quads += [vector.pick(range(n, n + 4)) for n in range(0, LANES, 4)]
    return quads


def _evolve(quads: list[Vector], generations: Any, rule: Any) -> list[Vector]:
    """Writes the code that steps a square by a rule, and returns the quads that result."""
    builder = quads[0].builder
    square = _dealt(quads)
    with builder.goto_entry_block():
        state = [builder.alloca(vector.value.type) for vector in square]
        room = builder.alloca(square[0].value.type, len(square))

    def keep(after: list[Vector]) -> None:
        for vector, place in zip(after, state, strict=True):
            builder.store(vector.value, place)

    with builder.if_else(builder.icmp_signed("==", rule, I64(0))) as (life, other):
        with life:
            keep(steppers.by_circuit(square, generations, _life()))
        with other:
            keep(steppers.by_program(square, generations, rule, builder.ptrtoint(room, I64)))
    return _gathered([Vector(builder, builder.load(place)) for place in state])


def _tuple(builder: Any, *numbers: Any) -> Any:
    packed = ir.ArrayType(I64, len(numbers))(None)
    for place, number in enumerate(numbers):
        packed = builder.insert_value(packed, number, place)
    return packed


def _population(quads: list[Vector]) -> Any:
    return reduce(add, (rows.bits_per_byte() for rows in quads)).resized("zext", I16).reduced("add")


@instruction(None)
def step_leaves(builder: Any, generations: Any, rule: Any, out: Any, *leaves: Any) -> None:
    """Writes to `out` the middle of four 16 x 16 leaves (nw ne sw se), up to 8 generations on."""

    def quad(west: Any, east: Any, row: int) -> Vector:
        left, right = (Vector.load(builder, at, row & 8, 8, I16) for at in (west, east))
        rows = left.pick((row % 8 + n // 2 + 8 * (n % 2) for n in range(8)), right)
        return Vector(builder, builder.bitcast(rows.value, ir.VectorType(I32, 4)))

    quads = [quad(leaves[n], leaves[n + 1], row) for n in (0, 2) for row in range(0, 16, 4)]
    after = _evolve(quads, generations, rule)
    for n in (2, 4):
        (after[n].pick(range(8), after[n + 1]) >> 8).resized("trunc", I16).store(out, 4 * n - 8)


@instruction(None)
def step_in_place(builder: Any, rule: Any, square: Any) -> None:
    """Advances the 32 rows at the address `square` by one generation."""
    quads = [Vector.load(builder, square, row, 4) for row in range(0, 32, 4)]
    for place, rows in enumerate(_evolve(quads, I64(1), rule)):
        rows.store(square, 4 * place)


@instruction(tuple[int, int, int, int])
def step_tile(builder: Any, generations: Any, rule: Any, out: Any, *tiles: Any) -> Any:
    """Writes to `out` the middle one of 3 x 3 tiles, up to 4 generations on.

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
    columns = (rows.reduced("or") for rows in (changed[0], reduce(or_, changed), changed[-1]))
    return _tuple(builder, _population(after), *columns)


@instruction(tuple[int, int, int, int])
def step_patch(builder: Any, rule: Any, out: Any, columns: Any, rows: Any, *patches: Any) -> Any:
    """Writes to `out` the middle one of three patches side by side, a generation on.

    Each address is that of the row above a patch's 30, which have their cells in bits 1 to 30. Only
    the cells in the mask `columns` and in the 32 masks at `rows` are written. Returns how many of
    those are alive, and the columns in which `out` changed: in its top row, in any, and in its
    last.
    """
    starts = range(0, 32, 4)
    column_mask = Vector.filled(builder, builder.trunc(columns, I32), 4)

    def quad(row: int) -> Vector:
        west, middle, east = (Vector.load(builder, at, row, 4) for at in patches)
        return west >> 30 | middle | east << 30

    after = _evolve([quad(row) for row in starts], I64(1), rule)
    changed = []
    for place, row in enumerate(starts):
        own_rows = Vector(builder, column_mask.value.type([-(0 < row + n < 31) for n in range(4)]))
        mask = Vector.load(builder, rows, row, 4) & column_mask & own_rows
        old = Vector.load(builder, out, row, 4)
        after[place] &= mask
        changed.append(old & mask ^ after[place])
        (old ^ changed[-1]).store(out, row)
    edges = changed[0].pick([1]), reduce(or_, changed), changed[-1].pick([2])
    return _tuple(builder, _population(after), *(edge.reduced("or") for edge in edges))
