"""This module runs ships and oscillators backwards, by finding their other phases."""

import numpy as np

from lifecore.building import shapes
from lifecore.building.separating import components
from lifecore.building.shapes import Shape
from lifecore.engines.generations import first_return, phases_of
from lifecore.engines.work import Meter
from lifecore.errors import PatternError, TooLargeError
from lifecore.objects.orbit import Orbit
from lifecore.rule import Rule
from lifecore.shapes.cells import MAX_COORDINATE, NO_CELLS, Cells, in_order
from lifecore.stepping.advance import DEFAULT_MEMORY

_LONGEST_PERIOD = 4096


def rewound(shape: Shape, rule: Rule, generations: int) -> Cells:
    """Returns the cells of each object as it was some generations before, had it been alone."""
    if max(map(abs, shapes.box_of(shape))) + generations > MAX_COORDINATE // 2:
        raise TooLargeError("a pattern is run backwards only within 2^59 cells and generations")
    orbits = (orbit_of(in_order(shapes.points(one)), rule) for one in components(shape, rule))
    return in_order(np.concatenate([NO_CELLS, *(orbit.at(-generations) for orbit in orbits)]))


def orbit_of(cells: Cells, rule: Rule) -> Orbit:
    """Returns the orbit of cells in reading order, or raises PatternError if none is found."""
    meter = Meter(memory=DEFAULT_MEMORY)
    found = first_return(cells, rule, _LONGEST_PERIOD, meter)
    if not found:
        raise PatternError(
            f"the object at {tuple(cells[0].tolist())} does not repeat within"
            f" {_LONGEST_PERIOD:,} generations"
        )
    period, dx, dy = found
    return Orbit(rule, *phases_of(cells, rule, period, meter), dx, dy)
