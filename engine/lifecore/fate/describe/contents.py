"""What an endless stream or area consists of: separate objects, or cells that are all joined."""

from math import lcm

import numpy as np

from lifecore.cells import Cells
from lifecore.errors import NotEstablishedError
from lifecore.fate.history import History
from lifecore.objects.clusters import Clusters
from lifecore.objects.orbit import Orbit, phases_of
from lifecore.objects.splitting import finest_groups

_SPANS = (4, 32, 192, 1536)  # generations; each finds slower objects than the last, at more cost
_ROOM = 8  # cells beyond the middle unit, at the least, for objects that reach out of it


def contents(history: History, unit: Cells, steps: Cells, period: int) -> tuple[list[Orbit], int]:
    """The objects in `unit` when it is repeated along `steps` without end, and how many of its
    cells are instead joined to their own copies, as in a wick or an agar."""
    unit = unit - unit[0]
    unit -= _unit_of(unit, steps) @ steps
    for span in (*_SPANS, *[period] * (period > _SPANS[-1])):
        if found := _within(history, unit, steps, span, span >= period):
            return found
    raise NotEstablishedError("its output was not recognised")


def _unit_of(cells: Cells, steps: Cells) -> Cells:
    """How many whole steps of each kind lead to each cell."""
    duals = steps if len(steps) == 1 else steps[::-1, ::-1] * (1, -1)
    return np.asarray(cells @ duals.T // (steps * duals).sum(axis=1))


def _within(
    history: History, unit: Cells, steps: Cells, span: int, is_long: bool
) -> tuple[list[Orbit], int] | None:
    to_units = np.linalg.pinv(steps.astype(float))
    per_cell = np.abs(to_units).sum(axis=0)
    reach = 1 + ((span + max(span, _ROOM)) * per_cell).astype(np.int64)
    if len(unit) * np.prod(2.0 * reach + 1) * (span + 1) > history.most_cells:
        raise NotEstablishedError("its output is too large to identify")
    sample = unit
    for step, copies in zip(steps, reach.tolist(), strict=True):
        sample = (sample + np.arange(-copies, copies + 1)[:, None, None] * step).reshape(-1, 2)
    cells, starts = phases_of(sample, history.rule, span + 1, history.memory, history.meter)
    # The sample's cut ends decay, but that cannot reach in further than light does.
    is_sound = np.abs(cells @ to_units - 0.5) <= reach + 0.5 - (span + 1) * per_cell
    is_sound = is_sound[:, 0] & is_sound[:, -1]
    cells, phases = cells[is_sound], np.repeat(np.arange(span + 1), np.diff(starts))[is_sound]
    history.meter.charge(2 * len(cells))
    # Only in the last phase is every spark linked to the object that it came from.
    labels, cells = (
        finest_groups(cells, phases, history.rule)[phases == span],
        cells[phases == span],
    )
    labels = np.unique(labels, return_inverse=True)[1]
    clusters = Clusters(cells, labels, history.rule, span, history.memory, history.meter)

    units = _unit_of(cells, steps)
    in_middle, originals = ~units.any(axis=1), (cells - units @ steps) @ (1, 1 << 32)
    things, joined = [], 0
    for cluster in np.unique(labels[in_middle]).tolist():
        members = clusters.members(cluster)
        if len(np.unique(originals[members])) < len(members):
            joined += int(in_middle[members].sum())
        elif in_middle[members[originals[members].argmin()]]:  # so each object counts in one unit
            if not (orbit := clusters.orbit(cluster)):
                return None
            things.append(orbit)
    is_whole = joined + sum(len(thing.phase(0)) for thing in things) == in_middle.sum() > 0
    saw_all_phases = is_long or lcm(*(thing.period for thing in things)) <= span
    return (things, joined) if is_whole and saw_all_phases else None
