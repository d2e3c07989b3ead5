"""Parts in a certificate: each different object once, with all the places where it is."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from lifecore.errors import CertificateError
from lifecore.fate.checking.fields import (
    Data,
    fields,
    items,
    numbers,
    read_motion,
    read_shape,
    require,
    write_placed_cells,
)
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.parts.check import Parts
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.objects.remembering import remembered
from lifecore.shapes.cells import Cells

Corner = list[int]
# Takes an object's cells, corner, period, dx and dy. Returns its orbit if it does move so.
OrbitFinder = Callable[[Cells, Corner, int, int, int], Orbit | None]


def read(generation: int, data: Any, run: Run) -> Parts:
    def find(cells: Cells, corner: Corner, period: int, dx: int, dy: int) -> Orbit | None:
        return run.orbit(cells, period, dx, dy)

    return Parts(Constellation.of(read_objects(data, 2 * run.most_cells, find)), generation)


def read_objects(data: Any, most_cells: int, find: OrbitFinder) -> list[tuple[Orbit, Corner]]:
    """Returns each copy of each object as its orbit, which is run to check it, and its corner."""
    (objects,) = fields(data, "the proof", "objects")
    found = []
    for number, one in enumerate(items(objects, "objects", 0), 1):
        rle, places, period, dx, dy = fields(one, "an object", "rle at period dx dy")
        corners = [numbers(place, "a place", 2) for place in items(places, "at")]
        orbit = find(read_shape(rle, most_cells), corners[0], *read_motion(period, dx, dy))
        if orbit is None:
            raise CertificateError(
                f"object {number} does not first come back when and where it says"
            )
        most_cells -= orbit.most_cells * len(corners)
        require(most_cells >= 0, "the objects have too many cells")
        found += [(orbit, corner) for corner in corners]
    return found


def write(ending: Parts, run: Run | None = None) -> Data:
    whole = ending.constellation
    corners: defaultdict[Orbit, list[Corner]] = defaultdict(list)
    for orbit, corner in zip(whole.orbits, whole.corners.tolist(), strict=True):
        corners[orbit].append(corner)
    objects = [_write_object(orbit, its_corners) for orbit, its_corners in corners.items()]
    return {"kind": "parts", "generation": ending.generation, "objects": objects}


def _write_object(orbit: Orbit, corners: list[Corner]) -> Data:
    data = _write_orbit(orbit)
    left, top = data["at"]
    return data | {"at": [(left + x, top + y) for x, y in corners]}


@remembered
def _write_orbit(orbit: Orbit) -> Data:
    return write_placed_cells(orbit.phase(0)) | {
        "period": orbit.period,
        "dx": orbit.dx,
        "dy": orbit.dy,
    }


READERS = {"parts": read}
