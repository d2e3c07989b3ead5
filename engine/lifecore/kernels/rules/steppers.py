"""This module writes the code that applies a rule's circuit to a square. No other applies a rule.

A square's 32 rows are dealt round the registers like cards: with four lanes, 0 8 16 24, then
1 9 17 25, and so on. The rows above those in a register are then simply the previous register.

A *stepper* is a function of a square's address, a number of generations and a *program*. That is
64-bit words: the address of the rule's own stepper, that of the next generation's program, the
number of gates, the output, and three words for each gate. While the first is 0, an interpreter in
the kernels follows the gates. The next program is another only if the background blinks.
"""

from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from lifecore.compiler.machine_code import parsed, target_machine
from lifecore.compiler.vectors import I32, I64, LANES, Vector, repeat
from lifecore.kernels.rules.circuit import FIRST_GATE, MOST_WIRES, XOR, Circuit

STEPPER, NEXT, _COUNT, _OUTPUT, _GATES = range(5)
_SQUARE_BYTES = 128
_SIGNATURE = ir.FunctionType(ir.VoidType(), [I64] * 3)
NAME = "stepper"
_MOST_UNROLLED = 56  # gates; unrolling saves a few on each register, and is far slower to compile

Square = list[Vector]


def program(circuit: Circuit) -> NDArray[np.int64]:
    """Returns a circuit's program, which gives a wire as its square's offset in the interpreter."""
    wires = np.array([circuit.output, *(wire for gate in circuit.gates for wire in gate)])
    return np.concatenate([(0, 0, len(circuit.gates)), _SQUARE_BYTES * wires], dtype=np.int64)


def _load(builder: Any, address: Any) -> Square:
    return [Vector.load(builder, address, row, LANES) for row in range(0, 32, LANES)]


def _store(square: Square, address: Any) -> None:
    for place, vector in enumerate(square):
        vector.store(address, LANES * place)


def _word(builder: Any, address: Any, place: int) -> Any:
    return builder.load(builder.inttoptr(builder.add(address, I64(8 * place)), I64.as_pointer()))


