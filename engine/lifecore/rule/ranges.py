"""This module finds the range of isotropic rules that agree on some neighbourhoods.

*Transitions* are some neighbourhoods with all their turns and reflections, as bits of an integer.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import NotEstablishedError
from lifecore.rule.neighbourhoods import HEXAGONAL, MOORE, OF_HEXAGON, OF_SQUARE, Symmetry, images
from lifecore.rule.rule import Rule
from lifecore.rule.spelling import spell


def _lattice(rule: Rule) -> tuple[int, tuple[Symmetry, ...]]:
    return (HEXAGONAL, OF_HEXAGON) if rule.neighbours == HEXAGONAL else (MOORE, OF_SQUARE)


def transitions(neighbourhoods: NDArray[np.intp], rule: Rule) -> int:
    """Returns the transitions of some neighbourhoods, on the lattice that a rule uses."""
    neighbours, turns = _lattice(rule)
    alike = np.zeros(512, np.bool_)
    for turn in turns:
        alike[images(turn, neighbours)[neighbourhoods]] = True
    return int.from_bytes(np.packbits(alike[images(turns[0], neighbours)]).tobytes())


@lru_cache(maxsize=4096)
def rule_range(used: int, rule: Rule) -> tuple[str, str]:
    """Returns the least and greatest rules that agree with `rule` on the `used` transitions."""
    neighbours, turns = _lattice(rule)
    if len(rule.symmetries) < len(turns):
        raise NotEstablishedError("its rule is not isotropic")
    table = np.frombuffer(rule.table, np.uint8)
    fixed = np.unpackbits(np.frombuffer(used.to_bytes(64), np.uint8))
    return spell(table & fixed, neighbours), spell(table | 1 - fixed, neighbours)
