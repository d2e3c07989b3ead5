"""A `Vector` stands for a vector register, and its operators write LLVM instructions."""

from collections.abc import Callable, Iterable
from functools import reduce
from operator import or_
from typing import Any

from llvmlite import binding, ir

I8, I16, I32, I64 = map(ir.IntType, (8, 16, 32, 64))
_IS_ARM = binding.get_process_triple().startswith(("aarch64", "arm64"))
LANES = 8 if binding.get_host_cpu_features().get("avx2") else 4  # 32-bit words in a register


def call_llvm(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Writes a call to one of LLVM's own intrinsics, or to a function of the system's."""
    function_type = ir.FunctionType(result, [argument.type for argument in arguments])
    function = builder.module.globals.get(name) or ir.Function(builder.module, function_type, name)
    return builder.call(function, arguments)


def repeat(
    builder: Any, count: Any, start: list["Vector"], body: Callable[[Any, list["Vector"]], Any]
) -> list["Vector"]:
    """Writes a loop of `count` turns, and returns the vectors as they are after it.

    `body` takes the turn's number and the vectors, and gives the next vectors.
    """
    before = builder.block
    test, turn, after = (builder.append_basic_block() for _ in range(3))
    builder.branch(test)
    builder.position_at_end(test)
    firsts = [I64(0), *(vector.value for vector in start)]
    phis = [builder.phi(value.type) for value in firsts]
    number, *values = phis
    vectors = [Vector(builder, value) for value in values]
    builder.cbranch(builder.icmp_signed("<", number, count), turn, after)
    builder.position_at_end(turn)
    nexts = [builder.add(number, I64(1)), *(vector.value for vector in body(number, vectors))]
    for phi, first, following in zip(phis, firsts, nexts, strict=True):
        phi.add_incoming(first, before)
        phi.add_incoming(following, builder.block)
    builder.branch(test)
    builder.position_at_end(after)
    return vectors


class Vector:
    """A vector is an LLVM value of `count` integers. Each method writes code through `builder`."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder = builder
        self.value = value
        self.count: int = value.type.count

    @classmethod
    def load(cls, builder: Any, address: Any, first: int, count: int, lane: Any = I32) -> "Vector":
        """Loads `count` elements of the array at `address`, from element `first` on."""
        start = builder.add(address, I64(first * lane.width // 8))
        pointer = builder.inttoptr(start, ir.VectorType(lane, count).as_pointer())
        return cls(builder, builder.load(pointer, align=lane.width // 8))

    @classmethod
    def filled(cls, builder: Any, word: Any, count: int = LANES) -> "Vector":
        """Returns a vector of `count` copies of a 32-bit word."""
        one = builder.insert_element(ir.VectorType(I32, 1)([0]), word, I32(0))
        return cls(builder, one).pick([0] * count)

    def store(self, address: Any, first: int) -> None:
        """Stores the elements in the array at `address`, from element `first` on."""
        size = self.value.type.element.width // 8
        start = self.builder.add(address, I64(first * size))
        pointer = self.builder.inttoptr(start, self.value.type.as_pointer())
        self.builder.store(self.value, pointer, size)

    def _apply(self, operation: str, other: "Vector | int") -> "Vector":
        operand = (
            other.value if isinstance(other, Vector) else self.value.type([other] * self.count)
        )
        return Vector(self.builder, getattr(self.builder, operation)(self.value, operand))

    def __add__(self, other: "Vector") -> "Vector":
        return self._apply("add", other)

    def __and__(self, other: "Vector | int") -> "Vector":
        return self._apply("and_", other)

    def __or__(self, other: "Vector") -> "Vector":
        return self._apply("or_", other)

    def __xor__(self, other: "Vector | int") -> "Vector":
        return self._apply("xor", other)

    def __invert__(self) -> "Vector":
        return self._apply("xor", -1)

    def __lshift__(self, bits: int) -> "Vector":
        return self._apply("shl", bits)

    def __rshift__(self, bits: int) -> "Vector":
        return self._apply("lshr", bits)

    def choose(self, where_set: "Vector", elsewhere: "Vector") -> "Vector":
        """Returns the bits of `where_set` where this vector has a 1, and else of `elsewhere`."""
        return self & where_set | ~self & elsewhere

    def opaque(self) -> "Vector":
        """Returns the same words, with their origin hidden from the optimiser.

        LLVM would otherwise rewrite one bit-select as three instructions.
        """
        floats = self.builder.bitcast(self.value, ir.VectorType(ir.FloatType(), self.count))
        name = f"llvm.arithmetic.fence.v{self.count}f32"
        fenced = call_llvm(self.builder, name, floats.type, floats)
        return Vector(self.builder, self.builder.bitcast(fenced, self.value.type))

    def pick(self, places: Iterable[int], then: "Vector | None" = None) -> "Vector":
        """Returns the elements at `places`, which count on past this vector's end into `then`."""
        order = list(places)
        mask = ir.VectorType(I32, len(order))(order)
        second = (then or self).value
        return Vector(self.builder, self.builder.shuffle_vector(self.value, second, mask))

    def resized(self, operation: str, lane: Any) -> "Vector":
        """Returns the elements cast to the type `lane` by an operation such as zext or trunc."""
        vector_type = ir.VectorType(lane, self.count)
        return Vector(self.builder, getattr(self.builder, operation)(self.value, vector_type))

    def seen_as(self, lane: Any) -> "Vector":
        """Returns the same bits, as elements of the type `lane`."""
        count = self.count * self.value.type.element.width // lane.width
        return Vector(self.builder, self.builder.bitcast(self.value, ir.VectorType(lane, count)))

    def is_not_zero(self) -> "Vector":
        """Returns all ones in the elements that have any bit set."""
        answers = self.builder.icmp_unsigned("!=", self.value, self.value.type(None))
        return Vector(self.builder, self.builder.sext(answers, self.value.type))

    def looked_up(self, table: list["Vector"]) -> "Vector":
        """Returns the bytes of a table at these indexes. The table is up to four times 16 bytes."""
        if not _IS_ARM:
            return reduce(or_, map(self._looked_up_in_part, table, range(0, 64, 16)))
        if self.count == 16:
            return self._call(f"llvm.aarch64.neon.tbl{len(table)}.v16i8", *table, self)
        low, high = (self.pick(range(first, first + 16)).looked_up(table) for first in (0, 16))
        return low.pick(range(32), high)

    def _looked_up_in_part(self, part: "Vector", first: int) -> "Vector":
        """Returns the bytes of 16 that begin at index `first`, and 0 for any other index."""
        # x86 gives 0 for an index whose top bit is set.
        indexes = (self ^ first)._apply("add", 0x70)
        name = "llvm.x86.ssse3.pshuf.b.128" if self.count == 16 else "llvm.x86.avx2.pshuf.b"
        return self._call(name, part.pick(n % 16 for n in range(self.count)), indexes)

    def _call(self, name: str, *arguments: "Vector") -> "Vector":
        values = (argument.value for argument in arguments)
        return Vector(self.builder, call_llvm(self.builder, name, self.value.type, *values))

    def bits_per_byte(self) -> "Vector":
        """Returns the number of set bits in each byte of a vector of 32-bit words."""
        octets = self.seen_as(I8)
        return octets._call(f"llvm.ctpop.v{octets.count}i8", octets)

    def reduced(self, operation: str) -> Any:
        """Returns all the elements combined by an operation such as add, as a 64-bit integer."""
        lane = self.value.type.element
        name = f"llvm.vector.reduce.{operation}.v{self.count}i{lane.width}"
        return self.builder.zext(call_llvm(self.builder, name, lane, self.value), I64)
