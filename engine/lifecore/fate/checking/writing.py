"""An ending as the plain data of a certificate. docs/certificates.md has the format."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from lifecore.fate.checking.endings import Ending
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.collections.check import Collection
from lifecore.fate.endings.cycles.check import Cycles
from lifecore.fate.endings.cycles.check.sites import Site
from lifecore.fate.endings.growth.check import Growth, Plan
from lifecore.fate.endings.growth.check.families import Family
from lifecore.fate.endings.nets.check import Net
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.formats.rle import runs_of
from lifecore.objects.cell_sets import to_cells, vector
from lifecore.objects.orbit import Orbit
from lifecore.objects.remembering import remembered
from lifecore.shapes.cells import Cells, bounds, in_order

Data = dict[str, Any]


def proof_of(ending: Ending[Run], run: Run) -> Data:
    """With where the run has put the pattern, unless that is at the origin."""
    if run.rule.grid:
        return _on_a_grid(data_of(ending))
    corner = run.pattern(0).bounds[:2] if run.is_from_a_tree else (0, 0)
    return _with_replay(ending, run) | ({"corner": corner} if any(corner) else {})


def _on_a_grid(data: Data) -> Data:
    if data.get("objects"):
        return data | {"kind": "convoy"}
    return {"kind": "cycle", "generation": data["generation"], "period": data.get("period", 1)}


def _with_replay(ending: Ending[Run], run: Run) -> Data:
    is_counter = isinstance(ending, Recurrence) and run.has_replayed
    return data_of(ending) | ({"replay": True} if is_counter else {})


def data_of(ending: Ending[Run]) -> Data:
    head = {"kind": type(ending).__name__.lower(), "generation": ending.generation}
    match ending:
        case Recurrence(period=period, dx=dx, dy=dy):
            return head | {"period": period, "dx": dx, "dy": dy}
        case Parts(constellation=whole):
            corners: defaultdict[Orbit, list[list[int]]] = defaultdict(list)
            for orbit, corner in zip(whole.orbits, whole.corners.tolist(), strict=True):
                corners[orbit].append(corner)
            return head | {"objects": [_object(*pair) for pair in corners.items()]}
        case Growth(period=period, families=families, plans=plans):
            return head | {"period": period, "families": list(map(_family, families, plans))}
        case Collection(origin=origin, members=members):
            listed = [
                _shape(one.run.cells(0))
                | {"stretches": one.stretches, "proof": _with_replay(one.ending, one.run)}
                for one in members
            ]
            return head | {"origin": origin, "members": listed}
        case Net(triangles=triangles):
            return head | {"triangles": triangles}
        case Cycles():
            return head | _cycles(ending)


def _cycles(ending: Cycles) -> Data:
    numbers = {kind: number for number, kind in enumerate(ending.kinds)}

    def listed(sites: Sequence[Site]) -> list[Data]:
        return [site._asdict() | {"kind": numbers[site.kind]} for site in sites]

    stages = [
        {
            "duration": one.end.generation - one.start.generation,
            "delays": one.start.delays,
            "sites": listed(one.sites),
        }
        for one in ending.stages
    ]
    return {
        "factor": ending.factor,
        "kinds": list(map(asdict, numbers)),
        "stages": stages,
        "ash": listed(ending.ash),
        "output": listed(ending.output),
    }


def _shape(cells: Cells) -> Data:
    corner = bounds(cells)[:2]
    return {"rle": runs_of(in_order(cells) - corner).replace("\n", ""), "at": corner}


@remembered
def _first_phase(orbit: Orbit) -> Data:
    return _shape(orbit.phase(0)) | {"period": orbit.period, "dx": orbit.dx, "dy": orbit.dy}


def _object(orbit: Orbit, corners: list[list[int]]) -> Data:
    first = _first_phase(orbit)
    left, top = first["at"]
    return first | {"at": [(left + x, top + y) for x, y in corners]}


def _family(family: Family, plan: Plan) -> Data:
    order = np.argsort(family.corners)
    return {
        "velocities": list(map(vector, family.velocities)),
        **_shape(to_cells(family.corners[order])),
        **({"sizes": family.sizes[order].tolist()} if family.dimension else {}),
        "plan": dict(plan),
    }
