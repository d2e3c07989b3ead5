"""A rule's circuit is the best of several drafts, each of which is grown as a decision tree."""

from collections.abc import Callable
from random import Random

from lifecore.kernels.rules.circuit import (
    ALWAYS,
    DEAD,
    FIRST_CELL,
    FIRST_GATE,
    INPUTS,
    XOR,
    Circuit,
    Gate,
)
from lifecore.kernels.rules.shrinking import shrunk
from lifecore.rule import Rule
from lifecore.rule.neighbourhoods import BITS, CENTRE

_CELLS = range(FIRST_CELL, FIRST_GATE)
_MOST_WIRES_DRAFTED = 600  # in all drafts; more may save a few gates, at 20 microseconds each
_MOST_GATES = 56  # a larger circuit is hardly faster than the table, and is slow to compile
_MOST_UNSHRUNK = 22  # gates; so small a circuit is mostly its adders, which are as small as can be
_LEAST_HOPELESS = 70  # gates in the first two drafts; all the rest saves about a fifth
_NOISE = 0.25  # in a wire's score; more makes the drafts differ more, and each of them worse


def circuit_for(rule: Rule) -> Circuit | None:
    """Returns the smallest of several drafts of a rule's circuit, or None if that is too large.

    The same rule always gives the same circuit.
    """
    table = int(rule.outcomes.tobytes()[::-1].hex()[1::2], 2)  # bit n is the outcome of n
    chance = Random(0)
    best = _Draft(table).by_cells()
    wires_left = _MOST_WIRES_DRAFTED
    while wires_left > 0:
        draft = _Draft(table).by_counts(rule.neighbours, chance)
        wires_left -= len(draft.gates) + FIRST_GATE
        if len(draft.gates) < len(best.gates):
            best = draft
        if len(best.gates) >= _LEAST_HOPELESS:
            return None
    if len(best.gates) > _MOST_UNSHRUNK:
        best = shrunk(best, chance)
    return best if len(best.gates) <= _MOST_GATES else None


class _Draft:
    """A draft grows a decision tree, in which any wire that is right for a branch ends it."""

    def __init__(self, table: int) -> None:
        self._table = table
        self._truths = list(INPUTS)
        self._gates: list[Gate] = []

    def by_cells(self) -> Circuit:
        """Returns a circuit that asks about one cell after another, for a table with no order."""
        return self._finished(lambda _, depth: _CELLS[depth])

    def by_counts(self, neighbours: int, chance: Random) -> Circuit:
        """Returns a circuit that counts the neighbours, then always asks what tells the most."""
        self._count(neighbours)
        questions = list(enumerate(self._truths))[FIRST_CELL:]

        def most_telling(cases: int, _: int) -> int:
            alive = cases & self._table
            scores = []
            count, lives = cases.bit_count(), alive.bit_count()
            for wire, truth in questions:
                on = (cases & truth).bit_count()
                if 0 < on < count:
                    lives_on = (alive & truth).bit_count()
                    impurity = _impurity(lives_on, on) + _impurity(lives - lives_on, count - on)
                    scores.append((impurity * (1 + _NOISE * chance.random()), wire))
            return min(scores)[1]

        return self._finished(most_telling)

    def _count(self, neighbours: int) -> None:
        """Adds wires for the number of live neighbours. Rows are summed alike, to be shared."""
        nw, n, ne, w, _, e, sw, s, se = (
            wire if bit & (neighbours | CENTRE) else DEAD
            for wire, bit in zip(_CELLS, BITS, strict=True)
        )
        above, below = self._add(nw, ne, n), self._add(sw, se, s)
        _, carry = self._add(above[0], below[0], self._gate(XOR, w, e))
        twos, _ = self._add(above[1], below[1], self._gate(w, e, DEAD))
        self._gate(XOR, twos, carry)

    def _add(self, a: int, b: int, c: int) -> tuple[int, int]:
        """Adds a full adder, and returns the wires of its sum bit and its carry."""
        differ = self._gate(XOR, a, b)
        return self._gate(XOR, differ, c), self._gate(differ, c, a)

    def _gate(self, select: int, a: int, b: int) -> int:
        """Returns a wire with a gate's truth, adding the gate only if no wire has it yet."""
        truths = self._truths
        truth = Gate(select, a, b).truth(truths)
        if truth in truths:
            return truths.index(truth)
        self._gates.append(Gate(select, a, b))
        truths.append(truth)
        return len(truths) - 1

    def _wire(self, cases: int, depth: int, ask: Callable[[int, int], int]) -> int:
        """Returns a wire that agrees with the table in the neighbourhoods set in `cases`.

        `ask(cases, depth)` chooses the wire on which to branch.
        """
        wanted = self._table & cases
        seen = [truth & cases for truth in self._truths]
        if wanted in seen:
            return seen.index(wanted)
        partners = set(seen).intersection(truth ^ wanted for truth in seen)
        if partners:
            return self._gate(XOR, seen.index(min(partners)), seen.index(min(partners) ^ wanted))
        select = ask(cases, depth)
        on = self._truths[select]
        a = self._wire(cases & on, depth + 1, ask)
        b = self._wire(cases & ~on, depth + 1, ask)
        return self._gate(select, a, b)

    def _finished(self, ask: Callable[[int, int], int]) -> Circuit:
        """Grows the whole tree, and returns its circuit without the gates that go unused."""
        output = self._wire(ALWAYS, 0, ask)
        return Circuit(self._gates, output).trimmed()


def _impurity(alive: int, count: int) -> float:
    """Returns how mixed some neighbourhoods' outcomes are. The root favours settling one side."""
    return float((alive * (count - alive)) ** 0.5)
