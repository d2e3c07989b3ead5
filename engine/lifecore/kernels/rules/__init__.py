"""These kernels apply a rule to a square of cells."""
