"""Growth in a certificate: its period, and its families, each with its plan."""

import re
from typing import Any

import numpy as np

from lifecore.engines.work import Meter
from lifecore.fate.checking.fields import (
    MOST_ITEMS,
    Data,
    fields,
    items,
    numbers,
    read_period,
    read_placed_cells,
    require,
    whole,
    write_placed_cells,
)
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.growth.check import MOST_PERIODS, Growth, Plan, Shift
from lifecore.fate.endings.growth.check.families import Family
from lifecore.objects.cell_sets import KEY, REACH, to_cells, to_keys, vector
from lifecore.shapes.cells import Cells

_PIECE = re.compile("[01]{0,16}")


def read(generation: int, data: Any, run: Run) -> Growth:
    period, listed = fields(data, "growth", "period families")
    period = read_period(period, REACH - 1)
    plans, described = [], []
    for one in items(listed, "families", 1, MOST_ITEMS):
        velocities, rle, at, plan, sizes = fields(
            one, "a family", "velocities rle at plan", "sizes"
        )
        plans.append(_read_plan(plan))
        corners = read_placed_cells(rle, at, 8 * run.most_cells)
        run.meter.charge(len(corners))
        described.append((velocities, corners, sizes))
    periods = max(shift.periods for plan in plans for shift in plan.values())
    families = [_read_family(*one, periods) for one in described]
    ending = Growth(families, generation, period, plans)
    require(ending.degree, "growth must have a stream or an area")
    _charge_for_separation(ending, run.meter)
    return ending


def _charge_for_separation(ending: Growth, meter: Meter) -> None:
    """Charges in advance for comparing all pieces with all obstacles, which may be very many."""
    families = len(ending.families)
    sides = sum(len(family.velocities) ** 2 for family in ending.families)
    meter.foresee(sides * families)  # before the directions are listed
    gaps = len(ending.directions) * families
    pieces = sum(len(plan) * (len(plan) + gaps) for plan in ending.plans)
    meter.charge(pieces // 8 + len(ending.shifts) * gaps)


def _read_family(velocities: Any, corners: Cells, sizes: Any, periods: int) -> Family:
    """Returns a family whose cells must stay within the reach of keys for so many periods."""
    listed = items(velocities, "velocities", 1, 3)
    shifts = np.array([numbers(one, "a velocity", 2, REACH - 1) for one in listed])
    keys = to_keys(shifts)
    require(np.array_equal(keys, shifts @ KEY), "velocities must be in reading order")
    require((sizes is None) == (len(shifts) == 1), "just a stream or an area has sizes")
    lengths = np.zeros(len(corners), np.int64)
    if sizes is not None:
        lengths = np.array(numbers(sizes, "sizes", len(corners), REACH))
    corner_keys = to_keys(corners)
    for shift in shifts:  # `to_keys` refuses what a key cannot hold
        to_keys(corners + lengths[:, None] * (shift - shifts[0]) + periods * shift)
    return Family(tuple(keys.tolist()), corner_keys, lengths)


def _read_plan(data: Any) -> Plan:
    require(
        isinstance(data, dict) and data and all(map(_PIECE.fullmatch, data)),
        "a plan must name its pieces by up to 16 halves, 0 or 1",
    )
    plan = {name: Shift(*numbers(shift, "a shift", 3)) for name, shift in data.items()}
    for shift in plan.values():
        whole(shift.periods, "the periods of a shift", 1, MOST_PERIODS)
    return plan


def write(ending: Growth, run: Run) -> Data:
    return {
        "kind": "growth",
        "generation": ending.generation,
        "period": ending.period,
        "families": list(map(_write_family, ending.families, ending.plans)),
    }


def _write_family(family: Family, plan: Plan) -> Data:
    order = np.argsort(family.corners)
    data: Data = {"velocities": list(map(vector, family.velocities))}
    data |= write_placed_cells(to_cells(family.corners[order]))
    if family.dimension:
        data["sizes"] = family.sizes[order].tolist()
    return data | {"plan": dict(plan)}


READERS = {"growth": read}
