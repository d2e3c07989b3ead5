"""A circuit is a rule's table as Boolean gates, which vector registers apply to many cells at once.

Wires are numbered: always dead, always alive, the nine cells in reading order, and then one for
each gate. A wire's *truth* has bit n set if the wire is on in neighbourhood n, so a circuit is
right exactly if the truth of its output is the table.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lifecore.rule.neighbourhoods import BITS

DEAD, ALIVE, FIRST_CELL, FIRST_GATE = 0, 1, 2, 11
XOR = -1

ALWAYS = (1 << 512) - 1
INPUTS = (0, ALWAYS, *(sum(1 << n for n in range(512) if n & bit) for bit in BITS))  # as truths


class Gate(NamedTuple):
    """A gate gives wire `a` where `select` is on and `b` elsewhere, or a ^ b if `select` is XOR."""

    select: int
    a: int
    b: int

    def truth(self, truths: Sequence[int]) -> int:
        """Returns the gate's truth, given those of the wires before it."""
        differ = truths[self.a] ^ truths[self.b]
        return differ if self.select == XOR else truths[self.b] ^ differ & truths[self.select]

    def rewired(self, wires: Mapping[int, int]) -> "Gate":
        """Returns the gate with some of its wires replaced by others."""
        return Gate(*(wires.get(wire, wire) for wire in self))


class Circuit(NamedTuple):
    """A circuit is its gates in order, and the wire that carries the next generation."""

    gates: Sequence[Gate]
    output: int

    def gate(self, wire: int) -> Gate:
        return self.gates[wire - FIRST_GATE]

    def with_gates(self, wires: Sequence[int]) -> "Circuit":
        """Returns the circuit with just the gates of these wires, in this order."""
        numbers = {wire: number for number, wire in enumerate(wires, FIRST_GATE)}
        gates = [self.gate(wire).rewired(numbers) for wire in wires]
        return Circuit(gates, numbers.get(self.output, self.output))

    def trimmed(self) -> "Circuit":
        """Returns the circuit without the gates that go unused."""
        used = {self.output}
        for wire in range(self.output, FIRST_GATE - 1, -1):
            if wire in used:
                used.update(self.gate(wire))
        return self.with_gates(sorted(wire for wire in used if wire >= FIRST_GATE))