def _scratch(builder: Any, size: int) -> Any:
    """Reserves so many bytes on the stack, and returns their address."""
    memory = builder.alloca(I64, I64(size // 8))
    memory.align = _SQUARE_BYTES
    return builder.ptrtoint(memory, I64)


class _Wires:
    """This class writes each distinct instruction once, so rows share what is worked out."""

    def __init__(self, square: Square) -> None:
        self._square = square
        builder = square[0].builder
        self._constants = [Vector(builder, ir.VectorType(I32, LANES)([n] * LANES)) for n in (0, -1)]
        self._unturned: dict[Vector, tuple[Vector, int]] = {}
        self.row = cache(self._new_row)
        self._gate = cache(self._new_gate)

    def inputs(self, place: int) -> list[Vector]:
        """Returns the wires before the first gate, for the rows in one register."""
        return [*self._constants, *self.row(place - 1), *self.row(place), *self.row(place + 1)]

    def output(self, circuit: Circuit, place: int) -> Vector:
        """Returns the next generation of the rows in one register."""
        wires = self.inputs(place)
        selectors = {gate.select for gate in circuit.gates}
        for gate in circuit.gates:
            # LLVM may see into an adder's sum, to merge it with the next exclusive or.
            is_opaque = gate.select != XOR or len(wires) in selectors or max(gate) < FIRST_GATE
            wires.append(self._gate(is_opaque, *(wires[wire] for wire in gate if wire != XOR)))
        return wires[circuit.output]

    def _new_row(self, place: int) -> tuple[Vector, ...]:
        """Returns one register's cells to the west, its own cells, and those to the east."""
        turns, inside = divmod(place, len(self._square))
        if turns:
            return tuple(self._turned(cells, turns) for cells in self.row(inside))
        return self._square[place] << 1, self._square[place], self._square[place] >> 1

    def _turned(self, vector: Vector, turns: int) -> Vector:
        """Returns a vector with its lanes rotated.

        The rows above those in the first register are those in the last, a lane along.
        """
        turned = vector.pick((lane + turns) % LANES for lane in range(LANES))
        self._unturned[turned] = vector, turns
        return turned

    def _new_gate(self, is_opaque: bool, *wires: Vector) -> Vector:
        """Returns the exclusive or of two wires, or the choice by one wire between two others."""
        origins, turns = zip(*(self._unturned.get(wire, (wire, 0)) for wire in wires), strict=True)
        if turns[0] and len(set(turns)) == 1:
            return self._turned(self._gate(is_opaque, *origins), turns[0])
        result = wires[0] ^ wires[1] if len(wires) == 2 else self._choice(*wires)
        return result.opaque() if is_opaque else result

    def _choice(self, select: Vector, a: Vector, b: Vector) -> Vector:
        dead, alive = self._constants
        if b is dead or b is alive:
            select, a, b = ~select, b, a
        if a is dead or a is alive:
            return ~select & b if a is dead else select | b
        return select.choose(a, b)


def by_circuit(square: Square, generations: Any, circuit: Circuit) -> Square:
    """Writes an instruction for each gate and register, and returns the stepped square."""

    def generation(_: Any, square: Square) -> Square:
        wires = _Wires(square)
        return [wires.output(circuit, place) for place in range(len(square))]

    return repeat(square[0].builder, generations, square, generation)


def _by_long_circuit(square: Square, generations: Any, circuit: Circuit) -> Square:
    """Writes an instruction for each gate, in a loop over the registers, and returns the square."""
    builder = square[0].builder
    before, after = (_scratch(builder, 2 * _SQUARE_BYTES) for _ in range(2))

    def register(place: Any, _: Square) -> Square:
        offset = builder.mul(place, I64(4 * LANES))
        three = _load(builder, builder.add(before, offset))[:3]
        _Wires(three).output(circuit, 1).store(builder.add(after, offset), 0)
        return []

    def generation(_: Any, square: Square) -> Square:
        wires = _Wires(square)
        _store([wires.row(place)[1] for place in range(-1, len(square) + 1)], before)
        repeat(builder, I64(len(square)), [], register)
        return _load(builder, after)

    return repeat(builder, generations, square, generation)


def by_program(square: Square, generations: Any, program: Any, room: Any) -> Square:
    """Writes calls to the programs' steppers, and returns the stepped square.

    The steppers are handed the square at the address `room`.
    """
    builder = square[0].builder
    interpreter = _interpreter(builder.module)
    other = _word(builder, program, NEXT)
    blinks = builder.icmp_unsigned("!=", other, program)

    def call(number: Any, _: Square) -> Square:
        now = builder.select(builder.trunc(number, ir.IntType(1)), other, program)
        own = _word(builder, now, STEPPER)
        is_compiled = builder.icmp_unsigned("!=", own, I64(0))
        stepper = builder.select(is_compiled, builder.inttoptr(own, interpreter.type), interpreter)
        builder.call(stepper, [room, builder.select(blinks, I64(1), generations), now])
        return []

    _store(square, room)
    repeat(builder, builder.select(blinks, generations, I64(1)), [], call)
    return _load(builder, room)


def _interpreter(module: Any) -> Any:
    """Returns a module's stepper that follows a program one gate at a time, writing it if new."""
    if NAME in module.globals:
        return module.globals[NAME]
    function = ir.Function(module, _SIGNATURE, NAME)
    function.linkage = "internal"
    function.attributes.add("noinline")  # its frame is too large for HashLife's recursion
    builder = ir.IRBuilder(function.append_basic_block())
    room, generations, program = function.args
    wires = _scratch(builder, MOST_WIRES * _SQUARE_BYTES)

    def gate(number: Any, _: Square) -> Square:
        words = builder.add(program, builder.mul(number, I64(3 * 8)))
        select, a, b = (_word(builder, words, _GATES + n) for n in range(3))
        out = builder.add(
            wires, builder.mul(builder.add(number, I64(FIRST_GATE)), I64(_SQUARE_BYTES))
        )
        pairs = list(zip(*(_load(builder, builder.add(wires, n)) for n in (a, b)), strict=True))
        with builder.if_else(builder.icmp_signed("<", select, I64(0))) as (xor, choice):
            with xor:
                _store([a ^ b for a, b in pairs], out)
            with choice:
                selects = _load(builder, builder.add(wires, select))
                _store([s.choose(*pair) for s, pair in zip(selects, pairs, strict=True)], out)
        return []

    def generation(_: Any, square: Square) -> Square:
        inputs = map(_Wires(square).inputs, range(len(square)))
        _store([vector for wire in zip(*inputs, strict=True) for vector in wire], wires)
        repeat(builder, _word(builder, program, _COUNT), [], gate)
        return _load(builder, builder.add(wires, _word(builder, program, _OUTPUT)))

    _store(repeat(builder, generations, _load(builder, room), generation), room)
    builder.ret_void()
    return function


def object_code(circuit: Circuit) -> bytes:
    """Returns a circuit's own stepper, compiled for this machine."""
    function = ir.Function(ir.Module(), _SIGNATURE, NAME)
    builder = ir.IRBuilder(function.append_basic_block())
    room, generations, _ = function.args
    write = by_circuit if len(circuit.gates) <= _MOST_UNROLLED else _by_long_circuit
    _store(write(_load(builder, room), generations, circuit), room)
    builder.ret_void()
    return bytes(target_machine().emit_object(parsed(function.module)))
