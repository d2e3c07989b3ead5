"""A circuit is made smaller by a random walk among circuits that have the same output.

Each move gives one gate other wires. It need agree with the old gate only in the neighbourhoods
where that matters to the output. Now and then a move leaves some other gate unused.
"""

from itertools import product
from random import Random

from lifecore.kernels.rules.circuit import (
    ALWAYS,
    FIRST_CELL,
    FIRST_GATE,
    INPUTS,
    XOR,
    Circuit,
    Gate,
)

_ROUNDS, _MOVES = 50, 20  # a tenth of a second in all; five times as many save one gate more


def shrunk(circuit: Circuit, chance: Random) -> Circuit:
    """Returns a circuit with the same output, and usually about a sixth fewer gates."""
    for _ in range(_ROUNDS):
        circuit = _shuffled(circuit, chance)  # since a gate can use only the wires before it
        for _ in range(_MOVES):
            circuit = _after_a_move(circuit, chance)
    return circuit


def _shuffled(circuit: Circuit, chance: Random) -> Circuit:
    """Returns the circuit with its gates in another order that works."""
    waiting = list(range(FIRST_GATE, FIRST_GATE + len(circuit.gates)))
    known = {XOR, *range(FIRST_GATE)}
    order = []
    while waiting:
        wire = chance.choice([one for one in waiting if known.issuperset(circuit.gate(one))])
        waiting.remove(wire)
        known.add(wire)
        order.append(wire)
    return circuit.with_gates(order)


def _truths(circuit: Circuit, inverted: int | None = None) -> list[int]:
    """Returns the truth of every wire, as it would be if one were inverted."""
    truths = list(INPUTS)
    for wire, gate in enumerate(circuit.gates, FIRST_GATE):
        truths.append(gate.truth(truths) ^ (ALWAYS if wire == inverted else 0))
    return truths


def _after_a_move(circuit: Circuit, chance: Random) -> Circuit:
    wire = FIRST_GATE + chance.randrange(len(circuit.gates))
    truths = _truths(circuit)
    matters = truths[circuit.output] ^ _truths(circuit, wire)[circuit.output]
    earlier = [truth & matters for truth in truths[:wire]]
    wanted = truths[wire] & matters
    if wanted in earlier and wire != circuit.output:
        gates = [gate.rewired({wire: earlier.index(wanted)}) for gate in circuit.gates]
    else:
        gates = list(circuit.gates)
        gates[wire - FIRST_GATE] = chance.choice(
            _gates_for(wanted, earlier) or [circuit.gate(wire)]
        )
    return Circuit(gates, circuit.output).trimmed()


def _gates_for(wanted: int, truths: list[int]) -> list[Gate]:
    """Returns gates on some wires that have the wanted truth."""
    faults = [truth ^ wanted for truth in truths]
    wires = {truth: wire for wire, truth in enumerate(truths)}
    gates = [Gate(XOR, wire, wires[fault]) for wire, fault in enumerate(faults) if fault in wires]
    for select in range(FIRST_CELL, len(truths)):
        on = [wire for wire, fault in enumerate(faults) if not fault & truths[select]]
        if on:
            off = [wire for wire, fault in enumerate(faults) if not fault & ~truths[select]]
            gates += [Gate(select, a, b) for a, b in product(on, off) if select not in (a, b)]
    return gates
