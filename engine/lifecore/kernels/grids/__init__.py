"""These kernels step every generation, on tiles for the plane and patches for a bounded grid."""
