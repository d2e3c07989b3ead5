"""This module runs some cells for a period, and measures what does not depend on which cell is
which.

That is their heat, their box, and the transitions of the rule that they use.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.tiles import Grid
from lifecore.engines.work import Meter
from lifecore.kernels.grids import measuring
from lifecore.kernels.lists.blocks import to_cells
from lifecore.objects.constellation import Constellation
from lifecore.rule import Rule, ranges
from lifecore.shapes.cells import Cells

_NO_SHIPS = Constellation.of([]), np.empty(0, np.int64)


class Measured(NamedTuple):
    """These are the figures of one period. They hold only if the cells have then come back."""

    heat: Fraction
    edges: NDArray[np.int64]  # the left, top, right and bottom of each phase
    transitions: int  # as `ranges.transitions` gives them
    last: Cells  # the generation that ends the period, with any ships


def measured(
    cells: Cells,
    rule: Rule,
    period: int,
    meter: Meter,
    leaving_out: tuple[Constellation, NDArray[np.int64]] = _NO_SHIPS,
) -> Measured:
    """Returns the figures of some cells over a period.

    `leaving_out` is some ships among them, and the generation from which each stands alone. From
    then on it counts only for the transitions.
    """
    whole, since = leaving_out
    order = since.argsort()
    room = np.empty((whole.most_cells, 2), np.int64)
    ships = measuring.Ships(whole.model[order], since[order], room)
    findings = measuring.Findings(
        sizes=np.empty((period, 6), np.int64),
        neighbourhoods=np.zeros((rule.background_period, 512), np.int64),
        patches=np.zeros(rule.background_period * measuring.PATCHES, np.uint8),
    )
    grid = Grid.of(cells, rule, meter.memory)
    while grid.generation < period:
        grid.probe(meter, measuring.measure, ships, findings)
    alive, survivors = findings.sizes[:, :2].sum(axis=0).tolist()
    return Measured(
        heat=Fraction(2 * (alive - survivors), period),  # there are as many births as deaths
        edges=findings.sizes[:, 2:],
        transitions=_transitions(findings.neighbourhoods, rule),
        last=to_cells(grid.blocks()),
    )


def _transitions(flags: NDArray[np.int64], rule: Rule) -> int:
    """Returns the transitions of the neighbourhoods that are flagged in each background phase."""
    flags[:, 0] = 1  # empty space
    used = 0
    for phase, seen in enumerate(flags):
        used |= ranges.transitions(seen.nonzero()[0] ^ 511 * rule.background(phase), rule)
    return used
