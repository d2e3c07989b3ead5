"""All Numba code. Importing a module here loads its kernels, compiling them the first time."""
