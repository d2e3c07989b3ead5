"""All Numba code. Importing a module here loads its kernels, compiling them the first time."""

SLICE = 1_000_000  # work after which a kernel returns to Python, which can then see Ctrl-C
