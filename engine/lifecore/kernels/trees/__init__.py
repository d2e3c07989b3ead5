"""These kernels store quadtrees, and run HashLife on them."""
