"""This module writes the code that applies a rule to a square. No other applies a rule.

There are two ways. Any rule can be looked up in its table. A rule whose circuit is small runs
faster as that circuit, which must be compiled for it.

A square's 32 rows are dealt round the registers like cards: with four lanes, 0 8 16 24, then
1 9 17 25, and so on. The rows above those in a register are then simply the previous register.

A *stepper* is a function of a square's address, a number of generations and a *program*. That is
64-bit words: the address of the rule's own stepper or 0, that of the next generation's program, and
the rule's table. The next program is another only if the background blinks.
"""

from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from lifecore.compiler.machine_code import parsed, target_machine
from lifecore.compiler.vectors import I8, I32, I64, LANES, Vector, repeat
from lifecore.kernels.rules.circuit import FIRST_GATE, XOR, Circuit
from lifecore.rule import Rule

STEPPER, NEXT, _TABLE = range(3)
_SIGNATURE = ir.FunctionType(ir.VoidType(), [I64] * 3)
NAME = "stepper"

Square = list[Vector]


def program(rule: Rule) -> NDArray[np.int64]:
    """Returns a rule's program, with no addresses yet.

    The table has 64 bytes. A cell's own row of three and the row above choose a byte, and the row
    below chooses a bit. In each row the western cell is the lowest bit.
    """
    nw, n, ne, w, centre, e, sw, s, se = range(9)
    outcomes = rule.outcomes.reshape([2] * 9).transpose(e, centre, w, ne, n, nw, se, s, sw)
    return np.append((0, 0), np.packbits(outcomes, bitorder="little").view(np.int64))


def _load(builder: Any, address: Any) -> Square:
    return [Vector.load(builder, address, row, LANES) for row in range(0, 32, LANES)]


def _store(square: Square, address: Any) -> None:
    for place, vector in enumerate(square):
        vector.store(address, LANES * place)


def _word(builder: Any, address: Any, place: int) -> Any:
    return builder.load(builder.inttoptr(builder.add(address, I64(8 * place)), I64.as_pointer()))


class _Wires:
    """This class writes each distinct instruction once, so rows share what is worked out."""

    def __init__(self, square: Square) -> None:
        self._square = square
        builder = square[0].builder
        self._constants = [Vector(builder, ir.VectorType(I32, LANES)([n] * LANES)) for n in (0, -1)]
        self._unturned: dict[Vector, tuple[Vector, int]] = {}
        self.row = cache(self._new_row)
        self._gate = cache(self._new_gate)

    def output(self, circuit: Circuit, place: int) -> Vector:
        """Returns the next generation of the rows in one register."""
        wires = [*self._constants, *self.row(place - 1), *self.row(place), *self.row(place + 1)]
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


def _by_table(square: Square, generations: Any, program: Any) -> Square:
    """Writes look-ups in a program's table, and returns the stepped square.

    Each look-up is for one column in every eight, which puts each cell in a byte of its own.
    """
    builder = square[0].builder
    table = [Vector.load(builder, program, 8 * _TABLE + 16 * part, 16, I8) for part in range(4)]
    one_bit = Vector(builder, ir.VectorType(I8, 16)([1 << n % 8 for n in range(16)]))

    def generation(_: Any, square: Square) -> Square:
        wires = _Wires(square)
        rows = [wires.row(place)[1] for place in range(-1, len(square) + 1)]
        after = list(square)
        for column in range(8):
            moved = [row >> column - 1 if column else row << 1 for row in rows]
            threes = [row.seen_as(I8) & 7 for row in moved]
            for place in range(len(square)):
                above, own, below = threes[place : place + 3]
                outcomes = (above | own << 3).looked_up(table) & below.looked_up([one_bit])
                is_alive = outcomes.is_not_zero().seen_as(I32).opaque().seen_as(I8)
                # Each column goes in at the top of the byte, and the later ones push it down.
                pushed = is_alive & 0x80 | after[place].seen_as(I8) >> 1
                after[place] = pushed.seen_as(I32).opaque()
        return after

    return repeat(builder, generations, square, generation)


def by_program(square: Square, generations: Any, program: Any, room: Any) -> Square:
    """Writes calls to the programs' steppers, and returns the stepped square.

    The steppers are handed the square at the address `room`.
    """
    builder = square[0].builder
    by_table = _table_stepper(builder.module)
    other = _word(builder, program, NEXT)
    blinks = builder.icmp_unsigned("!=", other, program)

    def call(number: Any, _: Square) -> Square:
        now = builder.select(builder.trunc(number, ir.IntType(1)), other, program)
        own = _word(builder, now, STEPPER)
        is_compiled = builder.icmp_unsigned("!=", own, I64(0))
        stepper = builder.select(is_compiled, builder.inttoptr(own, by_table.type), by_table)
        builder.call(stepper, [room, builder.select(blinks, I64(1), generations), now])
        return []

    _store(square, room)
    repeat(builder, builder.select(blinks, generations, I64(1)), [], call)
    return _load(builder, room)


def _table_stepper(module: Any) -> Any:
    """Returns a module's stepper that looks a rule up in its table, writing it if it is new."""
    if NAME in module.globals:
        return module.globals[NAME]
    function = ir.Function(module, _SIGNATURE, NAME)
    function.linkage = "internal"
    function.attributes.add("noinline")  # it is too long to repeat in every kernel
    builder = ir.IRBuilder(function.append_basic_block())
    room, generations, program = function.args
    _store(_by_table(_load(builder, room), generations, program), room)
    builder.ret_void()
    return function


def object_code(circuit: Circuit) -> bytes:
    """Returns a circuit's own stepper, compiled for this machine."""
    function = ir.Function(ir.Module(), _SIGNATURE, NAME)
    builder = ir.IRBuilder(function.append_basic_block())
    room, generations, _ = function.args
    _store(by_circuit(_load(builder, room), generations, circuit), room)
    builder.ret_void()
    return bytes(target_machine().emit_object(parsed(function.module)))
