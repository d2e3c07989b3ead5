"""This package turns kernels into object code that needs nothing of Numba's, and loads it."""
