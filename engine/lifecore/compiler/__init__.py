"""Turning kernels into object code that needs nothing of Numba's, and loading that code."""
