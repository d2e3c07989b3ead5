"""The check of plain recurrence."""

import pytest

from drawings import BLINKER, BLOCK, GLIDER, R_PENTOMINO, drawn, together
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.formats import read
from witnesses import history_of


@pytest.mark.parametrize(
    ("pattern", "witness", "expected"),
    [
        (GLIDER, (0, 4, 1, 1), True),
        (GLIDER, (3, 4 * 10**12, 10**12, 10**12), True),
        (GLIDER, (0, 4, 1, 0), False),
        (GLIDER, (0, 4, 2, 1), False),
        (GLIDER, (0, 4, -1, -1), False),
        (GLIDER, (0, 2, 1, 1), False),
        (R_PENTOMINO, (0, 0, 0, 0), False),
        (together(GLIDER, BLOCK.moved(-99, 0)), (0, 4, 1, 1), False),
        (together(BLINKER, drawn("O").moved(10**9, 0)), (0, 2, 0, 0), False),
        (together(BLINKER, drawn("O").moved(10**9, 0)), (1, 2, 0, 0), True),
        (drawn("O"), (0, 1, 0, 0), False),
    ],
)
def test_witnesses(pattern, witness, expected):
    assert Recurrence(*witness).holds(history_of(pattern)) == expected


def test_a_population_that_could_never_be_listed():
    doublings = [f"{level}{f' {level - 3}' * 4}" for level in range(4, 40)]
    gliders = history_of(read("\n".join(["[M2]", ".*$..*$***$", *doublings])).pattern)
    assert Recurrence(0, 4, 1, 1).holds(gliders)
    assert not Recurrence(0, 4, 1, 2).holds(gliders)
