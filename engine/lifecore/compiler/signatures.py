"""These are the types that a kernel can take from Python.

An entry's annotations are its signature. Each argument is an int, a bool, one of the arrays below,
a record with a `Layout`, or a NamedTuple of those. Only the arrays named Out may be written.
"""

import ctypes
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Array(NamedTuple):
    """An array holds 64-bit integers or unsigned bytes, in C's order."""

    bits: int
    dimensions: int
    is_written: bool


class Pointer(NamedTuple):
    """A pointer is the raw address of integers that have so many bits."""

    bits: int


class Layout:
    """A layout names the 64-bit integers of a record, which kernels get by reference.

    `new(**fields)` makes such a record, with 0 in the other fields.
    """

    def __init__(self, *names: str) -> None:
        self.names = names
        fields = [(name, ctypes.c_int64) for name in names]
        self.new: Any = type("Fields", (ctypes.Structure,), {"_fields_": fields})


Rows = Annotated[NDArray[np.int64], Array(64, 2, False)]
Numbers = Annotated[NDArray[np.int64], Array(64, 1, False)]
Bytes = Annotated[NDArray[np.uint8], Array(8, 1, False)]
OutRows = Annotated[NDArray[np.int64], Array(64, 2, True)]
OutNumbers = Annotated[NDArray[np.int64], Array(64, 1, True)]
OutBytes = Annotated[NDArray[np.uint8], Array(8, 1, True)]
