"""These kernels draw, measure and encode periodic objects."""
