"""A rule's table and its compiled circuit give the same cells for the same work."""

import math

import numpy as np
import pytest

from lifecore import Pattern, Rule, analyze
from lifecore.engines import programs, reference
from lifecore.kernels.rules import drafting, steppers
from lifecore.kernels.rules.circuit import INPUTS
from strategies import spelling
from support import needs_posix


@pytest.fixture(autouse=True)
def nothing_compiled(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    programs.program_for.cache_clear()
    yield
    programs.program_for.cache_clear()


def is_compiled(program):
    return program._words[steppers.STEPPER] != 0


@pytest.mark.parametrize("family", ["counts", "H", "MAP32", "W"])
def test_a_compiled_rule_agrees_with_the_reference(family):
    soup = Pattern.random(40, 40, 0.4, seed=1, rule=spelling(family, 1))
    programs.program_for(soup.rule).note(math.inf)
    assert is_compiled(programs.program_for(soup.rule))
    assert np.array_equal(soup.advance(9).cells, reference.step(soup.cells, soup.rule, 9))


@pytest.mark.parametrize("family", ["letters", "MAP512"])
@pytest.mark.parametrize("seed", [1, 2])
def test_a_rule_with_a_large_circuit_is_looked_up_in_its_table(family, seed):
    soup = Pattern.random(40, 40, 0.4, seed=seed, rule=spelling(family, seed))
    programs.program_for(soup.rule).note(math.inf)
    assert not is_compiled(programs.program_for(soup.rule))
    assert np.array_equal(soup.advance(9).cells, reference.step(soup.cells, soup.rule, 9))


def test_compiling_changes_no_answer(monkeypatch):
    soup, found = Pattern.random(9, 9, seed=1, rule="B2/S"), []
    for wait in (math.inf, 10):
        monkeypatch.setattr(programs, "_GENERATIONS_BEFORE_COMPILING", wait)
        monkeypatch.setattr(programs, "_rules_met", iter([1]))
        programs.program_for.cache_clear()
        found.append(analyze(soup, effort=0.01))
        assert is_compiled(programs.program_for(soup.rule)) == (wait == 10)
    assert found[0] == found[1]
    assert found[0].generations_run > 0


@needs_posix
def test_compiled_code_is_kept_and_never_run_if_damaged(tmp_path):
    rule = Rule.parse("HighLife")
    programs.Program(rule).note(math.inf)
    assert is_compiled(programs.Program(rule))
    (file,) = (path for path in tmp_path.glob("*/*/*") if path.name != "lock")
    file.write_bytes(file.read_bytes()[:-1])
    assert not is_compiled(programs.Program(rule))


@needs_posix
def test_only_the_newest_compiled_rules_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(programs, "_MOST_KEPT", 2)
    rules = [Rule.parse(f"B3{births}/S23") for births in (5, 6, 7)]
    for rule in rules:
        programs.Program(rule).note(math.inf)
    assert [is_compiled(programs.Program(rule)) for rule in rules] == [False, True, True]


@pytest.mark.parametrize("rule", ["B2-a/S12", "B37/S2-i34q"])
def test_a_circuit_is_made_smaller_and_keeps_its_table(rule, monkeypatch):
    rule = Rule.parse(rule)
    circuit = drafting.circuit_for(rule)
    truths = list(INPUTS)
    for gate in circuit.gates:
        truths.append(gate.truth(truths))
    assert [truths[circuit.output] >> n & 1 for n in range(512)] == rule.outcomes.tolist()
    monkeypatch.setattr(drafting, "shrunk", lambda circuit, chance: circuit)
    assert len(circuit.gates) < len(drafting.circuit_for(rule).gates)
