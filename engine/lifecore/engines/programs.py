"""A program is a rule as the kernels take it: a table, or a compiled circuit if that is faster.

Both ways give the same cells for the same counted work, so no answer depends on which is in use.
What is compiled is kept beside the kernels, and later runs start with it.
"""

import threading
from functools import lru_cache
from hashlib import sha256
from itertools import count

import numpy as np

from lifecore.compiler import machine_code
from lifecore.kernels.rules import steppers
from lifecore.kernels.rules.drafting import circuit_for
from lifecore.rule import LIFE, Rule

# A rule is compiled after so many generations of a square, times the number of rules that this
# process has met before it. So a lone rule is compiled at once, and a batch of rules pays only for
# those that run long enough. Fewer speeds up long runs, and slows down such a batch.
_GENERATIONS_BEFORE_COMPILING = 100_000
_MOST_RULES_COUNTED = 10
_MOST_KEPT = 500  # compiled rules, of a few kilobytes each
_NO_CIRCUIT = b"table"  # is kept in place of code, so that no later run looks for a circuit again

_rules_met = count()


class Program:
    """Kernels apply a rule through its program's `address`, which is good while it is held."""

    def __init__(self, rule: Rule, even: int = 0) -> None:
        """Makes a rule's program.

        If it is for a blinking rule's odd generations, `even` is the address of the other program.
        """
        self.address = 0  # which stands for Life
        self._rule = rule
        self._odd: Program | None = None
        self._until_compiled: float = np.inf  # generations of a square
        self._compiling_lock = threading.Lock()  # taken for good by the one thread that compiles
        if np.array_equal(rule.outcomes, LIFE.outcomes) and not rule.blinks:
            return
        self._name = f"rule-{sha256(rule.outcomes.tobytes()).hexdigest()[:32]}"
        self._words = steppers.program(rule)
        code = machine_code.stored(self._name)
        if code:
            self._use(code)
        else:
            earlier_rules = min(next(_rules_met), _MOST_RULES_COUNTED)
            self._until_compiled = _GENERATIONS_BEFORE_COMPILING * earlier_rules
        self.address = self._words.ctypes.data
        if rule.blinks and not even:
            self._odd = Program(rule.after(1), self.address)
        self._words[steppers.NEXT] = even or (self._odd or self).address

    def note(self, generations: int) -> None:
        """Notes that squares were stepped so many times, and compiles the rule when that is due."""
        if self._odd:
            self._odd.note(generations)
        self._until_compiled -= generations
        if self._until_compiled < 0 and self._compiling_lock.acquire(blocking=False):
            self._compile()

    def _compile(self) -> None:
        circuit = circuit_for(self._rule)
        code = steppers.object_code(circuit) if circuit else _NO_CIRCUIT
        self._use(code)
        machine_code.store(self._name, code)
        machine_code.keep_newest("rule-*", _MOST_KEPT)

    def _use(self, code: bytes) -> None:
        """Switches to compiled code. Kernels on other threads change over at their next square."""
        if code != _NO_CIRCUIT:
            self._linker = machine_code.new_linker()
            self._words[steppers.STEPPER] = machine_code.load(code, steppers.NAME, self._linker)


program_for = lru_cache(maxsize=64)(Program)
