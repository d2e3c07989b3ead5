"""Quadtrees, and HashLife on them."""
