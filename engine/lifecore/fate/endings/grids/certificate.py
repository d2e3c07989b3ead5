"""An ending on a bounded grid in a certificate: a "cycle" in place, or a "convoy" of objects."""

from typing import Any

from lifecore.errors import CertificateError
from lifecore.fate.checking.fields import Data, fields, read_period, require
from lifecore.fate.endings.grids.check import Convoy, GridCycle, GridRun
from lifecore.fate.endings.parts import certificate as parts
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.shapes.cells import Cells, bounds


def read_cycle(generation: int, data: Any, run: GridRun) -> GridCycle | Convoy:
    (period,) = fields(data, "a cycle", "period")
    period = read_period(period)
    if run.population(generation):
        return GridCycle(generation, period, 0, 0)
    return Convoy(Constellation.of([]), generation)


def read_convoy(generation: int, data: Any, run: GridRun) -> Convoy:
    axis = run.axis
    if axis is None:
        raise CertificateError("a convoy needs a tube or a strip")

    def find(cells: Cells, corner: list[int], period: int, dx: int, dy: int) -> Orbit | None:
        run.grid.check(bounds(cells + corner))
        orbit = run.orbit_along(axis, cells + corner, period)
        if orbit is None or (orbit.period, orbit.dx, orbit.dy) != (period, dx, dy):
            return None
        return orbit

    orbits = [orbit for orbit, _ in parts.read_objects(data, run.most_cells, find)]
    require(0 < len(set(orbits)) == len(orbits), "a convoy must list its objects one by one")
    return Convoy(Constellation.in_place(*orbits), generation)


def write(ending: GridCycle | Convoy, run: GridRun) -> Data:
    if isinstance(ending, GridCycle):
        return {"kind": "cycle", "generation": ending.generation, "period": ending.period}
    if not ending.constellation.orbits:  # an empty grid is stored as a cycle
        return {"kind": "cycle", "generation": ending.generation, "period": 1}
    return parts.write(ending) | {"kind": "convoy"}


READERS = {"cycle": read_cycle, "convoy": read_convoy}
