"""The base case: a 32 x 32 square of cells, stepped in vector registers. The rule is only here.

A square is one LLVM vector of 32 rows; bit i of a row is column i. Neighbours are counted for all
cells at once with full adders. Each generation spoils one more ring of cells at the edge, so
HashLife keeps the middle 16 x 16 after up to 8 generations, and tiles the middle 24 x 24 after 4.

While stepping, rows are dealt out as 0 8 16 24, 1 9 17 25, ... The rows above those in one 128-bit
register are then simply the previous register, and only the wrap-around costs a shuffle.
"""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from lifecore.kernels.memory import call_llvm, instruction
from lifecore.rule import LIFE

_I16, _I32, _I64 = map(ir.IntType, (16, 32, 64))
_DEALT = [place // 4 + 8 * (place % 4) for place in range(32)]


class _Rows:
    """A vector of rows whose operators write the instructions that they stand for."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value

    @classmethod
    def load(cls, builder: Any, address: Any, count: int, row: Any = _I32) -> "_Rows":
        kind = ir.VectorType(row, count)
        return cls(builder, builder.load(builder.inttoptr(address, kind.as_pointer()), align=16))

    def store(self, address: Any) -> None:
        pointer = self.builder.inttoptr(address, self.value.type.as_pointer())
        self.builder.store(self.value, pointer, align=16)

    def _apply(self, operation: str, other: "_Rows | int") -> "_Rows":
        kind = self.value.type
        operand = other.value if isinstance(other, _Rows) else kind([other] * kind.count)
        return _Rows(self.builder, getattr(self.builder, operation)(self.value, operand))

    def __and__(self, other: "_Rows | int") -> "_Rows":
        return self._apply("and_", other)

    def __or__(self, other: "_Rows") -> "_Rows":
        return self._apply("or_", other)

    def __xor__(self, other: "_Rows") -> "_Rows":
        return self._apply("xor", other)

    def __invert__(self) -> "_Rows":
        return self._apply("xor", -1)

    def __lshift__(self, bits: int) -> "_Rows":
        return self._apply("shl", bits)

    def __rshift__(self, bits: int) -> "_Rows":
        return self._apply("lshr", bits)

    def choose(self, where_set: "_Rows", elsewhere: "_Rows") -> "_Rows":
        return self & where_set | ~self & elsewhere

    def pick(self, places: Iterable[int], then: "_Rows | None" = None) -> "_Rows":
        """The rows at `places`, counting on into `then`."""
        order = list(places)
        mask = ir.VectorType(_I32, len(order))(order)
        second = (then or self).value
        return _Rows(self.builder, self.builder.shuffle_vector(self.value, second, mask))

    def resized(self, operation: str, row: Any) -> "_Rows":
        kind = ir.VectorType(row, self.value.type.count)
        return _Rows(self.builder, getattr(self.builder, operation)(self.value, kind))

    def reduced(self, operation: str) -> Any:
        kind = self.value.type
        name = f"llvm.vector.reduce.{operation}.v{kind.count}i{kind.element.width}"
        return self.builder.zext(call_llvm(self.builder, name, kind.element, self.value), _I64)

    def population(self) -> Any:
        count = self.value.type.count * self.value.type.element.width // 8
        kind = ir.VectorType(ir.IntType(8), count)
        octets = self.builder.bitcast(self.value, kind)
        counts = call_llvm(self.builder, f"llvm.ctpop.v{count}i8", kind, octets)
        total = _Rows(self.builder, counts).pick(range(16))
        for start in range(16, count, 16):
            total = total._apply("add", _Rows(self.builder, counts).pick(range(start, start + 16)))
        return total.resized("zext", _I16).reduced("add")


def _add(a: _Rows, b: _Rows, c: _Rows) -> tuple[_Rows, _Rows]:
    """A full adder: the sum bit and the carry."""
    return a ^ b ^ c, (a ^ b).choose(c, a)


def _next_generation(alive: _Rows, outcomes: list[_Rows] | None) -> _Rows:
    """`outcomes` are the rule's 18 bits, each filling a vector; None takes Life's short cut."""
    above, below = ([_DEALT.index((row + by) % 32) for row in _DEALT] for by in (-1, 1))
    west, east = alive << 1, alive >> 1
    row_ones, row_twos = _add(west, east, alive)
    ones, carry = _add(row_ones.pick(above), row_ones.pick(below), west ^ east)
    part_twos, part_fours = _add(row_twos.pick(above), row_twos.pick(below), west & east)
    twos = part_twos ^ carry
    if outcomes is None:
        return twos & ~part_fours & (ones | alive)
    fours, eights = part_fours ^ (part_twos & carry), part_fours & part_twos & carry
    *choices, on_eight = (alive.choose(outcomes[9 + n], outcomes[n]) for n in range(9))
    for digit in (ones, twos, fours):
        choices = [digit.choose(choices[n + 1], choices[n]) for n in range(0, len(choices), 2)]
    return eights.choose(on_eight, choices[0])


def _evolve(square: _Rows, generations: Any, rule: Any) -> _Rows:
    builder = square.builder
    state = cgutils.alloca_once_value(builder, square.pick(_DEALT).value)

    def run(outcomes: list[_Rows] | None) -> None:
        with cgutils.for_range(builder, generations):
            alive = _Rows(builder, builder.load(state))
            builder.store(_next_generation(alive, outcomes).value, state)

    def spread(bit: int) -> _Rows:
        word = builder.sext(builder.trunc(builder.lshr(rule, _I64(bit)), ir.IntType(1)), _I32)
        one_row = builder.insert_element(ir.VectorType(_I32, 1)([0]), word, _I32(0))
        return _Rows(builder, one_row).pick([0] * 32)

    with builder.if_else(builder.icmp_signed("==", rule, _I64(LIFE.mask))) as (life, other):
        with life:
            run(None)
        with other:
            run([spread(bit) for bit in range(18)])
    return _Rows(builder, builder.load(state)).pick(_DEALT.index(row) for row in range(32))


@instruction(types.void)
def step_leaves(builder: Any, generations: Any, rule: Any, out: Any, *leaves: Any) -> None:
    """Write to `out` the middle of four 16 x 16 leaves (nw ne sw se), up to 8 generations on."""
    nw, ne, sw, se = (_Rows.load(builder, at, 16, _I16).resized("zext", _I32) for at in leaves)
    square = (nw | ne << 16).pick(range(32), sw | se << 16)
    (_evolve(square, generations, rule).pick(range(8, 24)) >> 8).resized("trunc", _I16).store(out)


@instruction(types.UniTuple(types.int64, 4))
def step_tile(builder: Any, generations: Any, rule: Any, out: Any, *tiles: Any) -> Any:
    """Write to `out` the middle one of 3 x 3 tiles, up to 4 generations on.

    A tile is 24 rows with its cells in bits 4 to 27. Returns the new population, and the columns
    that changed in the top four rows, in any row, and in the bottom four.
    """

    def band(three: tuple[Any, ...], first_row: int, count: int) -> _Rows:
        west, middle, east = (
            _Rows.load(builder, builder.add(at, _I64(4 * first_row)), count) for at in three
        )
        return west >> 24 | middle | east << 24

    halo = band(tiles[:3], 20, 4).pick([*range(8), *[0] * 16], band(tiles[6:], 0, 4))
    square = halo.pick([*range(4), *range(24, 48), *range(4, 8)], band(tiles[3:6], 0, 24))
    after = _evolve(square, generations, rule).pick(range(4, 28)) & 0x0FFFFFF0
    changed = after ^ _Rows.load(builder, tiles[4], 24)
    after.store(out)
    top, *rest, bottom = (changed.pick(range(row, row + 4)) for row in range(0, 24, 4))
    anywhere = top | rest[0] | rest[1] | rest[2] | rest[3] | bottom
    columns = (rows.reduced("or") for rows in (top, anywhere, bottom))
    return cgutils.pack_array(builder, [after.population(), *columns])
