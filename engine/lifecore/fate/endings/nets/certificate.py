"""A net in a certificate: only its triangles, since its degree follows from those."""

from typing import Any

from lifecore.fate.checking.fields import MOST_ITEMS, Data, fields, items, numbers, require
from lifecore.fate.checking.knot import Knot
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.nets.check import Net, Triangle


def read(generation: int, data: Any, run: Run) -> Net:
    (listed,) = fields(data, "a net", "triangles")
    triangles = [_read_triangle(one) for one in items(listed, "triangles", 1, MOST_ITEMS)]
    net = Net(triangles, generation, degree=0)
    require(net.is_well_formed(), "the triangles do not suit that generation")
    degree = net.degree_in(run)
    require(degree, "a net must have a stream or an area")
    return Net(triangles, generation, degree)


def _read_triangle(data: Any) -> Triangle:
    a, b, c = (Knot(*numbers(knot, "a knot", 3)) for knot in items(data, "a triangle", 3, 3))
    return a, b, c


def write(ending: Net, run: Run) -> Data:
    return {"kind": "net", "generation": ending.generation, "triangles": ending.triangles}


READERS = {"net": read}
