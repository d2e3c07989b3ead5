"""The types that a kernel takes from Python."""

import ctypes
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Array(NamedTuple):
    """Of 64-bit integers or unsigned bytes, in C's order."""

    bits: int
    dimensions: int
    is_written: bool


class Pointer(NamedTuple):
    bits: int


class Layout:
    """A record of named integers, which kernels get by reference."""

    def __init__(self, *names: str) -> None:
        self.names, fields = names, [(name, ctypes.c_int64) for name in names]
        self.new: Any = type("Fields", (ctypes.Structure,), {"_fields_": fields})


# An entry's annotations are its signature.
Rows = Annotated[NDArray[np.int64], Array(64, 2, False)]
Numbers = Annotated[NDArray[np.int64], Array(64, 1, False)]
Bytes = Annotated[NDArray[np.uint8], Array(8, 1, False)]
OutRows = Annotated[NDArray[np.int64], Array(64, 2, True)]
OutNumbers = Annotated[NDArray[np.int64], Array(64, 1, True)]
OutBytes = Annotated[NDArray[np.uint8], Array(8, 1, True)]
